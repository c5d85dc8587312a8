/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The grid is the times at which a run samples: tick k is due at t0 + k * interval, on
 * CLOCK_MONOTONIC. It is fixed before the run's first timer starts.
 */
#ifndef PMURING_GRID_H
#define PMURING_GRID_H

#include <linux/kernel.h>
#include <linux/math64.h>

struct pmr_grid {
	u64 t0_ns;
	u64 interval_ns;
	u64 end_ns; /* This is KTIME_MAX if the run lasts until it is stopped. */
	u64 refresh_ns; /* No counter goes unread or unchecked for longer than this. */
	u64 batch; /* Records are published on the ticks that are multiples of this. */
};

static inline u64 pmr_grid_due(const struct pmr_grid *grid, u64 tick)
{
	return grid->t0_ns + tick * grid->interval_ns;
}

/* Returns the latest tick that is due at @ns. */
static inline u64 pmr_grid_tick(const struct pmr_grid *grid, u64 ns)
{
	return div64_u64(clamp(ns, grid->t0_ns, grid->end_ns) - grid->t0_ns, grid->interval_ns);
}

#endif /* PMURING_GRID_H */
