/* SPDX-License-Identifier: MIT */
/*
 * These calls read a live run or a capture as rows, which are the lines of the tool's CSV.
 * Include libpmuring.h, not this file.
 */
#ifndef LIBPMURING_ROWS_H
#define LIBPMURING_ROWS_H

/* This is a count that was not measured. A rate or metric that was not is NaN. */
#define PMURING_EMPTY UINT64_MAX

/* The status of a row, a call or a region has the PMURING_STATUS_* bits, and these. */
#define PMURING_ROW_LATE (1U << 8) /* it spans missed ticks */
#define PMURING_ROW_LOST (1U << 9) /* it spans lost ticks, or markers were lost */
#define PMURING_ROW_PARTIAL (1U << 10) /* the run ended before it did */
#define PMURING_ROW_MOVED (1U << 11) /* a call's thread moved to another CPU */
#define PMURING_ROW_SHARED (1U << 12) /* other threads ran on a call's CPU meanwhile */
#define PMURING_ROW_UNPAIRED (1U << 13) /* some of a region's markers had no partner */
#define PMURING_ROW_SKEWED (1U << 14) /* its length is too uncertain for a rate */

#define PMURING_STATUS_TEXT_SIZE 128

/* Writes "ok", or the status's words joined by '|', and returns the address of the final zero. */
char *pmuring_status_text(char text[PMURING_STATUS_TEXT_SIZE], uint32_t status);

/* These lists name the fields that come before the values, in a row and in a region. */
#define PMURING_ROW_FIELDS \
	"tick", "time_ns", "socket", "scope", "dt_ns", "read_ns", "missed", "lost", "status"
#define PMURING_REGION_FIELDS \
	"region", "scope", "calls", "time_ns", "counted", "moved", "shared", "unpaired", "status"

/* A column holds an event's counts or a metric's values. */
struct pmuring_column {
	const char *name;
	uint32_t members; /* the most CPUs or boxes that one of an event's cells adds up */
	uint32_t energy; /* 1 if the counts are in microjoules, and the rates in watts */
};

/* A row's scope is the part of the machine that it adds up. */
struct pmuring_row_scope {
	const char *name; /* such as "system" or "cpu5"; it has only letters, digits, '_' and '.' */
	uint32_t socket; /* PMURING_NONE if it does not lie in a single one */
};

/* The layout is the same for all rows of a run, and is known as soon as the run is open. */
struct pmuring_layout {
	uint32_t nr_counts;
	uint32_t nr_metrics;
	uint32_t nr_scopes;
	const struct pmuring_column *const *columns; /* the counts, and then the metrics */
	const struct pmuring_row_scope *const *scopes;
};

/* Returns NULL if the open failed, or prepared no rows. */
const struct pmuring_layout *pmuring_get_layout(const struct pmuring *pmuring);

/* These return the name of one of the layout's counts or metrics, or NULL past the last. */
const char *pmuring_count_name(const struct pmuring *pmuring, unsigned int index);
const char *pmuring_metric_name(const struct pmuring *pmuring, unsigned int index);

/*
 * These are the counts, rates and metrics of one or more rows. Count c of row r is
 * counts[c * stride + r], and the other two arrays are laid out in the same way.
 */
struct pmuring_values {
	size_t stride;
	const uint64_t *counts;
	const double *rates; /* the counts per second; only with PMURING_RATES */
	const double *metrics;
};

/* A batch holds consecutive rows, column by column. Each array has an element for each row. */
struct pmuring_batch {
	size_t nr_rows;
	const uint64_t *tick; /* that closed the row; a partial row has the one that was due next */
	const uint64_t *time_ns; /* the row's measured end, from pmuring_t0_ns() */
	const uint64_t *scope; /* an index into the layout's scopes */
	const uint64_t *dt_ns;
	const uint64_t *read_ns;
	const uint64_t *missed;
	const uint64_t *lost;
	const uint64_t *status;
	const struct pmuring_values *values;
};

/*
 * Points @batch at the next rows, of which there is at least one, and returns 1. They are valid
 * until rows are next asked for. Returns 0 after the last row, and -EAGAIN if none came within @timeout_ms
 * (-1 for no limit) or before a signal did. Rows come by tick and then by scope, unless waiting
 * for one CPU would make another's ring overflow.
 */
int pmuring_next_batch(struct pmuring *pmuring, const struct pmuring_batch **batch, int timeout_ms);

/* This is one row of a batch. */
struct pmuring_row {
	uint64_t tick;
	uint64_t time_ns;
	uint64_t dt_ns;
	uint64_t read_ns;
	uint64_t missed;
	uint64_t lost;
	const char *scope; /* its name */
	uint32_t socket; /* or PMURING_NONE */
	uint32_t status;
	uint32_t nr_counts;
	uint32_t nr_metrics;
	const uint64_t *counts; /* energy is in microjoules */
	const double *rates; /* the counts per second, energy in watts; only with PMURING_RATES */
	const double *metrics;
	uint32_t scope_index; /* in the layout */
};

/* This is pmuring_next_batch() for one row at a time. The two may be mixed. */
int pmuring_next(struct pmuring *pmuring, const struct pmuring_row **row, int timeout_ms);

/* A total is the sum of an event's column, or a metric's value over the whole run. */
struct pmuring_total {
	uint64_t count; /* an event's; PMURING_EMPTY if all of its cells were empty */
	double value; /* a metric's */
	uint32_t members; /* the CPUs, cores or boxes that counted the event */
	uint32_t scope; /* the enum pmuring_scope of those */
	uint32_t incomplete; /* 1 if it, or an input of the metric, covers less than it should */
	uint32_t emptied; /* 1 if void records emptied some of the event's cells */
};

#define PMURING_MAX_LATE_CPUS 8

/* This is how many ticks one CPU skipped. It is an element of an array, so it will not grow. */
struct pmuring_late_cpu {
	uint32_t cpu;
	uint64_t missed;
	uint64_t lost;
};

/* The summary adds up all scopes, and says how well the run kept its grid. */
struct pmuring_summary {
	const struct pmuring_total *const *totals; /* one for each column of the layout */
	uint64_t time_ns; /* the time that the longest scope's rows cover */
	uint32_t status; /* every bit that some row has */
	uint32_t cut_short; /* 1 if some stream ended without its last record */
	uint32_t too_short_for_watts;

	/* These count the rows that there would be with one for each tick, and the ticks between. */
	uint64_t rows;
	uint64_t missed;
	uint64_t lost;

	/* These describe the timers' samples. The quantiles are rounded up, by 1/16 at most. */
	uint64_t samples;
	uint64_t late_median_ns;
	uint64_t late_p99_ns;
	uint64_t late_worst_ns;
	uint64_t read_mean_ns;
	double read_share; /* of the busiest CPU's time */

	/* These are the CPUs that skipped the most ticks, the worst first. */
	struct pmuring_late_cpu late_cpus[PMURING_MAX_LATE_CPUS];
	uint32_t nr_late_cpus;

	/* These are set only with PMURING_REGIONS. */
	uint64_t markers;
	uint64_t markers_lost;
	uint64_t marker_read_ns; /* the mean */
};

/*
 * Returns the summary, which is valid until the next call, or NULL if there are no rows. Before the
 * last row has been read, it may include rows that are still to come.
 */
const struct pmuring_summary *pmuring_get_summary(struct pmuring *pmuring);

/* Calls @show with one sentence for each thing that makes a row or a total incomplete. */
void pmuring_list_shortfalls(struct pmuring *pmuring, void (*show)(void *context, const char *text),
			     void *context);

/* A call is one pass through a region. With @tid 0, it is a stretch in which calls are missing. */
struct pmuring_call {
	const char *name;
	uint32_t tid;
	uint32_t cpu; /* where it began, or PMURING_NONE */
	uint64_t begin_ns; /* from pmuring_t0_ns() */
	uint64_t end_ns;
	uint32_t status;
	const uint64_t *counts; /* one for each of the layout's counts */
};

/*
 * With PMURING_REGIONS, this has @take called for each call, from within the reading of rows. The
 * call is valid until @take returns.
 */
void pmuring_on_call(struct pmuring *pmuring,
		     void (*take)(void *context, const struct pmuring_call *call), void *context);

/* This adds up the calls of one region; on a hybrid, those that began on one type of core. */
struct pmuring_region_total {
	const char *name;
	const char *scope; /* "system", or the type of core */
	uint64_t calls;
	uint64_t time_ns; /* of all calls; a region inside itself counts once */
	uint64_t counted; /* the calls that the values cover, which neither moved nor were void */
	uint64_t moved;
	uint64_t shared;
	uint64_t unpaired; /* markers */
	uint32_t status;
	const struct pmuring_values *values; /* as one row, with a stride of 1 */
};

/*
 * With PMURING_REGIONS, and once the last row has been read, this returns region @index, which is
 * valid until the next call. It returns NULL past the last region.
 */
const struct pmuring_region_total *pmuring_get_region(struct pmuring *pmuring, unsigned int index);

#endif /* LIBPMURING_ROWS_H */
