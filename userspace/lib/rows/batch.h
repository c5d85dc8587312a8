/* SPDX-License-Identifier: MIT */
/* A batch is the queued rows whose turn has come, in order of tick and then of scope. */
#ifndef PMURING_ROWS_BATCH_H
#define PMURING_ROWS_BATCH_H

#include "markers.h"
#include "scope.h"

struct batcher {
	struct groups groups;
	struct markers markers;
	u32 *order; /* the queue's rows that make up the batch */
	struct row_table table; /* they are copied here unless they lie side by side in the queue */
	const struct row_table *shown; /* the one of those two that the batch points into */
	struct pmuring_values values;
	struct pmuring_batch batch;
	int failure; /* an errno that is held back until the rows before it have been read */
	bool begun;
};

/* Makes the engine's queue, once the groups are known. */
int pmr_batcher_init(struct engine *engine, struct batcher *batcher);

/* Fills in the batch and returns 1, or returns what pmr_rows_fill() does. */
int pmr_batcher_next(struct engine *engine, struct batcher *batcher);

/* Drops the first @nr rows of the batch. */
void pmr_batcher_skip(struct batcher *batcher, size_t nr);

#endif /* PMURING_ROWS_BATCH_H */
