/* SPDX-License-Identifier: MIT */
/* These tables hold the built-in metrics. A set of designs has a bit for each enum pmr_uarch. */
#ifndef PMURING_METRICS_BUILTINS_H
#define PMURING_METRICS_BUILTINS_H

#include "models.h"

/* Returns the set that holds the design of one type of core, given its unit's @core_type. */
u64 pmr_design_of(const struct pmr_model *model, u32 core_type);

/* Returns whether the built-in metrics know any events of that design. */
bool pmr_design_is_known(u64 design);

/* This is a core event that some recipe needs, under its vendor's name. */
struct pmr_metric_event {
	const char *name;
	u64 designs;
	u64 config; /* It lacks the privilege and enable bits. */
};

/* A name has one entry for each of its encodings. The last entry is zeroed. */
extern const struct pmr_metric_event pmr_metric_events[];

/*
 * A recipe is one way to compute a metric. Each name in it is one of those events, or else an
 * event that the resolver knows without a list.
 */
struct pmr_recipe {
	u64 designs;
	const char *formula;
	/*
	 * The events must see the whole core, which with Hyper-Threading takes the
	 * AnyThread bit: before Ice Lake, a thread's share of the issue slots is not counted.
	 */
	bool whole_core;
};

struct pmr_builtin {
	const char *group;
	const char *name;
	const char *description;
	const struct pmr_recipe *recipes; /* The first that fits wins, and the last is zeroed. */
	const char *parts; /* These metrics add up to it, and serve where it does not fit. */
};

/* A group's members are neighbours. The last entry is zeroed. */
extern const struct pmr_builtin pmr_builtins[];

/* Returns whether @name asks for this built-in, alone or with its group. */
static inline bool pmr_builtin_is(const struct pmr_builtin *builtin, const char *name)
{
	return !strcasecmp(name, builtin->group) || !strcasecmp(name, builtin->name);
}

#endif /* PMURING_METRICS_BUILTINS_H */
