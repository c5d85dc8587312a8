// SPDX-License-Identifier: MIT
/*
 * This is the JSON trace format that ui.perfetto.dev opens. Each scope is a process with a counter
 * track for each column, and each pass through a region is a slice of its thread.
 */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "format.h"
#include "number.h"

/* These lie above every real process and thread number, so that none is taken for one of these. */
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
static const char *column_unit(const struct pmuring_layout *layout, unsigned int column)
{
	if (column >= layout->nr_counts)
		return "value";
	return layout->columns[column]->energy ? "watts" : "per second";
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
static void event_begin(struct document *doc, char phase, u32 pid, u64 time_ns, const char *name)
{
	char *pos = stpcpy(sink_reserve(&doc->sink, 3UL * SINK_FIELD_BYTES), ",\n{\"ph\":\"");

	*pos++ = phase;
	pos = put_u64(stpcpy(pos, "\",\"pid\":"), pid);
	pos = put_time(stpcpy(pos, ",\"ts\":"), time_ns + (doc->clock_ns ?: doc->run->t0_ns));
	doc->sink.pos = stpcpy(pos, ",\"name\":");
	sink_json_string(&doc->sink, name);
}

/* Leaves the event's arguments open too. */
static void slice_begin(struct document *doc, u32 pid, u32 tid, u64 begin_ns, u64 end_ns,
			const char *name)
{
	char *pos;

	event_begin(doc, 'X', pid, begin_ns, name);
	pos = put_u64(stpcpy(sink_reserve(&doc->sink, 3UL * SINK_FIELD_BYTES), ",\"tid\":"), tid);
	pos = put_time(stpcpy(pos, ",\"dur\":"), end_ns - begin_ns);
	doc->sink.pos = stpcpy(pos, ",\"args\":{");
}

static void counter_write(struct document *doc, u32 pid, unsigned int column, u64 time_ns,
			  double value)
{
	char *pos;

	event_begin(doc, 'C', pid, time_ns, doc->layout->columns[column]->name);
	pos = stpcpy(sink_reserve(&doc->sink, 2UL * SINK_FIELD_BYTES), ",\"args\":{\"");
	pos = stpcpy(stpcpy(pos, column_unit(doc->layout, column)), "\":");
	doc->sink.pos = stpcpy(put_double(pos, value, DIGITS), "}}");
}

/* A track cannot have a hole, and holds its last value. So a slice says where that is none. */
static void hole_write(struct document *doc, u32 pid, unsigned int column, u64 begin_ns, u64 end_ns)
{
	for (int i = 0; i < 2; i++) {
		event_begin(doc, "be"[i], pid, i ? end_ns : begin_ns, "no value");
		sink_printf(&doc->sink,
			    ",\"cat\":\"holes\",\"id2\":{\"local\":\"0x%x\"},\"args\":{\"of\":",
			    column);
		sink_json_string(&doc->sink, doc->layout->columns[column]->name);
		sink_puts(&doc->sink, "}}");
	}
}

static void process_write(struct document *doc, u32 pid, const char *name)
{
	sink_printf(&doc->sink,
		    "{\"ph\":\"M\",\"pid\":%u,\"name\":\"process_name\",\"args\":{\"name\":", pid);
	sink_json_string(&doc->sink, name);
	sink_puts(&doc->sink, "}}");
}

/* The state is each scope's tracks, and one more that holds where its rows end. */
static struct track *tracks_of(struct document *doc, unsigned int scope)
{
	return (struct track *)doc->state + (size_t)scope * (doc->nr_names + 1);
}

static int perfetto_begin(struct document *doc)
{
	const struct pmuring_layout *layout = doc->layout;

	doc->state = calloc((size_t)layout->nr_scopes * (doc->nr_names + 1) + 1,
			    sizeof(struct track));
	if (!doc->state)
		return -ENOMEM;
	sink_puts(&doc->sink, "{\"displayTimeUnit\":\"ns\",\"traceEvents\":[\n");
	process_write(doc, REGIONS_PID, "regions");
	for (unsigned int i = 0; i < layout->nr_scopes; i++) {
		sink_puts(&doc->sink, ",\n");
		process_write(doc, FIRST_SCOPE_PID + i, layout->scopes[i]->name);
	}
	return 0;
}

static void perfetto_row(struct document *doc, const struct pmuring_batch *batch, size_t row)
{
	struct track *tracks = tracks_of(doc, batch->scope[row]), *rows = &tracks[doc->nr_names];
	u64 end_ns = batch->time_ns[row];
	u64 begin_ns = MAX(end_ns - MIN(batch->dt_ns[row], end_ns), rows->end_ns);
	u32 pid = FIRST_SCOPE_PID + batch->scope[row];
	char status[PMURING_STATUS_TEXT_SIZE];

	rows->end_ns = MAX(end_ns, begin_ns);
	/* A counter keeps its value until the next, so each is set where its row begins. */
	for (unsigned int i = 0; i < doc->nr_names; i++) {
		struct track *track = &tracks[i];
		double value = real_value(doc->layout, batch->values, i, row);

		if (!isfinite(value)) {
			track->empty |= track->valued;
			track->valued = false;
			continue;
		}
		if (track->empty)
			hole_write(doc, pid, i, track->end_ns, begin_ns);
		counter_write(doc, pid, i, begin_ns, value);
		*track = (struct track){ rows->end_ns, value, .valued = true };
	}
	if (!(batch->status[row] & ~PMURING_ROW_PARTIAL))
		return;
	pmuring_status_text(status, batch->status[row]);
	slice_begin(doc, pid, pid, begin_ns, rows->end_ns, status);
	sink_printf(&doc->sink, "\"missed\":%" PRIu64 ",\"lost\":%" PRIu64 "}}", batch->missed[row],
		    batch->lost[row]);
}

static void perfetto_rows(struct document *doc, const struct pmuring_batch *batch, size_t row,
			  size_t end)
{
	for (; row < end; row++)
		perfetto_row(doc, batch, row);
}

/* A stretch of missing calls has no thread, and gets a track for its CPU below the process. */
static u32 call_track(const struct pmuring_call *call)
{
	return call->tid ?: REGIONS_PID - 1 - call->cpu;
}

static void perfetto_call(struct document *doc, const struct pmuring_call *call)
{
	char *pos;

	slice_begin(doc, REGIONS_PID, call_track(call), call->begin_ns, call->end_ns, call->name);
	pos = sink_reserve(&doc->sink, 3UL * SINK_FIELD_BYTES);
	if (call->cpu != PMURING_NONE)
		pos = stpcpy(put_u64(stpcpy(pos, "\"cpu\":"), call->cpu), ",");
	pos = stpcpy(pos, "\"status\":\"");
	pos = call->status ? pmuring_status_text(pos, call->status) : stpcpy(pos, "ok");
	doc->sink.pos = stpcpy(pos, "\",\"counts\":{");
	for (unsigned int i = 0, shown = 0; i < doc->layout->nr_counts; i++) {
		if (call->counts[i] == PMURING_EMPTY)
			continue;
		sink_puts(&doc->sink, shown++ ? "," : "");
		sink_json_string(&doc->sink, doc->layout->columns[i]->name);
		sink_puts(&doc->sink, ":");
		doc->sink.pos = put_u64(sink_reserve(&doc->sink, SINK_FIELD_BYTES),
					call->counts[i]);
	}
	sink_puts(&doc->sink, "}}}");
}

/* The last row would have no width unless something came at its end. */
static void perfetto_end(struct document *doc)
{
	const struct pmuring_layout *layout = doc->layout;

	for (unsigned int scope = 0; scope < layout->nr_scopes; scope++) {
		const struct track *tracks = tracks_of(doc, scope);
		u64 end_ns = tracks[doc->nr_names].end_ns;

		for (unsigned int i = 0; i < doc->nr_names; i++) {
			if (tracks[i].valued)
				counter_write(doc, FIRST_SCOPE_PID + scope, i, end_ns,
					      tracks[i].value);
			else if (tracks[i].empty)
				hole_write(doc, FIRST_SCOPE_PID + scope, i, tracks[i].end_ns,
					   end_ns);
		}
	}
	sink_puts(&doc->sink, "\n]}\n");
}

const struct format format_perfetto = {
	.name = "perfetto",
	.rates = true,
	.begin = perfetto_begin,
	.rows = perfetto_rows,
	.call = perfetto_call,
	.end = perfetto_end,
};
