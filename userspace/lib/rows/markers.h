/* SPDX-License-Identifier: MIT */
/*
 * Markers: markers.c puts them in order, regions.c pairs them and adds them up, and occupancy.c
 * finds how many CPUs were in each region at once.
 */
#ifndef PMURING_ROWS_MARKERS_H
#define PMURING_ROWS_MARKERS_H

#include "engine.h"

#define THREAD_BUCKETS 1024

/* The CPUs whose marker streams have the same slots. */
struct core_type {
	const struct member *example;
	char name[PMURING_UNIT_NAME_SIZE];
	struct gauges gauges;
	double *metrics;
	u32 status; /* incomplete if it cannot count all that was asked for */
};

/* One CPU's marker stream. The counts only matter when they differ between two markers. */
struct lane {
	struct member member;
	unsigned int type;
	u64 time_ns; /* of its last marker */
	u64 losses;
	u64 voids;
	u32 void_status; /* the latest */
	bool ended;
};

/* The time that one region was occupied for. */
struct occupancy {
	int *open; /* by lane: the calls that began there and have not ended */
	unsigned int cpus; /* the lanes that have any */
	u64 since_ns;
	u64 wall_ns; /* for which there was at least one such lane */
	u64 cpu_ns; /* the same, added up over the lanes */
};

struct crossing;
struct tally;
struct thread;

struct pmr_markers {
	struct lane *lanes;
	unsigned int nr_lanes;
	struct lane **ready; /* those with a record to read */
	unsigned int nr_ready;
	unsigned int max_taps;
	u64 capacity;
	u64 losses;
	u64 read_ns;
	u64 settled_ns; /* no marker that is yet to be read is earlier */
	struct crossing *crossings; /* into and out of regions, and not yet in their occupancy */
	size_t nr_crossings;
	size_t crossings_room;
	struct core_type *types;
	unsigned int nr_types;
	struct thread *threads[THREAD_BUCKETS];
	unsigned int nr_threads;
	char *names[PMURING_MAX_REGIONS];
	struct tally **tallies; /* by region and then type */
	struct tally **shown; /* the same, without the holes */
	unsigned int nr_shown;
	struct cells cells; /* of the call or region that is being handed out */
	struct pmr_region region;
	bool finished;
};

/* Whether the thread has stayed on this CPU since its last marker, which nothing then follows. */
bool pmr_thread_stayed(struct pmr_markers *markers, const struct lane *lane,
		       const struct pmuring_record_mark *mark);
int pmr_regions_mark(struct pmr_rows *rows, struct lane *lane, const struct pmuring_record *record);
/* No marker will come any more. Every region gets @status. */
int pmr_regions_finish(struct pmr_rows *rows, u32 status);

/* Where the range begins, from t0. */
static inline u64 pmr_range_begin_ns(const struct pmr_rows *rows)
{
	return max_u64(rows->config.from_ns, rows->run->from_ns);
}

/* Makes room for @nr more crossings. Returns 0 or -ENOMEM. */
int pmr_occupancy_reserve(struct pmr_rows *rows, size_t nr);
/* A call that began on @lane enters the region if @change is 1, and leaves it if that is -1. */
void pmr_occupancy_cross(struct pmr_rows *rows, struct occupancy *occupancy,
			 const struct lane *lane, u64 time_ns, int change);
/* Takes in the crossings up to @time_ns. */
void pmr_occupancy_settle(struct pmr_rows *rows, u64 time_ns);

/* The mean number of CPUs that were in the region while any was. */
static inline double pmr_occupancy_cpus(const struct occupancy *occupancy)
{
	return occupancy->wall_ns ? (double)occupancy->cpu_ns / (double)occupancy->wall_ns : 1;
}

#endif /* PMURING_ROWS_MARKERS_H */
