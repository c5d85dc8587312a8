/* SPDX-License-Identifier: MIT */
/* These ask the rules whether events can be counted, and put a refusal into words. */
#ifndef PMURING_EVENTS_REFUSAL_H
#define PMURING_EVENTS_REFUSAL_H

#include "model.h"
#include "run/selection.h"

/* Returns 0 if its unit can count the event, or else fails with the cause and the cure. */
int pmr_event_verify(const struct pmr_machine *machine, const struct pmuring_event *event,
		     struct pmr_error *error);

/*
 * If @why is about events (NO_UNIT, NO_BOX, and CONFIG_BITS to PRESET), this puts its cause and
 * cure into @error and returns a negative errno. Otherwise it returns 0.
 */
int pmr_refusal_describe(const struct pmr_machine *machine, const struct pmr_selection *selection,
			 const struct pmuring_refusal *why, struct pmr_error *error);

/* Appends a mask of counters, such as "fixed counter 1 or counters 0-3". */
void pmr_counters_append(char *text, u64 counters);

#endif /* PMURING_EVENTS_REFUSAL_H */
