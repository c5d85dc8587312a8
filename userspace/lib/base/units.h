/* SPDX-License-Identifier: MIT */
/* Times as people write them. */
#ifndef PMURING_UNITS_H
#define PMURING_UNITS_H

#include "error.h"
#include "libpmuring/util.h"

#define NSEC_PER_USEC 1000ULL
#define NSEC_PER_MSEC 1000000ULL
#define NSEC_PER_SEC 1000000000ULL

/* Reads a time such as "1.5ms". A bare number counts @bare_ns each, or is refused if that is 0. */
int pmr_time_parse(const char *text, u64 bare_ns, u64 *ns, struct pmr_error *error);

u64 pmr_now_ns(void);

#endif /* PMURING_UNITS_H */
