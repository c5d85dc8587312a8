/* SPDX-License-Identifier: MIT */
/* Regions are made of calls. A call is a pair of markers that one thread has set. */
#ifndef PMURING_ROWS_REGIONS_H
#define PMURING_ROWS_REGIONS_H

#include "cursor.h"
#include "occupancy.h"

#define PMR_MAX_OPEN_REGIONS 4096 /* in one thread; the oldest then count as unpaired */
#define PMR_MAX_MARKED_THREADS 65536 /* inside regions at once */
#define THREAD_BUCKETS 1024

/* This is one CPU's marker stream. Losses and voids matter where they differ between two markers. */
struct marker_cpu {
	struct cursor cursor;
	struct counters counters;
	unsigned int index;
	unsigned int type; /* in the regions' core types */
	u32 unit;
	u32 least_read_ns; /* how long its quickest marker's reads took */
	u64 time_ns; /* of its last marker */
	u64 losses;
	u64 voids;
	u32 void_status; /* the latest */
	bool ended;
};

struct regions {
	struct engine *engine;
	void (*take_call)(void *context, const struct pmuring_call *call); /* may be NULL */
	void *context;
	unsigned int nr_cpus;
	unsigned int max_slots;
	u64 losses; /* of all CPUs */
	struct core_type *types;
	unsigned int nr_types;
	struct marked_thread *threads[THREAD_BUCKETS];
	unsigned int nr_threads;
	struct crossings crossings;
	struct open_call *spare_calls;
	/* These are by region and then by type. At the end, they are those that are shown. */
	struct region_sums **sums;
	unsigned int nr_shown;
	/* These hold the call or the region that is being handed out. */
	struct row_table table;
	struct cell *cells;
	struct pmuring_values values;
	struct pmuring_region_total total;
};

/* The @nr_cpus at @cpus have their cursors and counters, and get their types here. */
int pmr_regions_init(struct engine *engine, struct regions *regions, struct marker_cpu *cpus,
		     unsigned int nr_cpus);

/* Returns whether the thread has stayed on this CPU since its last marker, so that none is missing. */
bool pmr_thread_stayed(struct regions *regions, const struct marker_cpu *cpu,
		       const struct pmuring_record_mark *mark);

/* Takes the next marker. Each thread's must come in the order in which it set them. */
int pmr_regions_mark(struct regions *regions, struct marker_cpu *cpu,
		     const struct pmuring_record *record);

/* Call this once no more markers will come. Every region gets @status. */
int pmr_regions_finish(struct regions *regions, u32 status);

/* After that, this returns region @index, which is valid until the next call, or NULL. */
const struct pmuring_region_total *pmr_regions_get(struct regions *regions, unsigned int index);

#endif /* PMURING_ROWS_REGIONS_H */
