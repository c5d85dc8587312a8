// SPDX-License-Identifier: GPL-2.0
/* A ring's memory and its mapping into userspace, and the producer's slower paths. */
#include <linux/sched/signal.h>
#include <linux/vmalloc.h>

#include "compat.h"
#include "stream/ring.h"

/* These are kept free for one PAUSE and the STOP, without which a reader would wait for ever. */
#define PMR_RING_SPARE 2

/* All of a ring is mapped, so it is zeroed. One that is too large must fail, and kill no task. */
#define PMR_RING_GFP (GFP_KERNEL_ACCOUNT | __GFP_ZERO | __GFP_RETRY_MAYFAIL | __GFP_NOWARN)

static u32 pmr_record_bytes(u32 nr_slots)
{
	return sizeof(struct pmuring_record) + nr_slots * sizeof(u64);
}

u64 pmr_ring_bytes(u32 nr_records, u32 nr_slots)
{
	u64 data = (nr_records + 1ULL) * pmr_record_bytes(nr_slots);

	return nr_records ? PAGE_ALIGN(sizeof(struct pmuring_ring) + data) + PAGE_SIZE : 0;
}

int pmr_ring_init(struct pmr_ring *ring, const struct pmuring_config *config, u32 nr_records,
		  u32 nr_slots, int node)
{
	unsigned long nr_pages = pmr_ring_bytes(nr_records, nr_slots) >> PAGE_SHIFT;

	if (!nr_records)
		return 0;
	ring->overwrite = config->flags & PMURING_CONFIG_OVERWRITE;
	ring->watermark = clamp(config->watermark, 1U, nr_records / 2);
	ring->mask = nr_records - 1;
	ring->record_bytes = pmr_record_bytes(nr_slots);
	ring->scratch = kzalloc_node(ring->record_bytes, GFP_KERNEL_ACCOUNT, node);
	ring->pages = kvcalloc(nr_pages, sizeof(*ring->pages), GFP_KERNEL_ACCOUNT | __GFP_NOWARN);
	if (!ring->scratch || !ring->pages)
		return -ENOMEM;

	for (; ring->nr_pages < nr_pages; ring->nr_pages++) {
		if (fatal_signal_pending(current))
			return -EINTR;
		ring->pages[ring->nr_pages] = alloc_pages_node(node, PMR_RING_GFP, 0);
		if (!ring->pages[ring->nr_pages])
			return -ENOMEM;
		pmr_page_set_mappable(ring->pages[ring->nr_pages], true);
		cond_resched();
	}

	ring->shared = vmap(ring->pages, nr_pages - 1, VM_MAP, PAGE_KERNEL);
	if (!ring->shared)
		return -ENOMEM;
	ring->data = ring->shared->data;
	ring->tail = page_address(ring->pages[nr_pages - 1]);
	return 0;
}

void pmr_ring_uninit(struct pmr_ring *ring)
{
	vunmap(ring->shared);
	while (ring->nr_pages) {
		struct page *page = ring->pages[--ring->nr_pages];

		pmr_page_set_mappable(page, false);
		__free_page(page);
		cond_resched();
	}
	kvfree(ring->pages);
	kfree(ring->scratch);
}

int pmr_ring_mmap(struct pmr_ring *ring, struct vm_area_struct *vma, bool tail)
{
	struct page **pages = &ring->pages[tail ? ring->nr_pages - 1 : 0];
	unsigned long nr_pages = tail ? 1 : ring->nr_pages - 1;
	int err = 0;

	if (vma_pages(vma) != nr_pages || !(vma->vm_flags & VM_MAYSHARE))
		return -EINVAL;
	if (vma->vm_flags & (tail ? VM_EXEC : VM_EXEC | VM_WRITE))
		return -EPERM;

	vm_flags_clear(vma, tail ? VM_MAYEXEC : VM_MAYEXEC | VM_MAYWRITE);
	vm_flags_set(vma, VM_DONTCOPY | VM_DONTEXPAND | VM_DONTDUMP);

	/*
	 * It is mapped as pages and not as frame numbers, since a write() from the ring must be
	 * able to pin them, as 9p, FUSE and direct I/O do. The mapping holds the file open, which
	 * keeps the ring alive.
	 */
	for (unsigned long i = 0; !err && i < nr_pages; i++) {
		err = vm_insert_page(vma, vma->vm_start + (i << PAGE_SHIFT), pages[i]);
		cond_resched();
	}
	return err;
}

bool pmr_ring_ready(const struct pmr_ring *ring)
{
	return !ring->overwrite &&
	       READ_ONCE(ring->shared->head) - READ_ONCE(ring->tail->tail) >= ring->watermark;
}

bool pmr_ring_has_room(struct pmr_ring *ring, enum pmuring_record_type type)
{
	u64 size = ring->mask + 1ULL, unread;

	if (ring->frozen)
		return false;
	if (ring->overwrite) {
		ring->limit = U64_MAX;
		return true;
	}

	/* Pairs with the reader's release of the tail: it has finished with what lies before. */
	unread = ring->next - smp_load_acquire(&ring->tail->tail);
	if (unread < size - PMR_RING_SPARE) {
		ring->limit = ring->next + (size - PMR_RING_SPARE - unread);
		return true;
	}
	return type == PMURING_RECORD_STOP || (type == PMURING_RECORD_PAUSE && unread < size - 1);
}

void pmr_ring_finalize(struct pmr_ring *ring, u16 status)
{
	if (status) {
		u64 nr = min_t(u64, ring->next - ring->finalized, ring->mask + 1ULL);

		for (; nr; nr--)
			pmr_ring_at(ring, ring->next - nr)->status |= status;
		ring->status |= status;
	}
	ring->finalized = ring->next;
}

void pmr_ring_publish(struct pmr_ring *ring)
{
	/* Pairs with the reader's acquire of the head: the records are whole by then. */
	smp_store_release(&ring->shared->head, ring->finalized);
}

void pmr_ring_freeze(struct pmr_ring *ring, bool frozen)
{
	ring->frozen = frozen;
	ring->limit = ring->next;
}
