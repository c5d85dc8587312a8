// SPDX-License-Identifier: MIT
/* Each function here fills one kind of column for a whole span of rows. */
#include <math.h>

#include "base/units.h"
#include "sum.h"

/* This weight outweighs any count, but leaves a count of zero without effect. */
#define HUGE_WEIGHT 1e30
/* An error that is exactly at the limit must not pass it through rounding. */
#define ROUNDING_MARGIN (1 + 1e-12)

static const struct pmuring_record *reading(const struct contribution *part, size_t row)
{
	return (const struct pmuring_record *)(part->readings + row * part->stride);
}

static const struct pmuring_record *reading_before(const struct contribution *part, size_t row)
{
	return row ? reading(part, row - 1) : part->closed;
}

static bool part_is_valid(const struct contribution *part)
{
	return part->member.seen && !(part->status & PMURING_STATUS_VOID);
}

static struct cell *cell_of(const struct engine *engine, const struct sum *sum,
			    const struct counter *counter)
{
	return &sum->cells[counter->scope * engine->columns.nr + counter->column];
}

/* Returns where in the queue the next row of one of the sum's scopes goes. */
static size_t next_row(const struct engine *engine, const struct sum *sum, u32 scope)
{
	return sum->end_row + scope * engine->queue_rows;
}

static size_t next_cell(const struct engine *engine, const struct sum *sum, u32 scope, u32 column)
{
	return column * engine->queue.stride + next_row(engine, sum, scope);
}

int pmr_sum_init(struct engine *engine, struct sum *sum)
{
	if (!pmr_arena_array(&engine->arena, sum->cells,
			     (size_t)sum->nr_scopes * engine->columns.nr) ||
	    !pmr_arena_array(&engine->arena, sum->active, sum->nr_parts))
		return -ENOMEM;
	sum->active_end = sum->active;
	for_each_part(part, sum) {
		size_t bytes = part->member.cursor.record_bytes;
		char *records = pmr_arena_alloc(&engine->arena, 3, bytes);

		if (!records)
			return -ENOMEM;
		*sum->active_end++ = part;
		part->active = true;
		part->stepped = (struct pmuring_record *)records;
		part->closed = (struct pmuring_record *)(records + bytes);
		part->origin = (struct pmuring_record *)(records + 2 * bytes);
		part->readings = (const char *)part->stepped;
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

static u64 total_at(const char *address)
{
	u64 total;

	memcpy(&total, address, sizeof(total));
	return total;
}

static u64 energy_add(const struct contribution *part, const struct counter *counter,
		      uint64_t *counts, size_t nr)
{
	u64 first = pmr_meter_microjoules(counter->meter, part->closed->total[counter->slot]);
	u64 last = first;

	for (size_t i = 0; i < nr; i++) {
		counts[i] -= last;
		last = pmr_meter_microjoules(counter->meter,
					     reading(part, i)->total[counter->slot]);
		counts[i] += last;
	}
	return last - first;
}

/* Adds what @counter gained in each row to @counts, and returns what it gained in all. */
static __always_inline u64 gains_add(const struct contribution *part, const struct counter *counter,
				     uint64_t *counts, size_t nr)
{
	const char *total = (const char *)&reading(part, 0)->total[counter->slot];
	u64 first = part->closed->total[counter->slot];
	size_t stride = part->stride;

	if (counter->meter)
		return energy_add(part, counter, counts, nr);
	counts[0] += total_at(total) - first;
#pragma GCC unroll 8
	for (size_t i = 1; i < nr; i++, total += stride)
		counts[i] += total_at(total + stride) - total_at(total);
	return total_at(total) - first;
}

/* Adds what @counter gained in each row, times that row's weight, to @values. */
static void weighted_add(const struct contribution *part, const struct counter *counter,
			 const double *weights, double *values, size_t nr)
{
	uint64_t gains[MAX_QUEUED_ROWS];

	memset(gains, 0, (nr ?: 1) * sizeof(*gains));
	gains_add(part, counter, gains, nr);
#pragma GCC unroll 8
	for (size_t i = 0; i < nr; i++)
		values[i] += (double)(s64)gains[i] * weights[i];
}

/* Returns the time that a member's rates in a row are over. @lengths are the group's. */
static inline u64 part_length(const struct engine *engine, const struct contribution *part,
			      size_t row, const uint64_t *lengths)
{
	const struct pmuring_record *from = reading_before(part, row), *to = reading(part, row);

	return pmr_has_own_length(engine, from, to) ? to->time_ns - from->time_ns : lengths[row];
}

/* Returns how far off that could be. */
static u64 part_error(const struct contribution *part, size_t row)
{
	return pmr_error_ns(part->member.least_read_ns, reading_before(part, row)->read_ns,
			    reading(part, row)->read_ns);
}

/* A cell's rate is the sum of its members' own, each over its own length. */
static void rates_add(struct engine *engine, struct sum *sum, const struct contribution *part,
		      const uint64_t *lengths, size_t nr)
{
	double per_second[MAX_QUEUED_ROWS];

	for (size_t i = 0; i < nr; i++) {
		s64 length_ns = (s64)part_length(engine, part, i, lengths);

		per_second[i] = length_ns ? NSEC_PER_SEC / (double)length_ns : NAN;
	}
	for_each_counter(counter, &part->counters) {
		double *rates = engine->queue.rates +
				next_cell(engine, sum, counter->scope, counter->column);

		if (!counter->meter)
			weighted_add(part, counter, per_second, rates, nr);
		for (size_t i = 0; counter->meter && i < nr; i++)
			rates[i] += pmr_meter_watts(counter->meter, reading(part, i), counter->slot,
						    pmr_uneven_ns(part->member.least_read_ns,
								  reading_before(part, i)->read_ns,
								  reading(part, i)->read_ns));
	}
}

/* Returns whether a member's first row is too short for a rate, or one of the others could be. */
static bool part_may_skew(const struct engine *engine, const struct contribution *part,
			  const uint64_t *lengths)
{
	const struct member *member = &part->member;
	u64 interval_ns = engine->run->interval_ns;

	return pmr_too_short(part_length(engine, part, 0, lengths), part_error(part, 0)) ||
	       (part->stride &&
		pmr_too_short(interval_ns - min_u64(interval_ns, member->worst_late_ns),
			      pmr_error_ns(member->least_read_ns, member->worst_read_ns, 0)));
}

/* Adds a member's counts, each times the share by which its length could be off, to the errors. */
static void errors_add(struct engine *engine, struct sum *sum, const struct contribution *part,
		       const uint64_t *lengths, size_t nr)
{
	double shares[MAX_QUEUED_ROWS];

	for (size_t i = 0; i < nr; i++) {
		u64 length_ns = part_length(engine, part, i, lengths);
		u64 error_ns = part_error(part, i);

		shares[i] = length_ns > error_ns ?
				    (double)error_ns / (double)(length_ns - error_ns) :
				    HUGE_WEIGHT;
	}
	/* Watts have a measure of time of their own. */
	for_each_counter(counter, &part->counters)
		if (!counter->meter)
			weighted_add(part, counter, shares,
				     engine->rate_errors + next_cell(engine, sum, counter->scope,
								     counter->column),
				     nr);
}

/*
 * Marks the rows in which some cell's rate could be too far off. A member weighs in with its
 * counts, so one that was read unevenly need not spoil a sum of many.
 */
static void skew_mark(struct engine *engine, struct sum *sum, const uint64_t *lengths, size_t nr)
{
	uint64_t *statuses = pmr_table_field(&engine->queue, FIELD_STATUS,
					     next_row(engine, sum, 0));

	for_each_active(part, sum)
		if (part_is_valid(part))
			errors_add(engine, sum, part, lengths, nr);
	for (u32 scope = 0; scope < sum->nr_scopes; scope++) {
		for (u32 column = 0; column < engine->columns.nr; column++) {
			size_t first = next_cell(engine, sum, scope, column);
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

/* Has a member's next row begin at the last step. Unless the last was @valid, it begins afresh. */
static void part_reopen(struct contribution *part, u64 tick, bool valid)
{
	struct member *member = &part->member;

	if (!valid)
		for_each_counter(counter, &part->counters)
			if (counter->meter)
				pmr_meter_reset(counter->meter, part->stepped, counter->slot);
	memcpy(part->closed, part->stepped, member->cursor.record_bytes);
	part->readings = (const char *)part->stepped;
	part->stride = 0;
	/* A record that stands for many ticks is void or incomplete for all of them. */
	part->status = 0;
	if (part->idle && member->latest->tick != tick)
		part->status = member->latest->status &
			       (PMURING_STATUS_VOID | PMURING_STATUS_INCOMPLETE);
	member->seen = member->state == MEMBER_ONLINE;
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
		part_reopen(part, tick, false);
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

static void counts_add(struct engine *engine, struct sum *sum, const struct contribution *part,
		       size_t nr)
{
	uint64_t *counts = engine->queue.counts + next_row(engine, sum, 0);
	size_t stride = engine->queue.stride, scope_rows = engine->queue_rows;

	for_each_counter(counter, &part->counters) {
		uint64_t *own = counts + counter->column * stride + counter->scope * scope_rows;

		if (sum->cells_complete || !cell_of(engine, sum, counter)->is_void)
			counter->total += gains_add(part, counter, own, nr);
	}
}

/* Has every member's next row begin, and takes those that have nothing left to show off the list. */
static void parts_reopen(struct sum *sum, u64 tick)
{
	struct contribution **kept = sum->active;

	for_each_active(part, sum) {
		part->counted |= part->member.seen;
		part_reopen(part, tick, part_is_valid(part));
		part->active = !part->idle || part->status;
		if (part->active)
			*kept++ = part;
	}
	sum->active_end = kept;
}

void pmr_sum_rows(struct engine *engine, struct sum *sum, const struct row_span *span)
{
	const uint64_t *lengths = pmr_table_field(&engine->queue, FIELD_DT,
						  next_row(engine, sum, 0));
	bool complete = status_fill(engine, sum, span), may_skew = false;
	size_t nr = span->nr;

	times_fill(engine, sum, span);
	if (!complete || !sum->cells_complete)
		cells_survey(engine, sum, nr);
	sum->cells_complete = complete;
	for_each_active(part, sum) {
		if (!part_is_valid(part))
			continue;
		counts_add(engine, sum, part, nr);
		if (engine->columns.needs_rates)
			rates_add(engine, sum, part, lengths, nr);
		may_skew |= part_may_skew(engine, part, lengths);
	}
	if (may_skew)
		skew_mark(engine, sum, lengths, nr);
	for (u32 scope = 0; scope < sum->nr_scopes; scope++)
		scope_finish(engine, sum, scope, nr);
	parts_reopen(sum, span->tick);
	sum->end_row += nr;
}
