/* SPDX-License-Identifier: MIT */
/*
 * This folder goes from what a user types to what the module is given. Each file calls only those
 * that stand below it:
 *
 *	events					adds what -e takes to a selection
 *	split  resolve  notices			a list of events; one event string; remarks on it
 *	terms  lookup  modifiers		the pieces of an event string
 *	suggest  decode				a name like this one; the names of this encoding
 *	names					walks over all names, and encodes one
 *	generic  aliases  list*  pfm*		the origins of names
 *	resolver  mapfile  list_file		whose names are used, and the vendor's files
 *	fit  refusal  uncore_*  fields		what the rules say of a unit or an encoding
 *	model  clocks  syntax  message  text_file
 *
 * The layers above include this header, which also brings the others that they need.
 */
#ifndef PMURING_EVENTS_EVENTS_H
#define PMURING_EVENTS_EVENTS_H

#include "clocks.h"
#include "fit.h"
#include "notices.h"
#include "refusal.h"

/* Adds what -e takes, with each event checked. On failure the selection is as it was. */
int pmr_events_add(struct pmr_resolver *resolver, struct pmr_selection *selection, const char *list,
		   struct pmr_error *error);

/*
 * Adds one event and returns its column, or -ENOENT if the name is unknown. If a
 * column has that name already, it is returned, and shown unless both are hidden.
 * Events with equal encodings keep their own columns and share a counter. A hidden
 * event gives no notice about core types that lack it.
 */
int pmr_event_add(struct pmr_resolver *resolver, struct pmr_selection *selection, const char *text,
		  bool hidden, struct pmr_error *error);

#endif /* PMURING_EVENTS_EVENTS_H */
