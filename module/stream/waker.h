/* SPDX-License-Identifier: GPL-2.0 */
/* Wakes the process that reads a sampler's rings, from any context. */
#ifndef PMURING_WAKER_H
#define PMURING_WAKER_H

#include <linux/irq_work.h>
#include <linux/workqueue.h>

struct pmr_waker {
	wait_queue_head_t wait;
	atomic_t baselines_due; /* START waits until this many more streams have begun. */
	struct irq_work irq_work;
	struct work_struct rt_work;
};

/* It is bound to no CPU, because a real-time task may never let go of the one that it is on. */
extern struct workqueue_struct *pmr_workqueue;

void pmr_waker_init(struct pmr_waker *waker);
/* Waits for any wake-up that is on its way. */
void pmr_waker_uninit(struct pmr_waker *waker);

/* It takes an irq_work, because a wait queue's lock may sleep and we may hold a runqueue's. */
static inline void pmr_wake(struct pmr_waker *waker)
{
	irq_work_queue(&waker->irq_work);
}

#endif /* PMURING_WAKER_H */
