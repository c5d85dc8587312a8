/* SPDX-License-Identifier: MIT */
/* perf's generic names whose event depends on the CPU, such as LLC-load-misses. */
#ifndef PMURING_EVENTS_GENERIC_H
#define PMURING_EVENTS_GENERIC_H

#include "core.h"
#include "models.h"

struct pmr_generic {
	const char *name;
	const char *description;
	u64 config; /* without the privilege and enable bits; 0 if this core has no such event */
	u64 config1;
};

/*
 * Fills in @generic from the @index'th entry of the tables, for one type of core of @model.
 * Returns false past the last. Several entries have the same name, and at most one has an event.
 */
bool pmr_generic_get(const struct pmr_model *model, const struct pmr_core *core, unsigned int index,
		     struct pmr_generic *generic);

/* Whether @name is one of these on any CPU. */
bool pmr_generic_is_name(const char *name);

#endif /* PMURING_EVENTS_GENERIC_H */
