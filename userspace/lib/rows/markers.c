// SPDX-License-Identifier: MIT
/* Merging the CPUs' marker streams by time, so that a thread's markers come in its own order. */
#include <stdlib.h>

#include "markers.h"
#include "base/units.h"

/* Every marker is published within a check of being set; this allows for a late one too. */
#define SETTLE_NS (2 * PMURING_MAX_CHECK_NS)

static bool same_columns(const struct member *a, const struct member *b)
{
	return a->unit == b->unit && a->nr_taps == b->nr_taps &&
	       !memcmp(a->cells, b->cells, a->nr_taps * sizeof(*a->cells));
}

static int lane_find_type(struct pmr_rows *rows, struct lane *lane)
{
	struct pmr_markers *markers = rows->markers;
	struct core_type *type;

	for (; lane->type < markers->nr_types; lane->type++)
		if (same_columns(markers->types[lane->type].example, &lane->member))
			return 0;
	type = &markers->types[markers->nr_types++];
	type->example = &lane->member;
	if (pmr_machine_has_types(&rows->run->machine))
		pmr_type_name(&rows->run->machine, lane->member.unit, type->name);
	else
		memcpy(type->name, "system", sizeof("system"));
	for (unsigned int i = 0; i < rows->coverage.nr_shortfalls; i++)
		if (rows->coverage.shortfalls[i].unit == lane->member.unit)
			type->status = PMURING_STATUS_INCOMPLETE;
	type->metrics = pmr_metrics_new(rows, 1);
	if (!type->metrics)
		return pmr_no_memory(rows->error);
	return pmr_gauges_build(rows, &type->gauges, type->example, 1, 0);
}

static int lane_init(struct pmr_rows *rows, const struct pmr_stream_desc *stream)
{
	const struct pmr_machine *machine = &rows->run->machine;
	struct lane *lane = &rows->markers->lanes[rows->markers->nr_lanes++];
	u32 cpu = stream->info.domain;

	lane->member.stream = stream;
	lane->member.unit = cpu < machine->nr_cpus ? machine->cpus[cpu].unit : PMURING_NONE;
	rows->markers->max_taps = max_u64(rows->markers->max_taps, stream->info.nr_slots);
	rows->markers->capacity += stream->info.nr_records;
	return pmr_member_init(rows, &lane->member, NULL) ?: lane_find_type(rows, lane);
}

int pmr_markers_open(struct pmr_rows *rows)
{
	const struct pmr_run *run = rows->run;
	struct pmr_markers *markers;
	size_t nr = 0;
	int ret;

	for (unsigned int i = 0; i < run->nr_streams; i++)
		nr += run->streams[i].info.kind == PMURING_STREAM_MARKER;
	if (!nr)
		return 0;
	markers = pmr_rows_alloc(rows, 1, sizeof(*markers));
	if (!markers)
		return pmr_no_memory(rows->error);
	rows->markers = markers;
	markers->lanes = pmr_rows_alloc(rows, nr, sizeof(*markers->lanes));
	markers->ready = pmr_rows_alloc(rows, nr, sizeof(*markers->ready));
	markers->types = pmr_rows_alloc(rows, nr, sizeof(*markers->types));
	if (!markers->lanes || !markers->ready || !markers->types)
		return pmr_no_memory(rows->error);
	ret = pmr_cells_init(rows, &markers->cells, 1);
	for (unsigned int i = 0; !ret && i < run->nr_streams; i++)
		if (run->streams[i].info.kind == PMURING_STREAM_MARKER)
			ret = lane_init(rows, &run->streams[i]);
	if (ret)
		return ret;

	nr = (size_t)PMURING_MAX_REGIONS * markers->nr_types;
	markers->tallies = pmr_rows_alloc(rows, nr, sizeof(*markers->tallies));
	markers->shown = pmr_rows_alloc(rows, nr, sizeof(*markers->shown));
	return markers->tallies && markers->shown ? 0 : pmr_no_memory(rows->error);
}

void pmr_markers_close(struct pmr_markers *markers)
{
	if (markers)
		free(markers->crossings);
}

u64 pmr_markers_capacity(const struct pmr_markers *markers)
{
	return markers ? markers->capacity : 0;
}

static const struct pmuring_record *lane_head(const struct lane *lane)
{
	return (const struct pmuring_record *)lane->member.cursor.next;
}

/* Returns 1 if the lane has a record, 0 if it has none, or a failure. Counts those that may yet. */
static int lane_fill(struct pmr_rows *rows, struct lane *lane, unsigned int *silent)
{
	int ret = lane->ended ? 0 : pmr_cursor_fill(rows, &lane->member.cursor);

	lane->ended = !ret;
	*silent += ret == -EAGAIN;
	return ret == -EAGAIN ? 0 : ret;
}

static unsigned int markers_earliest(const struct pmr_markers *markers)
{
	unsigned int best = 0;

	for (unsigned int i = 1; i < markers->nr_ready; i++)
		if (lane_head(markers->ready[i])->time_ns <
		    lane_head(markers->ready[best])->time_ns)
			best = i;
	return best;
}

/* A silent lane may hold an earlier marker of the same thread that is not published yet. */
static bool markers_must_wait(struct pmr_rows *rows, const struct lane *lane, u64 now_ns)
{
	struct pmr_markers *markers = rows->markers;

	if (lane_head(lane)->time_ns + SETTLE_NS < now_ns ||
	    pmr_thread_stayed(markers, lane, &lane_head(lane)->mark))
		return false;
	for (unsigned int i = 0; i < markers->nr_ready; i++)
		if (pmr_cursor_crowded(rows, &markers->ready[i]->member.cursor))
			return false;
	return true;
}

/* Tells whoever hears of each call that some are missing between two times. */
static void calls_missing(struct pmr_rows *rows, u32 cpu, u64 begin_ns, u64 end_ns, u32 status)
{
	const struct pmr_rows_config *config = &rows->config;
	struct pmr_call call = {
		.name = status == PMR_STATUS_LOST ? "lost markers" : "markers on other CPUs",
		.cpu = cpu,
		.begin_ns = max_u64(pmr_since_t0(rows, begin_ns), pmr_range_begin_ns(rows)),
		.end_ns = min_u64(pmr_since_t0(rows, end_ns), config->to_ns ?: NEVER),
		.status = status,
		.counts = rows->markers->cells.counts,
	};

	memset(rows->markers->cells.counts, 0xff, rows->nr_columns * sizeof(*call.counts));
	if (config->call && call.begin_ns <= call.end_ns)
		config->call(config->context, &call);
}

/* A window's first markers may tell of a loss from before it. Its description knows. */
static u32 marker_losses(const struct pmr_run *run, const struct pmuring_record *record)
{
	if ((run->flags & PMURING_CONFIG_OVERWRITE) && !run->cut_short && !run->markers_lost)
		return 0;
	return record->mark.lost;
}

static int lane_take(struct pmr_rows *rows, struct lane *lane)
{
	const struct pmuring_record *record = lane_head(lane);
	struct cursor *cursor = &lane->member.cursor;
	struct pmr_markers *markers = rows->markers;

	if (!rows->config.regions) {
		cursor->next = cursor->end;
		return 0;
	}
	if ((record->type != PMURING_RECORD_BEGIN && record->type != PMURING_RECORD_END) ||
	    record->mark.region >= PMURING_MAX_REGIONS)
		return pmr_damaged(rows, cursor, "one is no marker");
	cursor->next += cursor->record_bytes;

	rows->summary.markers++;
	markers->read_ns += record->read_ns;
	pmr_note_read_time(&lane->member, record->read_ns);
	if (marker_losses(rows->run, record)) {
		rows->summary.markers_lost += record->mark.lost;
		lane->losses++;
		markers->losses++;
		calls_missing(rows, lane->member.stream->info.domain, lane->time_ns,
			      record->time_ns, PMR_STATUS_LOST);
	}
	lane->time_ns = record->time_ns;
	if (record->status) {
		lane->voids++;
		lane->void_status = record->status & PMURING_STATUS_VOID ?: PMURING_STATUS_PAUSED;
	}
	return pmr_regions_mark(rows, lane, record);
}

static int markers_merge(struct pmr_rows *rows, u64 budget, unsigned int *silent)
{
	struct pmr_markers *markers = rows->markers;
	u64 now_ns = pmr_now_ns();
	int ret;

	markers->nr_ready = 0;
	for (unsigned int i = 0; i < markers->nr_lanes; i++) {
		ret = lane_fill(rows, &markers->lanes[i], silent);
		if (ret < 0)
			return ret;
		if (ret)
			markers->ready[markers->nr_ready++] = &markers->lanes[i];
	}
	for (; markers->nr_ready && budget; budget--) {
		unsigned int index = markers_earliest(markers);
		struct lane *lane = markers->ready[index];

		if (*silent && rows->config.regions && markers_must_wait(rows, lane, now_ns))
			break;
		markers->settled_ns = lane_head(lane)->time_ns;
		if (*silent)
			markers->settled_ns = min_u64(markers->settled_ns, now_ns - SETTLE_NS);
		ret = lane_take(rows, lane) ?: lane_fill(rows, lane, silent);
		if (ret < 0)
			return ret;
		if (!ret)
			markers->ready[index] = markers->ready[--markers->nr_ready];
	}
	return 0;
}

/*
 * Sets the markers that were read against those that were set. There is no telling which regions
 * the missing ones belonged to, so the status is that of every region.
 */
static u32 markers_status(struct pmr_rows *rows)
{
	const struct pmr_markers *markers = rows->markers;
	struct pmr_summary *summary = &rows->summary;
	const struct pmr_run *run = rows->run;
	u64 last_ns = 0, end_ns = 0;
	u32 status = 0;

	for (unsigned int i = 0; i < markers->nr_lanes; i++)
		last_ns = max_u64(last_ns, markers->lanes[i].time_ns);
	for (unsigned int i = 0; i < rows->nr_groups; i++)
		end_ns = max_u64(end_ns, max_u64(rows->groups[i].time_ns, last_ns));

	/* No later marker tells of those that were lost at the end. */
	if (run->markers_lost > summary->markers_lost)
		calls_missing(rows, PMURING_NONE, last_ns, end_ns, PMR_STATUS_LOST);
	summary->markers_lost = max_u64(summary->markers_lost, run->markers_lost);
	if (summary->markers_lost)
		status |= PMR_STATUS_LOST;
	if (run->markers_from_ns > pmr_range_begin_ns(rows)) {
		calls_missing(rows, PMURING_NONE, 0, rows->t0_ns + run->markers_from_ns,
			      PMR_STATUS_LOST);
		status |= PMR_STATUS_LOST;
	}
	if (run->markers_outside) {
		calls_missing(rows, PMURING_NONE, 0, end_ns, PMURING_STATUS_INCOMPLETE);
		status |= PMURING_STATUS_INCOMPLETE;
	}
	if (run->cut_short)
		status |= PMR_STATUS_PARTIAL;
	return status;
}

int pmr_markers_drain(struct pmr_rows *rows, u64 budget)
{
	struct pmr_markers *markers = rows->markers;
	unsigned int silent = 0;
	int ret;

	if (!markers)
		return 0;
	ret = markers_merge(rows, budget, &silent);
	if (ret)
		return ret;
	for (unsigned int i = 0; i < markers->nr_ready; i++)
		pmr_cursor_release(rows, &markers->ready[i]->member.cursor);
	if (rows->summary.markers)
		rows->summary.marker_read_ns = markers->read_ns / rows->summary.markers;
	if (silent || markers->nr_ready)
		return -EAGAIN;
	if (budget != NEVER || markers->finished)
		return 0;
	markers->finished = true;
	return pmr_regions_finish(rows, markers_status(rows));
}
