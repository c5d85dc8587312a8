/* SPDX-License-Identifier: MIT */
/*
 * The row engine is the one path from a source's records to rows, for a live run and a capture alike.
 *
 *  records -> member -> group -> sum -> queue -> batch
 *                                 |
 *                                 +---> summary
 *  markers -> markers -> regions
 *
 * A member follows one stream. A group finds the ticks that all of its members sampled. Its sum turns
 * the readings at those ticks into columns of counts, rates and metrics, many rows at a time. The
 * groups' rows wait in a queue until they can go out in order, as a batch.
 */
#ifndef PMURING_ROWS_ROWS_H
#define PMURING_ROWS_ROWS_H

#include "libpmuring.h"
#include "run/run.h"

/* Zero is the default for every field. */
struct pmr_rows_config {
	const char *per; /* as --per takes it */
	u64 every_ns; /* a multiple of the interval */
	u64 from_ns; /* only the rows whose tick is due after this, from t0 */
	u64 to_ns; /* and no later than this */
	bool total; /* one row for each scope */
	bool rates;
	bool regions; /* pair the markers; if not, they are read and dropped */
};

struct pmr_rows;

/* The run need not have started yet. @source and @error must outlive the rows. */
int pmr_rows_open(struct pmr_rows **rows, struct pmr_source *source,
		  const struct pmr_rows_config *config, struct pmr_error *error);
void pmr_rows_close(struct pmr_rows *rows);

/*
 * Returns 1 once rows are ready to be taken, 0 after the last, or a negative errno. It never waits,
 * and returns -EAGAIN if the source must be waited for. Some rings may then still hold records that
 * wait for another's, so wait for a change (EPOLLET), and not for a level.
 */
int pmr_rows_fill(struct pmr_rows *rows);

/* Takes all rows that are ready. */
const struct pmuring_batch *pmr_rows_take_batch(struct pmr_rows *rows);
/* Takes some of them, and @most at most, as an array of single rows. Returns how many. */
size_t pmr_rows_take(struct pmr_rows *rows, size_t most, const struct pmuring_row **first);
/* Makes the last @nr of those ready again. */
void pmr_rows_put_back(struct pmr_rows *rows, size_t nr);

/* These are the calls of the same names in libpmuring/rows.h. */
const struct pmuring_layout *pmr_rows_layout(const struct pmr_rows *rows);
const struct pmuring_summary *pmr_rows_summary(struct pmr_rows *rows);
void pmr_rows_shortfalls(struct pmr_rows *rows, void (*show)(void *context, const char *text),
			 void *context);
void pmr_rows_on_call(struct pmr_rows *rows,
		      void (*take)(void *context, const struct pmuring_call *call), void *context);
const struct pmuring_region_total *pmr_rows_region(struct pmr_rows *rows, unsigned int index);

#endif /* PMURING_ROWS_ROWS_H */
