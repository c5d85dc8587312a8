// SPDX-License-Identifier: MIT
/* These functions give a span of rows its status and times, and have each member contribute. */
#include <math.h>

#include "sum.h"

/* An error that is exactly at the limit must not pass it through rounding. */
#define ROUNDING_MARGIN (1 + 1e-12)

static bool part_is_valid(const struct contribution *part)
{
	return part->member.seen && !(part->status & PMURING_STATUS_VOID);
}

static struct cell *cell_of(const struct engine *engine, const struct sum *sum,
			    const struct counter *counter)
{
	return &sum->cells[counter->scope_index * engine->columns.nr + counter->column];
}

/* Returns where in the queue the next row of one of the sum's scopes goes. */
static size_t next_row(const struct engine *engine, const struct sum *sum, u32 scope)
{
	return sum->end_row + scope * engine->queue_rows;
}

int pmr_sum_init(struct engine *engine, struct sum *sum)
{
	if (!pmr_arena_array(&engine->arena, sum->cells,
			     (size_t)sum->nr_scopes * engine->columns.nr) ||
	    !pmr_arena_array(&engine->arena, sum->active, sum->nr_parts))
		return -ENOMEM;
	sum->active_end = sum->active;
	for_each_part(part, sum) {
		*sum->active_end++ = part;
		part->active = true;
		for_each_counter(counter, &part->counters) {
			struct pmuring_column *column =
				&engine->columns.list[counter->column].shown;
			struct cell *cell = cell_of(engine, sum, counter);

			cell->counted_by += counter->weight;
			column->members = max_u64(column->members, cell->counted_by);
		}
	}
	return 0;
}

/* Rows are made by adding to zeros. The cells that nothing contributes to stay empty. */
void pmr_sum_clear(struct engine *engine, struct sum *sum)
{
	static const u8 fields[] = { FIELD_TIME, FIELD_READ, FIELD_MISSED, FIELD_LOST,
				     FIELD_STATUS };
	const struct cell *cell = sum->cells;
	size_t nr = engine->queue_rows - pmr_sum_room(engine, sum);

	sum->end_row -= nr;
	for (size_t i = 0; nr && i < ARRAY_SIZE(fields); i++)
		memset(pmr_table_field(&engine->queue, fields[i], next_row(engine, sum, 0)), 0,
		       nr * sizeof(u64));
	for (u32 scope = 0; nr && scope < sum->nr_scopes; scope++)
		for (u32 i = 0; i < engine->columns.nr; i++, cell++)
			if (cell->counted_by)
				pmr_table_clear(&engine->queue, i, next_row(engine, sum, scope), nr,
						false);
}

/*
 * Adds up the times, and the read times, of the members that read their counters, and returns how
 * many those are. A CPU that a followed task is not on reads nothing, and gives the time only if
 * no other does. An offline member can only raise *@floor_ns, and only at the end of the run.
 */
static unsigned int times_add(struct engine *engine, struct sum *sum, const struct row_span *span,
			      uint64_t *times, uint64_t *reads, u64 *floor_ns)
{
	size_t nr = span->nr;
	unsigned int readers = 0;
	bool any_read = false;

	for_each_active(part, sum)
		any_read |= part->stepped->read_ns;
	for_each_active(part, sum) {
		struct pmuring_record *stepped = part->stepped;
		const char *next = part->readings;
		size_t stride = part->stride;

		if (part->idle)
			stepped->time_ns = pmr_due_ns(engine, span->tick);
		if (stepped->type == PMURING_RECORD_PAUSE && span->stopping)
			*floor_ns = max_u64(*floor_ns, stepped->time_ns);
		if (stepped->type == PMURING_RECORD_IDLE || stepped->type == PMURING_RECORD_PAUSE ||
		    (any_read && !stepped->read_ns))
			continue;
		readers++;
#pragma GCC unroll 4
		for (size_t i = 0; i < nr; i++, next += stride) {
			times[i] += ((const struct pmuring_record *)next)->time_ns;
			reads[i] += ((const struct pmuring_record *)next)->read_ns;
		}
	}
	return readers;
}

/* Fills in the first scope's ticks and times, and moves the sum's time on to the end of the last row. */
static void times_fill(struct engine *engine, struct sum *sum, const struct row_span *span)
{
	size_t row = next_row(engine, sum, 0), nr = span->nr;
	uint64_t *ticks = pmr_table_field(&engine->queue, FIELD_TICK, row);
	uint64_t *times = pmr_table_field(&engine->queue, FIELD_TIME, row);
	uint64_t *reads = pmr_table_field(&engine->queue, FIELD_READ, row);
	uint64_t *lengths = pmr_table_field(&engine->queue, FIELD_DT, row);
	u64 due_ns = pmr_due_ns(engine, span->tick + 1 - nr), floor_ns = due_ns;
	s64 readers = times_add(engine, sum, span, times, reads, &floor_ns);
	u64 t0_ns = engine->run->t0_ns, interval_ns = engine->run->interval_ns;
	u64 tick = span->shown_tick + engine->range.base + 1 - nr, last_ns = sum->closed_ns;

	for (size_t i = 0; readers != 1 && i < nr; i++, due_ns += interval_ns) {
		times[i] = readers ? due_ns + (s64)(times[i] - readers * due_ns) / readers :
				     max_u64(due_ns, floor_ns);
		reads[i] /= readers ?: 1;
	}
#pragma GCC unroll 4
	for (size_t i = 0; i < nr; i++) {
		u64 time_ns = max_u64(times[i], last_ns);

		ticks[i] = tick++;
		lengths[i] = time_ns - last_ns;
		times[i] = time_ns - t0_ns;
		last_ns = time_ns;
	}
	/* Only a damaged capture has readings from before t0, and they come first. */
	for (size_t i = 0; i < nr && times[i] + t0_ns < t0_ns; i++)
		times[i] = 0;
	sum->closed_ns = last_ns;
	for_each_active(part, sum)
		if (part->stepped->type == PMURING_RECORD_PAUSE)
			part->stepped->time_ns = last_ns;
}

/* One void member empties a cell. One that was offline throughout leaves it to the others. */
static void cells_survey(struct engine *engine, struct sum *sum, size_t nr)
{
	struct cell *cell = sum->cells, *end = cell + (size_t)sum->nr_scopes * engine->columns.nr;

	for (; cell < end; cell++)
		*cell = (struct cell){ cell->counted_by, cell->counted_by };
	for_each_active(part, sum) {
		if (part_is_valid(part))
			continue;
		for_each_counter(counter, &part->counters) {
			cell = cell_of(engine, sum, counter);
			cell->is_void |= part->member.seen;
			cell->members -= part->member.seen ? 0 : counter->weight;
		}
	}
	cell = sum->cells;
	for (u32 scope = 0; scope < sum->nr_scopes; scope++) {
		for (u32 i = 0; i < engine->columns.nr; i++, cell++) {
			engine->columns.list[i].emptied |= cell->is_void;
			if (cell->members && !cell->is_void)
				engine->columns.list[i].has_value = true;
			else if (cell->counted_by)
				pmr_table_clear(&engine->queue, i, next_row(engine, sum, scope), nr,
						true);
		}
	}
}

/*
 * Marks the rows in which some cell's rate could be too far off. A member weighs in with its
 * counts, so one that was read unevenly need not spoil a sum of many.
 */
static void skew_mark(struct engine *engine, struct sum *sum, size_t nr)
{
	uint64_t *statuses = pmr_table_field(&engine->queue, FIELD_STATUS,
					     next_row(engine, sum, 0));

	for_each_active(part, sum)
		if (part_is_valid(part))
			pmr_contribute_errors(engine, part, sum->end_row, nr);
	for (u32 scope = 0; scope < sum->nr_scopes; scope++) {
		for (u32 column = 0; column < engine->columns.nr; column++) {
			size_t first = column * engine->queue.stride + next_row(engine, sum, scope);
			const uint64_t *counts = engine->queue.counts + first;
			bool of_all = engine->columns.list[column].unit == PMURING_NONE;
			double *errors = engine->rate_errors + first;

			for (size_t i = 0; of_all && counts[0] != PMURING_EMPTY && i < nr; i++) {
				if (errors[i] * RATE_PRECISION <=
				    (double)counts[i] * ROUNDING_MARGIN)
					continue;
				statuses[i] |= PMURING_ROW_SKEWED;
				engine->summary.status |= PMURING_ROW_SKEWED;
			}
			memset(errors, 0, nr * sizeof(*errors));
		}
	}
}

/* Copies the first scope's fields to @scope, empties its skewed rates and adds its metrics. */
static void scope_finish(struct engine *engine, struct sum *sum, u32 scope, size_t nr)
{
	const struct row_table *queue = &engine->queue;
	size_t row = next_row(engine, sum, scope);
	const uint64_t *statuses = pmr_table_field(queue, FIELD_STATUS, row);
	const uint64_t *lengths = pmr_table_field(queue, FIELD_DT, row);
	double dt_ns[MAX_QUEUED_ROWS + PMR_VECTOR_SIZE];

	for (unsigned int field = 0; scope && field < NR_FIELDS; field++)
		if (field != FIELD_SCOPE)
			memcpy(pmr_table_field(queue, field, row),
			       pmr_table_field(queue, field, next_row(engine, sum, 0)),
			       nr * sizeof(*queue->fields));
	if (!engine->columns.needs_rates && !engine->columns.nr_formulas)
		return;
	for (size_t i = 0; i < nr; i++) {
		dt_ns[i] = (double)(s64)lengths[i];
		if (!(statuses[i] & PMURING_ROW_SKEWED))
			continue;
		dt_ns[i] = NAN;
		for (u32 column = 0; column < engine->columns.nr; column++)
			queue->rates[column * queue->stride + row + i] = NAN;
	}
	memset(dt_ns + nr, 0, sizeof(pmr_vector));
	pmr_table_derive(queue, row, nr, sum->cells + (size_t)scope * engine->columns.nr, dt_ns);
}

void pmr_sum_begin(struct engine *engine, struct sum *sum, u64 tick)
{
	const struct cell *cell = sum->cells;

	for (u32 scope = 0; scope < sum->nr_scopes; scope++)
		for (u32 i = 0; i < engine->columns.nr; i++, cell++)
			if (!cell->counted_by)
				pmr_table_clear(&engine->queue, i, next_row(engine, sum, scope),
						engine->queue_rows, true);
	times_fill(engine, sum, &(struct row_span){ .nr = 1, .tick = tick });
	sum->origin_ns = sum->closed_ns;
	for_each_part(part, sum) {
		pmr_contribution_reopen(part, tick, false);
		*part->origin = *part->closed;
	}
	sum->end_row++;
	pmr_sum_clear(engine, sum);
}

/* Fills in the first scope's status, and returns whether every member contributes to the rows. */
static bool status_fill(struct engine *engine, struct sum *sum, const struct row_span *span)
{
	u32 status = sum->status | span->status | (span->missed ? PMURING_ROW_LATE : 0) |
		     (span->lost ? PMURING_ROW_LOST : 0);
	size_t row = next_row(engine, sum, 0);
	bool complete = true;

	for_each_active(part, sum) {
		complete &= part_is_valid(part);
		if (part->status) {
			u32 own = pmr_coverage_status(part->member.cursor.stream, part->status);

			part->incomplete |= !!(own & PMURING_STATUS_INCOMPLETE);
			status |= own;
		}
	}
	if (!status)
		return complete;
	for (size_t i = 0; i < span->nr; i++)
		*pmr_table_field(&engine->queue, FIELD_STATUS, row + i) = status;
	*pmr_table_field(&engine->queue, FIELD_MISSED, row) = span->missed;
	*pmr_table_field(&engine->queue, FIELD_LOST, row) = span->lost;
	engine->summary.missed += span->missed * sum->nr_scopes;
	engine->summary.lost += span->lost * sum->nr_scopes;
	engine->summary.status |= status;
	return complete;
}

/* Has every member's next row begin, and takes those that have nothing left to show off the list. */
static void parts_reopen(struct sum *sum, u64 tick)
{
	struct contribution **kept = sum->active;

	for_each_active(part, sum) {
		part->counted |= part->member.seen;
		pmr_contribution_reopen(part, tick, part_is_valid(part));
		part->active = !part->idle || part->status;
		if (part->active)
			*kept++ = part;
	}
	sum->active_end = kept;
}

void pmr_sum_rows(struct engine *engine, struct sum *sum, const struct row_span *span)
{
	bool complete = status_fill(engine, sum, span), may_skew = false;
	size_t nr = span->nr;

	times_fill(engine, sum, span);
	if (!complete || !sum->cells_complete)
		cells_survey(engine, sum, nr);
	sum->cells_complete = complete;
	for_each_active(part, sum) {
		if (!part_is_valid(part))
			continue;
		pmr_contribute_counts(engine, part, complete ? NULL : sum->cells, sum->end_row, nr);
		if (engine->columns.needs_rates)
			pmr_contribute_rates(engine, part, sum->end_row, nr);
		may_skew |= pmr_contribution_may_skew(engine, part, sum->end_row);
	}
	if (may_skew)
		skew_mark(engine, sum, nr);
	for (u32 scope = 0; scope < sum->nr_scopes; scope++)
		scope_finish(engine, sum, scope, nr);
	parts_reopen(sum, span->tick);
	sum->end_row += nr;
}
