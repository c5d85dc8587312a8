// SPDX-License-Identifier: MIT
/* Finding the ticks that all members of a group sampled, and closing rows on them. */
#include <limits.h>
#include <math.h>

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
		member->stepped_read_ns = 0;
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

/*
 * The mean time and read time of the members that read their counters. A CPU that a followed task
 * is not on reads nothing, and gives the time only if no other does.
 */
static void group_time(struct pmr_rows *rows, struct group *group, u64 tick)
{
	u64 due_ns = pmr_due_ns(rows, tick), read_ns = 0, time_ns = due_ns;
	/* Of those that did not read and of those that did. */
	unsigned int nr[2] = {};
	u64 offsets[2] = {};

	for (unsigned int i = 0; i < group->nr_awake; i++) {
		struct member *member = group->awake[i];
		const struct pmuring_record *record = member->latest;

		member->stepped_ns = record->time_ns;
		member->stepped_read_ns = 0;
		if (record->type == PMURING_RECORD_IDLE) {
			member->stepped_ns = min_u64(due_ns, record->time_ns);
		} else if (member_online(member)) {
			member->stepped_read_ns = record->read_ns;
			read_ns += record->read_ns;
			offsets[!!record->read_ns] += record->time_ns - due_ns;
			nr[!!record->read_ns]++;
		} else if (group->stopping) {
			time_ns = max_u64(time_ns, record->time_ns);
		}
	}
	if (nr[0] || nr[1])
		time_ns = due_ns + (s64)offsets[!!nr[1]] / (nr[1] ?: nr[0]);
	group->time_ns = max_u64(group->time_ns, time_ns);
	group->read_ns = nr[1] ? read_ns / nr[1] : 0;
}

static u64 tap_total(const struct tap *tap, u64 raw)
{
	return tap->meter ? pmr_meter_microjoules(tap->meter, raw) : raw;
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
		tap->stepped = tap_total(tap, *total);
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
			if (member->awaited)
				member->unclosed_status = 0;
			member->stepped_ns = group->time_ns;
		}
		member->asleep = member->state == MEMBER_ONLINE && member->latest->tick > tick;
		if (member->asleep)
			group->wake_tick = min_u64(group->wake_tick, member->latest->tick);
		else
			group->awake[kept++] = member;
	}
	group->nr_awake = kept;
	skipped += group->behind;
	group->behind = 0;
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

/*
 * The lean path changes only what differs between two ordinary rows. It gets bounds within which
 * no row can be skewed: nearly a whole interval, and reads that are even enough for that.
 */
static void group_allow_lean(struct pmr_rows *rows, struct group *group)
{
	const struct member *member = group->members;
	u64 least_ns = rows->interval_ns - rows->interval_ns / 8;
	u64 allowed_ns = min_u64(least_ns / (RATE_PRECISION + 1), INT_MAX);

	if (group->time_ns < rows->t0_ns || member->latest->type != PMURING_RECORD_SAMPLE ||
	    pmr_doubt_ns(member, member->closed_read_ns, member->least_read_ns) > allowed_ns)
		return;
	group->lean_least_ns = least_ns;
	group->lean_read_range_ns = allowed_ns - pmr_doubt_ns(member, member->least_read_ns, 0);
	group->lean_until = min_u64(rows->to_tick, rows->max_tick);
}

static u32 group_status(struct group *group)
{
	u32 status = 0;

	for (unsigned int i = 0; i < group->nr_touched; i++) {
		struct member *member = group->touched[i];

		if (member->unclosed_status) {
			u32 own = pmr_coverage_status(member->stream, member->unclosed_status);

			member->incomplete |= !!(own & PMURING_STATUS_INCOMPLETE);
			status |= own;
		}
	}
	return status | group->status;
}

/* Makes rows of all up to the last step. */
static void group_close(struct pmr_rows *rows, struct group *group, u64 tick, u32 status)
{
	u64 dt_ns = group->time_ns - group->closed_ns;

	status |= group_status(group);
	if (group->missed)
		status |= PMR_STATUS_LATE;
	if (group->lost)
		status |= PMR_STATUS_LOST;
	if (pmr_cells_fill(rows, group, true))
		status |= PMR_STATUS_SKEWED;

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
			pmr_gauges_read(rows, &group->gauges[i], &cells,
					status & PMR_STATUS_SKEWED ? NAN : (double)dt_ns,
					group->metrics + (size_t)i * rows->layout.nr_metrics);
	}
	rows->summary.missed += group->missed * group->nr_scopes;
	rows->summary.lost += group->lost * group->nr_scopes;
	rows->summary.status |= status;
	group->waiting = group->nr_scopes;
	group->bound = tick;
	group_reopen(rows, group);

	if (group->can_be_lean && !status)
		group_allow_lean(rows, group);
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

/* Brings every member to one edge of the range. Returns 1, 0 if the records end first, or an errno. */
static int group_reach(struct pmr_rows *rows, struct group *group, u64 edge)
{
	for (unsigned int i = 0; i < group->nr_members; i++) {
		int ret = pmr_member_reach(rows, &group->members[i], edge);

		if (ret < 0)
			return ret;
		if (ret == SEEK_CUT) {
			group_cut_short(rows, group);
			return 0;
		}
	}
	return 1;
}

static bool group_has_stopped(const struct group *group)
{
	for (unsigned int i = 0; i < group->nr_members; i++)
		if (group->members[i].state != MEMBER_STOPPED)
			return false;
	return true;
}

/* Each member begins at its own last record before the range, and shows nothing up to there. */
static int group_begin(struct pmr_rows *rows, struct group *group)
{
	u64 from = rows->from_tick;
	int ret = group_reach(rows, group, from);

	if (ret <= 0)
		return ret;
	group_step(rows, group, from, 0);
	pmr_cells_fill(rows, group, false);
	group_reopen(rows, group);
	for (unsigned int i = 0; i < group->nr_members; i++) {
		struct member *member = &group->members[i];

		member->origin_ns = member->closed_ns;
		member->origin_read_ns = member->closed_read_ns;
		if (member->state == MEMBER_ONLINE && member->latest->tick < from)
			group->behind = max_u64(group->behind, from - member->latest->tick);
	}
	group->origin_ns = group->time_ns;
	group->target = group_has_stopped(group) ? NEVER : from + 1;
	group->started = true;
	return 0;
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

/* Whether any time or count has been added since the last step. */
static bool member_has_moved(const struct member *member)
{
	const struct pmuring_record *record = member->latest;

	for (unsigned int i = 0; i < member->nr_taps; i++)
		if (tap_total(&member->taps[i], record->total[i]) != member->taps[i].stepped)
			return true;
	return member_online(member) && record->type != PMURING_RECORD_IDLE &&
	       record->time_ns > member->stepped_ns;
}

/* Whether a last step to @tick would show anything. A run that ends on a tick has nothing left. */
static bool group_has_remainder(const struct group *group, u64 tick, bool stopped)
{
	bool moved = false, awaited = true;

	for (unsigned int i = 0; i < group->nr_members; i++) {
		moved |= member_has_moved(&group->members[i]);
		awaited &= group->members[i].awaited;
	}
	if (awaited)
		return false;
	return moved || tick > group->tick || (stopped && group->time_ns == group->origin_ns);
}

/* A member has stopped or the range is over, so all that the others hold belongs to a last row. */
static int group_end(struct pmr_rows *rows, struct group *group)
{
	u32 partial = rows->config.total ? 0 : PMR_STATUS_PARTIAL;
	u64 target = group->target, tick;
	bool stopped;
	int ret;

	group->stopping = true;
	group->target = NEVER;
	group_wake(rows, group);
	group->target = target;
	ret = group_reach(rows, group, rows->to_tick);
	if (ret <= 0)
		return ret;
	stopped = group_has_stopped(group);
	tick = stopped ? group_stop_tick(group) : rows->to_tick;
	if (group_has_remainder(group, tick, stopped)) {
		group_step(rows, group, tick, tick - group->tick);
		group_close(rows, group, tick + (stopped && !rows->config.total), partial);
	}
	group_cut(rows, group, partial);
	return 0;
}

/* While all members sleep, every tick is a step, and those that close no row need no visit. */
static void group_skip_idle(struct pmr_rows *rows, struct group *group)
{
	u64 goal = min_u64(min_u64(group->close_tick, rows->to_tick), group->wake_tick);

	if (goal <= group->target)
		return;
	rows->summary.rows += (goal - group->target) * group->nr_scopes;
	group->tick = goal - 1;
	group->target = goal;
}

static void group_arrive(struct pmr_rows *rows, struct group *group)
{
	u64 tick = group->target++;

	group_step(rows, group, tick, tick - group->tick - 1);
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
	member->stepped_read_ns = record->read_ns;
	member->closed_read_ns = record->read_ns;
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
		if (!group->started) {
			ret = group_begin(rows, group);
			continue;
		}
		if (group->stopping || group->target > rows->to_tick) {
			ret = group_end(rows, group);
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
