// SPDX-License-Identifier: MIT
/* This file maps a run's rings, and chooses their sizes. */
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "mmap.h"
#include "base/units.h"

/* A reader may stall this long, on a slow disk or a busy CPU, before samples are lost. */
#define STALL_NS (NSEC_PER_SEC / 2)
#define MIN_RECORDS 256
/* This is enough for a burst of some 65,000 calls with no help from the reader. */
#define MARKER_RECORDS (1 << 17)

int pmr_mmap_map(struct pmr_mmap *ring, const struct pmuring_stream *info, int device,
		 struct pmr_error *error)
{
	void *map = mmap(NULL, info->ring_bytes, PROT_READ, MAP_SHARED, device,
			 (off_t)info->ring_offset);

	ring->info = info;
	if (map != MAP_FAILED) {
		ring->kernel = map;
		map = mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, device,
			   (off_t)info->tail_offset);
	}
	if (map == MAP_FAILED)
		return pmr_fail(error, errno, "cannot map a ring: %m; check 'ulimit -v'");
	ring->reader = map;
	return 0;
}

void pmr_mmap_unmap(struct pmr_mmap *ring)
{
	if (ring->kernel)
		munmap((void *)ring->kernel, ring->info->ring_bytes);
	if (ring->reader)
		munmap(ring->reader, getpagesize());
}

/* Returns at least the bytes that one tick adds to all rings together. */
static u64 tick_bytes(const struct pmr_run *run, unsigned int nr_cpus)
{
	u64 bytes = 0;

	for (u32 index = 0; index < run->machine.nr_units; index++) {
		const struct pmuring_unit *unit = &run->machine.units[index];
		u64 boxes = unit->scope <= PMURING_SCOPE_CORE ? nr_cpus : unit->nr_boxes;
		u64 events = 0;

		for (unsigned int i = 0; i < run->selection.nr_events; i++)
			events += run->selection.events[i].unit == index;
		if (events)
			bytes += boxes * (sizeof(struct pmuring_record) + events * sizeof(u64));
	}
	return bytes;
}

static u32 capacity(u64 wanted, u64 affordable)
{
	u64 records = MIN_RECORDS;

	while (records < wanted && 2 * records <= MIN(affordable, PMURING_MAX_RING_RECORDS))
		records *= 2;
	return records;
}

void pmr_mmaps_size(struct pmuring_config *config, const struct pmr_run *run, unsigned int nr_cpus,
		    u64 keep_last_ns, u64 latency_ns, u64 budget_bytes)
{
	u64 affordable = budget_bytes / MAX(tick_bytes(run, nr_cpus), 1);
	u64 interval = config->interval_ns;
	u64 span_ns = MIN(STALL_NS, config->duration_ns ? 2 * config->duration_ns : STALL_NS);

	if (config->marker_records)
		config->marker_records = capacity(MARKER_RECORDS, affordable);
	if (config->flags & PMURING_CONFIG_OVERWRITE) {
		config->ring_records = capacity(keep_last_ns / interval + PMR_WINDOW_SLACK, ~0ULL);
		config->watermark = config->ring_records;
		return;
	}
	config->ring_records = capacity(span_ns / interval, affordable);
	/*
	 * Records wait unseen for their check, and then for the watermark. Each wait gets a quarter
	 * of the ring.
	 */
	config->check_ns = MIN(config->ring_records / 4 * interval, PMURING_MAX_CHECK_NS);
	config->watermark = config->ring_records / 4;
	if (latency_ns) {
		config->check_ns = MIN(config->check_ns, MAX(latency_ns, interval));
		/* It stays below one batch, so that each batch wakes the reader. */
		config->watermark = MIN(config->watermark, latency_ns / interval / 2);
		/* A whole batch of a task's idle ticks is one record. */
		if (config->flags & PMURING_CONFIG_TASK)
			config->watermark = 1;
	}
}
