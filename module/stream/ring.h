/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A ring of fixed-size records, with one producer at a time and a reader in userspace.
 *
 *	  tail            head         finalized          next
 *	---|---------------|---------------|---------------|---->
 *	     the reader may   have their      written, but the
 *	     take these       last status     status may change
 *
 * Records are written at once, and published later in batches, when the counters are known to have
 * been ours all along. Everything that indexes memory is private to the kernel.
 */
#ifndef PMURING_RING_H
#define PMURING_RING_H

#include <linux/mm_types.h>

#include "pmuring.h"

struct pmr_ring {
	u64 next; /* The next record gets this number. */
	u64 limit; /* There is room for records below this; from here on, look at the tail again. */
	u8 *data;
	u32 mask;
	u32 record_bytes;
	u32 status; /* This goes to the next record that is not dropped. */
	bool overwrite;
	bool frozen;
	u32 watermark;
	u64 finalized;
	struct pmuring_record *scratch; /* A record that has no room is written here. */

	struct pmuring_ring *shared;
	struct pmuring_tail *tail;
	struct page **pages; /* The tail's page comes last. */
	unsigned long nr_pages;
};

/* Returns the memory that a ring of this shape takes, which is none if it has no records. */
u64 pmr_ring_bytes(u32 nr_records, u32 nr_slots);
int pmr_ring_init(struct pmr_ring *ring, const struct pmuring_config *config, u32 nr_records,
		  u32 nr_slots, int node);
/* It may also follow a failed init, or no init at all. */
void pmr_ring_uninit(struct pmr_ring *ring);
int pmr_ring_mmap(struct pmr_ring *ring, struct vm_area_struct *vma, bool tail);
/* Returns whether it holds enough to wake its reader for. */
bool pmr_ring_ready(const struct pmr_ring *ring);

/* Returns whether a quarter of it is unread, so that its reader had better not wait. */
static inline bool pmr_ring_crowded(const struct pmr_ring *ring)
{
	return ring->next - READ_ONCE(ring->tail->tail) > ring->mask / 4;
}

/* The rest is for the producer. */

bool pmr_ring_has_room(struct pmr_ring *ring, enum pmuring_record_type type);
/* Adds @status to the records that are not yet final, which makes them so, and to the next one. */
void pmr_ring_finalize(struct pmr_ring *ring, u16 status);
/* Publishes the records that are final. */
void pmr_ring_publish(struct pmr_ring *ring);
void pmr_ring_freeze(struct pmr_ring *ring, bool frozen);

static __always_inline struct pmuring_record *pmr_ring_at(const struct pmr_ring *ring, u64 number)
{
	return (struct pmuring_record *)(ring->data + (number & ring->mask) * ring->record_bytes);
}

/* Returns the record after the ring's own, which says how a frozen stream would have ended. */
static inline struct pmuring_record *pmr_ring_closing(const struct pmr_ring *ring)
{
	return (struct pmuring_record *)(ring->data + (ring->mask + 1ULL) * ring->record_bytes);
}

/* Returns where to write the next record, which is the scratch record if there is no room. */
static __always_inline struct pmuring_record *pmr_ring_reserve(struct pmr_ring *ring,
							       enum pmuring_record_type type)
{
	if (likely(ring->next < ring->limit) || pmr_ring_has_room(ring, type))
		return pmr_ring_at(ring, ring->next);
	return ring->scratch;
}

/* Returns false if the record is dropped. */
static __always_inline bool pmr_ring_commit(struct pmr_ring *ring, struct pmuring_record *record,
					    enum pmuring_record_type type)
{
	if (unlikely(record == ring->scratch))
		return false;
	record->type = type;
	record->status = ring->status;
	ring->status = 0;
	ring->next++;
	return true;
}

#endif /* PMURING_RING_H */
