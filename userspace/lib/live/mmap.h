/* SPDX-License-Identifier: MIT */
/* A pmr_mmap is the reader's end of one ring. */
#ifndef PMURING_MMAP_H
#define PMURING_MMAP_H

#include "run/run.h"

/* A window also holds the record that its first row starts from, STOP, and maybe some pauses. */
#define PMR_WINDOW_SLACK 16

struct pmr_mmap {
	const struct pmuring_stream *info;
	const struct pmuring_ring *kernel;
	struct pmuring_tail *reader;
	u64 position;
	/* This record ends a frozen window. It is NULL once it has been read. */
	const struct pmuring_record *closing;
};

int pmr_mmap_map(struct pmr_mmap *ring, const struct pmuring_stream *info, int device,
		 struct pmr_error *error);
void pmr_mmap_unmap(struct pmr_mmap *ring);

static inline u64 pmr_mmap_head(const struct pmr_mmap *ring)
{
	/* This pairs with the module's release of head, after it has written the records. */
	return __atomic_load_n(&ring->kernel->head, __ATOMIC_ACQUIRE);
}

static inline const struct pmuring_record *pmr_mmap_record(const struct pmr_mmap *ring, u64 n)
{
	const struct pmuring_stream *info = ring->info;

	return (const void *)(ring->kernel->data +
			      (n & (info->nr_records - 1)) * info->record_bytes);
}

/* Returns how many unread records lie side by side from the position on. */
static inline size_t pmr_mmap_span(const struct pmr_mmap *ring)
{
	u64 room = ring->info->nr_records - (ring->position & (ring->info->nr_records - 1));
	u64 unread = pmr_mmap_head(ring) - ring->position;

	return unread < room ? unread : room;
}

/* Points @records at the next unread records, and returns how many lie side by side. */
static inline size_t pmr_mmap_peek(const struct pmr_mmap *ring, const void **records)
{
	size_t count = pmr_mmap_span(ring);

	*records = count || !ring->closing ? pmr_mmap_record(ring, ring->position) : ring->closing;
	return count ?: !!ring->closing;
}

static inline void pmr_mmap_consume(struct pmr_mmap *ring, size_t count)
{
	if (count && ring->closing && !pmr_mmap_span(ring)) {
		ring->closing = NULL;
		return;
	}
	ring->position += count;
	/* This pairs with the module's acquire of tail, before it reuses the room. */
	__atomic_store_n(&ring->reader->tail, ring->position, __ATOMIC_RELEASE);
}

/* Sets the capacities, the watermark and the time between checks. */
void pmr_mmaps_size(struct pmuring_config *config, const struct pmr_run *run, unsigned int nr_cpus,
		    u64 keep_last_ns, u64 latency_ns, u64 budget_bytes);

#endif /* PMURING_MMAP_H */
