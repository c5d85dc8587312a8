/* SPDX-License-Identifier: MIT */
/*
 * These add what -M takes to a selection. The folder's files call each other in this order:
 *
 *	passes -> metrics -> recipes -> inputs, builtins
 */
#ifndef PMURING_METRICS_METRICS_H
#define PMURING_METRICS_METRICS_H

#include "events/events.h"
#include "events/split.h"
#include "inputs.h"
#include "run/run.h"

#define PMR_MAX_METRICS 256
#define PMR_MAX_METRIC_NAME 128

/*
 * Adds one -M argument: built-in names and NAME=FORMULA, separated by commas. An event
 * that @selection already counts is reused, and any other becomes a hidden column. So add
 * every -e argument first. On failure the selection is as it was.
 */
int pmr_metrics_add(struct pmr_resolver *resolver, struct pmr_selection *selection,
		    const char *text, struct pmr_error *error);

/* Does the same for a finished run, whose columns are all that there is. It needs no event list. */
int pmr_metrics_add_recorded(struct pmr_run *run, const char *text, struct pmr_error *error);

/* Adds cycles and instructions with ipc, ghz and busy, or as many as the machine can count. */
int pmr_metrics_add_default(struct pmr_resolver *resolver, struct pmr_selection *selection,
			    struct pmr_error *error);

/* Calls @each for every item of a -M argument, until one fails. */
int pmr_metrics_split(const char *text, pmr_item_fn *each, void *context, struct pmr_error *error);

/* This is the pmr_item_fn that adds one such item. Its context is a struct pmr_binder. */
int pmr_metric_add(void *context, const char *item, struct pmr_error *error);

#endif /* PMURING_METRICS_METRICS_H */
