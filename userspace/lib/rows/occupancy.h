/* SPDX-License-Identifier: MIT */
/*
 * Occupancy is how many CPUs were inside a region at once. A region's rate is the program's: its
 * counts over the time for which any CPU was inside, and not over the CPUs' times added up.
 */
#ifndef PMURING_ROWS_OCCUPANCY_H
#define PMURING_ROWS_OCCUPANCY_H

#include "engine.h"

/* This is the time for which one region was occupied. */
struct occupancy {
	int *open; /* by CPU, how many calls have begun there and not ended */
	unsigned int cpus; /* how many CPUs have such a call */
	u64 since_ns;
	u64 wall_ns; /* the time for which there was at least one such CPU */
	u64 cpu_ns; /* the same, added up over the CPUs */
};

/* These are the entries into regions and the exits from them that are not in an occupancy yet. */
struct crossings {
	struct crossing *list; /* from malloc() */
	size_t nr;
	size_t room;
	u64 settled_ns; /* no marker that is still to be read is earlier than this */
};

/* Makes room for @nr more crossings. Returns 0 or -ENOMEM. */
int pmr_crossings_reserve(struct crossings *crossings, size_t nr, struct pmr_error *error);

/* A call that began on @cpu enters the region if @change is 1, and leaves it if that is -1. */
void pmr_crossings_add(const struct engine *engine, struct crossings *crossings,
		       struct occupancy *occupancy, unsigned int cpu, u64 time_ns, int change);

/* Moves the crossings up to @time_ns into their occupancies. */
void pmr_crossings_settle(struct crossings *crossings, u64 time_ns);

/* Returns the mean number of CPUs that were in the region while any was. */
static inline double pmr_occupancy_cpus(const struct occupancy *occupancy)
{
	return occupancy->wall_ns ? (double)occupancy->cpu_ns / (double)occupancy->wall_ns : 1;
}

#endif /* PMURING_ROWS_OCCUPANCY_H */
