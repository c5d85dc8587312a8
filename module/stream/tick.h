/* SPDX-License-Identifier: GPL-2.0 */
/* A ticker is the timer that serves some of a sampler's streams on one CPU. */
#ifndef PMURING_TICK_H
#define PMURING_TICK_H

#include <linux/hrtimer.h>
#include <linux/list.h>

#include "stream/grid.h"

struct pmr_ticker {
	struct hrtimer timer;
	struct list_head streams;
	const struct pmr_grid *grid;
	u64 tick; /* the next to sample */
	u64 due_ns; /* when that is */
	u64 plain_until_ns; /* a tick due before this needs no other expiry ahead of it */
};

/* @function is pmr_tick(), or something that ends in it. */
void pmr_ticker_init(struct pmr_ticker *ticker, const struct pmr_grid *grid,
		     enum hrtimer_restart (*function)(struct hrtimer *));
enum hrtimer_restart pmr_tick(struct hrtimer *timer);

/* On the ticker's CPU, with interrupts off. Start spares one that runs or has no stream. */
void pmr_ticker_start(struct pmr_ticker *ticker, u64 now_ns);
void pmr_ticker_stop(struct pmr_ticker *ticker);

/* Moves the end of a rest on, so that work which began at @start_ns takes half the time at most. */
void pmr_rest_extend(u64 *until_ns, u64 start_ns, u64 cost_ns);
/* With interrupts off: has this CPU's ticks make way for reads that were no tick. */
void pmr_tick_charge(u64 start_ns, u64 cost_ns);

/* The shortest interval that a tick of this cost can keep to. */
u64 pmr_tick_min_interval(u64 cost_ns);

#endif /* PMURING_TICK_H */
