/* SPDX-License-Identifier: MIT */
/* These reach every name that a machine's events go by, wherever it comes from. */
#ifndef PMURING_EVENTS_NAMES_H
#define PMURING_EVENTS_NAMES_H

#include "syntax.h"
#include "walk.h"

#define PMR_SPELLING_SIZE (PMR_NAME_SIZE + PMURING_UNIT_NAME_SIZE + 2)

/* Visits the names of one origin, and returns the walk's result. */
int pmr_names_walk(struct pmr_walk *walk, enum pmr_origin origin);

/* Visits all names, less those of libpfm4 where a list takes its place. */
int pmr_names_walk_all(struct pmr_walk *walk);

/* Returns how many events a name is the sum of. A user's terms may then be applied to them. */
int pmr_name_encode(const struct pmr_resolver *resolver, const struct pmr_name *name,
		    struct pmuring_event parts[PMR_MAX_PARTS], struct pmr_error *error);

/* Does the same for a name that stands alone, and so has its uncore event finished too. */
int pmr_name_encode_alone(const struct pmr_resolver *resolver, const struct pmr_name *name,
			  struct pmuring_event parts[PMR_MAX_PARTS], struct pmr_error *error);

/* Returns a name as it must be typed, for which it may use @text. */
const char *pmr_name_spell(const struct pmr_machine *machine, const struct pmr_name *name,
			   char text[PMR_SPELLING_SIZE]);

#endif /* PMURING_EVENTS_NAMES_H */
