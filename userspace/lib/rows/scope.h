/* SPDX-License-Identifier: MIT */
/* Scopes decide which streams make which rows, and what those rows are called. */
#ifndef PMURING_ROWS_SCOPE_H
#define PMURING_ROWS_SCOPE_H

#include "group.h"

/* The groups are in the order in which their rows are shown. */
struct groups {
	struct group *list;
	struct group *end;
};

#define for_each_group(group, groups) \
	for (struct group *group = (groups)->list; group != (groups)->end; group++)

/* Puts the run's streams into groups as --per says, and adds their scopes to the layout. */
int pmr_groups_init(struct engine *engine, struct groups *groups, const char *per);

/* Returns the name of the scope that adds up the cores with this core PMU, or NULL for no memory. */
const char *pmr_core_type_scope(struct engine *engine, u32 unit);

#endif /* PMURING_ROWS_SCOPE_H */
