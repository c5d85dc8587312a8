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
	char name[PMURING_REGION_NAME_SIZE];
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
	struct open_call *outer; /* the one that its thread began before it */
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
	struct open_call *innermost;
	unsigned int depth;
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

static struct region_sums *sums_get(struct regions *regions, const struct marker_cpu *cpu,
				    u32 region)
{
	struct region_sums **sums = &regions->sums[region * regions->nr_types + cpu->type];
	struct pmr_source *source = regions->engine->source;
	const char *name;

	if (*sums)
		return *sums;
	*sums = pmr_arena_alloc(&regions->engine->arena, 1,
				sizeof(**sums) + nr_values(regions) * sizeof(u64));
	if (!*sums)
		return NULL;
	name = source->region ? source->region(source, region) : NULL;
	if (name)
		snprintf((*sums)->name, sizeof((*sums)->name), "%s", name);
	else
		snprintf((*sums)->name, sizeof((*sums)->name), "region%u", region);
	(*sums)->region = region;
	(*sums)->type = cpu->type;
	return pmr_arena_array(&regions->engine->arena, (*sums)->occupancy.open, regions->nr_cpus) ?
		       *sums :
		       NULL;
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

/* Ends the open call at *@link at @time_ns, and keeps its memory for another. */
static void call_close(struct regions *regions, struct marked_thread *thread,
		       struct open_call **link, u64 time_ns)
{
	struct open_call *open = *link;

	pmr_crossings_add(regions->engine, &regions->crossings, &open->sums->occupancy,
			  open->cpu->index, time_ns, -1);
	*link = open->outer;
	open->outer = regions->spare_calls;
	regions->spare_calls = open;
	thread->depth--;
}

/* Gives up on all but the innermost @kept of a thread's open calls. */
static void thread_abandon(struct regions *regions, struct marked_thread *thread, unsigned int kept)
{
	struct open_call **link = &thread->innermost;

	for (; kept; kept--)
		link = &(*link)->outer;
	while (*link) {
		sums_unpaired(regions, (*link)->sums, (*link)->time_ns);
		call_close(regions, thread, link, thread->time_ns);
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
		thread_abandon(regions, thread, 0);
	thread->cpu = cpu;
	thread->mark = *mark;
	thread->time_ns = record->time_ns;
	thread->cpu_losses = cpu->losses;
	thread->all_losses = regions->losses;
}

static int call_begin(struct regions *regions, struct marked_thread *thread,
		      struct region_sums *sums, const struct pmuring_record *record)
{
	size_t words = nr_values(regions) + regions->max_slots;
	const struct marker_cpu *cpu = thread->cpu;
	struct open_call *open;

	if (thread->depth == PMR_MAX_OPEN_REGIONS)
		thread_abandon(regions, thread, PMR_MAX_OPEN_REGIONS / 2);
	open = regions->spare_calls ?:
				      pmr_arena_alloc(&regions->engine->arena, 1,
						      sizeof(*open) + words * sizeof(u64));
	if (!open)
		return -ENOMEM;
	regions->spare_calls = open->outer;
	*open = (struct open_call){ thread->innermost, cpu,	   sums,	   record->mark,
				    record->time_ns,   cpu->voids, record->read_ns };
	thread->innermost = open;
	thread->depth++;
	pmr_crossings_add(regions->engine, &regions->crossings, &sums->occupancy, cpu->index,
			  record->time_ns, 1);
	memset(open->words, 0, nr_values(regions) * sizeof(u64));
	memcpy(open->words + nr_values(regions), record->total,
	       cpu->cursor.stream->info.nr_slots * sizeof(u64));
	return 0;
}

/* Puts the call's counts in the table, and returns its status. */
static u32 call_count(struct regions *regions, const struct open_call *open,
		      const struct marker_cpu *cpu, const struct pmuring_record *record)
{
	const u64 *begin = open->words + nr_values(regions);
	uint64_t *counts = regions->table.counts;
	u64 signs = 0;

	memset(counts, 0xff, regions->engine->columns.nr * sizeof(*counts));
	/* Each CPU has counters of its own, so two readings on different ones say nothing. */
	if (cpu != open->cpu || record->mark.migrations != open->mark.migrations)
		return PMURING_ROW_MOVED;
	if (cpu->voids != open->voids)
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
	return record->mark.switches != open->mark.switches ? PMURING_ROW_SHARED : 0;
}

/* Returns the link to the innermost open call of @region from *@link on, or to the list's end. */
static struct open_call **call_find(struct open_call **link, u32 region)
{
	while (*link && (*link)->mark.region != region)
		link = &(*link)->outer;
	return link;
}

/*
 * Calls inside this one have been added already, so that they count even if it never ends
 * or moves. It adds the rest, and tells the call around it what they came to together.
 */
static void call_add(const struct regions *regions, const struct pmuring_call *call,
		     struct open_call *open, struct open_call *outer)
{
	bool counted = !(call->status & ~PMURING_ROW_SHARED);
	u64 time_ns = call->end_ns - call->begin_ns, *inner = open->words;
	struct region_sums *sums = open->sums;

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

static void call_end(struct regions *regions, struct marked_thread *thread,
		     struct region_sums *sums, const struct pmuring_record *record)
{
	struct open_call **link = call_find(&thread->innermost, sums->region), *open = *link;
	struct pmuring_call call;

	if (!open) {
		sums_unpaired(regions, sums, record->time_ns);
		return;
	}
	call = (struct pmuring_call){
		.name = sums->name,
		.tid = record->mark.tid,
		.cpu = open->cpu->cursor.stream->info.domain,
		.begin_ns = pmr_since_t0(regions->engine, open->time_ns),
		.end_ns = pmr_since_t0(regions->engine, record->time_ns),
		.status = call_count(regions, open, thread->cpu, record),
		.counts = regions->table.counts,
	};
	if (in_range(regions, record->time_ns)) {
		double error_ns = (double)pmr_uneven_ns(thread->cpu->least_read_ns, open->read_ns,
							record->read_ns);

		open->sums->squared_errors += error_ns * error_ns;
		call_add(regions, &call, open, *call_find(&open->outer, sums->region));
		regions->engine->summary.status |= call.status & PMURING_STATUS_VOID;
		if (regions->take_call)
			regions->take_call(regions->context, &call);
	}
	call_close(regions, thread, link, record->time_ns);
}

int pmr_regions_mark(struct regions *regions, struct marker_cpu *cpu,
		     const struct pmuring_record *record)
{
	struct region_sums *sums = sums_get(regions, cpu, record->mark.region);
	u32 tid = record->mark.tid;
	struct marked_thread *thread = thread_find(regions, tid) ?: thread_new(regions, tid);

	if (!sums || (!thread && regions->nr_threads < PMR_MAX_MARKED_THREADS))
		return -ENOMEM;
	if (!thread) {
		sums_unpaired(regions, sums, record->time_ns);
		return 0;
	}
	if (pmr_crossings_reserve(&regions->crossings, thread->depth + 1, regions->engine->error))
		return -ENOMEM;
	thread_follow(regions, thread, cpu, record);
	if (record->type == PMURING_RECORD_BEGIN)
		return call_begin(regions, thread, sums, record);
	call_end(regions, thread, sums, record);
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
			thread_abandon(regions, thread, 0);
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
		.name = sums->name,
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
