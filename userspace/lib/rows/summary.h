/* SPDX-License-Identifier: MIT */
/* The summary has the totals of a run, and says how well the run kept its grid. */
#ifndef PMURING_ROWS_SUMMARY_H
#define PMURING_ROWS_SUMMARY_H

#include "scope.h"

/* This is the room in which the summary is worked out. */
struct totals {
	struct row_table table; /* of one row */
	struct cell *cells;
	struct pmuring_total *list; /* by column of the layout */
	struct tick_counts *cpus;
};

int pmr_totals_init(struct engine *engine, struct totals *totals);

/* Completes the engine's summary, and its coverage, with all rows that have been queued so far. */
void pmr_summary_update(struct engine *engine, struct totals *totals, const struct groups *groups);

#endif /* PMURING_ROWS_SUMMARY_H */
