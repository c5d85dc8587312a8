/* SPDX-License-Identifier: MIT */
/* The built-in metrics, as data. */
#ifndef PMURING_METRICS_BUILTINS_H
#define PMURING_METRICS_BUILTINS_H

#include "run/run.h"

/*
 * Returns the design of one type of core, as a set of one enum pmr_uarch. @core_type is a
 * core PMU's, as struct pmuring_unit has it.
 */
u64 pmr_design_of(const struct pmr_model *model, u32 core_type);

/* Returns whether the built-in metrics know any events of that design. */
bool pmr_design_is_known(u64 design);

/* A core event that some recipe needs, under its vendor's name. */
struct pmr_ingredient {
	const char *name;
	u64 designs;
	u64 config; /* without the privilege and enable bits */
};

/* Ends with a zeroed entry. A name has one entry for each of its encodings. */
extern const struct pmr_ingredient pmr_ingredients[];

/*
 * One way to compute a metric. A name in it is an ingredient, or else an event that the
 * resolver knows without a list.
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
	const struct pmr_recipe *recipes; /* the first that fits wins; ends zeroed */
	const char *parts; /* metrics that add up to it, for where it does not fit */
};

/* Ends with a zeroed entry. A group's members are neighbours. */
extern const struct pmr_builtin pmr_builtins[];

#endif /* PMURING_METRICS_BUILTINS_H */
