// SPDX-License-Identifier: MIT
/*
 * The JSON trace format that ui.perfetto.dev opens. Each scope is a process with a counter
 * track for each column, and each pass through a region is a slice of its thread.
 */
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "column.h"
#include "format.h"
#include "number.h"
#include "base/units.h"

/* Above every real process and thread number, so that none is taken for one of these. */
#define REGIONS_PID 5000000U
#define FIRST_SCOPE_PID (REGIONS_PID + 1)
#define DIGITS 6

struct track {
	u64 end_ns; /* of its last row that had a value */
	double value;
	bool valued; /* that row was the last */
	bool empty; /* rows without a value have followed it */
};

/* The viewer puts this after the track's name. */
static const char *column_unit(const struct pmr_layout *layout, unsigned int column)
{
	if (column >= layout->nr_counts)
		return "value";
	return layout->counts[column].energy ? "watts" : "per second";
}

/* The format counts in microseconds. */
static char *put_time(char *pos, u64 ns)
{
	unsigned int rest = ns % NSEC_PER_USEC;

	pos = put_u64(pos, ns / NSEC_PER_USEC);
	*pos++ = '.';
	*pos++ = (char)('0' + rest / 100);
	*pos++ = (char)('0' + rest / 10 % 10);
	*pos++ = (char)('0' + rest % 10);
	return pos;
}

/* Leaves the event's object open. @time_ns is from t0. */
static void event_begin(struct sink *sink, char phase, u32 pid, u64 time_ns, const char *name)
{
	char *pos = stpcpy(sink_reserve(sink, 3UL * SINK_FIELD_BYTES), ",\n{\"ph\":\"");

	*pos++ = phase;
	pos = put_u64(stpcpy(pos, "\",\"pid\":"), pid);
	pos = put_time(stpcpy(pos, ",\"ts\":"),
		       time_ns + (sink->clock_ns ?: sink->layout->run->t0_ns));
	sink->pos = stpcpy(pos, ",\"name\":");
	sink_json_string(sink, name);
}

/* Leaves its arguments open, too. */
static void slice_begin(struct sink *sink, u32 pid, u32 tid, u64 begin_ns, u64 end_ns,
			const char *name)
{
	char *pos;

	event_begin(sink, 'X', pid, begin_ns, name);
	pos = put_u64(stpcpy(sink_reserve(sink, 3UL * SINK_FIELD_BYTES), ",\"tid\":"), tid);
	pos = put_time(stpcpy(pos, ",\"dur\":"), end_ns - begin_ns);
	sink->pos = stpcpy(pos, ",\"args\":{");
}

static void counter_write(struct sink *sink, u32 pid, unsigned int column, u64 time_ns,
			  double value)
{
	char *pos;

	event_begin(sink, 'C', pid, time_ns, column_name(sink->layout, column));
	pos = stpcpy(sink_reserve(sink, 2UL * SINK_FIELD_BYTES), ",\"args\":{\"");
	pos = stpcpy(stpcpy(pos, column_unit(sink->layout, column)), "\":");
	sink->pos = stpcpy(put_double(pos, value, DIGITS), "}}");
}

/* A track cannot have a hole, and holds its last value. So a slice says where that is none. */
static void hole_write(struct sink *sink, u32 pid, unsigned int column, u64 begin_ns, u64 end_ns)
{
	for (int i = 0; i < 2; i++) {
		event_begin(sink, "be"[i], pid, i ? end_ns : begin_ns, "no value");
		sink_printf(sink,
			    ",\"cat\":\"holes\",\"id2\":{\"local\":\"0x%x\"},\"args\":{\"of\":",
			    column);
		sink_json_string(sink, column_name(sink->layout, column));
		sink_puts(sink, "}}");
	}
}

static void process_write(struct sink *sink, u32 pid, const char *name)
{
	sink_printf(sink,
		    "{\"ph\":\"M\",\"pid\":%u,\"name\":\"process_name\",\"args\":{\"name\":", pid);
	sink_json_string(sink, name);
	sink_puts(sink, "}}");
}

/* The state is each scope's tracks, and one more that holds where its rows end. */
static struct track *tracks_of(struct sink *sink, unsigned int scope)
{
	return (struct track *)sink->state + (size_t)scope * (column_count(sink->layout) + 1);
}

static int perfetto_begin(struct sink *sink)
{
	const struct pmr_layout *layout = sink->layout;

	sink->state = calloc((size_t)layout->nr_scopes * (column_count(layout) + 1) + 1,
			     sizeof(struct track));
	if (!sink->state)
		return -ENOMEM;
	sink_puts(sink, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
	process_write(sink, REGIONS_PID, "regions");
	for (unsigned int i = 0; i < layout->nr_scopes; i++) {
		sink_puts(sink, ",\n");
		process_write(sink, FIRST_SCOPE_PID + i, layout->scopes[i].name);
	}
	return 0;
}

static void perfetto_row(void *context, const struct pmr_row *row)
{
	struct sink *sink = context;
	const struct pmr_layout *layout = sink->layout;
	struct track *tracks = tracks_of(sink, row->scope->index),
		     *rows = &tracks[column_count(layout)];
	u64 begin_ns = MAX(row->time_ns - MIN(row->dt_ns, row->time_ns), rows->end_ns);
	u32 pid = FIRST_SCOPE_PID + row->scope->index;
	char status[PMR_STATUS_TEXT_SIZE];

	rows->end_ns = MAX(row->time_ns, begin_ns);
	/* A counter keeps its value until the next, so each is set where its row begins. */
	for (unsigned int i = 0; i < column_count(layout); i++) {
		struct track *track = &tracks[i];
		double value = column_value(layout, row, i);

		if (!isfinite(value)) {
			track->empty |= track->valued;
			track->valued = false;
			continue;
		}
		if (track->empty)
			hole_write(sink, pid, i, track->end_ns, begin_ns);
		counter_write(sink, pid, i, begin_ns, value);
		*track = (struct track){ rows->end_ns, value, .valued = true };
	}
	if (!(row->status & ~PMR_STATUS_PARTIAL))
		return;
	pmr_status_text(status, row->status);
	slice_begin(sink, pid, pid, begin_ns, rows->end_ns, status);
	sink_printf(sink, "\"missed\":%llu,\"lost\":%llu}}", row->missed, row->lost);
}

/* A stretch of missing calls has no thread, and gets a track for its CPU below the process. */
static u32 call_track(const struct pmr_call *call)
{
	return call->tid ?: REGIONS_PID - 1 - call->cpu;
}

static void perfetto_call(struct sink *sink, const struct pmr_call *call)
{
	char *pos;

	slice_begin(sink, REGIONS_PID, call_track(call), call->begin_ns, call->end_ns, call->name);
	pos = sink_reserve(sink, 3UL * SINK_FIELD_BYTES);
	if (call->cpu != PMURING_NONE)
		pos = stpcpy(put_u64(stpcpy(pos, "\"cpu\":"), call->cpu), ",");
	pos = stpcpy(pos, "\"status\":\"");
	pos = call->status ? pmr_status_text(pos, call->status) : stpcpy(pos, "ok");
	sink->pos = stpcpy(pos, "\",\"counts\":{");
	for (unsigned int i = 0, shown = 0; i < sink->layout->nr_counts; i++) {
		if (call->counts[i] == PMR_EMPTY)
			continue;
		sink_puts(sink, shown++ ? "," : "");
		sink_json_string(sink, sink->layout->counts[i].name);
		sink_puts(sink, ":");
		sink->pos = put_u64(sink_reserve(sink, SINK_FIELD_BYTES), call->counts[i]);
	}
	sink_puts(sink, "}}}");
}

/* The last row would have no width unless something came at its end. */
static void perfetto_end(struct sink *sink)
{
	const struct pmr_layout *layout = sink->layout;

	for (unsigned int scope = 0; scope < layout->nr_scopes; scope++) {
		const struct track *tracks = tracks_of(sink, scope);
		u64 end_ns = tracks[column_count(layout)].end_ns;

		for (unsigned int i = 0; i < column_count(layout); i++) {
			if (tracks[i].valued)
				counter_write(sink, FIRST_SCOPE_PID + scope, i, end_ns,
					      tracks[i].value);
			else if (tracks[i].empty)
				hole_write(sink, FIRST_SCOPE_PID + scope, i, tracks[i].end_ns,
					   end_ns);
		}
	}
	sink_puts(sink, "\n]}\n");
}

const struct format format_perfetto = {
	.name = "perfetto",
	.rates = true,
	.begin = perfetto_begin,
	.row = perfetto_row,
	.call = perfetto_call,
	.end = perfetto_end,
};
