/* SPDX-License-Identifier: MIT */
/* libpfm4 is the origin of names that needs no set-up. */
#ifndef PMURING_EVENTS_PFM_H
#define PMURING_EVENTS_PFM_H

#include "walk.h"

void pmr_pfm_walk(struct pmr_walk *walk, const struct pmr_name_set *set);

int pmr_pfm_encode(const struct pmr_machine *machine, const struct pmr_name *name,
		   struct pmuring_event *event, struct pmr_error *error);

/* Returns whether @pmu is what libpfm4 calls this machine's cores. */
bool pmr_pfm_has_pmu(const struct pmr_resolver *resolver, const char *pmu);

#endif /* PMURING_EVENTS_PFM_H */
