/* SPDX-License-Identifier: MIT */
/*
 * A member is one stream of a group. It follows the stream's records, and knows which ticks
 * the stream sampled, missed, lost or was offline for.
 */
#ifndef PMURING_ROWS_MEMBER_H
#define PMURING_ROWS_MEMBER_H

#include "cursor.h"
#include "engine.h"

enum member_state {
	MEMBER_NEW,
	MEMBER_ONLINE,
	MEMBER_OFFLINE,
	MEMBER_STOPPED,
};

/* This is what the summary says of a stream or a CPU. */
struct tick_counts {
	u64 read_ns;
	u64 missed;
	u64 lost;
};

struct member {
	struct cursor cursor;
	struct pmuring_record *latest; /* a copy of the last record that was taken */
	enum member_state state;
	u64 first_tick; /* while online, it sampled each tick from here to the latest record's */
	u64 resume_tick; /* while offline, the first tick that it may sample again, if known */
	size_t regular; /* how many of the cursor's next records are known to be regular */
	u32 least_read_ns; /* how long the quickest reads so far took */
	/* These are the worst of the regular records that were last taken. */
	u32 worst_read_ns;
	u64 worst_late_ns;
	/* These two gather what the records say until the group takes its next step. */
	u32 status;
	u64 lost;
	bool seen; /* it has been online at some time since the last row */
	bool stopped_offline;
	bool awaited; /* it is a CPU that has been offline since the start, and so is not missed */
	struct tick_counts ticks;
};

enum seek_result {
	SEEK_SAMPLED,
	SEEK_OFFLINE,
	SEEK_STOPPED,
	SEEK_CUT, /* the stream ends without its STOP record */
};

int pmr_member_init(struct engine *engine, struct member *member, unsigned int stream);

/* Returns whether the member was counting at its latest record. */
static inline bool pmr_member_online(const struct member *member)
{
	return member->state == MEMBER_ONLINE ||
	       (member->state == MEMBER_STOPPED && !member->stopped_offline);
}

/*
 * Takes the records of all rows up to tick @edge and no more, whatever the other members sampled.
 * That is why a range has the same totals however its streams are grouped. Returns SEEK_CUT, a
 * negative errno, or another enum seek_result once it is there.
 */
int pmr_member_reach(struct engine *engine, struct member *member, u64 edge);

/*
 * Reads on to the first tick from *@tick that the member sampled or was offline for, and stores
 * that tick there. Returns an enum seek_result or a negative errno.
 */
int pmr_member_seek(struct engine *engine, struct member *member, u64 *tick);

/*
 * Returns for how many ticks after @tick, up to @most, the member is known to go on as it is: by
 * staying offline, or with a regular record for each. A regular record is a sample with no status
 * on the tick after the last, as nearly all are.
 */
u64 pmr_member_steady(const struct engine *engine, struct member *member, u64 tick, u64 most);

/* Takes @nr regular records, and returns the first. They stay valid until the next seek or release. */
const struct pmuring_record *pmr_member_take_regular(struct engine *engine, struct member *member,
						     size_t nr);

/* Gives the source back all records that have been taken. */
void pmr_member_release(struct member *member);

#endif /* PMURING_ROWS_MEMBER_H */
