/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sampler is what an open descriptor owns: streams, and a site on each CPU.
 *
 * Locks, outermost first:
 *	sampler->mutex	its state
 *	watchdog lock	whether the NMI watchdog is paused, and who asks for that
 *	pmr_lock()	the running samplers, where their streams are, and who owns
 *			which unit. Hotplug callbacks exclude it without taking it.
 *	site->lock	a sleeping site's ring
 */
#ifndef PMURING_SAMPLER_H
#define PMURING_SAMPLER_H

#include <linux/irq_work.h>
#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/poll.h>
#include <linux/workqueue.h>

#include "stream/stream.h"
#include "stream/tick.h"

/* A sampler's presence on one CPU. */
struct pmr_site {
	struct pmr_ticker ticker;
	struct pmr_stream *stream; /* this CPU's own, while it is attached */

	/* When a task is followed, that stream has a ticker that runs only beside the task. */
	struct pmr_ticker task_ticker;
	bool asleep; /* it does not run, and any CPU may write IDLE records */
	raw_spinlock_t lock;
};

struct pmr_task;

/* It is bound to no CPU, because a real-time task may never let go of the one that it is on. */
extern struct workqueue_struct *pmr_workqueue;

struct pmr_sampler {
	struct pmr_grid grid;
	struct pmr_site __percpu *sites;
	struct irq_work wake_work;
	struct work_struct rt_wake_work;
	wait_queue_head_t wait;
	atomic_t fresh_streams;
	bool incomplete; /* something that it should count has run on a CPU with no stream */

	struct kref ref; /* marker descriptors keep this structure, but not its run */
	struct mutex mutex;
	enum pmuring_state state;
	bool freezing; /* what the rings are told */
	bool frozen; /* what userspace is told, once they all have been */
	bool start_interrupted;
	struct pid *pid; /* of the process that opened it */
	struct mm_struct *mm; /* that process's address space, without its mappings */
	fl_owner_t opener; /* that process's table of descriptors; only compared */
	bool pauses_watchdog; /* under the watchdog lock */

	/* Fixed once it is configured. */
	struct pmuring_config config;
	struct pmuring_event *events;
	cpumask_var_t cpus;
	cpumask_var_t reader_cpus;
	struct pmr_stream **streams; /* the CPUs' own come first */
	unsigned int nr_streams;
	unsigned int nr_cpu_streams;
	u64 ring_bytes;

	struct list_head link; /* among the running */
	bool reserved;
	u64 t0_realtime_ns;
	struct hrtimer end_timer;
	struct work_struct end_work;
	struct pmr_task *task;
	struct pmr_placement placements[PMR_MAX_BOX_EVENTS]; /* scratch, under pmr_lock() */

	char (*regions)[PMURING_REGION_NAME_SIZE];
	unsigned int nr_regions;
	atomic64_t markers_lost;
	atomic64_t markers_outside;
};

#define pmr_for_each_stream(stream, sampler)                                                \
	for (struct pmr_stream **next = (sampler)->streams;                                 \
	     next < (sampler)->streams + (sampler)->nr_streams && ((stream) = *next, true); \
	     next++)

static inline int pmr_refuse(struct pmuring_refusal *why, enum pmuring_reason reason, int err)
{
	why->reason = reason;
	return err;
}

static inline void pmr_refusal_init(struct pmuring_refusal *why)
{
	*why = (struct pmuring_refusal){ .event = PMURING_NONE,
					 .other = PMURING_NONE,
					 .cpu = PMURING_NONE,
					 .unit = PMURING_NONE,
					 .box = PMURING_NONE };
}

/* Through irq_work: a wait queue's lock may sleep, and we may hold a runqueue's. */
static inline void pmr_sampler_wake(struct pmr_sampler *sampler)
{
	irq_work_queue(&sampler->wake_work);
}

/* Its streams and rings may be used without a lock once this is not NEW. */
static inline enum pmuring_state pmr_sampler_state(const struct pmr_sampler *sampler)
{
	/* Pairs with pmr_sampler_set_state(). */
	return smp_load_acquire(&sampler->state);
}

/* sampler.c: the life cycle */
struct pmr_sampler *pmr_sampler_create(void);
/* The process that opened it has closed a descriptor. Others may still have one. */
void pmr_sampler_disown(struct pmr_sampler *sampler);
/* Ends the run, frees the rings and drops the owner's reference. */
void pmr_sampler_close(struct pmr_sampler *sampler);
void pmr_sampler_put(struct pmr_sampler *sampler);
int pmr_sampler_configure(struct pmr_sampler *sampler, struct pmuring_config *config);
int pmr_sampler_start(struct pmr_sampler *sampler, struct pmuring_start *start);
int pmr_sampler_stop(struct pmr_sampler *sampler);
int pmr_sampler_freeze(struct pmr_sampler *sampler, bool frozen);
__poll_t pmr_sampler_poll(struct pmr_sampler *sampler);
/* The stream and ring that userspace knows as stream @index, or NULL. */
struct pmr_ring *pmr_sampler_ring(struct pmr_sampler *sampler, unsigned long index,
				  struct pmr_stream **stream);

/* config.c: checks a request, and builds its streams and rings */
#define PMR_CONFIG_FLAGS                                                         \
	(PMURING_CONFIG_OVERWRITE | PMURING_CONFIG_ALIGN | PMURING_CONFIG_TASK | \
	 PMURING_CONFIG_ON_EXEC | PMURING_CONFIG_STOP_ON_CLOSE)
int pmr_config_init(struct pmr_sampler *sampler, struct pmuring_config *config);
void pmr_config_uninit(struct pmr_sampler *sampler);
void pmr_config_memory(u64 *limit, u64 *used);

/* layout.c: which streams there are; under pmr_lock() */
/* Drops the lock to allocate. After -EAGAIN the CPUs have changed: free it and begin again. */
int pmr_layout_build(struct pmr_sampler *sampler, struct pmuring_refusal *why);
void pmr_layout_free(struct pmr_sampler *sampler);
/* The CPU that should serve @stream now, or nr_cpu_ids if none can. */
unsigned int pmr_layout_pick_cpu(const struct pmr_stream *stream);

/* claim.c: keeps perf and other samplers off; under pmr_lock() */
int pmr_claim_take(struct pmr_sampler *sampler, struct pmuring_refusal *why);
void pmr_claim_release(struct pmr_sampler *sampler);

/* run.c: puts streams on CPUs and takes them off; all but the first two under pmr_lock() */
void pmr_lock(void);
void pmr_unlock(void);
/* Runs @function on the stream's CPU with interrupts off, once that has rested from the last. */
int pmr_run_on(struct pmr_stream *stream, int (*function)(struct pmr_stream *, void *), void *arg);
int pmr_run_start(struct pmr_sampler *sampler, struct pmuring_refusal *why);
void pmr_run_stop(struct pmr_sampler *sampler);
void pmr_run_freeze(struct pmr_sampler *sampler, bool frozen);
/* After pmr_usable_cpus has changed. */
void pmr_run_rehome_all(void);
/* How often that has been called. */
unsigned long pmr_run_hotplugs(void);
/* Gives back every register and pauses every run, or goes on again. */
void pmr_run_suspend_all(bool suspend);

#endif /* PMURING_SAMPLER_H */
