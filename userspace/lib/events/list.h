/* SPDX-License-Identifier: MIT */
/* A vendor's list is one origin of names. */
#ifndef PMURING_EVENTS_LIST_H
#define PMURING_EVENTS_LIST_H

#include "walk.h"

void pmr_list_walk(struct pmr_walk *walk, struct pmr_name_set *set);

int pmr_list_encode(const struct pmr_machine *machine, const struct pmr_name *name,
		    struct pmuring_event *event, struct pmr_error *error);

#endif /* PMURING_EVENTS_LIST_H */
