// SPDX-License-Identifier: MIT
/* Finding the ticks that all members of a group sampled, and closing rows on them. */
#include "engine.h"

static void group_wake(struct pmr_rows *rows, struct group *group)
{
	group->wake_tick = NEVER;
	for (unsigned int i = 0; i < group->nr_members; i++) {
		struct member *member = &group->members[i];

		if (!member->asleep)
			continue;
		if (member->latest->tick >= group->target) {
			group->wake_tick = min_u64(group->wake_tick, member->latest->tick);
			continue;
		}
		member->asleep = false;
		member->seen = true;
		member->stepped_ns = pmr_due_ns(rows, group->tick);
		group->awake[group->nr_awake++] = member;
		if (!member->touched) {
			member->touched = true;
			member->closed_ns = pmr_due_ns(rows, group->closed_tick);
			group->touched[group->nr_touched++] = member;
		}
	}
}

/*
 * Asks each member about the target, which any of them may move on. Returns SEEK_SAMPLED
 * if all agree on it, SEEK_OFFLINE if they must be asked again, or why neither can be.
 */
static int group_poll(struct pmr_rows *rows, struct group *group)
{
	u64 asked = group->target, resume_tick = NEVER;
	bool sampled, waits = false, stopped = true;

	if (asked > group->wake_tick)
		group_wake(rows, group);
	sampled = group->nr_awake < group->nr_members;
	for (unsigned int i = 0; i < group->nr_awake; i++) {
		struct member *member = group->awake[i];
		int ret = pmr_member_seek(rows, member, &group->target);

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

static bool member_online(const struct member *member)
{
	return member->state == MEMBER_ONLINE ||
	       (member->state == MEMBER_STOPPED && !member->stopped_offline);
}

/* The mean time and read time of the online members; sleepers were punctual and took none. */
static void group_time(struct pmr_rows *rows, struct group *group, u64 tick)
{
	u64 due_ns = pmr_due_ns(rows, tick), offsets = 0, read_ns = 0, latest_ns = 0;
	unsigned int online = group->nr_members;

	for (unsigned int i = 0; i < group->nr_awake; i++) {
		struct member *member = group->awake[i];
		const struct pmuring_record *record = member->latest;

		if (!member_online(member)) {
			latest_ns = max_u64(latest_ns, record->time_ns);
			online--;
		} else if (record->type == PMURING_RECORD_IDLE) {
			member->stepped_ns = due_ns;
		} else {
			member->stepped_ns = record->time_ns;
			offsets += record->time_ns - due_ns;
			read_ns += record->read_ns;
		}
	}
	if (online)
		latest_ns = due_ns + (s64)offsets / online;
	group->time_ns = max_u64(group->time_ns, latest_ns);
	group->read_ns = online ? read_ns / online : 0;
}

static void member_note_totals(struct member *member)
{
	struct tap *tap = member->taps, *end = tap + member->nr_taps;
	const u64 *total = member->latest->total;

	if (!member->metered) {
		for (; tap < end; tap++)
			tap->stepped = *total++;
		return;
	}
	for (; tap < end; tap++, total++)
		tap->stepped = tap->meter ? pmr_meter_microjoules(tap->meter, *total) : *total;
}

/* Moves to @tick, having passed @skipped ticks on the way. */
static void group_step(struct pmr_rows *rows, struct group *group, u64 tick, u64 skipped)
{
	unsigned int kept = 0;
	u64 lost = 0;

	group_time(rows, group, tick);
	for (unsigned int i = 0; i < group->nr_awake; i++) {
		struct member *member = group->awake[i];

		member_note_totals(member);
		member->unclosed_status |= member->unstepped_status;
		member->unstepped_status = 0;
		lost += member->unstepped_lost;
		member->unstepped_lost = 0;
		if (!member_online(member)) {
			member->unclosed_status |= PMURING_STATUS_PAUSED;
			member->stepped_ns = group->time_ns;
		}
		member->asleep = member->state == MEMBER_ONLINE && member->latest->tick > tick;
		if (member->asleep)
			group->wake_tick = min_u64(group->wake_tick, member->latest->tick);
		else
			group->awake[kept++] = member;
	}
	group->nr_awake = kept;
	/* A tick that one member lost and another missed counts once, as lost. */
	lost = min_u64(lost, skipped);
	group->lost += lost;
	group->missed += skipped - lost;
	group->tick = tick;
}

static void group_reopen(struct pmr_rows *rows, struct group *group)
{
	u64 every = rows->every_ticks;

	group->closed_tick = group->tick;
	group->closed_ns = group->time_ns;
	group->missed = 0;
	group->lost = 0;
	if (rows->config.total)
		group->close_tick = NEVER;
	else if (every > 1)
		group->close_tick = group->tick + every - (group->tick + rows->tick_base) % every;
}

/* Begins anew at the last step, showing nothing of what came before. */
static void group_rebase(struct pmr_rows *rows, struct group *group)
{
	pmr_cells_fill(rows, group, false);
	group_reopen(rows, group);
	group->origin_ns = group->time_ns;
	group->started = true;
}

/* Makes rows of all up to the last step. */
static void group_close(struct pmr_rows *rows, struct group *group, u64 tick, u32 status)
{
	u64 dt_ns = group->time_ns - group->closed_ns;

	for (unsigned int i = 0; i < group->nr_touched; i++)
		status |= group->touched[i]->unclosed_status;
	if (group->missed)
		status |= PMR_STATUS_LATE;
	if (group->lost)
		status |= PMR_STATUS_LOST;
	pmr_cells_fill(rows, group, true);

	for (unsigned int i = 0; i < group->nr_scopes; i++) {
		struct pmr_row *row = &group->rows[i];
		size_t first = (size_t)i * rows->nr_columns;
		struct cells cells = { group->cells.counts + first, group->cells.rates + first,
				       group->cells.members + first };

		row->tick = tick + rows->tick_base;
		row->time_ns = pmr_since_t0(rows, group->time_ns);
		row->dt_ns = dt_ns;
		row->read_ns = group->read_ns;
		row->missed = group->missed;
		row->lost = group->lost;
		row->status = status;
		if (rows->layout.nr_metrics)
			pmr_gauges_read(rows, &group->gauges[i], &cells, dt_ns,
					group->metrics + (size_t)i * rows->layout.nr_metrics);
	}
	rows->summary.missed += group->missed * group->nr_scopes;
	rows->summary.lost += group->lost * group->nr_scopes;
	rows->summary.status |= status;
	group->waiting = group->nr_scopes;
	group->bound = tick;
	group_reopen(rows, group);

	/* The lean path changes only what differs between two ordinary rows. */
	if (group->can_be_lean && !status && group->time_ns >= rows->t0_ns &&
	    group->members->latest->type == PMURING_RECORD_SAMPLE)
		group->lean_until = min_u64(rows->to_tick, rows->max_tick);
}

/* Ends at the last step, because the range or the records do. */
static void group_cut(struct pmr_rows *rows, struct group *group, u32 status)
{
	group->target = NEVER;
	group->stopping = false;
	if (group->tick != group->closed_tick)
		group_close(rows, group, group->tick, status);
}

static void group_cut_short(struct pmr_rows *rows, struct group *group)
{
	rows->summary.cut = true;
	group_cut(rows, group, PMR_STATUS_PARTIAL);
}

/* The last tick that elapsed for every member that was still counting. */
static u64 group_stop_tick(const struct group *group)
{
	u64 online = NEVER, offline = 0;

	for (unsigned int i = 0; i < group->nr_members; i++) {
		const struct member *member = &group->members[i];

		if (member_online(member))
			online = min_u64(online, member->latest->tick);
		else
			offline = max_u64(offline, member->latest->tick);
	}
	return max_u64(group->tick, online == NEVER ? offline : online);
}

/* Some member has stopped, so all that the others still hold belongs to the partial row. */
static int group_stop(struct pmr_rows *rows, struct group *group)
{
	u32 partial = rows->config.total ? 0 : PMR_STATUS_PARTIAL;
	u64 target = group->target, tick;

	group->stopping = true;
	group->target = NEVER;
	group_wake(rows, group);
	group->target = target;
	for (unsigned int i = 0; i < group->nr_members; i++) {
		u64 end = NEVER;
		int ret = pmr_member_seek(rows, &group->members[i], &end);

		if (ret < 0)
			return ret;
		if (ret == SEEK_CUT) {
			group_cut_short(rows, group);
			return 0;
		}
	}
	tick = group_stop_tick(group);
	if (group->started && tick >= rows->from_tick && tick < rows->to_tick) {
		group_step(rows, group, tick, tick - group->tick);
		group_close(rows, group, tick + !rows->config.total, partial);
	}
	group_cut(rows, group, partial);
	return 0;
}

/* While all members sleep, every tick is a step, and those that close no row need no visit. */
static void group_skip_idle(struct pmr_rows *rows, struct group *group)
{
	bool shown = group->tick >= rows->from_tick;
	u64 goal = shown ? min_u64(group->close_tick, rows->to_tick) : rows->from_tick;

	goal = min_u64(goal, group->wake_tick);
	if (goal <= group->target)
		return;
	if (shown)
		rows->summary.rows += (goal - group->target) * group->nr_scopes;
	group->tick = goal - 1;
	group->target = goal;
}

static void group_arrive(struct pmr_rows *rows, struct group *group)
{
	u64 tick = group->target++;

	group_step(rows, group, tick, tick - group->tick - 1);
	if (!group->started || tick <= rows->from_tick) {
		group_rebase(rows, group);
		return;
	}
	rows->summary.rows += group->nr_scopes;
	if (tick >= group->close_tick)
		group_close(rows, group, tick, 0);
}

/* Catches up with the rows that the lean path made, and leaves nothing pointing into a ring. */
void pmr_group_settle(struct pmr_rows *rows, struct group *group)
{
	struct member *member = group->members;
	const struct pmuring_record *record = member->latest;

	if (record == member->copy)
		return;
	*member->copy = *record;
	for (unsigned int i = 0; i < member->nr_taps; i++) {
		member->copy->total[i] = record->total[i];
		member->taps[i].stepped = record->total[i];
		member->taps[i].closed = record->total[i];
	}
	member->latest = member->copy;
	member->first_tick = record->tick;
	member->stepped_ns = record->time_ns;
	member->closed_ns = record->time_ns;
	rows->summary.rows += record->tick - group->tick;
	group->tick = record->tick;
	group->time_ns = record->time_ns;
	group->target = record->tick + 1;
	group_reopen(rows, group);
}

/* Steps until rows wait, the group ends or the target passes @limit. Sets the bound. */
int pmr_group_advance(struct pmr_rows *rows, struct group *group, u64 limit)
{
	int ret = 0;

	pmr_group_settle(rows, group);
	group->dormant = false;
	while (ret >= 0 && !group->waiting && group->target != NEVER && group->target <= limit) {
		group->lean_until = 0;
		if (group->stopping) {
			ret = group_stop(rows, group);
			continue;
		}
		if (group->target > rows->to_tick) {
			group_cut(rows, group, rows->config.total ? 0 : PMR_STATUS_PARTIAL);
			continue;
		}
		if (!group->nr_awake)
			group_skip_idle(rows, group);
		ret = group_poll(rows, group);
		if (ret == SEEK_SAMPLED)
			group_arrive(rows, group);
		else if (ret == SEEK_STOPPED)
			group->stopping = true;
		else if (ret == SEEK_CUT)
			group_cut_short(rows, group);
	}
	if (!group->waiting)
		group->bound = group->target;
	return ret < 0 ? ret : 0;
}
