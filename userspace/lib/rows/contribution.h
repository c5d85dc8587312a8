/* SPDX-License-Identifier: MIT */
/*
 * A contribution is what one member adds to its group's rows. It has a reading for the end of each
 * row, and the differences between its readings are its counts. This is the only place where the
 * grid's records become counts and rates.
 */
#ifndef PMURING_ROWS_CONTRIBUTION_H
#define PMURING_ROWS_CONTRIBUTION_H

#include "member.h"

struct contribution {
	struct member member;
	struct counters counters;
	/*
	 * These are its readings at the group's last step and at the end of the last row. Their type
	 * is IDLE if the followed task was elsewhere, and PAUSE if the member was offline.
	 */
	struct pmuring_record *stepped;
	struct pmuring_record *closed;
	struct pmuring_record *origin; /* its reading where the first row begins */
	/* These are the readings at the ends of the rows, which lie stride bytes apart. */
	const char *readings;
	size_t stride;
	u32 status; /* of its steps since the last row */
	bool idle; /* its latest record stands for ticks beyond the last step */
	bool active; /* it is on the list of that name */
	bool counted; /* it has been online in some row */
	bool incomplete; /* a row lacked a part of what it stands for */
	bool reported; /* the coverage has been told of that */
};

/* Sets up the contribution of a stream whose CPUs have the core PMU @unit. */
int pmr_contribution_init(struct engine *engine, struct contribution *part, u32 stream, u32 unit);

/*
 * These add to @nr rows of the queue, which begin at @row for the group's first scope. Counts are
 * left out of those @cells that are void, and NULL says that none is. The other two need the rows'
 * lengths to be in the queue. An error is a count times the share by which its length could be off.
 */
void pmr_contribute_counts(struct engine *engine, const struct contribution *part,
			   const struct cell *cells, size_t row, size_t nr);
void pmr_contribute_rates(struct engine *engine, const struct contribution *part, size_t row,
			  size_t nr);
void pmr_contribute_errors(struct engine *engine, const struct contribution *part, size_t row,
			   size_t nr);

/* Returns whether the first row is too short for the member's rates, or one of the others could be. */
bool pmr_contribution_may_skew(const struct engine *engine, const struct contribution *part,
			       size_t row);

/* Has the next row begin at the last step, on @tick. Unless the last row was @valid, it begins afresh. */
void pmr_contribution_reopen(struct contribution *part, u64 tick, bool valid);

/*
 * Returns whether a member's rates are over its own time between two readings. If a followed task
 * came to the CPU or left it in between, they are over the group's time instead, since the task
 * may have spent some of that on other CPUs.
 */
static inline bool pmr_has_own_length(const struct engine *engine,
				      const struct pmuring_record *from,
				      const struct pmuring_record *to)
{
	return (from->read_ns && to->read_ns) || !(engine->run->flags & PMURING_CONFIG_TASK);
}

#endif /* PMURING_ROWS_CONTRIBUTION_H */
