/* SPDX-License-Identifier: MIT */
/* These are the units of time, and the clock that the library reads. */
#ifndef PMURING_UNITS_H
#define PMURING_UNITS_H

#include <time.h>

#include "error.h"
#include "libpmuring/util.h"

#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC 1000000000ULL

/* Returns the time on CLOCK_MONOTONIC. */
static inline u64 pmr_now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

#endif /* PMURING_UNITS_H */
