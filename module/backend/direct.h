/* SPDX-License-Identifier: GPL-2.0 */
/* The direct backend, in which the module programs the registers itself. */
#ifndef PMURING_DIRECT_H
#define PMURING_DIRECT_H

#include "backend/counters.h"

extern const struct pmr_backend pmr_direct_backend;

/* This is its read operation, which the tick calls by name. */
u64 pmr_direct_read(struct pmr_counters *counters, u64 *values, u64 *copy);

#endif /* PMURING_DIRECT_H */
