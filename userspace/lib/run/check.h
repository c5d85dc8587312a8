/* SPDX-License-Identifier: MIT */
/*
 * The library trusts a run's description and records as it trusts the module. Those that come
 * from a file must pass these checks first.
 */
#ifndef PMURING_RUN_CHECK_H
#define PMURING_RUN_CHECK_H

#include "run.h"

/* This is far enough from the top that no sum of two times wraps. */
#define PMR_MAX_TIME_NS (1ULL << 62)
#define PMR_MAX_RECORD_BYTES (64U << 10)

/* Fails with -EBADMSG unless every index in @run names something, and its sizes are in bounds. */
int pmr_run_check(const struct pmr_run *run, struct pmr_error *error);

/*
 * Returns what is wrong with a grid stream's record, or NULL. Before the stream's first record,
 * @previous is a zeroed one. @max_tick is PMR_MAX_TIME_NS divided by the interval.
 */
static inline const char *pmr_record_fault(const struct pmuring_record *previous,
					   const struct pmuring_record *record, u64 max_tick)
{
	u64 taken = record->seq - previous->seq;

	if (record->type < PMURING_RECORD_BASELINE || record->type > PMURING_RECORD_STOP)
		return "one is of no known type";
	if (record->tick > max_tick || (record->type == PMURING_RECORD_IDLE && !record->idle_ticks))
		return "one has an impossible tick";
	if (record->tick < previous->tick || record->time_ns < previous->time_ns)
		return "time runs backwards";
	/* Neither the lost nor the missed ticks can be fewer than none. */
	if (taken < pmr_record_samples(record) || taken > record->tick - previous->tick)
		return "their sequence numbers do not fit their ticks";
	return NULL;
}

/* Does the same for a record of a marker stream. */
static inline const char *pmr_marker_fault(const struct pmuring_record *record)
{
	if (record->type < PMURING_RECORD_BEGIN || record->type > PMURING_RECORD_END ||
	    record->mark.region >= PMURING_MAX_REGIONS)
		return "one is no marker";
	return NULL;
}

#endif /* PMURING_RUN_CHECK_H */
