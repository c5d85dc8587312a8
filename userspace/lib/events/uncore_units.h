/* SPDX-License-Identifier: MIT */
/* These find the uncore or energy unit that a name means. Each fails if the machine lacks it. */
#ifndef PMURING_EVENTS_UNCORE_UNITS_H
#define PMURING_EVENTS_UNCORE_UNITS_H

#include "model.h"
#include "uncore_intel.h"

/* Sets the event's unit, given the unit's own name. */
int pmr_uncore_unit(const struct pmr_machine *machine, const char *name,
		    struct pmuring_event *event, struct pmr_error *error);

/* Sets its unit and box, given a name such as uncore_imc_0, CBO or amd_l3, in any case. */
int pmr_uncore_pmu(const struct pmr_machine *machine, const char *name, struct pmuring_event *event,
		   struct pmr_error *error);

#endif /* PMURING_EVENTS_UNCORE_UNITS_H */
