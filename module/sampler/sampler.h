/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A sampler is what an open descriptor of the device owns: a job for the backends, the streams that
 * carry it out, and their timers on each CPU. The other files of this folder work on it.
 *
 * The locks are these, from the outermost in:
 *	sampler->mutex	guards its state and its regions.
 *	watchdog lock	guards whether the NMI watchdog is paused, and who asks for that.
 *	pmr_lock()	guards the running samplers, where their streams are, and who owns which
 *			unit. Hotplug callbacks exclude it without taking it.
 *	ctx->lock	guards the ring of a stream whose timer sleeps.
 */
#ifndef PMURING_SAMPLER_H
#define PMURING_SAMPLER_H

#include <linux/kref.h>
#include <linux/mutex.h>
#include <linux/poll.h>

#include "stream/tick.h"

/* What a sampler has on one CPU. */
struct pmr_cpu_context {
	struct pmr_ticker ticker;
	struct pmr_stream *stream; /* This is the CPU's own stream, while it is attached. */

	/* When a task is followed, that stream has a ticker that runs only beside the task. */
	struct pmr_ticker task_ticker;
	bool asleep; /* That ticker does not run, and any CPU may write IDLE records. */
	raw_spinlock_t lock;
};

struct pmr_sampler {
	struct pmr_grid grid;
	struct pmr_cpu_context __percpu *contexts;
	struct pmr_waker waker;

	struct kref ref; /* Marker descriptors keep this structure alive, but not its run. */
	struct mutex mutex;
	enum pmuring_state state;
	bool freezing; /* The rings are being told this. */
	bool frozen; /* Userspace is told this, once all the rings have been. */
	bool start_interrupted;
	fl_owner_t opener; /* This is the opener's table of descriptors, and is only compared. */
	bool pauses_watchdog; /* The watchdog lock guards this. */

	/* These are fixed once it is configured. */
	struct pmuring_config config;
	struct pmr_stream **streams; /* The CPUs' own streams come first. */
	unsigned int nr_streams;
	unsigned int nr_cpu_streams;
	u64 ring_bytes;

	struct list_head link; /* It is in a list while it runs. */
	u64 t0_realtime_ns;
	struct hrtimer end_timer;
	struct work_struct end_work;
	struct pmr_task *task;

	char (*regions)[PMURING_REGION_NAME_SIZE];
	unsigned int nr_regions;
	atomic64_t markers_lost;
	atomic64_t markers_outside;

	struct pmr_job job;
};

#define pmr_for_each_stream(stream, sampler)                                                \
	for (struct pmr_stream **next = (sampler)->streams;                                 \
	     next < (sampler)->streams + (sampler)->nr_streams && ((stream) = *next, true); \
	     next++)

static inline struct pmr_sampler *pmr_sampler_of(const struct pmr_stream *stream)
{
	return container_of(stream->counters.job, struct pmr_sampler, job);
}

/* Its streams and rings may be used without a lock once this is not NEW. */
static inline enum pmuring_state pmr_sampler_state(const struct pmr_sampler *sampler)
{
	/* Pairs with pmr_control_set_state(). */
	return smp_load_acquire(&sampler->state);
}

void pmr_lock(void);
void pmr_unlock(void);
/* This counts the changes to the CPUs that may run a timer. It is read under pmr_lock(). */
extern unsigned long pmr_hotplugs;

void pmr_sampler_put(struct pmr_sampler *sampler);
/* Returns the ring that userspace knows as stream @index and sets @stream, or returns NULL. */
struct pmr_ring *pmr_sampler_ring(struct pmr_sampler *sampler, unsigned long index,
				  struct pmr_stream **stream);
__poll_t pmr_sampler_poll(struct pmr_sampler *sampler);

#endif /* PMURING_SAMPLER_H */
