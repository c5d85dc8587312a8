/* SPDX-License-Identifier: MIT */
/*
 * Timing decides two things: how late the samples were, and whether the length of a row is known
 * well enough to divide a count by it.
 */
#ifndef PMURING_ROWS_TIMING_H
#define PMURING_ROWS_TIMING_H

#include "base/error.h"

/* No rate is given that could be off by more than one part in this many. */
#define RATE_PRECISION 20
/* Clocks and slow counters move in steps of some tens of nanoseconds. */
#define CLOCK_GRAIN_NS 50
#define NEVER (~0ULL)

static inline u64 min_u64(u64 a, u64 b)
{
	return a < b ? a : b;
}

static inline u64 max_u64(u64 a, u64 b)
{
	return a > b ? a : b;
}

/*
 * A counter is read somewhere within read_ns of its record's time. The quickest reads so far,
 * which took @least_ns, show the steady part of that, and it cancels out of a difference. This
 * returns how much longer the slower of two readings took, which may have passed before the
 * counter was read or after.
 */
static inline u64 pmr_uneven_ns(u32 least_ns, u32 read_ns, u32 other_read_ns)
{
	u64 longer = max_u64(read_ns, other_read_ns);

	return longer - min_u64(longer, least_ns);
}

/* Returns how far the time between two readings may be from that between their records. */
static inline u64 pmr_error_ns(u32 least_ns, u32 read_ns, u32 other_read_ns)
{
	u64 uneven = pmr_uneven_ns(least_ns, read_ns, other_read_ns);

	/* The steady part jitters a little too. */
	return uneven + (max_u64(read_ns, other_read_ns) - uneven) / 8 + CLOCK_GRAIN_NS;
}

static inline bool pmr_too_short(u64 dt_ns, u64 error_ns)
{
	return dt_ns < (RATE_PRECISION + 1) * error_ns;
}

/* This is a histogram with sixteen buckets to each power of two. */
struct lateness {
	u64 worst_ns; /* whoever adds to the buckets keeps this up to date */
	u64 buckets[61 * 16];
};

static inline void pmr_lateness_add(struct lateness *lateness, u64 late_ns)
{
	u64 shift = (63 ^ __builtin_clzll(late_ns | 16)) - 4;

	lateness->buckets[shift * 16 + (late_ns >> shift)]++;
}

/* Returns the lateness that @percent of the @samples in the histogram do not exceed. */
static inline u64 pmr_lateness_quantile(const struct lateness *lateness, u64 samples,
					unsigned int percent)
{
	u64 rank = (samples * percent + 99) / 100, seen = lateness->buckets[0], i = 0, shift;

	while (seen < rank)
		seen += lateness->buckets[++i];
	shift = i < 32 ? 0 : i / 16 - 1;
	return min_u64(((i - shift * 16 + 1) << shift) - 1, lateness->worst_ns);
}

#endif /* PMURING_ROWS_TIMING_H */
