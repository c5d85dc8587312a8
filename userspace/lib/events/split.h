/* SPDX-License-Identifier: MIT */
/* This takes apart what -e takes: events, {groups} and @FILEs with commas between them. */
#ifndef PMURING_EVENTS_SPLIT_H
#define PMURING_EVENTS_SPLIT_H

#include "base/error.h"

/* Takes one item of a list, and returns 0 to go on. */
typedef int pmr_item_fn(void *context, const char *item, struct pmr_error *error);

/* Calls @each for every event, and returns what the call that ended the list did. */
int pmr_events_split(const char *list, pmr_item_fn *each, void *context, struct pmr_error *error);

#endif /* PMURING_EVENTS_SPLIT_H */
