// SPDX-License-Identifier: MIT
/* This file finds where a flight recorder's window begins in each ring, and what it has lost. */
#include <stdlib.h>
#include <sys/param.h>

#include "window.h"

static bool is_grid(const struct pmr_mmap *ring)
{
	return ring->info->kind != PMURING_STREAM_MARKER;
}

static u64 ring_oldest(const struct pmr_mmap *ring)
{
	u64 head = pmr_mmap_head(ring);

	return head - MIN(head, ring->info->nr_records);
}

/* Moves back to the record that the row after @tick starts from, or as far as the ring goes. */
static void grid_rewind(struct pmr_mmap *ring, u64 tick)
{
	ring->position = pmr_mmap_head(ring);
	while (ring->position > ring_oldest(ring))
		if (pmr_record_first_tick(pmr_mmap_record(ring, --ring->position)) <= tick)
			break;
}

static const struct pmuring_record *ring_closing(const struct pmr_mmap *ring)
{
	size_t offset = (size_t)ring->info->nr_records * ring->info->record_bytes;
	const struct pmuring_record *record = (const void *)(ring->kernel->data + offset);

	/* A module of an earlier release may still be loaded, and has no such record. */
	if (sizeof(*ring->kernel) + offset + ring->info->record_bytes > ring->info->ring_bytes)
		return NULL;
	return record->type == PMURING_RECORD_STOP ? record : NULL;
}

/* Returns the time at which a grid ring's window ends, or 0 if it has no record. */
static u64 grid_end_ns(const struct pmr_mmap *ring)
{
	if (ring->closing)
		return ring->closing->time_ns;
	return pmr_mmap_head(ring) ? pmr_mmap_record(ring, pmr_mmap_head(ring) - 1)->time_ns : 0;
}

static void markers_rewind(struct pmr_mmap *ring, struct pmr_run *run)
{
	u64 first_ns = run->t0_ns + run->from_ns;

	ring->position = ring_oldest(ring);
	if (ring->position && pmr_mmap_record(ring, ring->position)->time_ns > first_ns)
		run->markers_from_ns =
			MAX(run->markers_from_ns,
			    pmr_mmap_record(ring, ring->position)->time_ns - run->t0_ns);
	while (ring->position < pmr_mmap_head(ring) &&
	       pmr_mmap_record(ring, ring->position)->time_ns < first_ns)
		ring->position++;
}

/* The window begins on a tick, so that every CPU's part of it begins on the same one. */
void pmr_window_seek(struct pmr_mmap *rings, struct pmr_run *run, u64 keep_ns, bool frozen)
{
	struct pmr_mmap *end = rings + run->nr_streams;
	u64 end_ns = ~0ULL, first;

	for (struct pmr_mmap *ring = rings; ring < end; ring++) {
		ring->closing = frozen && is_grid(ring) ? ring_closing(ring) : NULL;
		if (is_grid(ring))
			end_ns = MIN(end_ns, grid_end_ns(ring));
	}
	first = (end_ns - MIN(end_ns, run->t0_ns + keep_ns)) / run->interval_ns;
	run->from_ns = first * run->interval_ns;
	run->markers_from_ns = 0;
	for (struct pmr_mmap *ring = rings; ring < end; ring++) {
		if (is_grid(ring))
			grid_rewind(ring, first);
		else
			markers_rewind(ring, run);
	}
}

int pmr_thaws_add(struct pmr_thaws *thaws, u64 time_ns, u64 markers_lost, struct pmr_error *error)
{
	if (!pmr_resize(&thaws->list, thaws->nr + 1))
		return pmr_no_memory(error);
	thaws->list[thaws->nr++] = (struct pmr_thaw){ time_ns, markers_lost };
	return 0;
}

u64 pmr_thaws_markers_lost(struct pmr_thaws *thaws, u64 begin_ns)
{
	struct pmr_thaw *list = thaws->list;
	unsigned int past = 0;
	u64 before = 0;

	if (!thaws->nr)
		return 0;
	for (; past < thaws->nr && list[past].time_ns < begin_ns; past++)
		before = list[past].markers_lost;
	/* Of the thaws before this window, later windows need only the last. */
	past -= !!past;
	thaws->nr -= past;
	memmove(list, list + past, thaws->nr * sizeof(*list));
	return list[thaws->nr - 1].markers_lost - before;
}
