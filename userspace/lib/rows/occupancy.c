// SPDX-License-Identifier: MIT
/*
 * How many CPUs were inside a region at once. A region's rate is the program's: its counts over
 * the time for which any CPU was inside, and not over the CPUs' times added up.
 *
 * That takes every crossing into and out of the region in order of time. A live run may hand
 * over one CPU's markers before another's earlier ones, so crossings wait here until nothing
 * earlier can come, and are then sorted.
 */
#include <stdlib.h>

#include "markers.h"

#define MIN_ROOM 1024

struct crossing {
	u64 time_ns;
	struct occupancy *occupancy;
	unsigned int lane;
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
	int *open = &occupancy->open[crossing->lane];

	if (occupancy->cpus) {
		occupancy->wall_ns += time_ns - occupancy->since_ns;
		occupancy->cpu_ns += (time_ns - occupancy->since_ns) * occupancy->cpus;
	}
	occupancy->since_ns = time_ns;
	occupancy->cpus -= *open > 0;
	*open += crossing->change;
	occupancy->cpus += *open > 0;
}

void pmr_occupancy_settle(struct pmr_rows *rows, u64 time_ns)
{
	struct pmr_markers *markers = rows->markers;
	struct crossing *crossings = markers->crossings;
	size_t nr = markers->nr_crossings, sorted = 1, done = 0;

	if (!nr)
		return;
	while (sorted < nr && crossings[sorted - 1].time_ns <= crossings[sorted].time_ns)
		sorted++;
	if (sorted < nr)
		qsort(crossings, nr, sizeof(*crossings), crossing_compare);
	for (; done < nr && crossings[done].time_ns <= time_ns; done++)
		crossing_apply(&crossings[done]);
	markers->nr_crossings = nr - done;
	memmove(crossings, crossings + done, markers->nr_crossings * sizeof(*crossings));
}

int pmr_occupancy_reserve(struct pmr_rows *rows, size_t nr)
{
	struct pmr_markers *markers = rows->markers;
	struct crossing *crossings;
	size_t room;

	if (markers->nr_crossings + nr <= markers->crossings_room)
		return 0;
	pmr_occupancy_settle(rows, markers->settled_ns);
	/* With half of the room free, sorting stays a small share of the work. */
	room = 2 * (markers->nr_crossings + nr);
	if (room <= markers->crossings_room)
		return 0;
	room = max_u64(room, max_u64(2 * markers->crossings_room, MIN_ROOM));
	crossings = reallocarray(markers->crossings, room, sizeof(*crossings));
	if (!crossings)
		return pmr_no_memory(rows->error);
	markers->crossings = crossings;
	markers->crossings_room = room;
	return 0;
}

void pmr_occupancy_cross(struct pmr_rows *rows, struct occupancy *occupancy,
			 const struct lane *lane, u64 time_ns, int change)
{
	struct pmr_markers *markers = rows->markers;

	time_ns = max_u64(time_ns, rows->t0_ns + pmr_range_begin_ns(rows));
	if (rows->config.to_ns)
		time_ns = min_u64(time_ns, rows->t0_ns + rows->config.to_ns);
	markers->crossings[markers->nr_crossings++] =
		(struct crossing){ time_ns, occupancy, lane - markers->lanes, change };
}
