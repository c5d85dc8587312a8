// SPDX-License-Identifier: MIT
/* This file checks a run's description. docs/capture-format.md lists the limits. */
#include "check.h"
#include "cpuset.h"

#define MAX_STREAMS 32768
#define MAX_UNITS 256
#define MAX_FAILED_BOXES 4096
#define MAX_METRICS 1024

static int check_limits(const struct pmr_run *run, struct pmr_error *error)
{
	const struct {
		const char *what;
		u64 value;
		u64 min;
		u64 max;
	} limits[] = {
		{ "interval_ns", run->interval_ns, 1, PMURING_MAX_INTERVAL_NS },
		{ "t0_ns", run->t0_ns, 0, PMR_MAX_TIME_NS },
		{ "t0_realtime_ns", run->t0_realtime_ns, 0, PMR_MAX_TIME_NS },
		{ "from_ns", run->from_ns, 0, PMR_MAX_TIME_NS },
		{ "the number of units", run->machine.nr_units, 1, MAX_UNITS },
		{ "the number of CPUs", run->machine.nr_cpus, 1, PMR_MAX_CPUS },
		{ "the number of columns", run->selection.nr_columns, 1, PMURING_MAX_EVENTS },
		{ "the number of events", run->selection.nr_events, 1, PMURING_MAX_EVENTS },
		{ "the number of metrics", run->selection.nr_metrics, 0, MAX_METRICS },
		{ "the number of failed boxes", run->machine.nr_failed_boxes, 0, MAX_FAILED_BOXES },
		{ "the number of unsampled CPUs", run->nr_unsampled_cpus, 0, run->machine.nr_cpus },
		{ "the number of streams", run->nr_streams, 1, MAX_STREAMS },
	};

	for (size_t i = 0; i < ARRAY_SIZE(limits); i++) {
		if (limits[i].value < limits[i].min || limits[i].value > limits[i].max)
			return pmr_fail(error, EBADMSG, "%s is %llu, not between %llu and %llu",
					limits[i].what, limits[i].value, limits[i].min,
					limits[i].max);
	}
	return 0;
}

static int check_refuse(const char *what, unsigned int index, struct pmr_error *error)
{
	return pmr_fail(error, EBADMSG, "%s %u does not fit the rest of the description", what,
			index);
}

static bool unit_or_none(const struct pmr_machine *machine, u32 unit)
{
	return unit < machine->nr_units || unit == PMURING_NONE;
}

static int check_machine(const struct pmr_machine *machine, struct pmr_error *error)
{
	for (unsigned int i = 0; i < machine->nr_units; i++) {
		if (machine->units[i].index != i || machine->units[i].scope >= PMURING_NR_SCOPES)
			return check_refuse("unit", i, error);
	}
	for (unsigned int i = 0; i < machine->nr_cpus; i++) {
		if (machine->cpus[i].cpu != i || !unit_or_none(machine, machine->cpus[i].unit))
			return check_refuse("CPU", i, error);
	}
	for (unsigned int i = 0; i < machine->nr_failed_boxes; i++) {
		if (machine->failed_boxes[i].unit >= machine->nr_units)
			return check_refuse("failed box", i, error);
	}
	return 0;
}

static int check_selection(const struct pmr_run *run, struct pmr_error *error)
{
	const struct pmr_selection *selection = &run->selection;

	for (unsigned int i = 0; i < selection->nr_events; i++) {
		if (selection->events[i].unit >= run->machine.nr_units ||
		    selection->event_column[i] >= selection->nr_columns)
			return check_refuse("event", i, error);
	}
	for (unsigned int i = 0; i < selection->nr_metrics; i++) {
		if (!unit_or_none(&run->machine, selection->metrics[i].unit))
			return check_refuse("metric", i, error);
	}
	for (unsigned int i = 0; i < run->nr_unsampled_cpus; i++) {
		if (run->unsampled_cpus[i] >= run->machine.nr_cpus)
			return check_refuse("unsampled CPU", i, error);
	}
	return 0;
}

static bool slots_fit(const struct pmr_run *run, const struct pmr_stream_desc *stream)
{
	for (unsigned int i = 0; i < stream->info.nr_slots; i++) {
		const struct pmuring_slot *slot = &stream->slots[i];

		if (slot->event >= run->selection.nr_events || !slot->scale_den ||
		    slot->kind > PMURING_SLOT_LABEL)
			return false;
		if (run->machine.units[run->selection.events[slot->event].unit].scope !=
		    stream->info.scope)
			return false;
	}
	return true;
}

static bool stream_fits(const struct pmr_run *run, unsigned int index)
{
	const struct pmuring_stream *info = &run->streams[index].info;

	if (info->index != index || info->record_bytes > PMR_MAX_RECORD_BYTES ||
	    info->record_bytes != sizeof(struct pmuring_record) + info->nr_slots * sizeof(u64))
		return false;
	if (info->kind > PMURING_STREAM_MARKER || info->scope >= PMURING_NR_SCOPES)
		return false;
	if (info->kind == PMURING_STREAM_SHARED) {
		if (info->scope == PMURING_SCOPE_THREAD ||
		    (info->cpu >= run->machine.nr_cpus && info->cpu != PMURING_NONE))
			return false;
	} else if (info->scope != PMURING_SCOPE_THREAD || info->domain >= run->machine.nr_cpus ||
		   info->cpu != info->domain) {
		return false;
	}
	return slots_fit(run, &run->streams[index]);
}

int pmr_run_check(const struct pmr_run *run, struct pmr_error *error)
{
	int err = check_limits(run, error);

	err = err ?: check_machine(&run->machine, error);
	err = err ?: check_selection(run, error);
	for (unsigned int i = 0; !err && i < run->nr_streams; i++) {
		if (!stream_fits(run, i))
			err = check_refuse("stream", i, error);
	}
	return err;
}
