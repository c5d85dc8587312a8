// SPDX-License-Identifier: GPL-2.0
/* Keeps the names of a sampler's regions, and writes markers to the ring of the current CPU. */
#include <linux/nospec.h>

#include "compat.h"
#include "sampler/marker.h"

/* This comes before a BEGIN and after an END, so that its cost falls outside the region. */
static void pmr_marker_flush(struct pmr_stream *stream)
{
	const struct pmr_ring *ring = &stream->markers;

	if (ring->next - READ_ONCE(ring->shared->head) > ring->mask / 4)
		pmr_stream_deliver(stream);
}

static void pmr_marker_write(struct pmr_stream *stream, enum pmuring_record_type type,
			     struct pmuring_record_mark mark)
{
	struct pmuring_record *record;

	if (type == PMURING_RECORD_BEGIN)
		pmr_marker_flush(stream);

	record = pmr_ring_reserve(&stream->markers, type);
	mark.lost = stream->markers_lost;
	mark.migrations = current->se.nr_migrations;
	mark.switches = current->nvcsw + current->nivcsw;
	record->mark = mark;
	pmr_stream_read(stream, record, pmr_stamp());
	if (pmr_ring_commit(&stream->markers, record, type)) {
		stream->markers_lost = 0;
	} else {
		stream->markers_lost += stream->markers_lost < U16_MAX;
		atomic64_inc(&pmr_sampler_of(stream)->markers_lost);
	}

	if (type == PMURING_RECORD_END)
		pmr_marker_flush(stream);
}

int pmr_marker_set(struct pmr_sampler *sampler, enum pmuring_record_type type, unsigned long region)
{
	struct pmuring_record_mark mark = { .region = region };
	struct pmr_stream *stream;

	if (pmr_sampler_state(sampler) != PMURING_STATE_RUNNING)
		return -ESHUTDOWN;
	if (region >= READ_ONCE(sampler->nr_regions))
		return -ENOENT;
	mark.tid = task_pid_nr_ns(current, ns_of_pid(sampler->job.pid));

	/* Only an interrupt on this CPU can detach its stream. */
	local_irq_disable();
	stream = this_cpu_ptr(sampler->contexts)->stream;
	if (stream && stream->markers.data && stream->phase == PMR_PHASE_COUNTING &&
	    !stream->switched_out)
		pmr_marker_write(stream, type, mark);
	else
		atomic64_inc(&sampler->markers_outside);
	local_irq_enable();
	return 0;
}

int pmr_marker_add_region(struct pmr_sampler *sampler, struct pmuring_region *region)
{
	if (region->reserved || !memchr(region->name, 0, sizeof(region->name)))
		return -EINVAL;
	if (sampler->state != PMURING_STATE_RUNNING)
		return -ESHUTDOWN;
	if (!sampler->regions)
		sampler->regions = kvcalloc(PMURING_MAX_REGIONS, sizeof(*sampler->regions),
					    GFP_KERNEL_ACCOUNT);
	if (!sampler->regions)
		return -ENOMEM;

	for (region->region = 0; region->region < sampler->nr_regions; region->region++)
		if (!strcmp(sampler->regions[region->region], region->name))
			return 0;
	if (sampler->nr_regions == PMURING_MAX_REGIONS)
		return -ENOSPC;
	strscpy(sampler->regions[region->region], region->name, sizeof(*sampler->regions));
	WRITE_ONCE(sampler->nr_regions, region->region + 1);
	return 0;
}

int pmr_marker_get_region(struct pmr_sampler *sampler, struct pmuring_region *region)
{
	if (region->reserved)
		return -EINVAL;
	if (region->region >= sampler->nr_regions)
		return -ENOENT;
	memcpy(region->name,
	       sampler->regions[array_index_nospec(region->region, PMURING_MAX_REGIONS)],
	       sizeof(region->name));
	return 0;
}
