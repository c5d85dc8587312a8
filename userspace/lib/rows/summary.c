// SPDX-License-Identifier: MIT
/* These functions add up what the members have noted along the way. */
#include <math.h>

#include "base/units.h"
#include "summary.h"

int pmr_totals_init(struct engine *engine, struct totals *totals)
{
	size_t nr = engine->columns.layout.nr_counts + engine->columns.layout.nr_metrics;
	struct arena *arena = &engine->arena;
	const struct pmuring_total **shown;

	if (!pmr_arena_array(arena, totals->list, nr) || !pmr_arena_array(arena, shown, nr) ||
	    !pmr_arena_array(arena, totals->cells, engine->columns.nr) ||
	    !pmr_arena_array(arena, totals->cpus, engine->run->machine.nr_cpus))
		return -ENOMEM;
	engine->summary.totals = shown;
	while (nr--)
		shown[nr] = &totals->list[nr];
	return pmr_table_init(&totals->table, &engine->columns, 1, arena);
}

/* Adds a member to the one row that covers the whole run. Its group's rows took @time_ns. */
static void part_total(struct engine *engine, struct totals *totals,
		       const struct contribution *part, u64 time_ns)
{
	const struct pmuring_record *first = part->origin, *last = part->closed;
	u32 least_ns = part->member.least_read_ns;
	double per_second = NAN;

	if (part->counted)
		engine->summary.time_ns = max_u64(engine->summary.time_ns, time_ns);
	if (pmr_has_own_length(engine, first, last))
		time_ns = last->time_ns - min_u64(last->time_ns, first->time_ns);
	if (!pmr_too_short(time_ns, pmr_error_ns(least_ns, first->read_ns, last->read_ns)))
		per_second = NSEC_PER_SEC / (double)time_ns;
	for_each_counter(counter, &part->counters) {
		double rate = (double)counter->total * per_second;

		totals->cells[counter->column].counted_by += counter->weight;
		if (!part->counted)
			continue;
		if (counter->meter) {
			rate = pmr_meter_mean(counter->meter, counter->total, time_ns,
					      pmr_uneven_ns(least_ns, first->read_ns,
							    last->read_ns));
			engine->summary.too_short_for_watts |= isnan(rate);
		}
		totals->cells[counter->column].members += counter->weight;
		totals->table.counts[counter->column] += counter->total;
		totals->table.rates[counter->column] += rate;
	}
}

/* An event's total leaves out its empty cells, so a metric of such an event has no total. */
static void totals_update(struct engine *engine, struct totals *totals, const struct groups *groups)
{
	const struct columns *columns = &engine->columns;
	const struct row_table *table = &totals->table;
	double dt_ns[PMR_VECTOR_SIZE] = {};

	memset(totals->cells, 0, columns->nr * sizeof(*totals->cells));
	for (u32 i = 0; i < columns->nr; i++)
		pmr_table_clear(table, i, 0, 1, false);
	engine->summary.too_short_for_watts = false;
	for_each_group(group, groups)
		for_each_part(part, &group->sum)
			part_total(engine, totals, part,
				   group->sum.closed_ns - group->sum.origin_ns);

	for (u32 i = 0; i < columns->nr; i++) {
		const struct row_column *column = &columns->list[i];

		if (i < columns->layout.nr_counts)
			totals->list[i] = (struct pmuring_total){
				.count = column->has_value ? table->counts[i] : PMURING_EMPTY,
				.value = NAN,
				.members = (u32)totals->cells[i].members,
				.scope = column->unit_scope,
				.emptied = column->emptied,
			};
		if (!column->has_value || columns->list[columns->of_source[column->source]].emptied)
			pmr_table_clear(table, i, 0, 1, true);
	}
	dt_ns[0] = (double)engine->summary.time_ns;
	pmr_table_derive(table, 0, 1, totals->cells, dt_ns);
	for (u32 i = 0; i < columns->layout.nr_metrics; i++)
		totals->list[columns->layout.nr_counts + i] =
			(struct pmuring_total){ PMURING_EMPTY, table->metrics[i] };
}

static bool formula_falls_short(const struct metric_formula *formula, const char *name,
				const struct pmr_shortfall *shortfall)
{
	if (shortfall->metric)
		return !strcmp(shortfall->metric, name);
	if (shortfall->cause == PMR_SHORT_CORE_TYPE && formula->unit != PMURING_NONE)
		return false;
	for (unsigned int i = 0; i < formula->nr_inputs; i++)
		if (formula->inputs[i] == shortfall->column)
			return true;
	return false;
}

static void shortfall_mark(const struct columns *columns, struct pmuring_total *totals,
			   const struct pmr_shortfall *shortfall)
{
	const struct pmuring_layout *layout = &columns->layout;

	if (!shortfall->metric && columns->of_source[shortfall->column] < layout->nr_counts)
		totals[columns->of_source[shortfall->column]].incomplete = true;
	for (unsigned int i = 0; i < columns->nr_formulas; i++) {
		unsigned int column = layout->nr_counts + columns->formulas[i].metric;

		totals[column].incomplete |= formula_falls_short(&columns->formulas[i],
								 layout->columns[column]->name,
								 shortfall);
	}
}

/* Puts @cpu in its place among those that skipped the most ticks. */
static void late_cpu_insert(struct pmuring_summary *summary, u32 cpu,
			    const struct tick_counts *ticks)
{
	struct pmuring_late_cpu *list = summary->late_cpus;
	u64 skipped = ticks->missed + ticks->lost;
	unsigned int at = summary->nr_late_cpus;

	while (at && list[at - 1].missed + list[at - 1].lost < skipped)
		at--;
	if (!skipped || at == PMURING_MAX_LATE_CPUS)
		return;
	memmove(list + at + 1, list + at, (PMURING_MAX_LATE_CPUS - 1 - at) * sizeof(*list));
	list[at] = (struct pmuring_late_cpu){ cpu, ticks->missed, ticks->lost };
	summary->nr_late_cpus += summary->nr_late_cpus < PMURING_MAX_LATE_CPUS;
}

static void cpus_update(struct engine *engine, struct tick_counts *cpus,
			const struct groups *groups)
{
	unsigned int nr_cpus = engine->run->machine.nr_cpus;
	struct pmuring_summary *summary = &engine->summary;
	u64 read_ns = 0, busiest_ns = 0;

	memset(cpus, 0, nr_cpus * sizeof(*cpus));
	for_each_group(group, groups) {
		for_each_part(part, &group->sum) {
			const struct tick_counts *ticks = &part->member.ticks;
			u32 cpu = part->member.cursor.stream->info.cpu;

			read_ns += ticks->read_ns;
			if (cpu >= nr_cpus)
				continue;
			/* One timer serves all of a CPU's streams, so they skip the same ticks. */
			cpus[cpu].read_ns += ticks->read_ns;
			cpus[cpu].missed = max_u64(cpus[cpu].missed, ticks->missed);
			cpus[cpu].lost = max_u64(cpus[cpu].lost, ticks->lost);
		}
	}
	summary->nr_late_cpus = 0;
	for (u32 cpu = 0; cpu < nr_cpus; cpu++) {
		busiest_ns = max_u64(busiest_ns, cpus[cpu].read_ns);
		late_cpu_insert(summary, cpu, &cpus[cpu]);
	}
	summary->read_mean_ns = summary->samples ? read_ns / summary->samples : 0;
	summary->read_share = summary->time_ns ? (double)busiest_ns / (double)summary->time_ns : 0;
}

void pmr_summary_update(struct engine *engine, struct totals *totals, const struct groups *groups)
{
	struct pmuring_summary *summary = &engine->summary;
	const struct lateness *lateness = &engine->lateness;

	totals_update(engine, totals, groups);
	for_each_group(group, groups)
		for_each_part(part, &group->sum)
			if (part->incomplete && !part->reported)
				part->reported =
					!pmr_coverage_add_stream(&engine->coverage,
								 part->member.cursor.stream);
	for (unsigned int i = 0; i < engine->coverage.nr_shortfalls; i++)
		shortfall_mark(&engine->columns, totals->list, &engine->coverage.shortfalls[i]);

	summary->samples = 0;
	for (size_t i = 0; i < ARRAY_SIZE(lateness->buckets); i++)
		summary->samples += lateness->buckets[i];
	summary->late_median_ns = pmr_lateness_quantile(lateness, summary->samples, 50);
	summary->late_p99_ns = pmr_lateness_quantile(lateness, summary->samples, 99);
	summary->late_worst_ns = lateness->worst_ns;
	cpus_update(engine, totals->cpus, groups);
}
