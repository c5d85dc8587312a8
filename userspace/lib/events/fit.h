/* SPDX-License-Identifier: MIT */
/* This asks the rules, before the module is asked, whether a selection fits on the counters. */
#ifndef PMURING_EVENTS_FIT_H
#define PMURING_EVENTS_FIT_H

#include "model.h"
#include "run/selection.h"

/* Returns 0 if every unit can count its events at once, or a negative errno after setting @why. */
int pmr_selection_fit(const struct pmr_machine *machine, const struct pmr_selection *selection,
		      struct pmuring_refusal *why);

#endif /* PMURING_EVENTS_FIT_H */
