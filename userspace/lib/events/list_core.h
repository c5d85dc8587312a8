/* SPDX-License-Identifier: MIT */
/* This encodes the core events of a vendor's list. */
#ifndef PMURING_EVENTS_LIST_CORE_H
#define PMURING_EVENTS_LIST_CORE_H

#include "list_file.h"

/* Encodes @entry for the core PMU that @offer describes, to count in user and kernel mode. */
int pmr_list_core_encode(const struct pmr_offer *offer, struct pmr_entry *entry,
			 struct pmuring_event *event, struct pmr_error *error);

#endif /* PMURING_EVENTS_LIST_CORE_H */
