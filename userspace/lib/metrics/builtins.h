/* SPDX-License-Identifier: MIT */
/* The built-in metrics, as data. */
#ifndef PMURING_METRICS_BUILTINS_H
#define PMURING_METRICS_BUILTINS_H

#include "run/run.h"

/* Core designs, as far as the built-ins' events tell them apart. */
enum pmr_design {
	PMR_OTHER_INTEL = 1 << 0,
	PMR_NEHALEM = 1 << 1,
	PMR_SANDY_BRIDGE = 1 << 2,
	PMR_IVY_BRIDGE = 1 << 3,
	PMR_HASWELL = 1 << 4,
	PMR_BROADWELL = 1 << 5,
	PMR_SKYLAKE = 1 << 6,
	PMR_SKYLAKE_512 = 1 << 7, /* with AVX-512 */
	PMR_ICE_LAKE = 1 << 8,
	PMR_GOLDEN_COVE = 1 << 9,
	PMR_GOLDEN_COVE_512 = 1 << 10,
	PMR_LION_COVE = 1 << 11,
	PMR_COYOTE_COVE = 1 << 12,
	PMR_SILVERMONT = 1 << 13,
	PMR_GOLDMONT = 1 << 14,
	PMR_GOLDMONT_PLUS = 1 << 15,
	PMR_TREMONT = 1 << 16,
	PMR_GRACEMONT = 1 << 17,
	PMR_CRESTMONT = 1 << 18,
	PMR_SKYMONT = 1 << 19,
	PMR_ARCTIC_WOLF = 1 << 20,
	PMR_OTHER = 1 << 21,
	PMR_ZEN = 1 << 22,
	PMR_ZEN2 = 1 << 23,
	PMR_ZEN3 = 1 << 24,
	PMR_ZEN4 = 1 << 25,
	PMR_ZEN5 = 1 << 26,
};

/* @core_type is a core PMU's, as struct pmuring_unit has it. */
enum pmr_design pmr_design_of(const struct pmr_model *model, u32 core_type);

/* A core event that some recipe needs, under its vendor's name. */
struct pmr_ingredient {
	const char *name;
	u32 designs;
	u64 config; /* without the privilege and enable bits */
};

/* Ends with a zeroed entry. A name has one entry for each of its encodings. */
extern const struct pmr_ingredient pmr_ingredients[];

/*
 * One way to compute a metric. A name in it is an ingredient, or else an event that the
 * resolver knows without a list.
 */
struct pmr_recipe {
	u32 designs;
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
