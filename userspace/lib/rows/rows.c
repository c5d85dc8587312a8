// SPDX-License-Identifier: MIT
/* Handing out the groups' rows in order, and the lean path that makes most of them. */
#include <sys/cdefs.h>

#include "engine.h"

/* How far one group may run ahead of the others while it has no row to show. */
#define SLICE_TICKS 1024
/* Markers are read between the rows, so that a busy reader starves neither. */
#define MARKER_TICKS 256
#define MARKER_BATCH 4096

static __attribute__((noinline)) int lean_derive(struct pmr_rows *rows, struct group *group)
{
	double dt_ns = (double)(s64)group->rows->dt_ns;

	if (rows->needs_rates)
		pmr_cells_rate(rows, &group->cells, dt_ns);
	pmr_gauges_read(rows, group->gauges, &group->cells, dt_ns, group->metrics);
	return 1;
}

/*
 * The usual row of a single stream: a clean sample on the tick after the last, read evenly. It is
 * the difference of two records, both still in the ring. Anything else is left untouched, for
 * pmr_group_advance().
 */
static __always_inline bool lean_row(struct pmr_rows *rows, struct group *group)
{
	struct member *member = group->members;
	const struct pmuring_record *last = member->latest, *record;
	u64 signs = 0, late_ns, dt_ns;
	struct pmr_row *row;

	if (member->cursor.next == member->cursor.end)
		return false;
	record = (const struct pmuring_record *)member->cursor.next;
	if (!pmr_record_follows(last, record) || last->tick >= group->lean_until)
		return false;
	for (size_t i = member->nr_taps; i--;) {
		u64 count = record->total[i] - last->total[i];

		group->cells.counts[member->cells[i]] = count;
		signs |= count;
	}
	late_ns = record->time_ns - pmr_due_ns(rows, record->tick);
	dt_ns = record->time_ns - last->time_ns;
	if ((s64)(signs | late_ns | (dt_ns - group->lean_least_ns)) < 0 ||
	    record->read_ns - member->least_read_ns > group->lean_read_range_ns)
		return false;

	row = group->rows;
	row->time_ns = record->time_ns - rows->t0_ns;
	row->dt_ns = dt_ns;
	row->tick++;
	row->read_ns = record->read_ns;
	member->read_ns += record->read_ns;
	member->latest = record;
	member->cursor.next += member->cursor.record_bytes;
	pmr_late_note(rows, late_ns);
	return true;
}

static int lean_emit(struct pmr_rows *rows, struct group *group, const struct pmr_row **row)
{
	*row = group->rows;
	return rows->derives ? lean_derive(rows, group) : 1;
}

static int group_emit(struct group *group, const struct pmr_row **row)
{
	*row = &group->rows[group->nr_scopes - group->waiting--];
	if (!group->waiting)
		group->bound = group->target;
	return 1;
}

static bool group_crowded(struct pmr_rows *rows, const struct group *group)
{
	for (unsigned int i = 0; i < group->nr_members; i++)
		if (pmr_cursor_crowded(rows, &group->members[i].cursor))
			return true;
	return false;
}

/* The next row in order has to wait. Rather than overflow, another group goes out of turn. */
static int rows_blocked(struct pmr_rows *rows, const struct pmr_row **row)
{
	int ret;

	for (unsigned int i = 0; i < rows->nr_groups; i++) {
		struct group *group = &rows->groups[(rows->urgent + i) % rows->nr_groups];

		if (group->bound == NEVER || !group_crowded(rows, group))
			continue;
		ret = pmr_group_advance(rows, group, NEVER);
		if (ret && ret != -EAGAIN)
			return ret;
		if (group->waiting) {
			rows->urgent = group - rows->groups;
			return group_emit(group, row);
		}
	}
	for (unsigned int i = 0; i < rows->nr_groups; i++)
		pmr_group_settle(rows, &rows->groups[i]);
	for (unsigned int i = 0; i < rows->nr_members; i++)
		pmr_cursor_release(rows, &rows->members[i].cursor);
	return pmr_markers_drain(rows, pmr_markers_capacity(rows->markers)) ?: -EAGAIN;
}

/* Gives each group its turn at the cursor's tick. Returns 0 once all have had it. */
static int rows_turn(struct pmr_rows *rows, const struct pmr_row **row)
{
	for (; rows->turn < rows->nr_groups; rows->turn++) {
		struct group *group = &rows->groups[rows->turn];
		int ret = 0;

		if ((group->bound <= rows->cursor || group->dormant) && !group->waiting) {
			if (lean_row(rows, group)) {
				group->bound++;
				return lean_emit(rows, group, row);
			}
			ret = pmr_group_advance(rows, group,
						max_u64(rows->cursor, group->bound) + SLICE_TICKS);
			if (ret && ret != -EAGAIN)
				return ret;
		}
		if (group->dormant)
			rows->any_dormant = true;
		else if (group->bound > rows->cursor)
			rows->next_cursor = min_u64(rows->next_cursor, group->bound);
		else
			return ret ? rows_blocked(rows, row) : group_emit(group, row);
	}
	return 0;
}

/* A window begins where all of its streams can. */
static void window_narrow(struct pmr_rows *rows)
{
	for (unsigned int i = 0; i < rows->nr_members; i++) {
		struct cursor *cursor = &rows->members[i].cursor;

		if (pmr_cursor_fill(rows, cursor) > 0) {
			u64 first = pmr_record_first_tick((const void *)cursor->next);

			rows->from_tick = max_u64(rows->from_tick, min_u64(first, rows->max_tick));
		}
	}
}

static void rows_begin(struct pmr_rows *rows)
{
	const struct pmr_run *run = rows->run;

	rows->t0_ns = run->t0_ns;
	if (run->flags & PMURING_CONFIG_ALIGN)
		rows->tick_base = (run->t0_realtime_ns + run->interval_ns / 2) / run->interval_ns;
	if (run->flags & PMURING_CONFIG_OVERWRITE)
		window_narrow(rows);
	rows->begun = true;
}

static __attribute__((noinline)) int rows_next(struct pmr_rows *rows, const struct pmr_row **row,
					       struct pmr_error *error)
{
	rows->error = error;
	if (!rows->begun)
		rows_begin(rows);
	for (;;) {
		bool whole_round = !rows->turn;
		int ret = rows_turn(rows, row);
		bool dormant = rows->any_dormant;
		u64 next = rows->next_cursor;

		if (ret)
			return ret;
		rows->turn = 0;
		rows->next_cursor = NEVER;
		rows->any_dormant = false;
		/* What an earlier call saw of the source is no reason to wait for it now. */
		if (next == NEVER && dormant && !whole_round)
			continue;
		if (next == NEVER)
			return dormant ? rows_blocked(rows, row) : pmr_markers_drain(rows, NEVER);
		rows->cursor = next;
		if (next < rows->marker_tick)
			continue;
		rows->marker_tick = next + MARKER_TICKS;
		ret = pmr_markers_drain(rows, MARKER_BATCH);
		if (ret && ret != -EAGAIN)
			return ret;
	}
}

int pmr_rows_next(struct pmr_rows *rows, const struct pmr_row **row, struct pmr_error *error)
{
	struct group *solo = rows->solo;

	if (!solo || !lean_row(rows, solo))
		return rows_next(rows, row, error);
	return lean_emit(rows, solo, row);
}

int pmr_rows_each(struct pmr_rows *rows, unsigned int limit, pmr_row_taker *take, void *context,
		  struct pmr_error *error)
{
	struct group *solo = rows->derives ? NULL : rows->solo;
	const struct pmr_row *row = NULL;

	for (; limit; limit--) {
		int ret;

		if (solo && lean_row(rows, solo)) {
			take(context, solo->rows);
			continue;
		}
		ret = pmr_rows_next(rows, &row, error);
		if (ret <= 0)
			return ret;
		take(context, row);
	}
	return 1;
}

char *pmr_status_text(char *text, u32 status)
{
	static const struct {
		u32 bit;
		const char *word;
	} words[] = {
		{ PMR_STATUS_PARTIAL, "partial" },
		{ PMR_STATUS_LATE, "late" },
		{ PMR_STATUS_LOST, "lost" },
		{ PMURING_STATUS_PAUSED, "paused" },
		{ PMURING_STATUS_INCOMPLETE, "incomplete" },
		{ PMR_STATUS_SKEWED, "skewed" },
		{ PMURING_STATUS_DISTURBED, "disturbed" },
		{ PMURING_STATUS_GAP, "gap" },
		{ PMURING_STATUS_FAULT, "fault" },
		{ PMR_STATUS_MOVED, "moved" },
		{ PMR_STATUS_SHARED, "shared" },
		{ PMR_STATUS_UNPAIRED, "unpaired" },
	};
	char *end = text;

	for (unsigned int i = 0; i < ARRAY_SIZE(words); i++) {
		if (!(status & words[i].bit))
			continue;
		if (end != text)
			*end++ = '|';
		end = stpcpy(end, words[i].word);
	}
	return end == text ? stpcpy(text, "ok") : end;
}
