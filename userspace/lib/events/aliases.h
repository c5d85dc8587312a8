/* SPDX-License-Identifier: MIT */
/* Aliases are the built-in names outside the core PMU, such as aperf or cas_count_read. */
#ifndef PMURING_EVENTS_ALIASES_H
#define PMURING_EVENTS_ALIASES_H

#include "walk.h"

void pmr_alias_walk(struct pmr_walk *walk);

#endif /* PMURING_EVENTS_ALIASES_H */
