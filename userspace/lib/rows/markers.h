/* SPDX-License-Identifier: MIT */
/* Markers: markers.c puts them in order, and regions.c pairs them and adds them up. */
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
};

/* One CPU's marker stream. The counts only matter when they differ between two markers. */
struct lane {
	struct member member;
	unsigned int type;
	u64 losses;
	u64 voids;
	u32 void_status; /* the latest */
	bool ended;
};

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
};

/* Whether the thread has stayed on this CPU since its last marker, which nothing then follows. */
bool pmr_thread_stayed(struct pmr_markers *markers, const struct lane *lane,
		       const struct pmuring_record_mark *mark);
int pmr_regions_mark(struct pmr_rows *rows, struct lane *lane, const struct pmuring_record *record);
/* No marker will come any more. */
void pmr_regions_finish(struct pmr_rows *rows);

#endif /* PMURING_ROWS_MARKERS_H */
