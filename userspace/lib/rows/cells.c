// SPDX-License-Identifier: MIT
/* From the members' totals to a row's counts and rates. */
#include <math.h>

#include "engine.h"
#include "base/units.h"

static double per_second(double dt_ns)
{
	return dt_ns ? NSEC_PER_SEC / dt_ns : NAN;
}

/* For cells that one member feeds, and that hold no energy. */
void pmr_cells_rate(const struct pmr_rows *rows, const struct cells *cells, double dt_ns)
{
	double scale = per_second(dt_ns), *rates = cells->rates;
	const u64 *counts = cells->counts;

	for (size_t i = rows->nr_columns; i--;)
		rates[i] = (s64)counts[i] < 0 ? NAN : (double)(s64)counts[i] * scale;
}

/* The two that close a member give its taps their counts, and say if any is other than zero. */
static bool member_add(struct member *member, u64 *counts)
{
	struct tap *tap = member->taps, *end = tap + member->nr_taps;
	u64 any = 0;

	for (; tap < end; tap++) {
		u64 count = tap->stepped - tap->closed;

		tap->closed = tap->stepped;
		tap->count = count;
		counts[tap->cell] += count;
		any |= count;
	}
	return any;
}

static bool member_drop(struct member *member)
{
	for (struct tap *tap = member->taps; tap < member->taps + member->nr_taps; tap++) {
		tap->unshown += tap->stepped - tap->closed;
		tap->closed = tap->stepped;
		tap->count = PMR_EMPTY;
		tap->rate = NAN;
		if (tap->meter)
			pmr_meter_reset(tap->meter, member->stepped_ns, tap->stepped);
	}
	return true;
}

static void member_add_rates(struct member *member, double *rates)
{
	u32 uneven_ns = pmr_uneven_ns(member, member->stepped_read_ns, member->closed_read_ns);
	double scale = per_second((double)(s64)member->row_ns);
	struct tap *tap = member->taps, *end = tap + member->nr_taps;

	for (; tap < end; tap++) {
		if (tap->meter)
			tap->rate = pmr_meter_watts(tap->meter, member->stepped_ns, tap->stepped,
						    uneven_ns);
		else
			tap->rate = (double)(s64)tap->count * scale;
		rates[tap->cell] += tap->rate;
	}
}

static void cell_empty(const struct cells *cells, u32 cell)
{
	cells->counts[cell] = PMR_EMPTY;
	cells->rates[cell] = NAN;
}

/* One void member empties a cell; one that is offline leaves it to the others. */
static void member_spoil(const struct member *member, const struct cells *cells)
{
	for (const struct tap *tap = member->taps; tap < member->taps + member->nr_taps; tap++) {
		if (member->absent)
			cells->members[tap->cell] -= tap->weight;
		if (member->absent ? !cells->members[tap->cell] : tap->count == PMR_EMPTY)
			cell_empty(cells, tap->cell);
	}
}

/* Empties the cells that were not measured, and keeps what they hide out of the totals. */
static void group_mend(struct pmr_rows *rows, struct group *group)
{
	const struct cells *cells = &group->cells;

	for (unsigned int i = 0; i < group->nr_members; i++)
		member_spoil(&group->members[i], cells);
	for (unsigned int i = 0; i < group->nr_members; i++) {
		struct member *member = &group->members[i];

		for (struct tap *tap = member->taps; tap < member->taps + member->nr_taps; tap++) {
			struct column *column = &rows->columns[tap->column];

			if (cells->counts[tap->cell] != PMR_EMPTY) {
				column->shown = true;
			} else if (cells->members[tap->cell]) {
				column->emptied = true;
				if (tap->count != PMR_EMPTY)
					tap->unshown += tap->count;
			}
		}
	}
}

static void cells_clear(const struct pmr_rows *rows, const struct group *group)
{
	struct cells cells = group->cells;
	const u32 *feeders = group->feeders;

	for (size_t i = (size_t)group->nr_scopes * rows->nr_columns; i--;) {
		cells.members[i] = feeders[i];
		if (!feeders[i]) {
			cell_empty(&cells, i);
			continue;
		}
		cells.counts[i] = 0;
		cells.rates[i] = 0;
	}
}

/* A record that stands for many ticks is void or incomplete for all of them. */
static u32 member_status_ahead(const struct member *member, u64 tick)
{
	if (!member->asleep || member->latest->tick == tick)
		return 0;
	return member->latest->status & (PMURING_STATUS_VOID | PMURING_STATUS_INCOMPLETE);
}

/* Notes the member's length of the row and how far off that could be. Returns whether too far. */
static bool member_doubt(const struct pmr_rows *rows, struct member *member)
{
	u64 doubt_ns = pmr_doubt_ns(member, member->stepped_read_ns, member->closed_read_ns);

	if (pmr_has_own_length(rows, member->stepped_read_ns, member->closed_read_ns))
		member->row_ns = member->stepped_ns - member->closed_ns;
	else
		member->row_ns = member->group->time_ns - member->group->closed_ns;
	member->doubt_ns = doubt_ns;
	return pmr_too_short(member->row_ns, doubt_ns);
}

/* A member weighs in with its counts, so one that was read unevenly need not spoil a sum of many. */
static bool group_is_skewed(const struct pmr_rows *rows, const struct group *group)
{
	size_t nr = (size_t)group->nr_scopes * rows->nr_columns;

	memset(group->doubts, 0, nr * sizeof(*group->doubts));
	for (unsigned int i = 0; i < group->nr_touched; i++) {
		const struct member *member = group->touched[i];
		u64 least_ns = member->row_ns - min_u64(member->row_ns, member->doubt_ns);
		double share = least_ns ? (double)member->doubt_ns / (double)least_ns : INFINITY;

		/* Watts have a measure of time of their own. */
		for (const struct tap *tap = member->taps; tap < member->taps + member->nr_taps;
		     tap++)
			if (tap->count && tap->count != PMR_EMPTY && !tap->meter)
				group->doubts[tap->cell] += (double)tap->count * share;
	}
	for (size_t i = 0; i < nr; i++)
		if (group->cells.counts[i] != PMR_EMPTY &&
		    group->doubts[i] * RATE_PRECISION > (double)group->cells.counts[i])
			return true;
	return false;
}

/*
 * Fills the group's cells with all up to its last step; unless @shown, only forgets that.
 * Returns whether the row is skewed, in which case its rates are left empty.
 */
bool pmr_cells_fill(struct pmr_rows *rows, struct group *group, bool shown)
{
	bool flawless = shown, doubtful = false;
	unsigned int kept = 0;

	cells_clear(rows, group);
	for (unsigned int i = 0; i < group->nr_touched; i++) {
		struct member *member = group->touched[i];
		bool valid = shown && member->seen &&
			     !(member->unclosed_status & PMURING_STATUS_VOID);
		bool any;

		if (member->asleep)
			member->stepped_ns = pmr_due_ns(rows, group->tick);
		doubtful |= member_doubt(rows, member);
		any = valid ? member_add(member, group->cells.counts) : member_drop(member);
		if (valid && rows->needs_rates)
			member_add_rates(member, group->cells.rates);
		flawless &= valid;
		/* A sleeper leaves the list once its taps say zero, as they then go on doing. */
		member->unclosed_status = member_status_ahead(member, group->tick);
		member->touched = any || !member->asleep || member->unclosed_status;
		if (member->touched)
			group->touched[kept++] = member;
		member->closed_ns = member->stepped_ns;
		member->closed_read_ns = member->stepped_read_ns;
		member->absent = !member->seen;
		member->counted |= shown && member->seen;
		member->seen = member->state == MEMBER_ONLINE;
	}
	group->nr_touched = kept;
	/* Until one row has been flawless, it is not known which columns have values at all. */
	if (shown && !(flawless && group->flawless))
		group_mend(rows, group);
	group->flawless |= flawless;
	if (!doubtful || !group_is_skewed(rows, group))
		return false;
	for (size_t i = (size_t)group->nr_scopes * rows->nr_columns; i--;)
		group->cells.rates[i] = NAN;
	return true;
}
