/* SPDX-License-Identifier: GPL-2.0 */
/* A run's times, on CLOCK_MONOTONIC. They are fixed before its first timer starts. */
#ifndef PMURING_GRID_H
#define PMURING_GRID_H

#include <linux/kernel.h>
#include <linux/math64.h>

struct pmr_grid {
	u64 t0_ns;
	u64 interval_ns;
	u64 end_ns; /* KTIME_MAX if it runs until told */
	u64 refresh_ns; /* no counter goes unread or unchecked for longer */
	u64 batch; /* records are published on the ticks that are multiples of this */
};

static inline u64 pmr_grid_due(const struct pmr_grid *grid, u64 tick)
{
	return grid->t0_ns + tick * grid->interval_ns;
}

/* The latest tick due at @ns. */
static inline u64 pmr_grid_tick(const struct pmr_grid *grid, u64 ns)
{
	return div64_u64(clamp(ns, grid->t0_ns, grid->end_ns) - grid->t0_ns, grid->interval_ns);
}

#endif /* PMURING_GRID_H */
