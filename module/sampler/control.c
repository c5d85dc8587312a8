// SPDX-License-Identifier: GPL-2.0
/*
 * A sampler's life cycle. It runs once, and only this file changes its state:
 *
 *	open -> NEW -> CONFIGURED -> RUNNING -> STOPPED -> close
 */
#include <linux/sched/mm.h>

#include "compat.h"
#include "sampler/config.h"
#include "sampler/control.h"
#include "sampler/run.h"
#include "sampler/task.h"
#include "sampler/watchdog.h"

static const struct pmuring_refusal pmr_no_refusal = {
	.event = PMURING_NONE,
	.other = PMURING_NONE,
	.cpu = PMURING_NONE,
	.unit = PMURING_NONE,
	.box = PMURING_NONE,
};

static void pmr_control_set_state(struct pmr_sampler *sampler, enum pmuring_state state)
{
	/* Pairs with pmr_sampler_state(). */
	smp_store_release(&sampler->state, state);
}

/* The tickers take the last counts on time by themselves. This gives the counters back. */
static enum hrtimer_restart pmr_control_end_timer(struct hrtimer *timer)
{
	queue_work(pmr_workqueue, &container_of(timer, struct pmr_sampler, end_timer)->end_work);
	return HRTIMER_NORESTART;
}

static void pmr_control_end_work(struct work_struct *work)
{
	pmr_control_stop(container_of(work, struct pmr_sampler, end_work));
}

struct pmr_sampler *pmr_control_open(void)
{
	struct pmr_sampler *sampler = kzalloc(sizeof(*sampler), GFP_KERNEL_ACCOUNT);
	unsigned int cpu;

	if (sampler)
		sampler->contexts = alloc_percpu_gfp(struct pmr_cpu_context, GFP_KERNEL_ACCOUNT);
	if (!sampler || !sampler->contexts) {
		kfree(sampler);
		return NULL;
	}

	kref_init(&sampler->ref);
	mutex_init(&sampler->mutex);
	sampler->opener = current->files;
	sampler->job.pid = get_pid(task_tgid(current));
	sampler->job.mm = current->mm;
	if (sampler->job.mm)
		mmgrab(sampler->job.mm);
	INIT_LIST_HEAD(&sampler->job.direct);
	pmr_waker_init(&sampler->waker);
	INIT_WORK(&sampler->end_work, pmr_control_end_work);
	hrtimer_setup(&sampler->end_timer, pmr_control_end_timer, CLOCK_MONOTONIC,
		      HRTIMER_MODE_ABS_HARD);
	for_each_possible_cpu(cpu) {
		struct pmr_cpu_context *ctx = per_cpu_ptr(sampler->contexts, cpu);

		pmr_ticker_init(&ctx->ticker, &sampler->grid, pmr_tick);
		pmr_ticker_init(&ctx->task_ticker, &sampler->grid, pmr_task_tick);
		raw_spin_lock_init(&ctx->lock);
	}
	return sampler;
}

void pmr_control_flush(struct pmr_sampler *sampler)
{
	if (pmr_sampler_state(sampler) != PMURING_STATE_NEW &&
	    (sampler->config.flags & PMURING_CONFIG_STOP_ON_CLOSE))
		pmr_control_stop(sampler);
	pmr_watchdog_resume(sampler);
}

void pmr_control_close(struct pmr_sampler *sampler)
{
	pmr_control_stop(sampler);
	pmr_watchdog_resume(sampler);
	hrtimer_cancel(&sampler->end_timer);
	cancel_work_sync(&sampler->end_work);
	pmr_waker_uninit(&sampler->waker);
	pmr_config_uninit(sampler);
	pmr_sampler_put(sampler);
}

int pmr_control_configure(struct pmr_sampler *sampler, struct pmuring_config *config)
{
	int err;

	config->refusal = pmr_no_refusal;
	if (sampler->state != PMURING_STATE_NEW)
		return -EALREADY;
	err = pmr_config_init(sampler, config);
	if (err)
		pmr_config_uninit(sampler);
	else
		pmr_control_set_state(sampler, PMURING_STATE_CONFIGURED);
	return err;
}

static int pmr_control_launch(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	int err = pmr_task_attach(sampler, why);

	if (!err) {
		pmr_watchdog_lock();
		pmr_lock();
		err = pmr_run_start(sampler, why);
		pmr_unlock();
		pmr_watchdog_unlock();
	}
	if (err) {
		pmr_task_detach(sampler);
		return err;
	}

	pmr_control_set_state(sampler, PMURING_STATE_RUNNING);
	if (sampler->config.duration_ns)
		hrtimer_start(&sampler->end_timer, sampler->grid.end_ns, HRTIMER_MODE_ABS_HARD);
	return 0;
}

int pmr_control_start(struct pmr_sampler *sampler, struct pmuring_start *start)
{
	struct pmr_waker *waker = &sampler->waker;
	int err = -EINVAL;

	start->refusal = pmr_no_refusal;
	mutex_lock(&sampler->mutex);
	if (sampler->state == PMURING_STATE_CONFIGURED)
		err = pmr_control_launch(sampler, &start->refusal);
	else if (sampler->state == PMURING_STATE_RUNNING || READ_ONCE(sampler->start_interrupted))
		err = 0; /* It is being called again after a signal. */
	mutex_unlock(&sampler->mutex);
	if (err)
		return err;

	start->t0_ns = sampler->grid.t0_ns;
	start->t0_realtime_ns = sampler->t0_realtime_ns;
	err = wait_event_interruptible(waker->wait, !atomic_read(&waker->baselines_due));
	WRITE_ONCE(sampler->start_interrupted, err);
	return err ? -ERESTARTNOHAND : 0;
}

int pmr_control_stop(struct pmr_sampler *sampler)
{
	int err = 0;

	mutex_lock(&sampler->mutex);
	if (sampler->state == PMURING_STATE_RUNNING) {
		pmr_lock();
		pmr_run_stop(sampler);
		pmr_unlock();
		pmr_control_set_state(sampler, PMURING_STATE_STOPPED);
		wake_up_all(&sampler->waker.wait);
		pmr_task_detach(sampler);
		pmr_watchdog_resume(sampler);
	} else if (sampler->state != PMURING_STATE_STOPPED) {
		err = -EINVAL;
	}
	mutex_unlock(&sampler->mutex);
	return err;
}

int pmr_control_freeze(struct pmr_sampler *sampler, bool frozen)
{
	lockdep_assert_held(&sampler->mutex);
	if (sampler->state < PMURING_STATE_RUNNING ||
	    !(sampler->config.flags & PMURING_CONFIG_OVERWRITE))
		return -EINVAL;
	if (sampler->frozen == frozen)
		return 0;

	pmr_lock();
	pmr_run_freeze(sampler, frozen);
	pmr_unlock();
	WRITE_ONCE(sampler->frozen, frozen);
	wake_up_all(&sampler->waker.wait);
	return 0;
}
