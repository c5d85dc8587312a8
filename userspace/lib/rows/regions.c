// SPDX-License-Identifier: MIT
/* Pairing each thread's markers, and adding the calls up by region. */
#include <math.h>
#include <stdio.h>

#include "markers.h"

/* What calls add up to. The counts follow, by cell. */
enum {
	SUM_TIME,
	SUM_COUNTED_TIME,
	SUM_CALLS,
	SUM_COUNTED,
	SUM_CELLS
};

struct tally {
	u32 region;
	u32 type;
	u32 status;
	u64 moved;
	u64 shared;
	u64 unpaired;
	double doubts; /* the squares of how far off each counted call's length could be */
	struct occupancy occupancy;
	u64 sums[];
};

/* A region that has begun. */
struct frame {
	const struct lane *lane;
	struct tally *tally;
	struct pmuring_record_mark mark;
	u64 time_ns;
	u64 voids;
	u32 read_ns;
	/* What calls of the same region inside it have added, and then the totals by slot. */
	u64 words[];
};

struct thread {
	struct thread *next;
	const struct lane *lane; /* these are of its last marker */
	struct pmuring_record_mark mark;
	u64 time_ns;
	u64 lane_losses;
	u64 all_losses;
	struct frame **frames; /* allocated up to room, and kept for reuse */
	unsigned int depth;
	unsigned int room;
};

static size_t nr_sums(const struct pmr_rows *rows)
{
	return SUM_CELLS + rows->nr_columns;
}

static bool in_range(const struct pmr_rows *rows, u64 time_ns)
{
	u64 since_ns = pmr_since_t0(rows, time_ns);

	return since_ns >= pmr_range_begin_ns(rows) &&
	       (!rows->config.to_ns || since_ns < rows->config.to_ns);
}

static struct tally *tally_get(struct pmr_rows *rows, const struct lane *lane, u32 region)
{
	struct pmr_markers *markers = rows->markers;
	struct tally **tally = &markers->tallies[region * markers->nr_types + lane->type];
	struct pmr_source *source = rows->source;

	if (*tally)
		return *tally;
	if (!markers->names[region]) {
		const char *name = source->region ? source->region(source, region) : NULL;
		char *copy = pmr_rows_alloc(rows, 1, PMURING_REGION_NAME_SIZE);

		if (!copy)
			return NULL;
		if (name)
			snprintf(copy, PMURING_REGION_NAME_SIZE, "%s", name);
		else
			snprintf(copy, PMURING_REGION_NAME_SIZE, "region%u", region);
		markers->names[region] = copy;
	}
	*tally = pmr_rows_alloc(rows, 1, sizeof(**tally) + nr_sums(rows) * sizeof(u64));
	if (!*tally)
		return NULL;
	(*tally)->region = region;
	(*tally)->type = lane->type;
	(*tally)->occupancy.open = pmr_rows_alloc(rows, markers->nr_lanes, sizeof(int));
	return (*tally)->occupancy.open ? *tally : NULL;
}

static void tally_unpaired(const struct pmr_rows *rows, struct tally *tally, u64 time_ns)
{
	if (!in_range(rows, time_ns))
		return;
	tally->unpaired++;
	tally->status |= PMR_STATUS_UNPAIRED;
}

static struct thread *thread_find(struct pmr_markers *markers, u32 tid)
{
	struct thread *thread = markers->threads[tid % THREAD_BUCKETS];

	while (thread && thread->mark.tid != tid)
		thread = thread->next;
	return thread;
}

bool pmr_thread_stayed(struct pmr_markers *markers, const struct lane *lane,
		       const struct pmuring_record_mark *mark)
{
	const struct thread *thread = thread_find(markers, mark->tid);

	return thread && thread->lane == lane && thread->mark.migrations == mark->migrations;
}

/* One that is inside no region has nothing to remember, so its place can be taken. */
static struct thread *thread_new(struct pmr_rows *rows, u32 tid)
{
	struct pmr_markers *markers = rows->markers;
	struct thread **bucket = &markers->threads[tid % THREAD_BUCKETS], *thread = *bucket;

	while (thread && thread->depth)
		thread = thread->next;
	if (!thread && markers->nr_threads < PMR_MAX_MARKED_THREADS) {
		thread = pmr_rows_alloc(rows, 1, sizeof(*thread));
		if (!thread)
			return NULL;
		thread->next = *bucket;
		*bucket = thread;
		markers->nr_threads++;
	}
	if (thread)
		thread->lane = NULL;
	return thread;
}

/* Takes frame @index off the stack, and keeps its memory just above the top. */
static void thread_pop(struct thread *thread, unsigned int index)
{
	struct frame *frame = thread->frames[index];

	for (thread->depth--; index < thread->depth; index++)
		thread->frames[index] = thread->frames[index + 1];
	thread->frames[index] = frame;
}

/* Gives up on the oldest @nr open regions. */
static void thread_abandon(struct pmr_rows *rows, struct thread *thread, unsigned int nr)
{
	for (unsigned int i = 0; i < nr; i++) {
		const struct frame *frame = thread->frames[i];

		tally_unpaired(rows, frame->tally, frame->time_ns);
		pmr_occupancy_cross(rows, &frame->tally->occupancy, frame->lane, thread->time_ns,
				    -1);
	}
	thread->depth -= nr;
	for (unsigned int i = 0; i < thread->depth; i++) {
		struct frame *frame = thread->frames[i];

		thread->frames[i] = thread->frames[i + nr];
		thread->frames[i + nr] = frame;
	}
}

/* Forgets the open regions if their ends may have been lost, or belong to another thread. */
static void thread_follow(struct pmr_rows *rows, struct thread *thread, const struct lane *lane,
			  const struct pmuring_record *record)
{
	struct pmr_markers *markers = rows->markers;
	const struct pmuring_record_mark *mark = &record->mark;
	bool stayed = thread->lane == lane && thread->mark.migrations == mark->migrations;
	bool lost = stayed ? thread->lane_losses != lane->losses :
			     thread->all_losses != markers->losses;

	if (lost || record->time_ns < thread->time_ns ||
	    (int)(mark->switches - thread->mark.switches) < 0 ||
	    (int)(mark->migrations - thread->mark.migrations) < 0)
		thread_abandon(rows, thread, thread->depth);
	thread->lane = lane;
	thread->mark = *mark;
	thread->time_ns = record->time_ns;
	thread->lane_losses = lane->losses;
	thread->all_losses = markers->losses;
}

static struct frame *thread_push(struct pmr_rows *rows, struct thread *thread)
{
	size_t words = nr_sums(rows) + rows->markers->max_taps;
	struct frame **frames = thread->frames;

	if (thread->depth == PMR_MAX_OPEN_REGIONS)
		thread_abandon(rows, thread, PMR_MAX_OPEN_REGIONS / 2);
	if (thread->depth == thread->room) {
		unsigned int room = thread->room * 2 ?: 4;

		frames = pmr_rows_alloc(rows, room, sizeof(*frames));
		if (!frames)
			return NULL;
		for (unsigned int i = 0; i < thread->room; i++)
			frames[i] = thread->frames[i];
		thread->frames = frames;
		thread->room = room;
	}
	if (!frames[thread->depth])
		frames[thread->depth] = pmr_rows_alloc(rows, 1,
						       sizeof(**frames) + words * sizeof(u64));
	return frames[thread->depth] ? frames[thread->depth++] : NULL;
}

static int region_begin(struct pmr_rows *rows, struct thread *thread, struct tally *tally,
			const struct pmuring_record *record)
{
	struct frame *frame = thread_push(rows, thread);
	const struct lane *lane = thread->lane;

	if (!frame)
		return pmr_no_memory(rows->error);
	*frame = (struct frame){ lane,	      tally,	      record->mark, record->time_ns,
				 lane->voids, record->read_ns };
	pmr_occupancy_cross(rows, &tally->occupancy, lane, record->time_ns, 1);
	memset(frame->words, 0, nr_sums(rows) * sizeof(u64));
	memcpy(frame->words + nr_sums(rows), record->total, lane->member.nr_taps * sizeof(u64));
	return 0;
}

/* Puts the call's counts in the markers' cells, and returns its status. */
static u32 call_count(struct pmr_rows *rows, const struct frame *frame, const struct lane *lane,
		      const struct pmuring_record *record)
{
	const u64 *begin = frame->words + nr_sums(rows);
	u64 *counts = rows->markers->cells.counts, signs = 0;
	const struct member *member = &lane->member;

	memset(counts, 0xff, rows->nr_columns * sizeof(*counts));
	/* Each CPU has counters of its own, so two readings on different ones say nothing. */
	if (lane != frame->lane || record->mark.migrations != frame->mark.migrations)
		return PMR_STATUS_MOVED;
	if (lane->voids != frame->voids)
		return lane->void_status;
	for (unsigned int i = 0; i < member->nr_taps; i++)
		signs |= record->total[i] - begin[i];
	if ((s64)signs < 0)
		return PMURING_STATUS_FAULT;
	for (unsigned int i = 0; i < member->nr_taps; i++) {
		u64 *count = &counts[member->cells[i]];

		*count = (*count == PMR_EMPTY ? 0 : *count) + record->total[i] - begin[i];
	}
	return record->mark.switches != frame->mark.switches ? PMR_STATUS_SHARED : 0;
}

/* The index of the innermost open call of @region below frame @above, or -1. */
static int thread_search(const struct thread *thread, int above, u32 region)
{
	while (--above >= 0 && thread->frames[above]->mark.region != region)
		;
	return above;
}

/*
 * Calls inside this one have been added already, so that they count even if it never ends
 * or moves. It adds the rest, and tells the call around it what they came to together.
 */
static void call_add(const struct pmr_rows *rows, const struct pmr_call *call, struct frame *frame,
		     struct frame *outer)
{
	bool counted = !(call->status & ~PMR_STATUS_SHARED);
	u64 time_ns = call->end_ns - call->begin_ns, *inner = frame->words;
	struct tally *tally = frame->tally;

	tally->status |= call->status;
	tally->moved += !!(call->status & PMR_STATUS_MOVED);
	tally->shared += !!(call->status & PMR_STATUS_SHARED);
	for (size_t i = 0; i < nr_sums(rows); i++) {
		u64 whole = inner[i];

		if (i == SUM_TIME || (i == SUM_COUNTED_TIME && counted))
			whole = time_ns;
		else if (i == SUM_CALLS || (i == SUM_COUNTED && counted))
			whole++;
		else if (i >= SUM_CELLS && call->counts[i - SUM_CELLS] != PMR_EMPTY)
			whole = call->counts[i - SUM_CELLS];
		tally->sums[i] += whole - inner[i];
		if (outer)
			outer->words[i] += whole;
	}
}

static void region_end(struct pmr_rows *rows, struct thread *thread, struct tally *tally,
		       const struct pmuring_record *record)
{
	int index = thread_search(thread, (int)thread->depth, tally->region), outer;
	struct frame *frame;
	struct pmr_call call;

	if (index < 0) {
		tally_unpaired(rows, tally, record->time_ns);
		return;
	}
	frame = thread->frames[index];
	outer = thread_search(thread, index, tally->region);
	call = (struct pmr_call){
		.name = rows->markers->names[tally->region],
		.tid = record->mark.tid,
		.cpu = frame->lane->member.stream->info.domain,
		.begin_ns = pmr_since_t0(rows, frame->time_ns),
		.end_ns = pmr_since_t0(rows, record->time_ns),
		.status = call_count(rows, frame, thread->lane, record),
		.counts = rows->markers->cells.counts,
	};
	pmr_occupancy_cross(rows, &frame->tally->occupancy, frame->lane, record->time_ns, -1);
	if (in_range(rows, record->time_ns)) {
		double doubt_ns = pmr_uneven_ns(&thread->lane->member, frame->read_ns,
						record->read_ns);

		frame->tally->doubts += doubt_ns * doubt_ns;
		call_add(rows, &call, frame, outer < 0 ? NULL : thread->frames[outer]);
		rows->summary.status |= call.status & PMURING_STATUS_VOID;
		if (rows->config.call)
			rows->config.call(rows->config.context, &call);
	}
	thread_pop(thread, index);
}

int pmr_regions_mark(struct pmr_rows *rows, struct lane *lane, const struct pmuring_record *record)
{
	struct tally *tally = tally_get(rows, lane, record->mark.region);
	u32 tid = record->mark.tid;
	struct thread *thread = thread_find(rows->markers, tid) ?: thread_new(rows, tid);

	if (!tally || (!thread && rows->markers->nr_threads < PMR_MAX_MARKED_THREADS))
		return pmr_no_memory(rows->error);
	if (!thread) {
		tally_unpaired(rows, tally, record->time_ns);
		return 0;
	}
	if (pmr_occupancy_reserve(rows, thread->depth + 1))
		return -ENOMEM;
	thread_follow(rows, thread, lane, record);
	if (record->type == PMURING_RECORD_BEGIN)
		return region_begin(rows, thread, tally, record);
	region_end(rows, thread, tally, record);
	return 0;
}

int pmr_regions_finish(struct pmr_rows *rows, u32 status)
{
	struct pmr_markers *markers = rows->markers;

	for (unsigned int i = 0; i < THREAD_BUCKETS; i++) {
		for (struct thread *thread = markers->threads[i]; thread; thread = thread->next) {
			if (pmr_occupancy_reserve(rows, thread->depth))
				return -ENOMEM;
			thread_abandon(rows, thread, thread->depth);
		}
	}
	pmr_occupancy_settle(rows, NEVER);
	markers->nr_shown = 0;
	for (unsigned int i = 0; i < PMURING_MAX_REGIONS * markers->nr_types; i++) {
		struct tally *tally = markers->tallies[i];

		if (!tally || (!tally->sums[SUM_CALLS] && !tally->unpaired))
			continue;
		tally->status |= status | markers->types[tally->type].status;
		markers->shown[markers->nr_shown++] = tally;
	}
	return 0;
}

/* The errors in its calls' lengths go either way, so they add up as squares. */
static bool tally_is_skewed(const struct pmr_rows *rows, const struct tally *tally)
{
	return rows->needs_rates && tally->sums[SUM_COUNTED] &&
	       pmr_too_short(tally->sums[SUM_COUNTED_TIME], (u64)sqrt(tally->doubts));
}

const struct pmr_region *pmr_rows_region(struct pmr_rows *rows, unsigned int index)
{
	struct pmr_markers *markers = rows->markers;
	const struct core_type *type;
	const struct tally *tally;
	const struct cells *cells;
	double cpus, dt_ns;
	bool skewed;

	if (!markers || index >= markers->nr_shown)
		return NULL;
	tally = markers->shown[index];
	type = &markers->types[tally->type];
	cells = &markers->cells;
	skewed = tally_is_skewed(rows, tally);
	cpus = pmr_occupancy_cpus(&tally->occupancy);
	dt_ns = skewed ? NAN : (double)tally->sums[SUM_COUNTED_TIME] / cpus;
	for (unsigned int i = 0; i < rows->nr_columns; i++) {
		cells->counts[i] = PMR_EMPTY;
		cells->members[i] = cpus;
	}
	for (unsigned int i = 0; tally->sums[SUM_COUNTED] && i < type->example->nr_taps; i++) {
		u32 cell = type->example->cells[i];

		cells->counts[cell] = tally->sums[SUM_CELLS + cell];
	}
	pmr_cells_rate(rows, cells, dt_ns);
	pmr_gauges_read(rows, &type->gauges, cells, dt_ns, type->metrics);
	markers->region = (struct pmr_region){
		.name = markers->names[tally->region],
		.scope = type->name,
		.calls = tally->sums[SUM_CALLS],
		.time_ns = tally->sums[SUM_TIME],
		.counted = tally->sums[SUM_COUNTED],
		.moved = tally->moved,
		.shared = tally->shared,
		.unpaired = tally->unpaired,
		.status = tally->status | (skewed ? PMR_STATUS_SKEWED : 0),
		.values = { cells->counts, cells->rates, type->metrics },
	};
	return &markers->region;
}
