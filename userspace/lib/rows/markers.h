/* SPDX-License-Identifier: MIT */
/* The CPUs' marker streams are merged by time, so that each thread's markers come in its own order. */
#ifndef PMURING_ROWS_MARKERS_H
#define PMURING_ROWS_MARKERS_H

#include "regions.h"

struct markers {
	struct regions regions;
	struct marker_cpu *cpus;
	struct marker_cpu **ready; /* those that have a record to read */
	unsigned int nr_ready;
	u64 capacity; /* of all their rings */
	u64 read_ns;
	bool wanted; /* if not, the markers are read and dropped */
	bool finished;
};

int pmr_markers_init(struct engine *engine, struct markers *markers, bool wanted);
void pmr_markers_free(struct markers *markers);

/*
 * Reads up to @budget markers. Returns 0 once every marker stream has ended, and otherwise a
 * negative errno such as -EAGAIN.
 */
int pmr_markers_drain(struct markers *markers, u64 budget);

/* Reads all that are left, as that does, and completes the regions. The rows ended at @end_ns. */
int pmr_markers_finish(struct markers *markers, u64 end_ns);

#endif /* PMURING_ROWS_MARKERS_H */
