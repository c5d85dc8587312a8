// SPDX-License-Identifier: MIT
/* These functions choose whose marker comes next, and account for those that are missing. */
#include <stdlib.h>

#include "base/units.h"
#include "markers.h"

/* Every marker is published within a check of being set; this allows for a late one too. */
#define SETTLE_NS (2 * PMURING_MAX_CHECK_NS)

int pmr_markers_init(struct engine *engine, struct markers *markers, bool wanted)
{
	const struct pmr_run *run = engine->run;
	unsigned int nr = 0;
	int ret = 0;

	markers->wanted = wanted;
	if (!pmr_arena_array(&engine->arena, markers->cpus, run->nr_streams) ||
	    !pmr_arena_array(&engine->arena, markers->ready, run->nr_streams))
		return -ENOMEM;
	for (unsigned int i = 0; !ret && i < run->nr_streams; i++) {
		const struct pmuring_stream *info = &run->streams[i].info;
		struct marker_cpu *cpu = &markers->cpus[nr];

		if (info->kind != PMURING_STREAM_MARKER)
			continue;
		cpu->index = nr++;
		cpu->unit = info->domain < run->machine.nr_cpus ?
				    run->machine.cpus[info->domain].unit :
				    PMURING_NONE;
		cpu->least_read_ns = ~0U;
		markers->capacity += info->nr_records;
		pmr_cursor_init(&cpu->cursor, engine->source, i, engine->error);
		ret = pmr_counters_init(&cpu->counters, &engine->columns, run, &run->streams[i],
					cpu->unit, &engine->arena);
	}
	return ret ?: pmr_regions_init(engine, &markers->regions, markers->cpus, nr);
}

void pmr_markers_free(struct markers *markers)
{
	free(markers->regions.crossings.list);
}

static const struct pmuring_record *cpu_next(const struct marker_cpu *cpu)
{
	return pmr_cursor_record(&cpu->cursor);
}

/* Returns 1 if the CPU has a record, 0 if not, or an errno. @silent counts those that may yet. */
static int cpu_fill(struct marker_cpu *cpu, unsigned int *silent)
{
	int ret = cpu->ended ? 0 : pmr_cursor_fill(&cpu->cursor);

	cpu->ended = !ret;
	*silent += ret == -EAGAIN;
	return ret == -EAGAIN ? 0 : ret;
}

static unsigned int markers_earliest(const struct markers *markers)
{
	unsigned int best = 0;

	for (unsigned int i = 1; i < markers->nr_ready; i++)
		if (cpu_next(markers->ready[i])->time_ns < cpu_next(markers->ready[best])->time_ns)
			best = i;
	return best;
}

/* A silent CPU may hold an earlier marker of the same thread that is not published yet. */
static bool markers_must_wait(struct markers *markers, const struct marker_cpu *cpu, u64 now_ns)
{
	if (cpu_next(cpu)->time_ns + SETTLE_NS < now_ns ||
	    pmr_thread_stayed(&markers->regions, cpu, &cpu_next(cpu)->mark))
		return false;
	for (unsigned int i = 0; i < markers->nr_ready; i++)
		if (pmr_cursor_crowded(&markers->ready[i]->cursor))
			return false;
	return true;
}

/* Tells whoever hears of each call that some are missing between two times. */
static void calls_missing(struct regions *regions, u32 cpu, u64 begin_ns, u64 end_ns, u32 status)
{
	const struct engine *engine = regions->engine;
	struct pmuring_call call = {
		.name = status == PMURING_ROW_LOST ? "lost markers" : "markers on other CPUs",
		.cpu = cpu,
		.begin_ns = max_u64(pmr_since_t0(engine, begin_ns), engine->range.from_ns),
		.end_ns = min_u64(pmr_since_t0(engine, end_ns), engine->range.to_ns),
		.status = status,
		.counts = regions->table.counts,
	};

	memset(regions->table.counts, 0xff, engine->columns.nr * sizeof(*call.counts));
	if (regions->take_call && call.begin_ns <= call.end_ns)
		regions->take_call(regions->context, &call);
}

/* A window's first markers may tell of a loss from before it. Its description knows. */
static u32 marker_losses(const struct pmr_run *run, const struct pmuring_record *record)
{
	if ((run->flags & PMURING_CONFIG_OVERWRITE) && !run->cut_short && !run->markers_lost)
		return 0;
	return record->mark.lost;
}

static int marker_take(struct markers *markers, struct marker_cpu *cpu)
{
	const struct pmuring_record *record = cpu_next(cpu);
	struct regions *regions = &markers->regions;
	struct engine *engine = regions->engine;
	struct cursor *cursor = &cpu->cursor;

	if (!markers->wanted) {
		cursor->next = cursor->end;
		return 0;
	}
	cursor->next += cursor->record_bytes;

	engine->summary.markers++;
	markers->read_ns += record->read_ns;
	if (record->read_ns)
		cpu->least_read_ns = min_u64(cpu->least_read_ns, record->read_ns);
	if (marker_losses(engine->run, record)) {
		engine->summary.markers_lost += record->mark.lost;
		cpu->losses++;
		regions->losses++;
		calls_missing(regions, cursor->stream->info.domain, cpu->time_ns, record->time_ns,
			      PMURING_ROW_LOST);
	}
	cpu->time_ns = record->time_ns;
	if (record->status) {
		cpu->voids++;
		cpu->void_status = record->status & PMURING_STATUS_VOID ?: PMURING_STATUS_PAUSED;
	}
	return pmr_regions_mark(regions, cpu, record);
}

int pmr_markers_drain(struct markers *markers, u64 budget)
{
	struct pmuring_summary *summary = &markers->regions.engine->summary;
	u64 now_ns = markers->regions.nr_cpus ? pmr_now_ns() : 0;
	unsigned int silent = 0;
	int ret;

	markers->nr_ready = 0;
	for (unsigned int i = 0; i < markers->regions.nr_cpus; i++) {
		ret = cpu_fill(&markers->cpus[i], &silent);
		if (ret < 0)
			return ret;
		if (ret)
			markers->ready[markers->nr_ready++] = &markers->cpus[i];
	}
	for (; markers->nr_ready && budget; budget--) {
		unsigned int index = markers_earliest(markers);
		struct marker_cpu *cpu = markers->ready[index];

		if (silent && markers->wanted && markers_must_wait(markers, cpu, now_ns))
			break;
		markers->regions.crossings.settled_ns =
			min_u64(cpu_next(cpu)->time_ns, silent ? now_ns - SETTLE_NS : NEVER);
		ret = marker_take(markers, cpu) ?: cpu_fill(cpu, &silent);
		if (ret < 0)
			return ret;
		if (!ret)
			markers->ready[index] = markers->ready[--markers->nr_ready];
	}
	for (unsigned int i = 0; i < markers->nr_ready; i++)
		pmr_cursor_release(&markers->ready[i]->cursor);
	summary->marker_read_ns = markers->read_ns / (summary->markers ?: 1);
	return silent || markers->nr_ready ? -EAGAIN : 0;
}

/*
 * Sets the markers that were read against those that were set. There is no telling which regions
 * the missing ones belonged to, so the status is that of every region.
 */
static u32 markers_status(struct markers *markers, u64 end_ns)
{
	struct regions *regions = &markers->regions;
	struct pmuring_summary *summary = &regions->engine->summary;
	const struct pmr_run *run = regions->engine->run;
	u32 status = run->cut_short ? PMURING_ROW_PARTIAL : 0;
	u64 last_ns = 0;

	for (unsigned int i = 0; i < regions->nr_cpus; i++)
		last_ns = max_u64(last_ns, markers->cpus[i].time_ns);
	end_ns = max_u64(end_ns, last_ns);

	/* No later marker tells of those that were lost at the end. */
	if (run->markers_lost > summary->markers_lost)
		calls_missing(regions, PMURING_NONE, last_ns, end_ns, PMURING_ROW_LOST);
	summary->markers_lost = max_u64(summary->markers_lost, run->markers_lost);
	if (summary->markers_lost)
		status |= PMURING_ROW_LOST;
	if (run->markers_from_ns > regions->engine->range.from_ns) {
		calls_missing(regions, PMURING_NONE, 0, run->t0_ns + run->markers_from_ns,
			      PMURING_ROW_LOST);
		status |= PMURING_ROW_LOST;
	}
	if (run->markers_outside) {
		calls_missing(regions, PMURING_NONE, 0, end_ns, PMURING_STATUS_INCOMPLETE);
		status |= PMURING_STATUS_INCOMPLETE;
	}
	return status;
}

int pmr_markers_finish(struct markers *markers, u64 end_ns)
{
	int ret = pmr_markers_drain(markers, NEVER);

	if (ret || markers->finished || !markers->regions.nr_cpus)
		return ret;
	markers->finished = true;
	return pmr_regions_finish(&markers->regions, markers_status(markers, end_ns));
}
