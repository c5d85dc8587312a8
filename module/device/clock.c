// SPDX-License-Identifier: GPL-2.0
/*
 * A log of the wall clock's jumps.
 *
 * Records are timed on CLOCK_MONOTONIC. CLOCK_REALTIME runs at the same rate, but jumps when
 * it is set, at a leap second and after a suspend. With this log a reader can put each record
 * on the wall clock, however late it reads it, and a tick need not look at a second clock.
 */
#include <linux/pvclock_gtod.h>
#include <linux/spinlock.h>
#include <linux/timekeeper_internal.h>

#include "device/clock.h"

static DEFINE_RAW_SPINLOCK(pmr_clock_lock);
static struct pmuring_clock_step pmr_clock_steps[PMURING_MAX_CLOCK_STEPS];
static u64 pmr_nr_clock_steps;
static ktime_t pmr_clock_offset; /* The wall clock has had this offset since its last jump. */

/* The timekeeper calls this at each update, under its own lock, so no clock can be read here. */
static int pmr_clock_event(struct notifier_block *block, unsigned long was_set, void *data)
{
	const struct timekeeper *keeper = data;
	const struct tk_read_base *monotonic = &keeper->tkr_mono;
	struct pmuring_clock_step *step;

	if (keeper->offs_real == pmr_clock_offset)
		return NOTIFY_DONE;
	pmr_clock_offset = keeper->offs_real;
	raw_spin_lock(&pmr_clock_lock);
	step = &pmr_clock_steps[pmr_nr_clock_steps++ % PMURING_MAX_CLOCK_STEPS];
	step->time_ns = monotonic->base + (monotonic->xtime_nsec >> monotonic->shift);
	step->realtime_ns = step->time_ns + keeper->offs_real;
	raw_spin_unlock(&pmr_clock_lock);
	return NOTIFY_OK;
}

static struct notifier_block pmr_clock_notifier = { .notifier_call = pmr_clock_event };

int pmr_clock_next_step(struct pmuring_clock_step *step)
{
	u64 after_ns = step->time_ns, kept;
	int err = -ENOENT;

	raw_spin_lock_irq(&pmr_clock_lock);
	kept = min_t(u64, pmr_nr_clock_steps, PMURING_MAX_CLOCK_STEPS);
	for (u64 back = 1; back <= kept; back++) {
		unsigned int i = (pmr_nr_clock_steps - back) % PMURING_MAX_CLOCK_STEPS;

		if (pmr_clock_steps[i].time_ns <= after_ns)
			break;
		*step = pmr_clock_steps[i];
		err = 0;
	}
	raw_spin_unlock_irq(&pmr_clock_lock);
	return err;
}

int pmr_clock_init(void)
{
	return pvclock_gtod_register_notifier(&pmr_clock_notifier);
}

void pmr_clock_uninit(void)
{
	pvclock_gtod_unregister_notifier(&pmr_clock_notifier);
}
