/* SPDX-License-Identifier: MIT */
/* The one path from a source's records to rows, for a live run and a capture alike. */
#ifndef PMURING_ROWS_H
#define PMURING_ROWS_H

#include "run/coverage.h"

/* A count that was not measured. A rate or metric that was not is NaN. */
#define PMR_EMPTY (~0ULL)
/* Energy is counted in microjoules, so that its cells add up exactly. Its rates are in watts. */
#define PMR_COUNTS_PER_JOULE 1000000
#define PMR_MAX_OPEN_REGIONS 4096 /* in one thread; the oldest then count as unpaired */
#define PMR_MAX_MARKED_THREADS 65536 /* inside regions at once */

/* The low bits are PMURING_STATUS_*. */
#define PMR_STATUS_LATE (1U << 8) /* it spans missed ticks */
#define PMR_STATUS_LOST (1U << 9) /* it spans lost ticks */
#define PMR_STATUS_PARTIAL (1U << 10) /* the run ended before it did */
#define PMR_STATUS_MOVED (1U << 11) /* a region ended on another CPU, or had been on one */
#define PMR_STATUS_SHARED (1U << 12) /* other threads ran on its CPU meanwhile */
#define PMR_STATUS_UNPAIRED (1U << 13) /* some of its markers had no partner */
#define PMR_STATUS_SKEWED (1U << 14) /* its length is too uncertain for a rate */
#define PMR_STATUS_TEXT_SIZE 96

/* Writes "ok", or words joined by '|', and returns the end, where it puts a zero byte. */
char *pmr_status_text(char *text, u32 status);

struct pmr_values {
	const u64 *counts; /* nr_counts of the layout */
	const double *rates; /* the same, per second; only if the config asks for rates */
	const double *metrics; /* nr_metrics */
};

struct pmr_scope {
	char name[96]; /* letters, digits, '_' and '.' */
	u32 index; /* in the layout */
	u32 socket; /* PMURING_NONE if it is not tied to one */
};

struct pmr_row {
	const struct pmr_scope *scope;
	u64 tick; /* that closed it; a run's partial row has the one that was due next */
	u64 time_ns; /* its measured end, from t0 */
	u64 dt_ns;
	u64 read_ns;
	u64 missed;
	u64 lost;
	u32 status;
	struct pmr_values values;
};

typedef void pmr_row_taker(void *context, const struct pmr_row *row);

/* One pass through a region; or with tid 0, a stretch in which some calls are missing. */
struct pmr_call {
	const char *name;
	u32 tid;
	u32 cpu; /* where it began */
	u64 begin_ns; /* from t0 */
	u64 end_ns;
	u32 status;
	const u64 *counts;
};

/* Zero is the default for every field. */
struct pmr_rows_config {
	const char *per; /* as --per takes it */
	u64 every_ns; /* a multiple of the interval */
	u64 from_ns; /* only rows whose tick is due after this, from t0 */
	u64 to_ns; /* and no later than this */
	bool total; /* one row for each scope */
	bool rates;
	bool regions; /* pair the markers; if not, they are read and dropped */
	/* With regions: hears of each call as it ends, from within pmr_rows_next(). */
	void (*call)(void *context, const struct pmr_call *call);
	void *context;
};

/* A column that rows show. */
struct pmr_count {
	const char *name;
	u32 members; /* the most CPUs or boxes that one cell sums */
	bool energy;
};

struct pmr_layout {
	const struct pmr_run *run;
	const struct pmr_count *counts;
	unsigned int nr_counts;
	const char *const *metrics;
	unsigned int nr_metrics;
	const struct pmr_scope *scopes;
	unsigned int nr_scopes;
};

struct pmr_rows;

/* The run need not have started yet. @source must outlive the rows. */
int pmr_rows_open(struct pmr_rows **rows, struct pmr_source *source,
		  const struct pmr_rows_config *config, struct pmr_error *error);
void pmr_rows_close(struct pmr_rows *rows);

const struct pmr_layout *pmr_rows_layout(const struct pmr_rows *rows);

/*
 * Points @row at the next row, valid until the next call, and returns 1. Returns 0
 * at the end, -EAGAIN if the source must be waited for, or another negative errno.
 *
 * Rows come by tick and then by scope, unless that would let a ring overflow.
 * After -EAGAIN some rings may still hold records that wait for another's, so
 * wait for a change (EPOLLET), not for a level.
 */
int pmr_rows_next(struct pmr_rows *rows, const struct pmr_row **row, struct pmr_error *error);

/* The same for up to @limit rows, each given to @take; cheaper by the row. 1 means more may wait. */
int pmr_rows_each(struct pmr_rows *rows, unsigned int limit, pmr_row_taker *take, void *context,
		  struct pmr_error *error);

#define PMR_MAX_CULPRITS 8

struct pmr_total {
	u64 count; /* the sum of its cells; PMR_EMPTY if all were empty */
	u32 members; /* the CPUs or boxes that count it */
	u32 scope; /* enum pmuring_scope of those */
	bool incomplete; /* the coverage has a shortfall for it */
	bool emptied; /* void records emptied some of its cells */
};

struct pmr_summary {
	const struct pmr_total *totals; /* nr_counts */
	const double *metrics; /* over the whole run and all scopes */
	const bool *incomplete_metrics; /* for each, whether it or an input falls short */
	const struct pmr_coverage *coverage;
	bool too_short_for_watts;
	u64 time_ns; /* that the longest scope's rows cover */
	/* Of all scopes together. With every_ns or total, as they would be without. */
	u64 rows; /* full ones */
	u64 missed;
	u64 lost;
	u32 status; /* of every row */
	bool cut; /* some stream ended without its last record */
	/* Of the samples that timers took. The quantiles are rounded up, by 1/16 at most. */
	u64 samples;
	u64 late_median_ns;
	u64 late_p99_ns;
	u64 late_worst_ns;
	u64 read_mean_ns;
	double read_share; /* of the busiest CPU's time */
	/* The CPUs that skipped the most ticks, worst first. */
	struct {
		u32 cpu;
		u64 missed;
		u64 lost;
	} culprits[PMR_MAX_CULPRITS];
	unsigned int nr_culprits;
	/* With regions. */
	u64 markers;
	u64 markers_lost;
	u64 marker_read_ns; /* the mean */
};

/* Of the rows so far. Valid until the next call. */
const struct pmr_summary *pmr_rows_summary(struct pmr_rows *rows);

/* All calls of one region; on a hybrid, those that began on one type of core. */
struct pmr_region {
	const char *name;
	const char *scope;
	u64 calls;
	u64 time_ns; /* of all calls; a region inside itself counts once */
	u64 counted; /* the calls that the values cover: neither moved nor void */
	u64 moved;
	u64 shared;
	u64 unpaired; /* markers */
	u32 status;
	struct pmr_values values;
};

/* After the last row: region @index, valid until the next call, or NULL past the last. */
const struct pmr_region *pmr_rows_region(struct pmr_rows *rows, unsigned int index);

#endif /* PMURING_ROWS_H */
