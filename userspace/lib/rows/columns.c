// SPDX-License-Identifier: MIT
/* These functions lay out the columns, once, when a run is opened. */
#include "columns.h"
#include "timing.h"

/* This is room for every event by itself and on each of three types of core. */
#define MAX_COLUMNS (4 * PMURING_MAX_EVENTS)

static void events_add(struct columns *columns, const struct pmr_run *run, bool hidden)
{
	const struct pmr_selection *selection = &run->selection;

	for (u32 i = 0; i < selection->nr_columns; i++) {
		if (selection->columns[i].hidden != hidden)
			continue;
		columns->of_source[i] = columns->nr;
		columns->list[columns->nr++] =
			(struct row_column){ { selection->columns[i].name }, i, PMURING_NONE };
	}
}

static void events_describe(struct columns *columns, const struct pmr_run *run)
{
	const struct pmr_selection *selection = &run->selection;

	for (unsigned int i = 0; i < selection->nr_events; i++) {
		const struct pmuring_unit *unit = &run->machine.units[selection->events[i].unit];
		struct row_column *column =
			&columns->list[columns->of_source[selection->event_column[i]]];

		column->unit_scope = unit->scope;
		column->shown.energy = !!(unit->flags & PMURING_UNIT_ENERGY);
	}
}

/* Returns the column that a formula for the core PMU @unit reads as @source, or an errno. */
static int input_find(struct columns *columns, u32 source, u32 unit, struct pmr_error *error)
{
	const struct row_column *whole = &columns->list[columns->of_source[source]];
	unsigned int i = 0;

	if (whole->unit_scope > PMURING_SCOPE_CORE)
		unit = PMURING_NONE;
	while (i < columns->nr &&
	       (columns->list[i].source != source || columns->list[i].unit != unit))
		i++;
	if (i == MAX_COLUMNS)
		return pmr_fail(error, E2BIG, "the metrics need more than %d columns", MAX_COLUMNS);
	if (i == columns->nr) {
		columns->list[columns->nr++] = *whole;
		columns->list[i].unit = unit;
	}
	return (int)i;
}

static int formula_add(struct columns *columns, const struct pmr_run *run, struct arena *arena)
{
	unsigned int index = columns->nr_formulas;
	struct metric_formula *formula = &columns->formulas[index];
	int ret = pmr_formula_of_metric(run, index, &formula->formula, arena->error);

	if (ret)
		return ret;
	columns->nr_formulas++;
	formula->metric = columns->layout.nr_metrics - 1;
	formula->unit = run->selection.metrics[index].unit;
	formula->nr_inputs = pmr_formula_inputs(formula->formula, &formula->inputs);
	formula->uses_dt = pmr_formula_uses_dt(formula->formula);
	columns->needs_rates |= formula->uses_dt;
	if (!pmr_arena_array(arena, formula->columns, formula->nr_inputs))
		return -ENOMEM;
	for (unsigned int i = 0; i < formula->nr_inputs; i++) {
		ret = input_find(columns, formula->inputs[i], formula->unit, arena->error);
		if (ret < 0)
			return ret;
		formula->columns[i] = ret;
		columns->needs_rates |= columns->list[ret].shown.energy;
	}
	return 0;
}

int pmr_columns_init(struct columns *columns, const struct pmr_run *run, struct arena *arena)
{
	const struct pmr_selection *selection = &run->selection;
	size_t most = (selection->nr_metrics + 1UL) * selection->nr_columns;
	struct pmuring_layout *layout = &columns->layout;
	const struct pmuring_column **shown;
	struct pmuring_column *metrics;
	int ret = 0;

	if (!pmr_arena_array(arena, columns->list, min_u64(most, MAX_COLUMNS)) ||
	    !pmr_arena_array(arena, columns->of_source, selection->nr_columns) ||
	    !pmr_arena_array(arena, columns->formulas, selection->nr_metrics) ||
	    !pmr_arena_array(arena, metrics, selection->nr_metrics) ||
	    !pmr_arena_array(arena, shown, selection->nr_columns + selection->nr_metrics))
		return -ENOMEM;
	layout->columns = shown;
	events_add(columns, run, false);
	while (layout->nr_counts < columns->nr)
		*shown++ = &columns->list[layout->nr_counts++].shown;
	events_add(columns, run, true);
	events_describe(columns, run);

	for (unsigned int i = 0; !ret && i < selection->nr_metrics; i++) {
		const struct pmr_metric *metric = &selection->metrics[i];

		if (!i || strcmp(metric->name, metric[-1].name) != 0) {
			metrics[layout->nr_metrics].name = metric->name;
			*shown++ = &metrics[layout->nr_metrics++];
		}
		ret = formula_add(columns, run, arena);
	}
	return ret;
}

void pmr_columns_free(struct columns *columns)
{
	for (unsigned int i = 0; i < columns->nr_formulas; i++)
		pmr_formula_free(columns->formulas[i].formula);
}

/* Appends a counter for each slot of @stream that counts the event of column @index. */
static int counters_add(struct counters *counters, const struct columns *columns, u32 index,
			const struct pmr_run *run, const struct pmr_stream_desc *stream,
			struct arena *arena)
{
	const struct row_column *column = &columns->list[index];
	bool seen[PMURING_MAX_BOXES] = {};

	for (u32 i = 0; i < stream->info.nr_slots; i++) {
		const struct pmuring_slot *slot = &stream->slots[i];
		u32 unit = run->selection.events[slot->event].unit;
		u32 box = slot->box < PMURING_MAX_BOXES ? slot->box : 0;
		struct counter *counter = counters->end;

		if (run->selection.event_column[slot->event] != column->source)
			continue;
		/* Taking the differences of a level or a label would give wrong numbers. */
		if (slot->kind != PMURING_SLOT_TOTAL && slot->kind != PMURING_SLOT_TIME)
			return pmr_fail(
				arena->error, EPROTO,
				"%s is not a count, and this release makes rows only of counts: use a later one",
				column->shown.name);
		*counters->end++ = (struct counter){ i, index, box, !seen[box] };
		seen[box] = true;
		if (!column->shown.energy)
			continue;
		counter->meter = pmr_meter_new(arena, slot, run->machine.units[unit].refresh_ns);
		if (!counter->meter)
			return -ENOMEM;
	}
	return 0;
}

int pmr_counters_init(struct counters *counters, const struct columns *columns,
		      const struct pmr_run *run, const struct pmr_stream_desc *stream, u32 unit,
		      struct arena *arena)
{
	/* A slot contributes to the column for all CPUs, and perhaps to one for its type of core. */
	int ret = pmr_arena_array(arena, counters->list, 2UL * stream->info.nr_slots) ? 0 : -ENOMEM;

	counters->end = counters->list;
	for (u32 i = 0; !ret && i < columns->nr; i++)
		if (columns->list[i].unit == PMURING_NONE || columns->list[i].unit == unit)
			ret = counters_add(counters, columns, i, run, stream, arena);
	return ret;
}

/* Every CPU sees each SMI, so a sum over CPUs must not pass for the number of SMIs. */
int pmr_columns_name_sums(struct columns *columns, const struct pmr_run *run, struct arena *arena)
{
	static const char suffix[] = "_cpu_sum";
	const struct pmr_selection *selection = &run->selection;

	for (unsigned int i = 0; i < selection->nr_events; i++) {
		const struct pmuring_event *event = &selection->events[i];
		const struct pmuring_unit *unit = &run->machine.units[event->unit];
		struct pmuring_column *column =
			&columns->list[columns->of_source[selection->event_column[i]]].shown;
		char *name;

		if (strncmp(unit->name, pmr_msr_rules.name, sizeof(unit->name)) != 0 ||
		    event->config != PMR_SOURCE_SMI || column->members < 2)
			continue;
		if (!pmr_arena_array(arena, name, strlen(column->name) + sizeof(suffix)))
			return -ENOMEM;
		strcpy(stpcpy(name, column->name), suffix);
		column->name = name;
	}
	return 0;
}
