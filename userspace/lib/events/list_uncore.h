/* SPDX-License-Identifier: MIT */
/* This encodes the uncore events of a vendor's list. */
#ifndef PMURING_EVENTS_LIST_UNCORE_H
#define PMURING_EVENTS_LIST_UNCORE_H

#include "list_file.h"
#include "model.h"

/* Finds the unit that @entry names and encodes it, or fails with the reason. */
int pmr_list_uncore_encode(const struct pmr_machine *machine, struct pmr_entry *entry,
			   struct pmuring_event *event, struct pmr_error *error);

#endif /* PMURING_EVENTS_LIST_UNCORE_H */
