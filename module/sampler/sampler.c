// SPDX-License-Identifier: GPL-2.0
#include <linux/nospec.h>
#include <linux/sched/mm.h>
#include <linux/slab.h>

#include "compat.h"
#include "sampler/sampler.h"
#include "sampler/task.h"
#include "sampler/watchdog.h"

static void pmr_sampler_set_state(struct pmr_sampler *sampler, enum pmuring_state state)
{
	/* Pairs with pmr_sampler_state(). */
	smp_store_release(&sampler->state, state);
}

static void pmr_sampler_rt_wake_work(struct work_struct *work)
{
	wake_up_all(&container_of(work, struct pmr_sampler, rt_wake_work)->wait);
}

/* PREEMPT_RT needs a thread for the waking, and its own would have to run on this very CPU. */
static void pmr_sampler_wake_work(struct irq_work *work)
{
	struct pmr_sampler *sampler = container_of(work, struct pmr_sampler, wake_work);

	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		queue_work(pmr_workqueue, &sampler->rt_wake_work);
	else
		wake_up_all(&sampler->wait);
}

/* The tickers take the last counts on time by themselves. This gives the registers back. */
static enum hrtimer_restart pmr_sampler_end_timer(struct hrtimer *timer)
{
	queue_work(pmr_workqueue, &container_of(timer, struct pmr_sampler, end_timer)->end_work);
	return HRTIMER_NORESTART;
}

static void pmr_sampler_end_work(struct work_struct *work)
{
	pmr_sampler_stop(container_of(work, struct pmr_sampler, end_work));
}

static void pmr_sampler_free(struct kref *ref)
{
	struct pmr_sampler *sampler = container_of(ref, struct pmr_sampler, ref);

	kvfree(sampler->regions);
	free_cpumask_var(sampler->reader_cpus);
	free_cpumask_var(sampler->cpus);
	free_percpu(sampler->sites);
	put_pid(sampler->pid);
	if (sampler->mm)
		mmdrop(sampler->mm);
	mutex_destroy(&sampler->mutex);
	kfree(sampler);
}

void pmr_sampler_put(struct pmr_sampler *sampler)
{
	kref_put(&sampler->ref, pmr_sampler_free);
}

struct pmr_sampler *pmr_sampler_create(void)
{
	struct pmr_sampler *sampler = kzalloc(sizeof(*sampler), GFP_KERNEL_ACCOUNT);
	unsigned int cpu;

	if (!sampler)
		return NULL;
	kref_init(&sampler->ref);
	mutex_init(&sampler->mutex);
	sampler->pid = get_pid(task_tgid(current));
	sampler->mm = current->mm;
	if (sampler->mm)
		mmgrab(sampler->mm);
	sampler->opener = current->files;
	sampler->sites = alloc_percpu_gfp(struct pmr_site, GFP_KERNEL_ACCOUNT);
	if (!sampler->sites || !zalloc_cpumask_var(&sampler->cpus, GFP_KERNEL_ACCOUNT) ||
	    !zalloc_cpumask_var(&sampler->reader_cpus, GFP_KERNEL_ACCOUNT)) {
		pmr_sampler_put(sampler);
		return NULL;
	}

	init_waitqueue_head(&sampler->wait);
	if (IS_ENABLED(CONFIG_PREEMPT_RT))
		sampler->wake_work = IRQ_WORK_INIT_HARD(pmr_sampler_wake_work);
	else
		init_irq_work(&sampler->wake_work, pmr_sampler_wake_work);
	INIT_WORK(&sampler->rt_wake_work, pmr_sampler_rt_wake_work);
	INIT_WORK(&sampler->end_work, pmr_sampler_end_work);
	hrtimer_setup(&sampler->end_timer, pmr_sampler_end_timer, CLOCK_MONOTONIC,
		      HRTIMER_MODE_ABS_HARD);
	for_each_possible_cpu(cpu) {
		struct pmr_site *site = per_cpu_ptr(sampler->sites, cpu);

		pmr_ticker_init(&site->ticker, &sampler->grid, pmr_tick);
		pmr_ticker_init(&site->task_ticker, &sampler->grid, pmr_task_tick);
		raw_spin_lock_init(&site->lock);
	}
	return sampler;
}

void pmr_sampler_disown(struct pmr_sampler *sampler)
{
	if (pmr_sampler_state(sampler) != PMURING_STATE_NEW &&
	    (sampler->config.flags & PMURING_CONFIG_STOP_ON_CLOSE))
		pmr_sampler_stop(sampler);
	pmr_watchdog_resume(sampler);
}

void pmr_sampler_close(struct pmr_sampler *sampler)
{
	pmr_sampler_stop(sampler);
	pmr_watchdog_resume(sampler);
	hrtimer_cancel(&sampler->end_timer);
	cancel_work_sync(&sampler->end_work);
	irq_work_sync(&sampler->wake_work);
	cancel_work_sync(&sampler->rt_wake_work);
	pmr_config_uninit(sampler);
	pmr_sampler_put(sampler);
}

int pmr_sampler_configure(struct pmr_sampler *sampler, struct pmuring_config *config)
{
	int err = -EALREADY;

	pmr_refusal_init(&config->refusal);
	mutex_lock(&sampler->mutex);
	if (sampler->state == PMURING_STATE_NEW)
		err = pmr_config_init(sampler, config);
	if (!err)
		pmr_sampler_set_state(sampler, PMURING_STATE_CONFIGURED);
	mutex_unlock(&sampler->mutex);
	return err;
}

static int pmr_sampler_launch(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	int err = pmr_task_attach(sampler, why);

	if (err)
		return err;
	pmr_watchdog_lock();
	pmr_lock();
	err = pmr_run_start(sampler, why);
	pmr_unlock();
	pmr_watchdog_unlock();
	if (err) {
		pmr_task_detach(sampler);
		return err;
	}

	pmr_sampler_set_state(sampler, PMURING_STATE_RUNNING);
	if (sampler->config.duration_ns)
		hrtimer_start(&sampler->end_timer, sampler->grid.end_ns, HRTIMER_MODE_ABS_HARD);
	return 0;
}

int pmr_sampler_start(struct pmr_sampler *sampler, struct pmuring_start *start)
{
	int err = -EINVAL;

	pmr_refusal_init(&start->refusal);
	mutex_lock(&sampler->mutex);
	if (sampler->state == PMURING_STATE_CONFIGURED)
		err = pmr_sampler_launch(sampler, &start->refusal);
	else if (sampler->state == PMURING_STATE_RUNNING || READ_ONCE(sampler->start_interrupted))
		err = 0; /* called again after a signal */
	mutex_unlock(&sampler->mutex);
	if (err)
		return err;

	start->t0_ns = sampler->grid.t0_ns;
	start->t0_realtime_ns = sampler->t0_realtime_ns;
	err = wait_event_interruptible(sampler->wait, !atomic_read(&sampler->fresh_streams));
	WRITE_ONCE(sampler->start_interrupted, err);
	return err ? -ERESTARTNOHAND : 0;
}

int pmr_sampler_stop(struct pmr_sampler *sampler)
{
	int err = 0;

	mutex_lock(&sampler->mutex);
	if (sampler->state == PMURING_STATE_RUNNING) {
		pmr_lock();
		pmr_run_stop(sampler);
		pmr_unlock();
		pmr_sampler_set_state(sampler, PMURING_STATE_STOPPED);
		wake_up_all(&sampler->wait);
		pmr_task_detach(sampler);
		pmr_watchdog_resume(sampler);
	} else if (sampler->state != PMURING_STATE_STOPPED) {
		err = -EINVAL;
	}
	mutex_unlock(&sampler->mutex);
	return err;
}

int pmr_sampler_freeze(struct pmr_sampler *sampler, bool frozen)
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
	wake_up_all(&sampler->wait);
	return 0;
}

struct pmr_ring *pmr_sampler_ring(struct pmr_sampler *sampler, unsigned long index,
				  struct pmr_stream **stream)
{
	bool markers;

	if (pmr_sampler_state(sampler) == PMURING_STATE_NEW || index >= sampler->config.nr_streams)
		return NULL;
	markers = index >= sampler->nr_streams;
	if (markers)
		index -= sampler->nr_streams;
	*stream = sampler->streams[array_index_nospec(index, sampler->nr_streams)];
	return markers ? &(*stream)->markers : &(*stream)->ring;
}

__poll_t pmr_sampler_poll(struct pmr_sampler *sampler)
{
	__poll_t events = READ_ONCE(sampler->frozen) ? EPOLLPRI : 0;
	struct pmr_stream *stream;
	struct pmr_ring *ring;

	if (pmr_sampler_state(sampler) == PMURING_STATE_STOPPED)
		return events | EPOLLIN | EPOLLRDNORM | EPOLLHUP;
	for (unsigned int i = 0; (ring = pmr_sampler_ring(sampler, i, &stream)); i++)
		if (pmr_ring_ready(ring))
			return events | EPOLLIN | EPOLLRDNORM;
	return events;
}
