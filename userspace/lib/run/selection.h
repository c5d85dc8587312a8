/* SPDX-License-Identifier: MIT */
/*
 * A selection is what a run counts: the columns that the user sees, the events that add up to
 * each column, and the metrics. It owns its arrays and strings, and a zeroed one is empty.
 */
#ifndef PMURING_RUN_SELECTION_H
#define PMURING_RUN_SELECTION_H

#include <stdlib.h>

#include "base/error.h"

/* Gives the array at *@array room for @count elements, and is false if memory ran out. */
#define pmr_resize(array, count)                                                  \
	({                                                                        \
		void *resized = reallocarray(*(array), count, sizeof(**(array))); \
		*(array) = resized ?: *(array);                                   \
		!!resized;                                                        \
	})

/* A column is one event as the user sees it, and is the sum of its pmuring_events. */
struct pmr_column {
	char *name; /* This is the event as typed, or its name=. */
	char *source; /* This says where the encoding came from. */
	bool hidden; /* It only feeds a metric. */
	bool all_types; /* It was asked for on every type of core, whichever of them have it. */
};

struct pmr_metric {
	char *name; /* It includes the unit of measure. */
	char *formula; /* It uses dt, numbers and the names of columns. */
	u32 unit; /* The formula is for this core PMU of a hybrid, or for all if PMURING_NONE. */
};

struct pmr_selection {
	struct pmr_column *columns;
	unsigned int nr_columns;
	struct pmuring_event *events; /* The module is given these. */
	u32 *event_column; /* This gives the column of each event. */
	unsigned int nr_events;
	struct pmr_metric *metrics; /* Neighbours with one name make one output column. */
	unsigned int nr_metrics;
};

/* Returns the first column that has exactly this name, or -ENOENT. */
int pmr_column_find(const struct pmr_selection *selection, const char *name);

/* Appends a copy of @column that is the sum of @events, and returns its index. */
int pmr_column_append(struct pmr_selection *selection, struct pmr_column column,
		      const struct pmuring_event *events, unsigned int nr_events,
		      struct pmr_error *error);

/* Keeps only the first @nr_columns columns, with their events, and @nr_metrics metrics. */
void pmr_selection_truncate(struct pmr_selection *selection, unsigned int nr_columns,
			    unsigned int nr_metrics);

void pmr_selection_free(struct pmr_selection *selection);

#endif /* PMURING_RUN_SELECTION_H */
