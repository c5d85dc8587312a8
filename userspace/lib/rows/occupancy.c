// SPDX-License-Identifier: MIT
/*
 * Occupancy takes every crossing into and out of a region in order of time. A live run may hand
 * over one CPU's markers before another's earlier ones, so crossings wait here until nothing
 * earlier can come, and are then sorted.
 */
#include <stdlib.h>

#include "occupancy.h"

#define MIN_ROOM 1024

struct crossing {
	u64 time_ns;
	struct occupancy *occupancy;
	unsigned int cpu;
	int change;
};

static int crossing_compare(const void *left, const void *right)
{
	const struct crossing *a = left, *b = right;

	return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

static void crossing_apply(const struct crossing *crossing)
{
	struct occupancy *occupancy = crossing->occupancy;
	u64 time_ns = max_u64(crossing->time_ns, occupancy->since_ns);
	int *open = &occupancy->open[crossing->cpu];

	if (occupancy->cpus) {
		occupancy->wall_ns += time_ns - occupancy->since_ns;
		occupancy->cpu_ns += (time_ns - occupancy->since_ns) * occupancy->cpus;
	}
	occupancy->since_ns = time_ns;
	occupancy->cpus -= *open > 0;
	*open += crossing->change;
	occupancy->cpus += *open > 0;
}

void pmr_crossings_settle(struct crossings *crossings, u64 time_ns)
{
	size_t nr = crossings->nr, sorted = 1, done = 0;
	struct crossing *list = crossings->list;

	if (!nr)
		return;
	while (sorted < nr && list[sorted - 1].time_ns <= list[sorted].time_ns)
		sorted++;
	if (sorted < nr)
		qsort(list, nr, sizeof(*list), crossing_compare);
	for (; done < nr && list[done].time_ns <= time_ns; done++)
		crossing_apply(&list[done]);
	crossings->nr = nr - done;
	memmove(list, list + done, crossings->nr * sizeof(*list));
}

int pmr_crossings_reserve(struct crossings *crossings, size_t nr, struct pmr_error *error)
{
	size_t room;

	if (crossings->nr + nr <= crossings->room)
		return 0;
	pmr_crossings_settle(crossings, crossings->settled_ns);
	/* With half of the room free, sorting stays a small share of the work. */
	room = 2 * (crossings->nr + nr);
	if (room <= crossings->room)
		return 0;
	room = max_u64(room, max_u64(2 * crossings->room, MIN_ROOM));
	if (!pmr_resize(&crossings->list, room))
		return pmr_no_memory(error);
	crossings->room = room;
	return 0;
}

void pmr_crossings_add(const struct engine *engine, struct crossings *crossings,
		       struct occupancy *occupancy, unsigned int cpu, u64 time_ns, int change)
{
	time_ns = max_u64(pmr_since_t0(engine, time_ns), engine->range.from_ns);
	time_ns = engine->run->t0_ns + min_u64(time_ns, engine->range.to_ns);
	crossings->list[crossings->nr++] = (struct crossing){ time_ns, occupancy, cpu, change };
}
