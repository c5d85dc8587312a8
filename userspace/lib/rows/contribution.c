// SPDX-License-Identifier: MIT
/* Each function here works on one column at a time, for a whole span of rows. */
#include <math.h>

#include "base/units.h"
#include "contribution.h"

/* This weight outweighs any count, but leaves a count of zero without effect. */
#define HUGE_WEIGHT 1e30

int pmr_contribution_init(struct engine *engine, struct contribution *part, u32 stream, u32 unit)
{
	size_t bytes = engine->run->streams[stream].info.record_bytes;
	char *records = pmr_arena_alloc(&engine->arena, 3, bytes);

	if (!records || pmr_member_init(engine, &part->member, stream))
		return -ENOMEM;
	part->stepped = (struct pmuring_record *)records;
	part->closed = (struct pmuring_record *)(records + bytes);
	part->origin = (struct pmuring_record *)(records + 2 * bytes);
	part->readings = records;
	return pmr_counters_init(&part->counters, &engine->columns, engine->run,
				 &engine->run->streams[stream], unit, &engine->arena);
}

static const struct pmuring_record *reading(const struct contribution *part, size_t row)
{
	return (const struct pmuring_record *)(part->readings + row * part->stride);
}

static const struct pmuring_record *reading_before(const struct contribution *part, size_t row)
{
	return row ? reading(part, row - 1) : part->closed;
}

static size_t queue_index(const struct engine *engine, const struct counter *counter, size_t row)
{
	return counter->column * engine->queue.stride + counter->scope_index * engine->queue_rows +
	       row;
}

/* Loading through memcpy() keeps the compiler from carrying a total along, which costs more. */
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

void pmr_contribute_counts(struct engine *engine, const struct contribution *part,
			   const struct cell *cells, size_t row, size_t nr)
{
	for_each_counter(counter, &part->counters) {
		uint64_t *counts = engine->queue.counts + queue_index(engine, counter, row);

		if (!cells ||
		    !cells[counter->scope_index * engine->columns.nr + counter->column].is_void)
			counter->total += gains_add(part, counter, counts, nr);
	}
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
void pmr_contribute_rates(struct engine *engine, const struct contribution *part, size_t row,
			  size_t nr)
{
	const uint64_t *lengths = pmr_table_field(&engine->queue, FIELD_DT, row);
	double per_second[MAX_QUEUED_ROWS];

	for (size_t i = 0; i < nr; i++) {
		s64 length_ns = (s64)part_length(engine, part, i, lengths);

		per_second[i] = length_ns ? NSEC_PER_SEC / (double)length_ns : NAN;
	}
	for_each_counter(counter, &part->counters) {
		double *rates = engine->queue.rates + queue_index(engine, counter, row);

		if (!counter->meter)
			weighted_add(part, counter, per_second, rates, nr);
		for (size_t i = 0; counter->meter && i < nr; i++)
			rates[i] += pmr_meter_watts(counter->meter, reading(part, i), counter->slot,
						    pmr_uneven_ns(part->member.least_read_ns,
								  reading_before(part, i)->read_ns,
								  reading(part, i)->read_ns));
	}
}

bool pmr_contribution_may_skew(const struct engine *engine, const struct contribution *part,
			       size_t row)
{
	const uint64_t *lengths = pmr_table_field(&engine->queue, FIELD_DT, row);
	const struct member *member = &part->member;
	u64 interval_ns = engine->run->interval_ns;

	return pmr_too_short(part_length(engine, part, 0, lengths), part_error(part, 0)) ||
	       (part->stride &&
		pmr_too_short(interval_ns - min_u64(interval_ns, member->worst_late_ns),
			      pmr_error_ns(member->least_read_ns, member->worst_read_ns, 0)));
}

void pmr_contribute_errors(struct engine *engine, const struct contribution *part, size_t row,
			   size_t nr)
{
	const uint64_t *lengths = pmr_table_field(&engine->queue, FIELD_DT, row);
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
				     engine->rate_errors + queue_index(engine, counter, row), nr);
}

void pmr_contribution_reopen(struct contribution *part, u64 tick, bool valid)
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
