/* SPDX-License-Identifier: MIT */
/* These go from an encoding back to its names. */
#ifndef PMURING_EVENTS_DECODE_H
#define PMURING_EVENTS_DECODE_H

#include "walk.h"

/* Returns whether two events count the same, in whatever privilege mode and box. */
bool pmr_event_same(const struct pmr_machine *machine, const struct pmuring_event *a,
		    const struct pmuring_event *b);

/* Visits the names that count the same as @event. With no @visit, it returns 1 if there is one. */
int pmr_event_decode(struct pmr_resolver *resolver, const struct pmuring_event *event,
		     pmr_visit_fn *visit, void *context, struct pmr_error *error);

/* Returns whether @event is one of those that all of Intel's cores encode alike. */
bool pmr_event_is_architectural(struct pmr_resolver *resolver, const struct pmuring_event *event,
				struct pmr_error *error);

#endif /* PMURING_EVENTS_DECODE_H */
