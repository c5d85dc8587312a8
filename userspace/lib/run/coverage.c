// SPDX-License-Identifier: MIT
/* These functions look for each kind of shortfall, and put each into words. */
#include <stdio.h>
#include <stdlib.h>

#include "coverage.h"
#include "run/formula.h"

/* Both lie far above any real machine, and bound the work that a capture can ask for. */
#define MAX_OFFLINE_SOCKETS 64
#define MAX_CAUSES 64
#define TEXT_SIZE 192

static int shortfall_add(struct pmr_coverage *coverage, struct pmr_shortfall shortfall)
{
	if (!shortfall.cpu)
		return 0;
	if (coverage->nr_shortfalls == coverage->room) {
		if (!pmr_resize(&coverage->shortfalls, 2 * coverage->room + 16))
			return -ENOMEM;
		coverage->room = 2 * coverage->room + 16;
	}
	coverage->shortfalls[coverage->nr_shortfalls++] = shortfall;
	return 0;
}

/* Adds the shortfall for each column that counts on its unit and, if it names a box, on that box. */
static int unit_falls_short(struct pmr_coverage *coverage, struct pmr_shortfall shortfall)
{
	const struct pmr_selection *selection = &coverage->run->selection;
	int err = 0;

	for (unsigned int i = 0; !err && i < selection->nr_events; i++) {
		const struct pmuring_event *event = &selection->events[i];

		shortfall.column = selection->event_column[i];
		if (event->unit == shortfall.unit &&
		    (event->box == PMURING_NONE || event->box == shortfall.box))
			err = shortfall_add(coverage, shortfall);
	}
	return err;
}

static u32 stream_unit(const struct pmr_run *run, const struct pmr_stream_desc *stream)
{
	return stream->info.nr_slots ? run->selection.events[stream->slots->event].unit :
				       PMURING_NONE;
}

static const struct pmuring_cpu *stream_cpu(const struct pmr_run *run,
					    const struct pmr_stream_desc *stream)
{
	return pmr_domain_cpu(&run->machine, stream->info.scope, stream->info.domain);
}

static bool unit_names_failures(const struct pmr_machine *machine, u32 unit)
{
	for (unsigned int i = 0; i < machine->nr_failed_boxes; i++)
		if (machine->failed_boxes[i].unit == unit)
			return true;
	return false;
}

/* What a unit lacks at no known place is missing wherever it counts. */
static int stream_check(struct pmr_coverage *coverage, const struct pmr_stream_desc *stream)
{
	const struct pmr_run *run = coverage->run;
	struct pmr_shortfall shortfall = { .unit = stream_unit(run, stream), .box = PMURING_NONE };
	const struct pmuring_unit *unit;

	if (shortfall.unit == PMURING_NONE)
		return 0;
	unit = &run->machine.units[shortfall.unit];
	if (unit->flags & PMURING_UNIT_OTHER_MEMORY)
		shortfall.cause = PMR_SHORT_OTHER_MEMORY;
	else if (unit->nr_failed && !unit_names_failures(&run->machine, shortfall.unit))
		shortfall.cause = PMR_SHORT_FAILED_BOX;
	else
		return 0;
	shortfall.cpu = stream_cpu(run, stream);
	return unit_falls_short(coverage, shortfall);
}

static int boxes_check(struct pmr_coverage *coverage)
{
	const struct pmr_run *run = coverage->run;
	const struct pmr_machine *machine = &run->machine;
	int err = 0;

	for (unsigned int i = 0; !err && i < machine->nr_failed_boxes; i++) {
		const struct pmuring_box *box = &machine->failed_boxes[i];
		struct pmr_shortfall shortfall = {
			.cause = PMR_SHORT_FAILED_BOX,
			.unit = box->unit,
			.box = box->box,
			.cpu = pmr_domain_cpu(machine, machine->units[box->unit].scope,
					      box->domain),
		};

		err = unit_falls_short(coverage, shortfall);
	}
	for (unsigned int i = 0; !err && i < run->nr_streams; i++)
		err = stream_check(coverage, &run->streams[i]);
	return err;
}

/* Returns whether @cpu is the first of a socket that has no CPU online. */
static bool leads_offline_socket(const struct pmr_machine *machine, const struct pmuring_cpu *cpu)
{
	u32 socket = cpu->domain[PMURING_SCOPE_SOCKET];

	if (cpu->online || socket == PMURING_NONE)
		return false;
	for (const struct pmuring_cpu *other = machine->cpus;
	     other < machine->cpus + machine->nr_cpus; other++)
		if (other->domain[PMURING_SCOPE_SOCKET] == socket && (other->online || other < cpu))
			return false;
	return true;
}

/* The module cannot find the boxes of a socket that it has never seen online. */
static int socket_check(struct pmr_coverage *coverage, const struct pmuring_cpu *cpu)
{
	const struct pmr_run *run = coverage->run;
	const struct pmr_selection *selection = &run->selection;
	bool has_stream[PMURING_MAX_EVENTS] = {};
	int err = 0;

	for (unsigned int i = 0; i < run->nr_streams; i++) {
		const struct pmr_stream_desc *stream = &run->streams[i];

		if (stream->info.cpu >= run->machine.nr_cpus ||
		    run->machine.cpus[stream->info.cpu].domain[PMURING_SCOPE_SOCKET] !=
			    cpu->domain[PMURING_SCOPE_SOCKET])
			continue;
		for (unsigned int j = 0; j < stream->info.nr_slots; j++)
			has_stream[selection->event_column[stream->slots[j].event]] = true;
	}
	for (unsigned int i = 0; !err && i < selection->nr_events; i++) {
		struct pmr_shortfall shortfall = {
			.cause = PMR_SHORT_OFFLINE_SOCKET,
			.column = selection->event_column[i],
			.unit = selection->events[i].unit,
			.cpu = cpu,
		};

		if (run->machine.units[shortfall.unit].scope >= PMURING_SCOPE_DIE &&
		    !has_stream[shortfall.column])
			err = shortfall_add(coverage, shortfall);
	}
	return err;
}

static int sockets_check(struct pmr_coverage *coverage)
{
	const struct pmr_machine *machine = &coverage->run->machine;
	unsigned int offline = 0;
	int err = 0;

	for (unsigned int i = 0; !err && i < machine->nr_cpus; i++)
		if (leads_offline_socket(machine, &machine->cpus[i]) &&
		    offline++ < MAX_OFFLINE_SOCKETS)
			err = socket_check(coverage, &machine->cpus[i]);
	return err;
}

/* Marks the columns that are to be summed over all types of core, unlike those of one type's formula. */
static int columns_wanted(const struct pmr_run *run, bool *wanted, struct pmr_error *error)
{
	const struct pmr_selection *selection = &run->selection;

	for (unsigned int i = 0; i < selection->nr_columns; i++)
		wanted[i] = !selection->columns[i].hidden;
	for (unsigned int i = 0; i < selection->nr_metrics; i++) {
		struct pmr_formula *formula;
		const unsigned int *inputs;
		int err;

		if (selection->metrics[i].unit != PMURING_NONE)
			continue;
		err = pmr_formula_of_metric(run, i, &formula, error);
		if (err)
			return err;
		for (unsigned int nr = pmr_formula_inputs(formula, &inputs); nr--;)
			wanted[inputs[nr]] = true;
		pmr_formula_free(formula);
	}
	for (unsigned int i = 0; i < selection->nr_columns; i++)
		wanted[i] &= selection->columns[i].all_types;
	return 0;
}

static int cpu_check_columns(struct pmr_coverage *coverage, const struct pmuring_cpu *cpu,
			     const bool *wanted)
{
	const struct pmr_run *run = coverage->run;
	const struct pmr_selection *selection = &run->selection;
	struct pmr_shortfall shortfall = { PMR_SHORT_CORE_TYPE, .unit = cpu->unit, .cpu = cpu };
	bool on_cores[PMURING_MAX_EVENTS] = {}, here[PMURING_MAX_EVENTS] = {};
	int err = 0;

	for (unsigned int i = 0; i < selection->nr_events; i++) {
		u32 unit = selection->events[i].unit, column = selection->event_column[i];

		on_cores[column] |= !!(run->machine.units[unit].flags & PMURING_UNIT_CORE_PMU);
		here[column] |= unit == cpu->unit;
	}
	for (; !err && shortfall.column < selection->nr_columns; shortfall.column++)
		if (wanted[shortfall.column] && on_cores[shortfall.column] &&
		    !here[shortfall.column])
			err = shortfall_add(coverage, shortfall);
	return err;
}

/* A metric's formulas are neighbours in the selection. */
static int cpu_check_metrics(struct pmr_coverage *coverage, const struct pmuring_cpu *cpu)
{
	const struct pmr_selection *selection = &coverage->run->selection;
	struct pmr_shortfall shortfall = { PMR_SHORT_CORE_TYPE, PMURING_NONE, .unit = cpu->unit,
					   .cpu = cpu };
	bool here = false;
	int err = 0;

	for (unsigned int i = 0; !err && i < selection->nr_metrics; i++) {
		const struct pmr_metric *metric = &selection->metrics[i];

		here |= metric->unit == PMURING_NONE || metric->unit == cpu->unit;
		if (i + 1 < selection->nr_metrics && !strcmp(metric->name, metric[1].name))
			continue;
		shortfall.metric = metric->name;
		if (!here)
			err = shortfall_add(coverage, shortfall);
		here = false;
	}
	return err;
}

static int cpu_check(struct pmr_coverage *coverage, u32 number, const bool *wanted)
{
	const struct pmr_machine *machine = &coverage->run->machine;
	const struct pmuring_cpu *cpu = pmr_domain_cpu(machine, PMURING_SCOPE_THREAD, number);

	if (!cpu || cpu->unit == PMURING_NONE)
		return 0;
	return cpu_check_columns(coverage, cpu, wanted) ?: cpu_check_metrics(coverage, cpu);
}

static int core_types_check(struct pmr_coverage *coverage, const bool *wanted)
{
	const struct pmr_run *run = coverage->run;
	int err = 0;

	for (unsigned int i = 0; !err && i < run->nr_streams; i++)
		if (run->streams[i].info.kind == PMURING_STREAM_CPU)
			err = cpu_check(coverage, run->streams[i].info.domain, wanted);
	for (unsigned int i = 0; !err && i < run->nr_unsampled_cpus; i++)
		err = cpu_check(coverage, run->unsampled_cpus[i], wanted);
	return err;
}

int pmr_coverage_init(struct pmr_coverage *coverage, const struct pmr_run *run,
		      struct pmr_error *error)
{
	bool wanted[PMURING_MAX_EVENTS] = {};
	int err = columns_wanted(run, wanted, error);

	*coverage = (struct pmr_coverage){ .run = run };
	if (err)
		return err;
	if (boxes_check(coverage) || sockets_check(coverage) || core_types_check(coverage, wanted))
		return pmr_no_memory(error);
	return 0;
}

void pmr_coverage_free(struct pmr_coverage *coverage)
{
	free(coverage->shortfalls);
}

int pmr_coverage_add_stream(struct pmr_coverage *coverage, const struct pmr_stream_desc *stream)
{
	const struct pmr_selection *selection = &coverage->run->selection;
	struct pmr_shortfall shortfall = { .cpu = stream_cpu(coverage->run, stream) };
	bool added[PMURING_MAX_EVENTS] = {};
	int err = 0;

	shortfall.cause = stream->info.scope >= PMURING_SCOPE_DIE ? PMR_SHORT_OFFLINE_SOCKET :
								    PMR_SHORT_NEW_CPU;
	for (unsigned int i = 0; !err && i < stream->info.nr_slots; i++) {
		shortfall.unit = selection->events[stream->slots[i].event].unit;
		shortfall.column = selection->event_column[stream->slots[i].event];
		if (!added[shortfall.column])
			err = shortfall_add(coverage, shortfall);
		added[shortfall.column] = true;
	}
	return err;
}

static void shortfall_text(const struct pmr_run *run, const struct pmr_shortfall *shortfall,
			   char text[TEXT_SIZE])
{
	const struct pmuring_unit *unit = &run->machine.units[shortfall->unit];
	const size_t size = TEXT_SIZE;
	char box[PMR_BOX_NAME_SIZE] = "not recorded";

	switch (shortfall->cause) {
	case PMR_SHORT_FAILED_BOX:
		if (shortfall->box != PMURING_NONE)
			pmr_box_name(&run->machine, shortfall->unit,
				     shortfall->cpu->domain[unit->scope], shortfall->box, box);
		snprintf(text, size,
			 "%s totals cover %u of %u boxes; one that failed its probe: %s",
			 unit->name, unit->nr_boxes, unit->nr_boxes + unit->nr_failed, box);
		break;
	case PMR_SHORT_OFFLINE_SOCKET:
		snprintf(text, size,
			 "socket%u is left out of %s for as long as it was offline or asleep",
			 shortfall->cpu->domain[PMURING_SCOPE_SOCKET], unit->name);
		break;
	case PMR_SHORT_OTHER_MEMORY:
		snprintf(text, size, "%s does not see this machine's HBM or CXL memory",
			 unit->name);
		break;
	case PMR_SHORT_CORE_TYPE:
		snprintf(text, size, "the %s cores cannot count %.100s", unit->name,
			 shortfall->metric ?: run->selection.columns[shortfall->column].name);
		break;
	case PMR_SHORT_NEW_CPU:
		snprintf(text, size,
			 "a CPU came online for the first time during the run, and is left out");
		break;
	}
}

void pmr_coverage_notices(const struct pmr_coverage *coverage, struct pmr_error *error)
{
	char told[MAX_CAUSES][TEXT_SIZE];
	unsigned int nr = 0;

	for (unsigned int i = 0; i < coverage->nr_shortfalls; i++) {
		unsigned int same = 0;

		if (nr == MAX_CAUSES) {
			pmr_notice(error, "incomplete: more is missing than can be listed");
			return;
		}
		shortfall_text(coverage->run, &coverage->shortfalls[i], told[nr]);
		while (strcmp(told[same], told[nr]) != 0)
			same++;
		if (same == nr)
			pmr_notice(error, "incomplete: %s", told[nr++]);
	}
}
