/* SPDX-License-Identifier: MIT */
/* This makes the last corrections to an uncore event, however it was spelt. */
#ifndef PMURING_EVENTS_UNCORE_FINISH_H
#define PMURING_EVENTS_UNCORE_FINISH_H

#include "list_file.h"
#include "model.h"

/*
 * Drops bits such as reset from a whole control word, fills in default masks, and fails if a
 * filter that the event needs is missing. Call it once the user's terms are in. @entry is NULL
 * unless the event came from a list. Events of other units are left alone.
 */
int pmr_uncore_finish(const struct pmr_machine *machine, const struct pmr_entry *entry,
		      struct pmuring_event *event, struct pmr_error *error);

#endif /* PMURING_EVENTS_UNCORE_FINISH_H */
