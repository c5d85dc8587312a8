/* SPDX-License-Identifier: MIT */
/*
 * A run's description is all that is needed to turn its records into rows. A live run and its
 * capture give the same one. It owns its arrays and strings, which come from malloc().
 */
#ifndef PMURING_RUN_H
#define PMURING_RUN_H

#include "base/error.h"
#include "machine.h"
#include "selection.h"

struct pmr_stream_desc {
	struct pmuring_stream info;
	struct pmuring_slot *slots;
};

struct pmr_run {
	char *host;
	char *command; /* It is NULL or empty if there was none. */
	struct pmr_machine machine;
	struct pmr_selection selection;
	u32 flags; /* These are PMURING_CONFIG_*. */
	u64 interval_ns;
	u64 t0_ns;
	u64 t0_realtime_ns;
	/* A window begins this long after t0. An idle record may reach back further. */
	u64 from_ns;
	/* If this is not 0, the window's markers before it were overwritten. */
	u64 markers_from_ns;
	struct pmr_stream_desc *streams;
	unsigned int nr_streams;
	u32 *unsampled_cpus; /* These were asked for, and can count none of the events. */
	unsigned int nr_unsampled_cpus;

	/* These two are known once the run, or the window, has ended. */
	u64 markers_lost;
	u64 markers_outside;
	bool cut_short; /* Its capture ends early or is damaged, so those two may be too low. */

	/* These are the wall clock's jumps, in order. A live run learns of them as it goes. */
	struct pmuring_clock_step *clock_steps;
	unsigned int nr_clock_steps;
};

void pmr_run_free(struct pmr_run *run);

/* Returns every PMURING_UNIT_* flag that the unit of some event has. */
u32 pmr_run_unit_flags(const struct pmr_run *run);

/* Returns 0 or -ENOMEM. */
int pmr_run_add_clock_step(struct pmr_run *run, const struct pmuring_clock_step *step);

/* Returns what to add to @time_ns, which counts from t0, for the wall clock's reading then. */
u64 pmr_run_realtime_base(const struct pmr_run *run, u64 time_ns);

/* Returns how many of the grid's samples a record stands for. */
static inline u32 pmr_record_samples(const struct pmuring_record *record)
{
	if (record->type == PMURING_RECORD_IDLE)
		return record->idle_ticks;
	return record->type == PMURING_RECORD_SAMPLE;
}

/*
 * Returns the tick of the first row that a record belongs to. A pause or a stop lies between two
 * ticks.
 */
static inline u64 pmr_record_first_tick(const struct pmuring_record *record)
{
	if (record->type == PMURING_RECORD_BASELINE && !record->tick &&
	    !(record->status & PMURING_STATUS_PAUSED))
		return 0;
	return record->tick + 1 - pmr_record_samples(record);
}

/* A source hands out a run's records, from the rings or from a capture. */
struct pmr_source {
	struct pmr_run *run;
	bool totals_only_rise; /* The module only adds to its totals, but a file can hold anything. */
	/*
	 * Points @records at a stream's oldest unread records, which lie record_bytes
	 * apart and stay valid until consumed. Returns how many, -EAGAIN if more may
	 * come, 0 if none will, or another negative errno with @error set. It never
	 * waits. A stream that was cut short ends without STOP, and a flight
	 * recorder's window begins without BASELINE.
	 */
	long (*peek)(struct pmr_source *source, unsigned int stream, const void **records,
		     struct pmr_error *error);
	void (*consume)(struct pmr_source *source, unsigned int stream, size_t count);
	/*
	 * Returns whether a stream that has ended is known to have had no further record by the
	 * time of the others' last. That is so for a CPU that stayed offline.
	 */
	bool (*fell_silent)(struct pmr_source *source, unsigned int stream);
	/* Returns how many unread records a ring holds. It is NULL where nothing can overflow. */
	size_t (*backlog)(struct pmr_source *source, unsigned int stream);
	/* Returns the name of a region that a peeked marker names, or NULL. */
	const char *(*region)(struct pmr_source *source, unsigned int region);

	/*
	 * Brings the run's clock steps up to @time_ns, from t0. It is NULL where they are complete.
	 */
	void (*read_clock)(struct pmr_source *source, u64 time_ns);
};

#endif /* PMURING_RUN_H */
