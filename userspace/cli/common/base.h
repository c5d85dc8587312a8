/* SPDX-License-Identifier: MIT */
/* The tool is written with the kernel's short names for integer types and units of time. */
#ifndef PMURING_CLI_BASE_H
#define PMURING_CLI_BASE_H

#include <errno.h>
#include <stdbool.h>
#include <string.h>
#include <time.h>
#include <linux/types.h>

#include "libpmuring.h"

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s64 s64;

#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#endif

#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC 1000000000ULL

/* Returns the time on CLOCK_MONOTONIC, and is safe in a signal handler. */
static inline u64 now_ns(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return now.tv_sec * NSEC_PER_SEC + now.tv_nsec;
}

#endif /* PMURING_CLI_BASE_H */
