/* SPDX-License-Identifier: GPL-2.0 */
/* A made-up machine and a source of hand-written records, for testing the rows without a PMU. */
#ifndef SELFTESTS_ROWS_SYNTH_H
#define SELFTESTS_ROWS_SYNTH_H

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "rows/rows.h"
#include "run/check.h"

#define SYNTH_T0 5000000000ULL
#define SYNTH_INTERVAL 100000ULL
#define SYNTH_MAX_STREAMS 1024
#define SYNTH_MAX_SLOTS 32
#define SYNTH_RING 64

enum {
	UNIT_CPU,
	UNIT_ATOM,
	UNIT_CORE,
	UNIT_L3,
	UNIT_IMC,
	UNIT_POWER,
	NR_UNITS
};

struct synth_stream {
	char *data;
	size_t nr;
	size_t room;
	size_t published; /* only while the source is live */
	size_t consumed;
	size_t checked;
	u64 last_checked[sizeof(struct pmuring_record) / sizeof(u64)];
	u64 seq;
	u64 total[SYNTH_MAX_SLOTS];
};

struct synth {
	struct pmr_source source;
	struct pmr_run run;
	struct synth_stream streams[SYNTH_MAX_STREAMS];
	bool live;
	const char *regions[8];
	struct pmr_error error;
	struct pmr_rows *rows;
};

static inline struct pmuring_record *synth_at(struct synth *synth, unsigned int stream,
					      size_t index)
{
	size_t bytes = synth->run.streams[stream].info.record_bytes;

	return (struct pmuring_record *)(synth->streams[stream].data + index * bytes);
}

/* Like the reader of a capture, it hands out only records that have passed their check. */
static inline long synth_peek(struct pmr_source *source, unsigned int index, const void **records,
			      struct pmr_error *error)
{
	struct synth *synth = (struct synth *)source;
	struct synth_stream *stream = &synth->streams[index];
	size_t end = synth->live ? stream->published : stream->nr;

	if (end == stream->consumed)
		return synth->live ? -EAGAIN : 0;
	if (stream->checked < stream->consumed)
		stream->checked = stream->consumed;
	for (; stream->checked < end; stream->checked++) {
		const struct pmuring_record *record = synth_at(synth, index, stream->checked);

		if (synth->run.streams[index].info.kind == PMURING_STREAM_MARKER ?
			    pmr_marker_fault(record) :
			    pmr_record_fault((void *)stream->last_checked, record,
					     PMR_MAX_TIME_NS / synth->run.interval_ns))
			break;
		memcpy(stream->last_checked, record, sizeof(*record));
	}
	if (stream->checked == stream->consumed)
		return pmr_fail(error, EBADMSG, "stream %u is damaged", index);
	*records = synth_at(synth, index, stream->consumed);
	return (long)(stream->checked - stream->consumed);
}

/* As a ring would, it spoils what has been given back. */
static inline void synth_consume(struct pmr_source *source, unsigned int index, size_t count)
{
	struct synth *synth = (struct synth *)source;

	memset(synth_at(synth, index, synth->streams[index].consumed), 0x5a,
	       count * synth->run.streams[index].info.record_bytes);
	synth->streams[index].consumed += count;
}

static inline bool synth_fell_silent(struct pmr_source *source, unsigned int index)
{
	return source->run->flags & PMURING_CONFIG_OVERWRITE;
}

static inline size_t synth_backlog(struct pmr_source *source, unsigned int index)
{
	struct synth *synth = (struct synth *)source;

	return synth->live ? synth->streams[index].published - synth->streams[index].consumed : 0;
}

static inline const char *synth_region(struct pmr_source *source, unsigned int region)
{
	struct synth *synth = (struct synth *)source;

	return region < ARRAY_SIZE(synth->regions) ? synth->regions[region] : NULL;
}

/* Two CPUs to a core, four to an L3, and eight to a socket, which has one die. */
static inline struct synth *synth_new(unsigned int nr_cpus)
{
	static const struct pmuring_unit units[NR_UNITS] = {
		{ UNIT_CPU, PMURING_UNIT_CORE_PMU, "cpu", PMURING_SCOPE_THREAD },
		{ UNIT_ATOM, 0, "cpu_atom", PMURING_SCOPE_THREAD },
		{ UNIT_CORE, 0, "cstate_core", PMURING_SCOPE_CORE },
		{ UNIT_L3, 0, "amd_l3", PMURING_SCOPE_L3 },
		{ UNIT_IMC, 0, "imc", PMURING_SCOPE_DIE },
		{ UNIT_POWER, PMURING_UNIT_ENERGY, "power", PMURING_SCOPE_SOCKET,
		  .refresh_ns = 1000000 },
	};
	struct synth *synth = calloc(1, sizeof(*synth));
	struct pmr_run *run = &synth->run;

	synth->source = (struct pmr_source){ .run = run,
					     .peek = synth_peek,
					     .consume = synth_consume,
					     .fell_silent = synth_fell_silent,
					     .backlog = synth_backlog,
					     .region = synth_region };
	run->host = strdup("synthetic");
	run->interval_ns = SYNTH_INTERVAL;
	run->t0_ns = SYNTH_T0;
	run->t0_realtime_ns = 1800000000000000000ULL;
	run->machine.tsc_hz = 1000000000;
	run->machine.units = memcpy(malloc(sizeof(units)), units, sizeof(units));
	run->machine.nr_units = NR_UNITS;
	run->machine.cpus = calloc(nr_cpus, sizeof(*run->machine.cpus));
	run->machine.nr_cpus = nr_cpus;
	for (u32 i = 0; i < nr_cpus; i++)
		run->machine.cpus[i] = (struct pmuring_cpu){
			i, 1, UNIT_CPU, { i, i / 2, i / 4, i / 8, i / 8 }, i / 2 % 4
		};
	run->streams = calloc(SYNTH_MAX_STREAMS, sizeof(*run->streams));
	run->selection.columns = calloc(PMURING_MAX_EVENTS, sizeof(struct pmr_column));
	run->selection.events = calloc(PMURING_MAX_EVENTS, sizeof(struct pmuring_event));
	run->selection.event_column = calloc(PMURING_MAX_EVENTS, sizeof(u32));
	run->selection.metrics = calloc(PMURING_MAX_EVENTS, sizeof(struct pmr_metric));
	return synth;
}

static inline void synth_free(struct synth *synth)
{
	pmr_rows_close(synth->rows);
	for (unsigned int i = 0; i < synth->run.nr_streams; i++)
		free(synth->streams[i].data);
	pmr_run_free(&synth->run);
	free(synth);
}

/* Adds an event; one with the name of the last shares its column. */
static inline void synth_event(struct synth *synth, const char *name, u32 unit)
{
	struct pmr_selection *all = &synth->run.selection;

	if (!all->nr_columns || strcmp(name, all->columns[all->nr_columns - 1].name) != 0)
		all->columns[all->nr_columns++] = (struct pmr_column){ strdup(name), strdup("") };
	all->event_column[all->nr_events] = all->nr_columns - 1;
	all->events[all->nr_events++] = (struct pmuring_event){ unit, PMURING_NONE };
}

static inline void synth_metric(struct synth *synth, const char *name, const char *formula,
				u32 unit)
{
	struct pmr_selection *all = &synth->run.selection;

	all->metrics[all->nr_metrics++] = (struct pmr_metric){ strdup(name), strdup(formula),
							       unit };
}

/* Adds a stream with a slot for each event of @unit in each of @boxes, and returns its number. */
static inline unsigned int synth_stream(struct synth *synth, u32 unit, u32 domain, u32 boxes)
{
	static const u32 cpus_in[PMURING_NR_SCOPES] = { 1, 2, 4, 8, 8 };
	struct pmr_run *run = &synth->run;
	struct pmr_stream_desc *stream = &run->streams[run->nr_streams];
	u32 scope = run->machine.units[unit].scope, nr = 0;

	stream->slots = calloc(SYNTH_MAX_SLOTS, sizeof(*stream->slots));
	for (u32 box = 0; box < boxes; box++)
		for (u32 i = 0; i < run->selection.nr_events; i++)
			if (run->selection.events[i].unit == unit)
				stream->slots[nr++] = (struct pmuring_slot){
					i, box, .width = 48, .scale_num = 1,
					.scale_den = unit == UNIT_POWER ? 65536 : 1
				};
	stream->info = (struct pmuring_stream){
		.index = run->nr_streams,
		.kind = scope ? PMURING_STREAM_SHARED : PMURING_STREAM_CPU,
		.scope = scope,
		.domain = domain,
		.cpu = domain * cpus_in[scope],
		.nr_slots = nr,
		.record_bytes = sizeof(struct pmuring_record) + nr * sizeof(u64),
		.nr_records = SYNTH_RING,
	};
	return run->nr_streams++;
}

static inline unsigned int synth_marker_stream(struct synth *synth, u32 unit, u32 cpu)
{
	unsigned int stream = synth_stream(synth, unit, cpu, 1);

	synth->run.streams[stream].info.kind = PMURING_STREAM_MARKER;
	return stream;
}

/* Appends a record, after slot n has counted @count * (n + 1) more. Valid until the next. */
static inline struct pmuring_record *synth_put(struct synth *synth, unsigned int index, u16 type,
					       u64 tick, u64 late_ns, u64 count)
{
	const struct pmuring_stream *info = &synth->run.streams[index].info;
	struct synth_stream *stream = &synth->streams[index];
	struct pmuring_record *record;

	if (stream->nr == stream->room) {
		stream->room = stream->room * 2 + 16;
		stream->data = reallocarray(stream->data, stream->room, info->record_bytes);
	}
	stream->seq += type == PMURING_RECORD_SAMPLE;
	record = synth_at(synth, index, stream->nr++);
	*record = (struct pmuring_record){
		.type = type,
		.read_ns = 50,
		.time_ns = synth->run.t0_ns + tick * synth->run.interval_ns + late_ns,
		.tick = tick,
		.seq = stream->seq,
	};
	for (unsigned int i = 0; i < info->nr_slots; i++) {
		stream->total[i] += count * (i + 1);
		record->total[i] = stream->total[i];
	}
	return record;
}

static inline void synth_idle(struct synth *synth, unsigned int stream, u64 tick, u32 ticks,
			      u64 count)
{
	synth->streams[stream].seq += ticks;
	synth_put(synth, stream, PMURING_RECORD_IDLE, tick, 0, count)->idle_ticks = ticks;
}

/* A whole run of @ticks punctual samples, and half an interval more. */
static inline void synth_steady(struct synth *synth, unsigned int stream, u64 ticks, u64 count)
{
	synth_put(synth, stream, PMURING_RECORD_BASELINE, 0, 0, 0);
	for (u64 tick = 1; tick <= ticks; tick++)
		synth_put(synth, stream, PMURING_RECORD_SAMPLE, tick, 0, count);
	synth_put(synth, stream, PMURING_RECORD_STOP, ticks, synth->run.interval_ns / 2, count / 2);
}

static inline void synth_mark(struct synth *synth, unsigned int stream, u16 type, u64 time_ns,
			      u64 count, struct pmuring_record_mark mark)
{
	synth_put(synth, stream, type, 0, time_ns, count)->mark = mark;
}

static inline int synth_open(struct synth *synth, struct pmr_rows_config config)
{
	return pmr_rows_open(&synth->rows, &synth->source, &config, &synth->error);
}

static inline int rows_next(struct pmr_rows *rows, const struct pmuring_row **row)
{
	int ret = pmr_rows_fill(rows);

	pmr_rows_take(rows, 1, row);
	return ret;
}

static inline u64 synth_random(u64 *state, u64 below)
{
	*state = *state * 6364136223846793005ULL + 1442695040888963407ULL;
	return (*state >> 33) % below;
}

#endif
