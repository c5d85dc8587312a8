/* SPDX-License-Identifier: GPL-2.0 */
/*
 * This file hides every difference between kernels. Distributions backport freely, so Kbuild tries
 * the snippets in compat.probe, and nothing here asks for a version.
 */
#ifndef PMURING_COMPAT_H
#define PMURING_COMPAT_H

#include <linux/fs.h>
#include <linux/hrtimer.h>
#include <linux/irq_work.h>
#include <linux/mm.h> /* kvmalloc() has moved from this to slab.h. */
#include <linux/mount.h>
#include <linux/slab.h>

#include "probed.h"

#define PMR_PERF_MARKS_DIRTY __is_defined(PMR_HAVE_DIRTY_COUNTERS)

#ifndef PMR_HAVE_FILE_OPEN_ROOT_MNT
static inline struct file *file_open_root_mnt(struct vfsmount *mnt, const char *name, int flags,
					      umode_t mode)
{
	return file_open_root(mnt->mnt_root, mnt, name, flags, mode);
}
#endif

#ifndef PMR_HAVE_HRTIMER_SETUP
static inline void hrtimer_setup(struct hrtimer *timer,
				 enum hrtimer_restart (*function)(struct hrtimer *),
				 clockid_t clock, enum hrtimer_mode mode)
{
	hrtimer_init(timer, clock, mode);
	timer->function = function;
}
#endif

#ifndef IRQ_WORK_INIT_HARD
#define IRQ_WORK_INIT_HARD(function) \
	((struct irq_work){ .flags = ATOMIC_INIT(IRQ_WORK_HARD_IRQ), .func = (function) })
#endif

/* Has this CPU let go of the address space that a kernel thread has kept loaded. */
static inline void pmr_leave_mm(void)
{
	preempt_disable();
#ifdef PMR_HAVE_LEAVE_MM_CPU
	leave_mm(smp_processor_id());
#else
	leave_mm();
#endif
	preempt_enable();
}

#ifndef PMR_HAVE_VM_FLAGS_SET
static inline void vm_flags_set(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags |= flags;
}

static inline void vm_flags_clear(struct vm_area_struct *vma, vm_flags_t flags)
{
	vma->vm_flags &= ~flags;
}
#endif

/*
 * Linux 5.10 marks a page that is charged to a cgroup in the word that counts its mappings, and
 * so refuses to map it. Only the code that frees the page needs that mark, so the mark is taken
 * off while the page may be mapped. The charge stays.
 */
static inline void pmr_page_set_mappable(struct page *page, bool mappable)
{
#if defined(PG_kmemcg) && defined(CONFIG_MEMCG)
	if (page->mem_cgroup && mappable)
		__ClearPageKmemcg(page);
	else if (page->mem_cgroup)
		__SetPageKmemcg(page);
#endif
}

/* This is the last parameter of a task_newtask probe. */
#ifdef PMR_HAVE_CLONE_FLAGS_U64
#define PMR_CLONE_FLAGS u64 flags
#else
#define PMR_CLONE_FLAGS unsigned long flags
#endif

/* These are the last parameters of a sched_switch probe. */
#ifdef PMR_HAVE_SWITCH_PREV_STATE
#define PMR_SWITCH_NEXT struct task_struct *next, unsigned int prev_state
#else
#define PMR_SWITCH_NEXT struct task_struct *next
#endif

#endif /* PMURING_COMPAT_H */
