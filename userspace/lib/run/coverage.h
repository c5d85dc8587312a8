/* SPDX-License-Identifier: MIT */
/*
 * Coverage sets what a run's numbers should cover against what they do.
 *
 * An event should cover every box of its unit in every socket, and every chosen CPU of each
 * type of core. Whatever it lacks of that is a shortfall. What the machine does not have, or the
 * user did not ask for, is none. Rows, totals and regions take the status "incomplete" from
 * this one list, and every message takes its words from it.
 */
#ifndef PMURING_COVERAGE_H
#define PMURING_COVERAGE_H

#include "run.h"

enum pmr_shortfall_cause {
	PMR_SHORT_FAILED_BOX,
	PMR_SHORT_OFFLINE_SOCKET, /* or die: nothing can read its boxes */
	PMR_SHORT_OTHER_MEMORY,
	PMR_SHORT_CORE_TYPE, /* that type has no such event, or no formula for the metric */
	PMR_SHORT_NEW_CPU, /* it had no stream, since it had never been online */
};

struct pmr_shortfall {
	enum pmr_shortfall_cause cause;
	u32 column; /* that falls short, or PMURING_NONE if a metric does by itself */
	const char *metric; /* in that case, its name */
	u32 unit; /* whose counters are missing */
	u32 box; /* that failed, if it is known */
	const struct pmuring_cpu *cpu; /* that is missing, or lies in the domain that is */
};

struct pmr_coverage {
	const struct pmr_run *run;
	struct pmr_shortfall *shortfalls;
	unsigned int nr_shortfalls;
	unsigned int room;
};

/* Finds the shortfalls that the run's description shows. Free @coverage even when this fails. */
int pmr_coverage_init(struct pmr_coverage *coverage, const struct pmr_run *run,
		      struct pmr_error *error);
void pmr_coverage_free(struct pmr_coverage *coverage);

/*
 * Returns the status of a stretch of one stream, given that of its records: a socket's counters are
 * missing while it is paused, where a CPU that is offline has nothing to count.
 */
static inline u32 pmr_coverage_status(const struct pmr_stream_desc *stream, u32 status)
{
	if (stream->info.scope >= PMURING_SCOPE_DIE && (status & PMURING_STATUS_PAUSED))
		return status | PMURING_STATUS_INCOMPLETE;
	return status;
}

/* Adds the shortfalls of a stream for which that was ever incomplete. Returns 0 or -ENOMEM. */
int pmr_coverage_add_stream(struct pmr_coverage *coverage, const struct pmr_stream_desc *stream);

/* Gives one notice for each thing that is missing. */
void pmr_coverage_notices(const struct pmr_coverage *coverage, struct pmr_error *error);

#endif /* PMURING_COVERAGE_H */
