/* SPDX-License-Identifier: MIT */
/* These tell a user what to know about events that will be counted all the same. */
#ifndef PMURING_EVENTS_NOTICES_H
#define PMURING_EVENTS_NOTICES_H

#include "lookup.h"
#include "run/selection.h"

/* Tells of borrowed names, of core types that lack the event, and of a label that misleads. */
void pmr_event_notices(struct pmr_resolver *resolver, const char *text,
		       const struct pmr_resolved *resolved, bool hidden, struct pmr_error *error);

/*
 * Gives the notices that belong to a run as a whole, such as the Hyper-Threading
 * erratum and the counter that TSX takes. Call it once, when the selection is complete.
 */
void pmr_selection_notices(const struct pmr_machine *machine, const struct pmr_selection *selection,
			   struct pmr_error *error);

#endif /* PMURING_EVENTS_NOTICES_H */
