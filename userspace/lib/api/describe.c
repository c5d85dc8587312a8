// SPDX-License-Identifier: MIT
/* These are the public calls that describe a run and its machine. */
#include "handle.h"

/* A handle that has no description acts as one with empty lists. */
static const struct pmr_run *run_of(const struct pmuring *pmuring)
{
	static const struct pmr_run empty;

	return pmuring && pmuring->run ? pmuring->run : &empty;
}

const struct pmuring_description *pmuring_describe(struct pmuring *pmuring)
{
	const struct pmr_run *run = run_of(pmuring);

	if (!pmuring || !pmuring->run)
		return NULL;
	pmuring->description = (struct pmuring_description){
		.host = run->host,
		.command = run->command && *run->command ? run->command : NULL,
		.cpu_model = pmr_model_id(&run->machine.model, pmuring->cpu_model),
		.flags = run->flags,
		.machine_flags = run->machine.flags & ~PMR_MACHINE_PREFER_MPERF,
		.tsc_hz = run->machine.tsc_hz,
		.nominal_hz = run->machine.nominal_hz,
		.xclk_hz = run->machine.xclk_hz,
		.interval_ns = run->interval_ns,
		.t0_ns = run->t0_ns,
		.t0_realtime_ns = run->t0_realtime_ns,
		.from_ns = run->from_ns,
		.markers_from_ns = run->markers_from_ns,
		.markers_lost = run->markers_lost,
		.markers_outside = run->markers_outside,
		.nr_events = run->selection.nr_events,
		.nr_recorded_metrics = pmuring->description.nr_recorded_metrics,
		.tick_cost_ns = pmuring->live ? pmuring->live->tick_cost_ns : 0,
	};
	return &pmuring->description;
}

uint64_t pmuring_t0_ns(const struct pmuring *pmuring)
{
	return run_of(pmuring)->t0_ns;
}

uint64_t pmuring_realtime_base(struct pmuring *pmuring, uint64_t time_ns)
{
	if (is_open(pmuring) && pmuring->source->read_clock)
		pmuring->source->read_clock(pmuring->source, time_ns);
	return pmr_run_realtime_base(run_of(pmuring), time_ns);
}

const struct pmuring_clock_step *pmuring_get_clock_step(const struct pmuring *pmuring,
							unsigned int index)
{
	const struct pmr_run *run = run_of(pmuring);

	return index < run->nr_clock_steps ? &run->clock_steps[index] : NULL;
}

const struct pmuring_stream *pmuring_get_stream(const struct pmuring *pmuring, unsigned int stream)
{
	if (!is_open(pmuring) || stream >= pmuring->run->nr_streams)
		return NULL;
	return &pmuring->run->streams[stream].info;
}

const struct pmuring_slot *pmuring_get_slot(const struct pmuring *pmuring, unsigned int stream,
					    unsigned int slot)
{
	const struct pmuring_stream *info = pmuring_get_stream(pmuring, stream);

	return info && slot < info->nr_slots ? &pmuring->run->streams[stream].slots[slot] : NULL;
}

const char *pmuring_slot_name(const struct pmuring *pmuring, unsigned int stream, unsigned int slot)
{
	const struct pmuring_slot *info = pmuring_get_slot(pmuring, stream, slot);
	const struct pmr_selection *selection = &run_of(pmuring)->selection;

	return info ? selection->columns[selection->event_column[info->event]].name : NULL;
}

const struct pmuring_cpu *pmuring_get_cpu(const struct pmuring *pmuring, unsigned int cpu)
{
	const struct pmr_machine *machine = &run_of(pmuring)->machine;

	return cpu < machine->nr_cpus ? &machine->cpus[cpu] : NULL;
}

const struct pmuring_unit *pmuring_get_unit(const struct pmuring *pmuring, unsigned int unit)
{
	const struct pmr_machine *machine = &run_of(pmuring)->machine;

	return unit < machine->nr_units ? &machine->units[unit] : NULL;
}

const struct pmuring_box *pmuring_get_failed_box(const struct pmuring *pmuring, unsigned int index)
{
	const struct pmr_machine *machine = &run_of(pmuring)->machine;

	return index < machine->nr_failed_boxes ? &machine->failed_boxes[index] : NULL;
}

const char *pmuring_box_name(struct pmuring *pmuring, const struct pmuring_box *box)
{
	if (!pmuring_get_unit(pmuring, box->unit))
		return NULL;
	return pmr_box_name(&pmuring->run->machine, box->unit, box->domain, box->box,
			    pmuring->box_name);
}

const char *pmuring_counter_name(const struct pmuring *pmuring, unsigned int unit,
				 unsigned int counter)
{
	const struct pmr_rules *rules = NULL;

	if (pmuring_get_unit(pmuring, unit))
		rules = pmr_machine_offer(&pmuring->run->machine, unit).rules;
	for (unsigned int i = 0; rules && rules->sources && rules->sources[i]; i++)
		if (i == counter)
			return rules->sources[i];
	return NULL;
}
