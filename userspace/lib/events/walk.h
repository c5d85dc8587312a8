/* SPDX-License-Identifier: MIT */
/*
 * Every origin of event names offers them in the same way, one by one, to a walk. Looking a name
 * up, listing the names, suggesting one and naming an encoding are all walks.
 */
#ifndef PMURING_EVENTS_WALK_H
#define PMURING_EVENTS_WALK_H

#include "resolver.h"

/* This is the most events that one name can be the sum of. */
#define PMR_MAX_PARTS 4

/* The origins are asked in this order. */
enum pmr_origin {
	PMR_ORIGIN_BUILT_IN,
	PMR_ORIGIN_LIST,
	PMR_ORIGIN_LIBPFM,
	PMR_ORIGIN_ARCHITECTURAL, /* These are Intel's names for what all its CPUs count. */
	PMR_NR_ORIGINS,
};

/* This is one name on one unit. A hybrid has it once for each type of core. */
struct pmr_name {
	const char *name;
	const char *description;
	const struct pmr_name_set *set; /* This is NULL for a name that is built in. */
	u32 unit; /* An uncore name of a set has PMURING_NONE, until it is encoded. */
	bool qualified; /* It must be typed as unit/name/. */

	/* It is a list's entry, or an event of one of libpfm4's PMUs, or the sum of these parts. */
	const struct pmr_entry *entry;
	const struct pmr_pfm_pmu *pfm_pmu;
	const struct pmuring_event *parts;
	unsigned int nr_parts;
};

/* Returns 0 to go on. The name lasts only for the call, but its description and entry stay. */
typedef int pmr_visit_fn(void *context, const struct pmr_name *name, struct pmr_error *error);

struct pmr_walk {
	struct pmr_resolver *resolver;
	const char *wanted; /* Unless it is NULL, only this name is visited, in any case. */
	pmr_visit_fn *visit; /* If it is NULL, the first name ends the walk with the result 1. */
	void *context;
	struct pmr_error *error;
	bool cores_only; /* The uncore's files, which are the large ones, may be left unread. */
	int result; /* Once a visit or an origin has made this other than 0, the walk has ended. */
};

static inline bool pmr_walk_wants(const struct pmr_walk *walk, const char *name)
{
	return !walk->result && (!walk->wanted || !strcasecmp(walk->wanted, name));
}

static inline void pmr_walk_offer(struct pmr_walk *walk, const struct pmr_name *name)
{
	if (pmr_walk_wants(walk, name->name))
		walk->result = walk->visit ? walk->visit(walk->context, name, walk->error) : 1;
}

/* Every name begins with a @prefix that is NULL. */
static inline bool pmr_has_prefix(const char *name, const char *prefix)
{
	return !prefix || !strncasecmp(name, prefix, strlen(prefix));
}

#endif /* PMURING_EVENTS_WALK_H */
