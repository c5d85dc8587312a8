/* SPDX-License-Identifier: MIT */
/* Metrics: what -M takes, the built-in ones, and what to do when a set does not fit. */
#ifndef PMURING_METRICS_H
#define PMURING_METRICS_H

#include "events/events.h"

#define PMR_MAX_METRICS 256
#define PMR_MAX_METRIC_NAME 128

/*
 * Adds one -M argument: built-in names and NAME=FORMULA, separated by commas. An event
 * that @selection already counts is reused, and any other becomes a hidden column. So add
 * every -e argument first. On failure the selection is as it was.
 */
int pmr_metrics_add(struct pmr_resolver *resolver, struct pmr_selection *selection,
		    const char *text, struct pmr_error *error);

/* The same for a finished run, whose columns are all that there is. It needs no event list. */
int pmr_metrics_add_recorded(struct pmr_run *run, const char *text, struct pmr_error *error);

/* Adds cycles and instructions with ipc, ghz and busy, or as many as the machine can count. */
int pmr_metrics_add_default(struct pmr_resolver *resolver, struct pmr_selection *selection,
			    struct pmr_error *error);

/* One output column of a built-in metric, for one type of core where the types differ. */
struct pmr_builtin_info {
	const char *group; /* -M takes this for all its columns, and @name for one */
	const char *name;
	const char *description;
	const char *unit; /* the name of a hybrid's core PMU, or NULL */
	const char *formula; /* NULL if this machine lacks the events */
	bool fits; /* the machine can count the whole group in one run */
};

typedef void pmr_builtin_show(void *context, const struct pmr_builtin_info *info);

/* Calls @show for each built-in, in order. The strings last only for the call. */
int pmr_metrics_list(struct pmr_resolver *resolver, pmr_builtin_show *show, void *context,
		     struct pmr_error *error);

/*
 * Splits -e and -M arguments that do not fit on the counters together into passes that
 * do. Each of @passes is such as "-e a,b -M 'x=c/d'", quoted for a shell. Returns how many
 * there are, or a negative errno if one event or metric does not fit even alone. Free
 * @passes with pmr_passes_free(). It gives no notices.
 */
int pmr_passes_split(struct pmr_resolver *resolver, const char *const *events,
		     unsigned int nr_events, const char *const *metrics, unsigned int nr_metrics,
		     char ***passes, struct pmr_error *error);

void pmr_passes_free(char **passes);

#endif /* PMURING_METRICS_H */
