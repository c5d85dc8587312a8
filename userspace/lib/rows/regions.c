// SPDX-License-Identifier: MIT
/* These functions pair each thread's markers, and add the calls up by region. */
#include <math.h>
#include <stdio.h>

#include "base/units.h"
#include "regions.h"
#include "scope.h"

/* These are the CPUs whose marker streams have the same counters. */
struct core_type {
	const struct marker_cpu *example;
	const char *name;
	u32 status; /* incomplete, if they cannot count all that was asked for */
};

/* These are the values that calls add up to. The counts follow them, by column. */
enum {
	SUM_TIME,
	SUM_COUNTED_TIME,
	SUM_CALLS,
	SUM_COUNTED,
	SUM_CELLS
};

struct region_sums {
	u32 region;
	u32 type;
	u32 status;
	u64 moved;
	u64 shared;
	u64 unpaired;
	double squared_errors; /* the squares of how far off each counted call's length could be */
	struct occupancy occupancy;
	u64 values[];
};

/* This is a call that has begun. */
struct open_call {
	const struct marker_cpu *cpu;
	struct region_sums *sums;
	struct pmuring_record_mark mark;
	u64 time_ns;
	u64 voids;
	u32 read_ns;
	/* These are what calls of the same region inside it have added, and its totals by slot. */
	u64 words[];
};

struct marked_thread {
	struct marked_thread *next;
	const struct marker_cpu *cpu; /* these are of its last marker */
	struct pmuring_record_mark mark;
	u64 time_ns;
	u64 cpu_losses;
	u64 all_losses;
	struct open_call **frames; /* allocated up to room, and kept for reuse */
	unsigned int depth;
	unsigned int room;
};

static size_t nr_values(const struct regions *regions)
{
	return SUM_CELLS + regions->engine->columns.nr;
}

static bool in_range(const struct regions *regions, u64 time_ns)
{
	const struct engine *engine = regions->engine;
	u64 since_ns = pmr_since_t0(engine, time_ns);

	return since_ns >= engine->range.from_ns && since_ns < engine->range.to_ns;
}

static bool same_counters(const struct marker_cpu *a, const struct marker_cpu *b)
{
	const struct counter *other = b->counters.list;

	for_each_counter(counter, &a->counters)
		if (other == b->counters.end || counter->column != other++->column)
			return false;
	return other == b->counters.end && a->unit == b->unit;
}

static int type_find(struct regions *regions, struct marker_cpu *cpu)
{
	const struct pmr_coverage *coverage = &regions->engine->coverage;
	struct core_type *type;

	for (; cpu->type < regions->nr_types; cpu->type++)
		if (same_counters(regions->types[cpu->type].example, cpu))
			return 0;
	type = &regions->types[regions->nr_types++];
	*type = (struct core_type){ cpu, pmr_core_type_scope(regions->engine, cpu->unit) };
	for (unsigned int i = 0; i < coverage->nr_shortfalls; i++)
		if (coverage->shortfalls[i].unit == cpu->unit)
			type->status = PMURING_STATUS_INCOMPLETE;
	return type->name ? 0 : -ENOMEM;
}

int pmr_regions_init(struct engine *engine, struct regions *regions, struct marker_cpu *cpus,
		     unsigned int nr_cpus)
{
	struct arena *arena = &engine->arena;

	regions->engine = engine;
	regions->nr_cpus = nr_cpus;
	if (!pmr_arena_array(arena, regions->types, nr_cpus) ||
	    !pmr_arena_array(arena, regions->cells, engine->columns.nr))
		return -ENOMEM;
	for (struct marker_cpu *cpu = cpus; cpu < cpus + nr_cpus; cpu++) {
		regions->max_slots = max_u64(regions->max_slots, cpu->cursor.stream->info.nr_slots);
		if (type_find(regions, cpu))
			return -ENOMEM;
	}
	if (!pmr_arena_array(arena, regions->sums, (size_t)PMURING_MAX_REGIONS * regions->nr_types))
		return -ENOMEM;
	return pmr_table_init(&regions->table, &engine->columns, 1, arena);
}

static void occupancy_cross(struct regions *regions, struct region_sums *sums,
			    const struct marker_cpu *cpu, u64 time_ns, int change)
{
	pmr_crossings_add(regions->engine, &regions->crossings, &sums->occupancy, cpu->index,
			  time_ns, change);
}

static struct region_sums *sums_get(struct regions *regions, const struct marker_cpu *cpu,
				    u32 region)
{
	struct region_sums **sums = &regions->sums[region * regions->nr_types + cpu->type];
	struct pmr_source *source = regions->engine->source;

	if (*sums)
		return *sums;
	if (!regions->names[region]) {
		const char *name = source->region ? source->region(source, region) : NULL;
		char *copy = pmr_arena_alloc(&regions->engine->arena, 1, PMURING_REGION_NAME_SIZE);

		if (!copy)
			return NULL;
		if (name)
			snprintf(copy, PMURING_REGION_NAME_SIZE, "%s", name);
		else
			snprintf(copy, PMURING_REGION_NAME_SIZE, "region%u", region);
		regions->names[region] = copy;
	}
	*sums = pmr_arena_alloc(&regions->engine->arena, 1,
				sizeof(**sums) + nr_values(regions) * sizeof(u64));
	if (!*sums)
		return NULL;
	(*sums)->region = region;
	(*sums)->type = cpu->type;
	(*sums)->occupancy.open = pmr_arena_alloc(&regions->engine->arena, regions->nr_cpus,
						  sizeof(int));
	return (*sums)->occupancy.open ? *sums : NULL;
}

static void sums_unpaired(const struct regions *regions, struct region_sums *sums, u64 time_ns)
{
	if (!in_range(regions, time_ns))
		return;
	sums->unpaired++;
	sums->status |= PMURING_ROW_UNPAIRED;
}

static struct marked_thread *thread_find(struct regions *regions, u32 tid)
{
	struct marked_thread *thread = regions->threads[tid % THREAD_BUCKETS];

	while (thread && thread->mark.tid != tid)
		thread = thread->next;
	return thread;
}

bool pmr_thread_stayed(struct regions *regions, const struct marker_cpu *cpu,
		       const struct pmuring_record_mark *mark)
{
	const struct marked_thread *thread = thread_find(regions, mark->tid);

	return thread && thread->cpu == cpu && thread->mark.migrations == mark->migrations;
}

/* A thread that is inside no region has nothing to remember, so its place can be taken. */
static struct marked_thread *thread_new(struct regions *regions, u32 tid)
{
	struct marked_thread **bucket = &regions->threads[tid % THREAD_BUCKETS], *thread = *bucket;

	while (thread && thread->depth)
		thread = thread->next;
	if (!thread && regions->nr_threads < PMR_MAX_MARKED_THREADS) {
		thread = pmr_arena_alloc(&regions->engine->arena, 1, sizeof(*thread));
		if (!thread)
			return NULL;
		thread->next = *bucket;
		*bucket = thread;
		regions->nr_threads++;
	}
	if (thread)
		thread->cpu = NULL;
	return thread;
}

/* Takes frame @index off the stack, and keeps its memory just above the top. */
static void thread_pop(struct marked_thread *thread, unsigned int index)
{
	struct open_call *frame = thread->frames[index];

	for (thread->depth--; index < thread->depth; index++)
		thread->frames[index] = thread->frames[index + 1];
	thread->frames[index] = frame;
}

/* Gives up on the oldest @nr open regions. */
static void thread_abandon(struct regions *regions, struct marked_thread *thread, unsigned int nr)
{
	for (unsigned int i = 0; i < nr; i++) {
		const struct open_call *frame = thread->frames[i];

		sums_unpaired(regions, frame->sums, frame->time_ns);
		occupancy_cross(regions, frame->sums, frame->cpu, thread->time_ns, -1);
	}
	thread->depth -= nr;
	for (unsigned int i = 0; i < thread->depth; i++) {
		struct open_call *frame = thread->frames[i];

		thread->frames[i] = thread->frames[i + nr];
		thread->frames[i + nr] = frame;
	}
}

/* Forgets the open regions if their ends may have been lost, or belong to another thread. */
static void thread_follow(struct regions *regions, struct marked_thread *thread,
			  const struct marker_cpu *cpu, const struct pmuring_record *record)
{
	const struct pmuring_record_mark *mark = &record->mark;
	bool stayed = thread->cpu == cpu && thread->mark.migrations == mark->migrations;
	bool lost = stayed ? thread->cpu_losses != cpu->losses :
			     thread->all_losses != regions->losses;

	if (lost || record->time_ns < thread->time_ns ||
	    (int)(mark->switches - thread->mark.switches) < 0 ||
	    (int)(mark->migrations - thread->mark.migrations) < 0)
		thread_abandon(regions, thread, thread->depth);
	thread->cpu = cpu;
	thread->mark = *mark;
	thread->time_ns = record->time_ns;
	thread->cpu_losses = cpu->losses;
	thread->all_losses = regions->losses;
}

static struct open_call *thread_push(struct regions *regions, struct marked_thread *thread)
{
	size_t words = nr_values(regions) + regions->max_slots;
	struct open_call **frames = thread->frames;

	if (thread->depth == PMR_MAX_OPEN_REGIONS)
		thread_abandon(regions, thread, PMR_MAX_OPEN_REGIONS / 2);
	if (thread->depth == thread->room) {
		unsigned int room = thread->room * 2 ?: 4;

		frames = pmr_arena_alloc(&regions->engine->arena, room, sizeof(*frames));
		if (!frames)
			return NULL;
		for (unsigned int i = 0; i < thread->room; i++)
			frames[i] = thread->frames[i];
		thread->frames = frames;
		thread->room = room;
	}
	if (!frames[thread->depth])
		frames[thread->depth] = pmr_arena_alloc(&regions->engine->arena, 1,
							sizeof(**frames) + words * sizeof(u64));
	return frames[thread->depth] ? frames[thread->depth++] : NULL;
}

static int region_begin(struct regions *regions, struct marked_thread *thread,
			struct region_sums *sums, const struct pmuring_record *record)
{
	struct open_call *frame = thread_push(regions, thread);
	const struct marker_cpu *cpu = thread->cpu;

	if (!frame)
		return pmr_no_memory(regions->engine->error);
	*frame = (struct open_call){ cpu,	 sums,		 record->mark, record->time_ns,
				     cpu->voids, record->read_ns };
	occupancy_cross(regions, sums, cpu, record->time_ns, 1);
	memset(frame->words, 0, nr_values(regions) * sizeof(u64));
	memcpy(frame->words + nr_values(regions), record->total,
	       cpu->cursor.stream->info.nr_slots * sizeof(u64));
	return 0;
}

/* Puts the call's counts in the table, and returns its status. */
static u32 call_count(struct regions *regions, const struct open_call *frame,
		      const struct marker_cpu *cpu, const struct pmuring_record *record)
{
	const u64 *begin = frame->words + nr_values(regions);
	uint64_t *counts = regions->table.counts;
	u64 signs = 0;

	memset(counts, 0xff, regions->engine->columns.nr * sizeof(*counts));
	/* Each CPU has counters of its own, so two readings on different ones say nothing. */
	if (cpu != frame->cpu || record->mark.migrations != frame->mark.migrations)
		return PMURING_ROW_MOVED;
	if (cpu->voids != frame->voids)
		return cpu->void_status;
	for_each_counter(counter, &cpu->counters)
		signs |= record->total[counter->slot] - begin[counter->slot];
	if ((s64)signs < 0)
		return PMURING_STATUS_FAULT;
	for_each_counter(counter, &cpu->counters) {
		uint64_t *count = &counts[counter->column];

		*count = (*count == PMURING_EMPTY ? 0 : *count) + record->total[counter->slot] -
			 begin[counter->slot];
	}
	return record->mark.switches != frame->mark.switches ? PMURING_ROW_SHARED : 0;
}

/* Returns the index of the innermost open call of @region below frame @above, or -1. */
static int thread_search(const struct marked_thread *thread, int above, u32 region)
{
	while (--above >= 0 && thread->frames[above]->mark.region != region)
		;
	return above;
}

/*
 * Calls inside this one have been added already, so that they count even if it never ends
 * or moves. It adds the rest, and tells the call around it what they came to together.
 */
static void call_add(const struct regions *regions, const struct pmuring_call *call,
		     struct open_call *frame, struct open_call *outer)
{
	bool counted = !(call->status & ~PMURING_ROW_SHARED);
	u64 time_ns = call->end_ns - call->begin_ns, *inner = frame->words;
	struct region_sums *sums = frame->sums;

	sums->status |= call->status;
	sums->moved += !!(call->status & PMURING_ROW_MOVED);
	sums->shared += !!(call->status & PMURING_ROW_SHARED);
	for (size_t i = 0; i < nr_values(regions); i++) {
		u64 whole = inner[i];

		if (i == SUM_TIME || (i == SUM_COUNTED_TIME && counted))
			whole = time_ns;
		else if (i == SUM_CALLS || (i == SUM_COUNTED && counted))
			whole++;
		else if (i >= SUM_CELLS && call->counts[i - SUM_CELLS] != PMURING_EMPTY)
			whole = call->counts[i - SUM_CELLS];
		sums->values[i] += whole - inner[i];
		if (outer)
			outer->words[i] += whole;
	}
}

static void region_end(struct regions *regions, struct marked_thread *thread,
		       struct region_sums *sums, const struct pmuring_record *record)
{
	int index = thread_search(thread, (int)thread->depth, sums->region), outer;
	struct open_call *frame;
	struct pmuring_call call;

	if (index < 0) {
		sums_unpaired(regions, sums, record->time_ns);
		return;
	}
	frame = thread->frames[index];
	outer = thread_search(thread, index, sums->region);
	call = (struct pmuring_call){
		.name = regions->names[sums->region],
		.tid = record->mark.tid,
		.cpu = frame->cpu->cursor.stream->info.domain,
		.begin_ns = pmr_since_t0(regions->engine, frame->time_ns),
		.end_ns = pmr_since_t0(regions->engine, record->time_ns),
		.status = call_count(regions, frame, thread->cpu, record),
		.counts = regions->table.counts,
	};
	occupancy_cross(regions, frame->sums, frame->cpu, record->time_ns, -1);
	if (in_range(regions, record->time_ns)) {
		double error_ns = (double)pmr_uneven_ns(thread->cpu->least_read_ns, frame->read_ns,
							record->read_ns);

		frame->sums->squared_errors += error_ns * error_ns;
		call_add(regions, &call, frame, outer < 0 ? NULL : thread->frames[outer]);
		regions->engine->summary.status |= call.status & PMURING_STATUS_VOID;
		if (regions->take_call)
			regions->take_call(regions->context, &call);
	}
	thread_pop(thread, index);
}

int pmr_regions_mark(struct regions *regions, struct marker_cpu *cpu,
		     const struct pmuring_record *record)
{
	struct region_sums *sums = sums_get(regions, cpu, record->mark.region);
	u32 tid = record->mark.tid;
	struct marked_thread *thread = thread_find(regions, tid) ?: thread_new(regions, tid);

	if (!sums || (!thread && regions->nr_threads < PMR_MAX_MARKED_THREADS))
		return pmr_no_memory(regions->engine->error);
	if (!thread) {
		sums_unpaired(regions, sums, record->time_ns);
		return 0;
	}
	if (pmr_crossings_reserve(&regions->crossings, thread->depth + 1, regions->engine->error))
		return -ENOMEM;
	thread_follow(regions, thread, cpu, record);
	if (record->type == PMURING_RECORD_BEGIN)
		return region_begin(regions, thread, sums, record);
	region_end(regions, thread, sums, record);
	return 0;
}

int pmr_regions_finish(struct regions *regions, u32 status)
{
	for (unsigned int i = 0; i < THREAD_BUCKETS; i++) {
		for (struct marked_thread *thread = regions->threads[i]; thread;
		     thread = thread->next) {
			if (pmr_crossings_reserve(&regions->crossings, thread->depth,
						  regions->engine->error))
				return -ENOMEM;
			thread_abandon(regions, thread, thread->depth);
		}
	}
	pmr_crossings_settle(&regions->crossings, NEVER);
	for (unsigned int i = 0; i < PMURING_MAX_REGIONS * regions->nr_types; i++) {
		struct region_sums *sums = regions->sums[i];

		if (!sums || (!sums->values[SUM_CALLS] && !sums->unpaired))
			continue;
		sums->status |= status | regions->types[sums->type].status;
		regions->sums[regions->nr_shown++] = sums;
	}
	return 0;
}

/* The errors in its calls' lengths go either way, so they add up as squares. */
static bool sums_are_skewed(const struct regions *regions, const struct region_sums *sums)
{
	return regions->engine->columns.needs_rates && sums->values[SUM_COUNTED] &&
	       pmr_too_short(sums->values[SUM_COUNTED_TIME], (u64)sqrt(sums->squared_errors));
}

/* Fills the table with a region's counts, rates and metrics. */
static void values_fill(struct regions *regions, const struct region_sums *sums, bool skewed)
{
	const struct columns *columns = &regions->engine->columns;
	double cpus = pmr_occupancy_cpus(&sums->occupancy), dt_ns[PMR_VECTOR_SIZE] = {};
	const struct row_table *table = &regions->table;

	dt_ns[0] = skewed ? NAN : (double)sums->values[SUM_COUNTED_TIME] / cpus;
	for (u32 i = 0; i < columns->nr; i++) {
		regions->cells[i] = (struct cell){ .members = cpus };
		pmr_table_clear(table, i, 0, 1, true);
	}
	for (u32 i = 0; i < columns->layout.nr_metrics; i++)
		table->metrics[i] = NAN;
	for_each_counter(counter, &regions->types[sums->type].example->counters) {
		u64 count = sums->values[SUM_CELLS + counter->column];

		regions->cells[counter->column].counted_by = 1;
		if (!sums->values[SUM_COUNTED])
			continue;
		table->counts[counter->column] = count;
		table->rates[counter->column] = (double)count *
						(dt_ns[0] ? NSEC_PER_SEC / dt_ns[0] : NAN);
	}
	pmr_table_derive(table, 0, 1, regions->cells, dt_ns);
	regions->values = pmr_table_values(table, 0);
}

const struct pmuring_region_total *pmr_regions_get(struct regions *regions, unsigned int index)
{
	const struct region_sums *sums;
	bool skewed;

	if (index >= regions->nr_shown)
		return NULL;
	sums = regions->sums[index];
	skewed = sums_are_skewed(regions, sums);
	values_fill(regions, sums, skewed);
	regions->total = (struct pmuring_region_total){
		.name = regions->names[sums->region],
		.scope = regions->types[sums->type].name,
		.calls = sums->values[SUM_CALLS],
		.time_ns = sums->values[SUM_TIME],
		.counted = sums->values[SUM_COUNTED],
		.moved = sums->moved,
		.shared = sums->shared,
		.unpaired = sums->unpaired,
		.status = sums->status | (skewed ? PMURING_ROW_SKEWED : 0),
		.values = &regions->values,
	};
	return &regions->total;
}
