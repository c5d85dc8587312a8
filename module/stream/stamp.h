/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Times the reading of counters. A record needs the time of its reads and their length. The length
 * comes from the TSC alone, which costs a fraction of another look at the kernel's clock.
 */
#ifndef PMURING_STAMP_H
#define PMURING_STAMP_H

#include <linux/timekeeping.h>
#include <linux/timex.h>

/* This shift keeps five digits, and does not overflow in a stall of hours. */
#define PMR_CYCLE_SHIFT 20

/* This is the length of a TSC cycle in nanoseconds, shifted left. */
extern u32 pmr_cycle_ns;

struct pmr_stamp {
	u64 cycles; /* It is taken first, so that a stall in between counts as part of the reads. */
	u64 ns; /* This is on CLOCK_MONOTONIC. */
};

static __always_inline struct pmr_stamp pmr_stamp(void)
{
	u64 cycles = rdtsc();

	return (struct pmr_stamp){ cycles, ktime_get_ns() };
}

/* It must run on the CPU that took the stamp. */
static __always_inline u64 pmr_stamp_age_ns(struct pmr_stamp stamp)
{
	return (rdtsc() - stamp.cycles) * pmr_cycle_ns >> PMR_CYCLE_SHIFT;
}

#endif /* PMURING_STAMP_H */
