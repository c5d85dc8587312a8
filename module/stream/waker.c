// SPDX-License-Identifier: GPL-2.0
/* Carries a wake-up from a tick or a context switch to where a wait queue may be used. */
#include "compat.h"
#include "stream/waker.h"

struct workqueue_struct *pmr_workqueue;

static void pmr_waker_rt_work(struct work_struct *work)
{
	wake_up_all(&container_of(work, struct pmr_waker, rt_work)->wait);
}

/* PREEMPT_RT needs a thread for the waking, and its own would have to run on this very CPU. */
static void pmr_waker_irq_work(struct irq_work *work)
{
	struct pmr_waker *waker = container_of(work, struct pmr_waker, irq_work);

	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		queue_work(pmr_workqueue, &waker->rt_work);
	else
		wake_up_all(&waker->wait);
}

void pmr_waker_init(struct pmr_waker *waker)
{
	init_waitqueue_head(&waker->wait);
	/* Lockdep forbids a wait queue's lock in a hard irq_work, even without PREEMPT_RT. */
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		waker->irq_work = IRQ_WORK_INIT_HARD(pmr_waker_irq_work);
	else
		init_irq_work(&waker->irq_work, pmr_waker_irq_work);
	INIT_WORK(&waker->rt_work, pmr_waker_rt_work);
}

void pmr_waker_uninit(struct pmr_waker *waker)
{
	irq_work_sync(&waker->irq_work);
	cancel_work_sync(&waker->rt_work);
}
