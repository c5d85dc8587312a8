/* SPDX-License-Identifier: GPL-2.0 */
/* A ticker is the timer that serves some of a sampler's streams on one CPU. */
#ifndef PMURING_TICK_H
#define PMURING_TICK_H

#include <linux/hrtimer.h>

#include "stream/stream.h"

struct pmr_ticker {
	struct hrtimer timer;
	struct list_head streams;
	const struct pmr_grid *grid;
	u64 tick; /* This tick is sampled next. */
	u64 due_ns; /* It is due at this time. */
	u64 plain_until_ns; /* A tick due before this needs no other expiry ahead of it. */
};

/* @function is pmr_tick(), or something that ends in it. */
void pmr_ticker_init(struct pmr_ticker *ticker, const struct pmr_grid *grid,
		     enum hrtimer_restart (*function)(struct hrtimer *));
enum hrtimer_restart pmr_tick(struct hrtimer *timer);

/*
 * These run on the ticker's CPU, with interrupts off. Start does nothing to a ticker that is
 * running or has no stream.
 */
void pmr_ticker_start(struct pmr_ticker *ticker, u64 now_ns);
void pmr_ticker_stop(struct pmr_ticker *ticker);

/* Returns the shortest interval that a tick of this cost can keep to. */
u64 pmr_tick_min_interval(u64 cost_ns);

#endif /* PMURING_TICK_H */
