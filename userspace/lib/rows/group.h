/* SPDX-License-Identifier: MIT */
/*
 * A group is the streams whose rows close together. It takes a step at each tick that all of its
 * online members sampled, and closes a row at every step, or with --every and --total at some.
 */
#ifndef PMURING_ROWS_GROUP_H
#define PMURING_ROWS_GROUP_H

#include "sum.h"

struct group {
	struct sum sum;
	size_t next_row; /* the first of its first scope's queued rows that has not been handed out */
	u64 idle_until; /* every idle member's record reaches at least this tick; or NEVER */
	u64 target; /* the next step is on no earlier tick; NEVER once the group has ended */
	u64 close_tick; /* the first step from this tick on closes a row */
	u64 closed_tick; /* the last step that did */
	u64 behind; /* how many ticks before the range the first row reaches back over */
	struct row_span open; /* the last step, and what has gathered since the last row */
	bool started;
	bool dormant; /* all of its members are offline, and the source has no word of them */
};

static inline bool pmr_group_has_rows(const struct group *group)
{
	return group->next_row < group->sum.end_row;
}

/* Completes a group whose sum has its scopes, members and counters. */
int pmr_group_init(struct engine *engine, struct group *group);

/*
 * Queues rows until the queue is full, the group ends, or its next step would come after tick
 * @limit. Returns 0 then, -EAGAIN if it must wait for the source, or another negative errno.
 */
int pmr_group_advance(struct engine *engine, struct group *group, u64 limit);

#endif /* PMURING_ROWS_GROUP_H */
