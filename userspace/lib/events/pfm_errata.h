/* SPDX-License-Identifier: MIT */
/* A name must mean the same with and without a list, so libpfm4's known mistakes are undone. */
#ifndef PMURING_EVENTS_PFM_ERRATA_H
#define PMURING_EVENTS_PFM_ERRATA_H

#include "walk.h"

/* Where libpfm4 is known to differ from Intel's list, this gives the list's encoding or fails. */
int pmr_pfm_correct(const struct pmr_name *name, struct pmuring_event *event,
		    struct pmr_error *error);

#endif /* PMURING_EVENTS_PFM_ERRATA_H */
