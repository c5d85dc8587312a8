// SPDX-License-Identifier: MIT
/* These functions find the ticks that a group's members agree on, and close rows on them. */
#include "group.h"

int pmr_group_init(struct engine *engine, struct group *group)
{
	group->idle_until = NEVER;
	return pmr_sum_init(engine, &group->sum);
}

/* Idle members are not asked about each tick. This wakes those whose records end before @tick. */
static void group_wake(struct engine *engine, struct group *group, u64 tick)
{
	group->idle_until = NEVER;
	for_each_part(part, &group->sum) {
		if (!part->idle)
			continue;
		if (part->member.latest->tick >= tick) {
			group->idle_until = min_u64(group->idle_until, part->member.latest->tick);
			continue;
		}
		part->stepped->time_ns = pmr_due_ns(engine, group->open.tick);
		part->idle = false;
		if (part->active)
			continue;
		part->closed->time_ns = pmr_due_ns(engine, group->closed_tick);
		part->active = true;
		*group->sum.active_end++ = part;
	}
}

/*
 * Asks each member about the target, which any of them may move on. Returns SEEK_SAMPLED
 * if all agree on it, SEEK_OFFLINE if they must be asked again, or why neither can be.
 */
static int group_poll(struct engine *engine, struct group *group)
{
	u64 asked = group->target, resume_tick = NEVER;
	bool sampled, waits = false, stopped = true;

	if (asked > group->idle_until)
		group_wake(engine, group, asked);
	sampled = group->idle_until != NEVER;
	for_each_active(part, &group->sum) {
		struct member *member = &part->member;
		int ret = part->idle ? SEEK_SAMPLED :
				       pmr_member_seek(engine, member, &group->target);

		if (ret == SEEK_SAMPLED) {
			sampled = true;
		} else if (ret == SEEK_OFFLINE) {
			resume_tick = min_u64(resume_tick, member->resume_tick);
			stopped &= member->state == MEMBER_STOPPED;
		} else if (ret == -EAGAIN) {
			/* The others may yet rule this tick out, which frees their rings. */
			waits = true;
		} else {
			return ret;
		}
	}
	if (group->target != asked)
		return SEEK_OFFLINE;
	if (waits)
		return -EAGAIN;
	if (sampled)
		return SEEK_SAMPLED;
	if (stopped)
		return SEEK_STOPPED;
	group->dormant = resume_tick == NEVER;
	if (group->dormant)
		return -EAGAIN;
	group->target = resume_tick;
	return SEEK_OFFLINE;
}

/* Makes a member's latest record its reading at @tick, and returns how many ticks it has lost. */
static u64 part_step(const struct engine *engine, struct contribution *part, u64 tick)
{
	struct pmuring_record *stepped = part->stepped;
	struct member *member = &part->member;
	u64 lost = member->lost;

	memcpy(stepped, member->latest, member->cursor.record_bytes);
	part->status |= member->status;
	member->status = 0;
	member->lost = 0;
	if (!pmr_member_online(member)) {
		part->status = member->awaited ? 0 : part->status | PMURING_STATUS_PAUSED;
		stepped->type = PMURING_RECORD_PAUSE;
		stepped->read_ns = 0;
	} else if (stepped->type == PMURING_RECORD_IDLE) {
		stepped->time_ns = min_u64(stepped->time_ns, pmr_due_ns(engine, tick));
		stepped->read_ns = 0;
	}
	part->idle = member->state == MEMBER_ONLINE && member->latest->tick > tick;
	return lost;
}

/* Moves to @tick, having passed @skipped ticks that some member did not sample. */
static void group_step(struct engine *engine, struct group *group, u64 tick, u64 skipped)
{
	u64 lost = 0;

	for_each_active(part, &group->sum) {
		if (part->idle)
			continue;
		lost += part_step(engine, part, tick);
		if (part->idle)
			group->idle_until = min_u64(group->idle_until, part->member.latest->tick);
	}
	skipped += group->behind;
	group->behind = 0;
	/* A tick that one member lost and another missed counts once, as lost. */
	lost = min_u64(lost, skipped);
	group->open.lost += lost;
	group->open.missed += skipped - lost;
	group->open.tick = tick;
	group->open.shown_tick = tick;
}

static void group_reopen(const struct engine *engine, struct group *group)
{
	u64 tick = group->open.tick, every = engine->range.every;

	group->open = (struct row_span){ .nr = 1, .tick = tick };
	group->closed_tick = tick;
	group->close_tick = every == NEVER ? NEVER :
					     tick + every - (tick + engine->range.base) % every;
}

static void group_close(struct engine *engine, struct group *group, u32 status)
{
	group->open.status = status;
	pmr_sum_rows(engine, &group->sum, &group->open);
	group_reopen(engine, group);
}

/* Ends the group at its last step, because the range or the records do. */
static void group_cut(struct engine *engine, struct group *group, u32 status)
{
	group->target = NEVER;
	group->open.stopping = false;
	if (group->open.tick != group->closed_tick)
		group_close(engine, group, status);
}

static void group_cut_short(struct engine *engine, struct group *group)
{
	engine->summary.cut_short = true;
	group_cut(engine, group, PMURING_ROW_PARTIAL);
}

/* Brings every member to an edge of the range. Returns 1, 0 if the records end first, or an errno. */
static int group_reach(struct engine *engine, struct group *group, u64 edge)
{
	for_each_part(part, &group->sum) {
		int ret = pmr_member_reach(engine, &part->member, edge);

		if (ret < 0)
			return ret;
		if (ret == SEEK_CUT) {
			group_cut_short(engine, group);
			return 0;
		}
	}
	return 1;
}

static bool group_has_stopped(const struct group *group)
{
	for_each_part(part, &group->sum)
		if (part->member.state != MEMBER_STOPPED)
			return false;
	return true;
}

/* Each member begins at its own last record before the range, and shows nothing up to there. */
static int group_begin(struct engine *engine, struct group *group)
{
	u64 from = engine->range.from_tick;
	int ret = group_reach(engine, group, from);

	if (ret <= 0)
		return ret;
	group_step(engine, group, from, 0);
	pmr_sum_begin(engine, &group->sum, from);
	group_reopen(engine, group);
	for_each_part(part, &group->sum)
		if (part->member.state == MEMBER_ONLINE && part->member.latest->tick < from)
			group->behind = max_u64(group->behind, from - part->member.latest->tick);
	group->target = group_has_stopped(group) ? NEVER : from + 1;
	group->started = true;
	return 0;
}

/* Returns the last tick that elapsed for every member that was still counting. */
static u64 group_stop_tick(const struct group *group)
{
	u64 online = NEVER, offline = 0;

	for_each_part(part, &group->sum) {
		if (pmr_member_online(&part->member))
			online = min_u64(online, part->member.latest->tick);
		else
			offline = max_u64(offline, part->member.latest->tick);
	}
	return max_u64(group->open.tick, online == NEVER ? offline : online);
}

/* Returns whether a member has added any time or count since the last step. */
static bool part_has_moved(const struct contribution *part)
{
	const struct pmuring_record *record = part->member.latest;

	return memcmp(record->total, part->stepped->total,
		      part->member.cursor.stream->info.nr_slots * sizeof(*record->total)) != 0 ||
	       (pmr_member_online(&part->member) && record->type != PMURING_RECORD_IDLE &&
		record->time_ns > part->stepped->time_ns);
}

/* Returns whether a last step to @tick would show anything. A run that ends on a tick has none. */
static bool group_has_remainder(const struct engine *engine, const struct group *group, u64 tick,
				bool stopped)
{
	bool moved = false, awaited = true;

	for_each_part(part, &group->sum) {
		moved |= part_has_moved(part);
		awaited &= part->member.awaited;
	}
	return !awaited && (moved || tick > group->open.tick ||
			    (stopped && group->open.tick == engine->range.from_tick));
}

/* A member has stopped or the range is over, so all that the others hold belongs to a last row. */
static int group_end(struct engine *engine, struct group *group)
{
	bool total = engine->range.every == NEVER, stopped;
	u32 status = total ? 0 : PMURING_ROW_PARTIAL;
	u64 tick;
	int ret;

	group->open.stopping = true;
	group_wake(engine, group, NEVER);
	ret = group_reach(engine, group, engine->range.to_tick);
	if (ret <= 0)
		return ret;
	stopped = group_has_stopped(group);
	tick = stopped ? group_stop_tick(group) : engine->range.to_tick;
	if (group_has_remainder(engine, group, tick, stopped)) {
		group_step(engine, group, tick, tick - group->open.tick);
		group->open.shown_tick += stopped && !total;
		group_close(engine, group, status);
	}
	group_cut(engine, group, status);
	return 0;
}

/* Takes @nr steps, on the target and the ticks after it, and closes the rows that are then due. */
static void group_arrive(struct engine *engine, struct group *group, u64 nr)
{
	u64 skipped = group->target - group->open.tick - 1;

	group->target += nr;
	group_step(engine, group, group->target - 1, skipped);
	engine->summary.rows += nr * group->sum.nr_scopes;
	group->open.nr = engine->range.every == 1 ? nr : 1;
	if (group->open.tick >= group->close_tick)
		group_close(engine, group, 0);
}

/*
 * After a step, this takes at once all the next ticks on which every member goes on as it is.
 * If each makes a row, those rows read the members' records where they lie.
 */
static void group_continue(struct engine *engine, struct group *group, u64 limit)
{
	const struct tick_range *range = &engine->range;
	u64 tick = group->open.tick, last = range->every == 1 ? limit : group->close_tick;
	u64 nr, room = pmr_sum_room(engine, &group->sum);

	last = min_u64(min_u64(last, group->idle_until), range->to_tick);
	nr = last > tick ? last - tick : 0;
	if (range->every == 1 || !room)
		nr = min_u64(nr, room);
	for_each_active(part, &group->sum)
		if (nr && !part->idle)
			nr = pmr_member_steady(engine, &part->member, tick, nr);
	if (!nr)
		return;
	for_each_active(part, &group->sum) {
		const struct pmuring_record *first;

		if (part->idle || part->member.state != MEMBER_ONLINE)
			continue;
		first = pmr_member_take_regular(engine, &part->member, nr);
		if (range->every == 1) {
			part->readings = (const char *)first;
			part->stride = part->member.cursor.record_bytes;
		}
	}
	group_arrive(engine, group, nr);
}

int pmr_group_advance(struct engine *engine, struct group *group, u64 limit)
{
	int ret = 0;

	if (!pmr_group_has_rows(group)) {
		pmr_sum_clear(engine, &group->sum);
		group->next_row = group->sum.end_row;
	}
	while (ret >= 0 && pmr_sum_room(engine, &group->sum) && group->target != NEVER &&
	       group->target <= limit) {
		group->dormant = false;
		if (!group->started) {
			ret = group_begin(engine, group);
			continue;
		}
		if (group->open.stopping || group->target > engine->range.to_tick) {
			ret = group_end(engine, group);
			continue;
		}
		ret = group_poll(engine, group);
		if (ret == SEEK_SAMPLED) {
			group_arrive(engine, group, 1);
			group_continue(engine, group, limit);
		} else if (ret == SEEK_STOPPED) {
			group->open.stopping = true;
		} else if (ret == SEEK_CUT) {
			group_cut_short(engine, group);
		}
	}
	return ret < 0 ? ret : 0;
}
