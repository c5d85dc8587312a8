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
	double scale = per_second(dt_ns);

	for (unsigned int i = 0; i < rows->nr_columns; i++)
		cells->rates[i] = cells->counts[i] == PMR_EMPTY ? NAN : cells->counts[i] * scale;
}

/* Gives each tap its count and rate. Returns whether any is other than zero. */
static bool member_close(struct member *member, bool valid)
{
	double scale = per_second(member->stepped_ns - member->closed_ns);
	u64 any = 0;

	for (struct tap *tap = member->taps; tap < member->taps + member->nr_taps; tap++) {
		u64 total = tap->meter ? pmr_meter_microjoules(tap->meter, tap->stepped) :
					 tap->stepped;

		tap->count = total - tap->closed;
		tap->closed = total;
		tap->rate = (double)(s64)tap->count * scale;
		if (tap->meter && valid)
			tap->rate = pmr_meter_watts(tap->meter, member->stepped_ns, total);
		else if (tap->meter)
			pmr_meter_reset(tap->meter, member->stepped_ns, total);
		if (!valid) {
			tap->unshown += tap->count;
			tap->count = PMR_EMPTY;
			tap->rate = NAN;
		}
		any |= tap->count;
	}
	member->closed_ns = member->stepped_ns;
	return any;
}

static void member_add(const struct member *member, const struct cells *cells)
{
	for (const struct tap *tap = member->taps; tap < member->taps + member->nr_taps; tap++) {
		u64 *count = &cells->counts[tap->cell];

		if (member->absent) {
			cells->members[tap->cell] -= tap->weight;
			continue;
		}
		if (tap->count == PMR_EMPTY)
			*count = PMR_EMPTY;
		else if (*count != PMR_EMPTY)
			*count += tap->count;
		cells->rates[tap->cell] += tap->rate;
	}
}

/* Empties the cells that nobody measured, and keeps what empty cells hide out of the totals. */
static void group_mend(struct pmr_rows *rows, struct group *group)
{
	const struct cells *cells = &group->cells;

	for (unsigned int i = 0; i < group->nr_members; i++) {
		struct member *member = &group->members[i];

		for (struct tap *tap = member->taps; tap < member->taps + member->nr_taps; tap++) {
			struct column *column = &rows->columns[tap->column];

			if (!cells->members[tap->cell]) {
				cells->counts[tap->cell] = PMR_EMPTY;
				cells->rates[tap->cell] = NAN;
			} else if (cells->counts[tap->cell] != PMR_EMPTY) {
				column->shown = true;
			} else {
				column->incomplete = true;
				if (tap->count != PMR_EMPTY)
					tap->unshown += tap->count;
			}
		}
	}
}

/* Fills the group's cells with all up to its last step; unless @shown, only forgets that. */
void pmr_cells_fill(struct pmr_rows *rows, struct group *group, bool shown)
{
	size_t nr_cells = (size_t)group->nr_scopes * rows->nr_columns;
	const struct cells *cells = &group->cells;
	unsigned int kept = 0;
	u32 status = 0;

	for (size_t i = 0; shown && i < nr_cells; i++) {
		cells->members[i] = group->feeders[i];
		cells->counts[i] = group->feeders[i] ? 0 : PMR_EMPTY;
		cells->rates[i] = group->feeders[i] ? 0 : NAN;
	}
	for (unsigned int i = 0; i < group->nr_touched; i++) {
		struct member *member = group->touched[i];
		bool valid = shown && !(member->unclosed_status & PMURING_STATUS_VOID);

		if (member->asleep)
			member->stepped_ns = pmr_due_ns(rows, group->tick);
		member->absent = !member->seen;
		/* A sleeper leaves the list once its taps say zero, as they then go on doing. */
		member->touched = member_close(member, valid && member->seen) || !member->asleep;
		if (member->touched)
			group->touched[kept++] = member;
		if (shown)
			member_add(member, cells);
		status |= member->unclosed_status;
		member->unclosed_status = 0;
		member->seen = member->state == MEMBER_ONLINE;
	}
	group->nr_touched = kept;
	/* The first row also finds out which columns have values at all. */
	if (shown && (status || !group->flawless))
		group_mend(rows, group);
	group->flawless |= shown && !status;
}
