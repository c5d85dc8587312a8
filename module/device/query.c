// SPDX-License-Identifier: GPL-2.0
/* Answers the ioctls that describe the machine or a sampler, and change nothing. */
#include <linux/nospec.h>
#include <linux/uaccess.h>
#include <asm/tsc.h>

#include "backend/claim.h"
#include "device/query.h"
#include "pmu/memory.h"
#include "sampler/config.h"

int pmr_query_info(struct pmr_sampler *sampler, void *arg)
{
	struct pmuring_info *info = arg;

	info->abi_version = PMURING_ABI_VERSION;
	if (boot_cpu_has(X86_FEATURE_HYPERVISOR))
		info->flags |= PMURING_INFO_HYPERVISOR;
	if (hrtimer_resolution == 1)
		info->flags |= PMURING_INFO_HIGH_RES;
	info->features = PMR_CONFIG_FLAGS;
	info->vendor = pmr_model.vendor;
	info->family = pmr_model.family;
	info->model = pmr_model.model;
	info->stepping = pmr_model.stepping;
	info->nr_cpus = nr_cpu_ids;
	info->tsc_khz = tsc_khz;
	info->nr_units = pmr_nr_units;
	info->reservations = pmr_reservations;
	info->reservation_epoch = pmr_reservation_epoch;
	info->ring_bytes_limit = PMR_RING_BYTES_LIMIT;
	info->ring_bytes_used = pmr_ring_bytes_used;
	return 0;
}

int pmr_query_unit(struct pmr_sampler *sampler, void *arg)
{
	struct pmuring_unit *out = arg;
	const struct pmr_unit *unit = pmr_unit_get(out->index);

	if (!unit)
		return -ENOENT;
	*out = (struct pmuring_unit){
		.index = unit->index,
		.flags = pmr_unit_flags(unit),
		.scope = pmr_unit_scope(unit),
		.version = unit->version,
		.core_type = unit->core_type,
		.width = unit->width,
		.fixed_width = unit->fixed_width,
		.refresh_ns = unit->refresh_ns,
		.counters = unit->offer.counters,
		.config_mask = unit->offer.config_mask,
		.config1_mask = unit->offer.rules->config1_mask,
		.absent_events = unit->absent_events,
	};
	if (pmr_unit_misses_memory(unit))
		out->flags |= PMURING_UNIT_OTHER_MEMORY;
	strscpy(out->name, unit->offer.rules->name, sizeof(out->name));
	for (unsigned int i = 0; i < unit->nr_boxes; i++)
		out->nr_failed += unit->boxes[i]->failed;
	out->nr_boxes = unit->nr_boxes - out->nr_failed;
	return 0;
}

int pmr_query_box(struct pmr_sampler *sampler, void *arg)
{
	struct pmuring_box *out = arg;
	const struct pmr_unit *unit = pmr_unit_get(out->unit);
	const struct pmr_box *box;

	if (out->reserved)
		return -EINVAL;
	if (!unit || out->index >= unit->nr_boxes)
		return -ENOENT;
	box = unit->boxes[array_index_nospec(out->index, unit->nr_boxes)];
	out->domain = box->domain;
	out->box = box->id;
	out->failed = box->failed;
	return 0;
}

int pmr_query_cpu(struct pmr_sampler *sampler, void *arg)
{
	struct pmuring_cpu *out = arg;
	unsigned int cpu = out->cpu;

	if (cpu >= nr_cpu_ids)
		return -ENOENT;
	cpu = array_index_nospec(cpu, nr_cpu_ids);
	memset(out, 0xff, sizeof(*out));
	out->cpu = cpu;
	out->online = cpumask_test_cpu(cpu, &pmr_usable_cpus);
	if (cpu_possible(cpu) && pmr_cpu(cpu)->known) {
		const struct pmr_cpu *known = pmr_cpu(cpu);

		if (known->core)
			out->unit = known->core->index;
		memcpy(out->domain, known->domain, sizeof(out->domain));
		out->core_id = known->core_id;
		out->node = cpu_to_node(cpu);
	} else if (cpu_present(cpu)) {
		out->domain[PMURING_SCOPE_SOCKET] = pmr_cpu_socket(cpu);
	}
	return 0;
}

struct pmr_probe {
	struct pmr_usage usage;
	int err;
};

static void pmr_query_probe_here(void *info)
{
	const struct pmr_unit *unit = this_cpu_ptr(&pmr_cpus)->core;
	struct pmr_probe *probe = info;

	probe->err = unit ? unit->ops->usage(unit, NULL, &probe->usage) : -ENODEV;
}

int pmr_query_probe(struct pmr_sampler *sampler, void *arg)
{
	struct pmr_probe probe = { .err = -ENXIO };
	struct pmuring_probe *out = arg;

	if (out->cpu < nr_cpu_ids && cpumask_test_cpu(out->cpu, &pmr_usable_cpus)) {
		unsigned int cpu = array_index_nospec(out->cpu, nr_cpu_ids);
		const struct pmr_job *owner = per_cpu(pmr_core_owners, cpu);

		out->owner = owner ? pid_vnr(owner->pid) : 0;
		smp_call_function_single(cpu, pmr_query_probe_here, &probe, true);
	}
	out->enabled = probe.usage.enabled;
	out->digest = probe.usage.digest;
	return probe.err;
}

int pmr_query_stream(struct pmr_sampler *sampler, void *arg)
{
	struct pmuring_stream *out = arg;
	struct pmuring_slot __user *slots = u64_to_user_ptr(out->slots);
	struct pmr_stream *stream;
	struct pmr_ring *ring = pmr_sampler_ring(sampler, out->index, &stream);
	const struct pmr_counters *counters;

	if (!ring)
		return -ENOENT;
	counters = &stream->counters;
	for (unsigned int i = 0; i < min(out->nr_slots, counters->nr_slots); i++) {
		struct pmuring_slot slot = counters->slots[i];

		slot.raw = counters->backend->raw(counters, i);
		if (copy_to_user(&slots[i], &slot, sizeof(slot)))
			return -EFAULT;
	}

	if (ring == &stream->markers)
		out->kind = PMURING_STREAM_MARKER;
	else if (counters->scope == PMURING_SCOPE_THREAD)
		out->kind = PMURING_STREAM_CPU;
	else
		out->kind = PMURING_STREAM_SHARED;
	out->scope = counters->scope;
	out->domain = counters->domain;
	out->cpu = READ_ONCE(counters->cpu);
	out->nr_slots = counters->nr_slots;
	out->record_bytes = ring->record_bytes;
	out->nr_records = ring->mask + 1;
	out->ring_bytes = (u64)(ring->nr_pages - 1) << PAGE_SHIFT;
	/* The offsets are only names, which pmr_device_mmap() reads: two pages for each stream. */
	out->ring_offset = 2ULL * out->index << PAGE_SHIFT;
	out->tail_offset = out->ring_offset + PAGE_SIZE;
	return 0;
}

int pmr_query_status(struct pmr_sampler *sampler, void *arg)
{
	*(struct pmuring_status *)arg = (struct pmuring_status){
		.state = pmr_sampler_state(sampler),
		.frozen = READ_ONCE(sampler->frozen),
		.nr_regions = READ_ONCE(sampler->nr_regions),
		.markers_lost = atomic64_read(&sampler->markers_lost),
		.markers_outside = atomic64_read(&sampler->markers_outside),
	};
	return 0;
}
