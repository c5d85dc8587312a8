/* SPDX-License-Identifier: MIT */
/* Finding or adding the column that counts a metric's input. */
#ifndef PMURING_METRICS_COLUMNS_H
#define PMURING_METRICS_COLUMNS_H

#include "builtins.h"
#include "events/events.h"

#define PMR_MAX_CORE_TYPES 8

struct pmr_binder {
	struct pmr_resolver *resolver;
	struct pmr_selection *selection;
	bool recorded; /* no column can be added */
};

/* A pmr_formula_bind for users' formulas. Its context is a struct pmr_binder. */
int pmr_bind_event(void *context, const char *name, struct pmr_error *error);

/*
 * Sets @formula to a built-in's, from malloc(), and adds the columns that it needs on the core
 * PMU @unit, which is PMURING_NONE on a machine that has none. Fails with -ENOENT, and adds
 * nothing, if no recipe can be counted.
 */
int pmr_bind_builtin(struct pmr_binder *binder, const struct pmr_builtin *builtin, u32 unit,
		     char **formula, struct pmr_error *error);

#endif /* PMURING_METRICS_COLUMNS_H */
