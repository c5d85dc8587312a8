// SPDX-License-Identifier: MIT
/* Setting the engine up for a run, so that making a row allocates nothing. */
#include <stdlib.h>

#include "engine.h"
#include "run/formula.h"
#include "base/units.h"

struct block {
	struct block *next;
	max_align_t data[];
};

void *pmr_rows_alloc(struct pmr_rows *rows, size_t nr, size_t size)
{
	struct block *block = calloc(1, sizeof(*block) + nr * size);

	if (!block)
		return NULL;
	block->next = rows->blocks;
	rows->blocks = block;
	return block->data;
}

static bool stream_is_sound(const struct pmr_run *run, const struct pmr_stream_desc *stream)
{
	const struct pmuring_stream *info = &stream->info;

	if (info->kind > PMURING_STREAM_MARKER || info->scope >= PMURING_NR_SCOPES ||
	    info->record_bytes % sizeof(u64) ||
	    info->record_bytes < sizeof(struct pmuring_record) + info->nr_slots * sizeof(u64))
		return false;
	for (unsigned int i = 0; i < info->nr_slots; i++)
		if (stream->slots[i].event >= run->selection.nr_events)
			return false;
	return true;
}

static bool run_is_sound(const struct pmr_run *run)
{
	const struct pmr_selection *selection = &run->selection;

	if (!run->interval_ns || selection->nr_columns > PMURING_MAX_EVENTS)
		return false;
	for (unsigned int i = 0; i < selection->nr_events; i++)
		if (selection->event_column[i] >= selection->nr_columns ||
		    selection->events[i].unit >= run->machine.nr_units)
			return false;
	for (unsigned int i = 0; i < run->nr_streams; i++)
		if (!stream_is_sound(run, &run->streams[i]))
			return false;
	return true;
}

static int range_init(struct pmr_rows *rows)
{
	const struct pmr_rows_config *config = &rows->config;
	u64 interval = rows->interval_ns, below = config->every_ns / interval * interval;
	char text[3][PMURING_TIME_SIZE];

	if (below != config->every_ns)
		return pmr_fail(rows->error, EINVAL,
				"rows of %s cannot be made from samples %s apart: try %s",
				pmuring_time_text(config->every_ns, text[0]),
				pmuring_time_text(interval, text[1]),
				pmuring_time_text(below ?: interval, text[2]));
	if (config->to_ns && config->to_ns <= config->from_ns)
		return pmr_fail(rows->error, EINVAL, "the range ends at %s, which is not after %s",
				pmuring_time_text(config->to_ns, text[0]),
				pmuring_time_text(config->from_ns, text[1]));
	/* Far enough from the top that no sum of two ticks or times wraps. */
	rows->max_tick = NEVER / 4 / interval;
	rows->every_ticks = min_u64(config->every_ns / interval, rows->max_tick);
	rows->from_tick = max_u64(config->from_ns, rows->run->from_ns) / interval;
	rows->to_tick = config->to_ns ? config->to_ns / interval : NEVER;
	return 0;
}

static int columns_init(struct pmr_rows *rows)
{
	const struct pmr_selection *selection = &rows->run->selection;
	unsigned int nr = selection->nr_columns, hidden = nr;
	struct pmr_count *counts = pmr_rows_alloc(rows, nr, sizeof(*counts));

	rows->nr_columns = nr;
	rows->columns = pmr_rows_alloc(rows, nr, sizeof(*rows->columns));
	rows->inputs = pmr_rows_alloc(rows, nr, sizeof(*rows->inputs));
	rows->input_members = pmr_rows_alloc(rows, nr, sizeof(*rows->input_members));
	rows->boxes_seen = pmr_rows_alloc(rows, nr, sizeof(*rows->boxes_seen));
	if (!counts || !rows->columns || !rows->inputs || !rows->input_members || !rows->boxes_seen)
		return pmr_no_memory(rows->error);

	for (unsigned int i = 0; i < selection->nr_events; i++) {
		const struct pmuring_event *event = &selection->events[i];
		const struct pmuring_unit *unit = &rows->run->machine.units[event->unit];
		struct column *column = &rows->columns[selection->event_column[i]];

		column->scope = unit->scope;
		column->energy = unit->flags & PMURING_UNIT_ENERGY;
	}
	for (unsigned int i = 0; i < nr; i++) {
		struct column *column = &rows->columns[i];

		column->cell = selection->columns[i].hidden ? --hidden : rows->layout.nr_counts++;
		counts[column->cell] = (struct pmr_count){ selection->columns[i].name, 0,
							   column->energy };
	}
	rows->counts = counts;
	rows->layout.counts = counts;
	return 0;
}

static int recipes_init(struct pmr_rows *rows)
{
	const struct pmr_selection *selection = &rows->run->selection;
	const char **names = pmr_rows_alloc(rows, selection->nr_metrics, sizeof(*names));

	rows->recipes = pmr_rows_alloc(rows, selection->nr_metrics, sizeof(*rows->recipes));
	if (!names || !rows->recipes)
		return pmr_no_memory(rows->error);
	rows->layout.metrics = names;
	rows->needs_rates = rows->config.rates;
	for (unsigned int i = 0; i < selection->nr_metrics; i++) {
		const struct pmr_metric *metric = &selection->metrics[i];
		struct recipe *recipe = &rows->recipes[i];
		int ret = pmr_formula_of_metric(rows->run, i, &recipe->formula, rows->error);

		if (ret)
			return ret;
		rows->nr_recipes++;
		if (!i || strcmp(metric->name, metric[-1].name))
			names[rows->layout.nr_metrics++] = metric->name;
		recipe->metric = rows->layout.nr_metrics - 1;
		recipe->unit = metric->unit;
		recipe->nr_inputs = pmr_formula_inputs(recipe->formula, &recipe->inputs);
		recipe->uses_dt = pmr_formula_uses_dt(recipe->formula);
		rows->needs_rates |= recipe->uses_dt;
		for (unsigned int j = 0; j < recipe->nr_inputs; j++)
			rows->needs_rates |= rows->columns[recipe->inputs[j]].energy;
	}
	rows->derives = rows->needs_rates || rows->nr_recipes;
	return 0;
}

/* Lays out the taps of a member whose stream is set. @box_scopes may be NULL for one scope. */
int pmr_member_init(struct pmr_rows *rows, struct member *member, const u32 *box_scopes)
{
	const struct pmr_run *run = rows->run;
	const struct pmr_stream_desc *stream = member->stream;
	unsigned int nr = stream->info.nr_slots;

	member->cursor.stream = stream - run->streams;
	member->cursor.record_bytes = stream->info.record_bytes;
	member->nr_taps = nr;
	member->least_read_ns = ~0U;
	member->copy = pmr_rows_alloc(rows, 1, sizeof(*member->copy) + nr * sizeof(u64));
	member->latest = member->copy;
	member->taps = pmr_rows_alloc(rows, nr, sizeof(*member->taps));
	member->cells = pmr_rows_alloc(rows, nr, sizeof(*member->cells));
	if (!member->copy || !member->taps || !member->cells)
		return pmr_no_memory(rows->error);

	for (unsigned int i = 0; i < nr; i++) {
		const struct pmuring_slot *slot = &stream->slots[i];
		u32 unit = run->selection.events[slot->event].unit, box = pmr_slot_box(slot);
		struct tap *tap = &member->taps[i];

		tap->member = member;
		tap->column = run->selection.event_column[slot->event];
		tap->cell = rows->columns[tap->column].cell;
		if (box_scopes)
			tap->cell += box_scopes[box] * rows->nr_columns;
		member->cells[i] = tap->cell;
		tap->weight = rows->boxes_seen[tap->column][box] != member->cursor.stream + 1;
		rows->boxes_seen[tap->column][box] = member->cursor.stream + 1;
		if (!rows->columns[tap->column].energy)
			continue;
		member->metered = true;
		tap->meter = pmr_meter_new(rows, slot, run->machine.units[unit].refresh_ns);
		if (!tap->meter)
			return pmr_no_memory(rows->error);
	}
	return 0;
}

int pmr_cells_init(struct pmr_rows *rows, struct cells *cells, size_t nr_scopes)
{
	size_t nr = nr_scopes * rows->nr_columns;

	cells->counts = pmr_rows_alloc(rows, nr, sizeof(*cells->counts));
	cells->rates = pmr_rows_alloc(rows, nr, sizeof(*cells->rates));
	cells->members = pmr_rows_alloc(rows, nr, sizeof(*cells->members));
	return cells->counts && cells->rates && cells->members ? 0 : pmr_no_memory(rows->error);
}

static int group_init_members(struct pmr_rows *rows, struct group *group, const u32 *box_scopes)
{
	group->can_be_lean = group->nr_members == 1 && group->nr_scopes == 1 &&
			     !rows->config.total && rows->every_ticks <= 1;
	group->wake_tick = NEVER;
	for (unsigned int i = 0; i < group->nr_members; i++) {
		struct member *member = &group->members[i];
		int ret = pmr_member_init(rows, member, box_scopes);

		if (ret)
			return ret;
		member->group = group;
		member->touched = true;
		group->awake[group->nr_awake++] = member;
		group->touched[group->nr_touched++] = member;
		for (struct tap *tap = member->taps; tap < member->taps + member->nr_taps; tap++) {
			struct pmr_count *count = &rows->counts[rows->columns[tap->column].cell];

			if (tap->meter || group->feeders[tap->cell])
				group->can_be_lean = false;
			group->feeders[tap->cell] += tap->weight;
			count->members = max_u64(count->members, group->feeders[tap->cell]);
		}
	}
	return 0;
}

/* Completes a group whose scopes are named and whose members have their streams. */
int pmr_group_init(struct pmr_rows *rows, struct group *group, const u32 *box_scopes)
{
	size_t nr = group->nr_scopes;
	int ret;

	group->rows = pmr_rows_alloc(rows, nr, sizeof(*group->rows));
	group->gauges = pmr_rows_alloc(rows, nr, sizeof(*group->gauges));
	group->metrics = pmr_metrics_new(rows, nr);
	group->feeders = pmr_rows_alloc(rows, nr * rows->nr_columns, sizeof(*group->feeders));
	group->doubts = pmr_rows_alloc(rows, nr * rows->nr_columns, sizeof(*group->doubts));
	group->awake = pmr_rows_alloc(rows, group->nr_members, sizeof(*group->awake));
	group->touched = pmr_rows_alloc(rows, group->nr_members, sizeof(*group->touched));
	if (!group->rows || !group->gauges || !group->metrics || !group->feeders ||
	    !group->doubts || !group->awake || !group->touched)
		return pmr_no_memory(rows->error);
	ret = pmr_cells_init(rows, &group->cells, nr) ?:
							group_init_members(rows, group, box_scopes);

	for (size_t i = 0; !ret && i < nr; i++) {
		group->rows[i].scope = &group->scopes[i];
		group->rows[i].values = (struct pmr_values){
			.counts = group->cells.counts + i * rows->nr_columns,
			.rates = group->cells.rates + i * rows->nr_columns,
			.metrics = group->metrics + i * rows->layout.nr_metrics,
		};
		ret = pmr_gauges_build(rows, &group->gauges[i], group->members, group->nr_members,
				       i);
	}
	return ret;
}

/* Every CPU sees each SMI, so a sum over CPUs must not pass for the number of SMIs. */
static int smi_columns_name(struct pmr_rows *rows)
{
	static const char suffix[] = "_cpu_sum";
	const struct pmr_selection *selection = &rows->run->selection;

	for (unsigned int i = 0; i < selection->nr_events; i++) {
		const struct pmuring_event *event = &selection->events[i];
		const struct pmuring_unit *unit = &rows->run->machine.units[event->unit];
		u32 cell = rows->columns[selection->event_column[i]].cell;
		struct pmr_count *count = &rows->counts[cell];
		char *name;

		if (strncmp(unit->name, pmr_msr_rules.name, sizeof(unit->name)) ||
		    event->config != PMR_SOURCE_SMI || count->members < 2)
			continue;
		name = pmr_rows_alloc(rows, strlen(count->name) + sizeof(suffix), 1);
		if (!name)
			return pmr_no_memory(rows->error);
		strcpy(stpcpy(name, count->name), suffix);
		count->name = name;
	}
	return 0;
}

int pmr_rows_open(struct pmr_rows **result, struct pmr_source *source,
		  const struct pmr_rows_config *config, struct pmr_error *error)
{
	struct pmr_rows *rows;
	int ret;

	*result = NULL;
	if (!run_is_sound(source->run))
		return pmr_fail(error, EBADMSG, "the run's description is damaged");
	rows = calloc(1, sizeof(*rows));
	if (!rows)
		return pmr_no_memory(error);
	rows->source = source;
	rows->run = source->run;
	rows->layout.run = source->run;
	rows->interval_ns = source->run->interval_ns;
	rows->config = *config;
	rows->error = error;
	rows->next_cursor = NEVER;

	ret = range_init(rows) ?: columns_init(rows) ?: recipes_init(rows);
	ret = ret ?: pmr_coverage_init(&rows->coverage, rows->run, error);
	ret = ret ?: pmr_groups_build(rows) ?: smi_columns_name(rows);
	ret = ret ?: pmr_summary_init(rows) ?: pmr_markers_open(rows);
	if (ret) {
		pmr_rows_close(rows);
		return ret;
	}
	if (rows->nr_groups == 1)
		rows->solo = rows->groups;
	*result = rows;
	return 0;
}

void pmr_rows_close(struct pmr_rows *rows)
{
	if (!rows)
		return;
	for (unsigned int i = 0; i < rows->nr_recipes; i++)
		pmr_formula_free(rows->recipes[i].formula);
	pmr_markers_close(rows->markers);
	pmr_coverage_free(&rows->coverage);
	while (rows->blocks) {
		struct block *block = rows->blocks;

		rows->blocks = block->next;
		free(block);
	}
	free(rows);
}

const struct pmr_layout *pmr_rows_layout(const struct pmr_rows *rows)
{
	return &rows->layout;
}
