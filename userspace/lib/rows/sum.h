/* SPDX-License-Identifier: MIT */
/*
 * A sum is the arithmetic of one group's rows. Each member contributes one reading for the end of
 * each row, and a cell is the differences between such readings, added up over the members. This is
 * the only place where records become counts, whether for one row or for hundreds at once.
 */
#ifndef PMURING_ROWS_SUM_H
#define PMURING_ROWS_SUM_H

#include "member.h"

/* A contribution is what one member adds to the rows that are being made. */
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

struct sum {
	struct contribution *parts;
	unsigned int nr_parts;
	/* An idle member with nothing left to show costs nothing, since it is not on this list. */
	struct contribution **active;
	struct contribution **active_end;
	unsigned int first_scope; /* in the layout */
	unsigned int nr_scopes; /* more than one only if each box of a stream has its own rows */
	struct cell *cells; /* by scope and then by column */
	bool cells_complete; /* every member contributes to them, as in the last row */
	u32 status; /* every row has it: incomplete, if the run's description says so */
	u64 origin_ns; /* where the first row begins */
	u64 closed_ns; /* where the last one ended */
	size_t end_row; /* where in the queue its first scope's next row goes */
};

#define for_each_part(part, sum)                                                              \
	for (struct contribution *part = (sum)->parts; part < (sum)->parts + (sum)->nr_parts; \
	     part++)

#define for_each_active(part, sum)                            \
	for (struct contribution **at = (sum)->active, *part; \
	     at < (sum)->active_end && (part = *at, true); at++)

/* This describes the rows that are to be made. They end on consecutive ticks. */
struct row_span {
	size_t nr;
	u64 tick; /* of the last readings */
	u64 shown_tick; /* that the last row is shown with */
	u64 missed;
	u64 lost;
	u32 status;
	bool stopping; /* the readings are the run's last, so an offline member's time will do */
};

/* Returns how many more rows the queue of each of the sum's scopes has room for. */
static inline size_t pmr_sum_room(const struct engine *engine, const struct sum *sum)
{
	return (sum->first_scope + 1) * engine->queue_rows - sum->end_row;
}

/* Completes a sum whose parts have their members and counters. */
int pmr_sum_init(struct engine *engine, struct sum *sum);

/* Empties the queues of the sum's scopes. */
void pmr_sum_clear(struct engine *engine, struct sum *sum);

/* Has the first row begin at the members' last step, which was on @tick. */
void pmr_sum_begin(struct engine *engine, struct sum *sum, u64 tick);

/* Appends rows to the queue of each of the sum's scopes, which must have room for them. */
void pmr_sum_rows(struct engine *engine, struct sum *sum, const struct row_span *span);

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

#endif /* PMURING_ROWS_SUM_H */
