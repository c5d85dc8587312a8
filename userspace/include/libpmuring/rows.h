/* SPDX-License-Identifier: MIT */
/* These calls read a run as rows. Include libpmuring.h, not this file. */
#ifndef LIBPMURING_ROWS_H
#define LIBPMURING_ROWS_H

#define PMURING_EMPTY UINT64_MAX /* a count that was not measured; a double is then NaN */

/* A row's status has the PMURING_STATUS_* bits, and these. */
#define PMURING_ROW_LATE (1U << 8) /* it spans missed ticks */
#define PMURING_ROW_LOST (1U << 9) /* it spans lost ticks */
#define PMURING_ROW_PARTIAL (1U << 10) /* the run ended before it did */
#define PMURING_ROW_SKEWED (1U << 14) /* its length is too uncertain for a rate */

/* One line of the tool's CSV. Later releases may add fields at its end. */
struct pmuring_row {
	uint64_t tick;
	uint64_t time_ns; /* its measured end, from pmuring_t0_ns() */
	uint64_t dt_ns;
	uint64_t read_ns;
	uint64_t missed;
	uint64_t lost;
	const char *scope; /* such as "system" or "cpu5" */
	uint32_t socket; /* or PMURING_NONE */
	uint32_t status;
	uint32_t nr_counts;
	uint32_t nr_metrics;
	const uint64_t *counts; /* energy is in microjoules */
	const double *rates; /* the counts per second, energy in watts; only with PMURING_RATES */
	const double *metrics;
};

/*
 * Points @row at the next row, valid until the next call, and returns 1. Returns 0 after
 * the last row, and -EAGAIN if none came within @timeout_ms (-1 for no limit) or before
 * a signal did.
 */
int pmuring_next(struct pmuring *pmuring, const struct pmuring_row **row, int timeout_ms);

/* The names of a row's counts and metrics, or NULL past the last. */
const char *pmuring_count_name(const struct pmuring *pmuring, unsigned int index);
const char *pmuring_metric_name(const struct pmuring *pmuring, unsigned int index);

#endif /* LIBPMURING_ROWS_H */
