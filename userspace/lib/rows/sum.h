/* SPDX-License-Identifier: MIT */
/*
 * A sum makes one group's rows, by adding up its members' contributions. It is the same code for one
 * row and for hundreds at once.
 */
#ifndef PMURING_ROWS_SUM_H
#define PMURING_ROWS_SUM_H

#include "contribution.h"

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

#endif /* PMURING_ROWS_SUM_H */
