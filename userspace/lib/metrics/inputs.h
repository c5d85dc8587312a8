/* SPDX-License-Identifier: MIT */
/* These find or add the column that counts one of a metric's inputs. */
#ifndef PMURING_METRICS_INPUTS_H
#define PMURING_METRICS_INPUTS_H

#include "events/events.h"

/* A binder is what the names in a formula are looked up in. */
struct pmr_binder {
	struct pmr_resolver *resolver;
	struct pmr_selection *selection;
	bool recorded; /* The run is over, so no column can be added. */
};

/* Returns the column that counts what @wanted's one column does, and adds a hidden one if need be. */
int pmr_input_column(struct pmr_binder *binder, const struct pmr_selection *wanted,
		     struct pmr_error *error);

/* Does the same for an event string. */
int pmr_input_resolve(struct pmr_binder *binder, const char *event, struct pmr_error *error);

/* This is the pmr_formula_bind for users' formulas. Its context is a struct pmr_binder. */
int pmr_input_bind(void *context, const char *name, struct pmr_error *error);

#endif /* PMURING_METRICS_INPUTS_H */
