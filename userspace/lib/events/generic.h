/* SPDX-License-Identifier: MIT */
/* Generic names are those that mean much the same on every core, such as cycles or LLC-loads. */
#ifndef PMURING_EVENTS_GENERIC_H
#define PMURING_EVENTS_GENERIC_H

#include "walk.h"

/* Offers perf's names if @origin is PMR_ORIGIN_BUILT_IN, and otherwise Intel's architectural ones. */
void pmr_generic_walk(struct pmr_walk *walk, enum pmr_origin origin);

/* If @name is one of perf's own, this returns what to say on a machine that lacks it. Else NULL. */
const char *pmr_perf_name_refusal(const char *name);

#endif /* PMURING_EVENTS_GENERIC_H */
