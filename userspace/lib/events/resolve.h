/* SPDX-License-Identifier: MIT */
/* This turns one event string into the events that the module is given. */
#ifndef PMURING_EVENTS_RESOLVE_H
#define PMURING_EVENTS_RESOLVE_H

#include "lookup.h"

/* Every part has passed the rules' check. An error's text begins with the event. */
int pmr_event_resolve(struct pmr_resolver *resolver, const char *text,
		      struct pmr_resolved *resolved, struct pmr_error *error);

#endif /* PMURING_EVENTS_RESOLVE_H */
