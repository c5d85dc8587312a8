/* SPDX-License-Identifier: MIT */
/* This is the state that all parts of the row engine share. rows.h shows how they fit together. */
#ifndef PMURING_ROWS_ENGINE_H
#define PMURING_ROWS_ENGINE_H

#include "run/coverage.h"
#include "table.h"
#include "timing.h"

/* No scope has more rows than this waiting to be handed out. */
#define MAX_QUEUED_ROWS 256

/* These are the ticks that rows are wanted for. */
struct tick_range {
	u64 from_ns; /* the range begins after this time, which counts from t0 */
	u64 to_ns; /* it ends at this one, or NEVER */
	u64 from_tick;
	u64 to_tick;
	u64 every; /* how many ticks make a row; NEVER for one row in all */
	u64 base; /* the number that tick 0 is shown with */
};

struct engine {
	struct pmr_source *source;
	const struct pmr_run *run;
	struct pmr_error *error;
	struct arena arena;
	struct tick_range range;
	struct columns columns;
	struct pmr_coverage coverage;
	/* Rows wait here until it is their turn. Each scope has queue_rows of the table. */
	struct row_table queue;
	size_t queue_rows;
	double *rate_errors; /* laid out as the queue's rates: room to add up how far off each is */
	struct pmuring_summary summary;
	struct lateness lateness;
};

static inline u64 pmr_due_ns(const struct engine *engine, u64 tick)
{
	return engine->run->t0_ns + tick * engine->run->interval_ns;
}

static inline u64 pmr_since_t0(const struct engine *engine, u64 time_ns)
{
	return time_ns - min_u64(time_ns, engine->run->t0_ns);
}

#endif /* PMURING_ROWS_ENGINE_H */
