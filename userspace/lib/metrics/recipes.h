/* SPDX-License-Identifier: MIT */
/* This chooses, among the recipes of a built-in metric, one that a machine can count. */
#ifndef PMURING_METRICS_RECIPES_H
#define PMURING_METRICS_RECIPES_H

#include "builtins.h"
#include "inputs.h"

#define PMR_MAX_CORE_TYPES 8

/*
 * Sets @formula to a built-in's, from malloc(), and adds the columns that it needs on the core
 * PMU @unit, which is PMURING_NONE on a machine that has none. Fails with -ENOENT, and adds
 * nothing, if no recipe can be counted.
 */
int pmr_recipe_choose(struct pmr_binder *binder, const struct pmr_builtin *builtin, u32 unit,
		      char **formula, struct pmr_error *error);

#endif /* PMURING_METRICS_RECIPES_H */
