// SPDX-License-Identifier: MIT
/* This file finds, appends and removes the columns of a selection. */
#include "selection.h"

int pmr_column_find(const struct pmr_selection *selection, const char *name)
{
	for (unsigned int i = 0; i < selection->nr_columns; i++)
		if (!strcmp(selection->columns[i].name, name))
			return (int)i;
	return -ENOENT;
}

int pmr_column_append(struct pmr_selection *selection, struct pmr_column column,
		      const struct pmuring_event *events, unsigned int nr_events,
		      struct pmr_error *error)
{
	unsigned int total = selection->nr_events + nr_events;

	if (total > PMURING_MAX_EVENTS)
		return pmr_fail(error, E2BIG,
				"one run counts at most %d events: count the rest in another",
				PMURING_MAX_EVENTS);
	column.name = strdup(column.name);
	column.source = strdup(column.source);
	if (!column.name || !column.source ||
	    !pmr_resize(&selection->columns, selection->nr_columns + 1) ||
	    !pmr_resize(&selection->events, total) ||
	    !pmr_resize(&selection->event_column, total)) {
		free(column.name);
		free(column.source);
		return pmr_no_memory(error);
	}
	for (unsigned int i = 0; i < nr_events; i++) {
		selection->events[selection->nr_events] = events[i];
		selection->event_column[selection->nr_events++] = selection->nr_columns;
	}
	selection->columns[selection->nr_columns] = column;
	return (int)selection->nr_columns++;
}

void pmr_selection_truncate(struct pmr_selection *selection, unsigned int nr_columns,
			    unsigned int nr_metrics)
{
	while (selection->nr_metrics > nr_metrics) {
		free(selection->metrics[--selection->nr_metrics].name);
		free(selection->metrics[selection->nr_metrics].formula);
	}
	while (selection->nr_columns > nr_columns) {
		free(selection->columns[--selection->nr_columns].name);
		free(selection->columns[selection->nr_columns].source);
	}
	while (selection->nr_events &&
	       selection->event_column[selection->nr_events - 1] >= nr_columns)
		selection->nr_events--;
}

void pmr_selection_free(struct pmr_selection *selection)
{
	/* A damaged capture may have left events that have no entry in event_column. */
	selection->nr_events = 0;
	pmr_selection_truncate(selection, 0, 0);
	free(selection->columns);
	free(selection->events);
	free(selection->event_column);
	free(selection->metrics);
	*selection = (struct pmr_selection){};
}
