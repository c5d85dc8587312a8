// SPDX-License-Identifier: MIT
/* From the members' totals to a row's counts and rates. */
#include <math.h>

#include "engine.h"
#include "units.h"

static double per_second(u64 dt_ns)
{
	return dt_ns ? NSEC_PER_SEC / (double)dt_ns : NAN;
}

/* For cells that one member feeds, and that hold no energy. */
void pmr_cells_rate(const struct pmr_rows *rows, const struct cells *cells, u64 dt_ns)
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
	double scale = per_second(member->stepped_ns - member->closed_ns);
	struct tap *tap = member->taps, *end = tap + member->nr_taps;

	for (; tap < end; tap++) {
		if (tap->meter)
			tap->rate = pmr_meter_watts(tap->meter, member->stepped_ns, tap->stepped);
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
				column->incomplete = true;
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

/* A void record that stands for many ticks is void for all of them. */
static u32 member_status_ahead(const struct member *member, u64 tick)
{
	if (!member->asleep || member->latest->tick == tick)
		return 0;
	return member->latest->status & PMURING_STATUS_VOID;
}

/* Fills the group's cells with all up to its last step; unless @shown, only forgets that. */
void pmr_cells_fill(struct pmr_rows *rows, struct group *group, bool shown)
{
	unsigned int kept = 0;
	bool flawless = shown;

	cells_clear(rows, group);
	for (unsigned int i = 0; i < group->nr_touched; i++) {
		struct member *member = group->touched[i];
		bool valid = shown && member->seen &&
			     !(member->unclosed_status & PMURING_STATUS_VOID);
		bool any;

		if (member->asleep)
			member->stepped_ns = pmr_due_ns(rows, group->tick);
		any = valid ? member_add(member, group->cells.counts) : member_drop(member);
		if (valid && rows->needs_rates)
			member_add_rates(member, group->cells.rates);
		flawless &= valid;
		/* A sleeper leaves the list once its taps say zero, as they then go on doing. */
		member->touched = any || !member->asleep;
		if (member->touched)
			group->touched[kept++] = member;
		member->closed_ns = member->stepped_ns;
		member->unclosed_status = member_status_ahead(member, group->tick);
		member->absent = !member->seen;
		member->seen = member->state == MEMBER_ONLINE;
	}
	group->nr_touched = kept;
	/* Until one row has been flawless, it is not known which columns have values at all. */
	if (shown && !(flawless && group->flawless))
		group_mend(rows, group);
	group->flawless |= flawless;
}
