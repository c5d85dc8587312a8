/* SPDX-License-Identifier: MIT */
/*
 * These calls describe a run or a capture, and its machine. Include libpmuring.h, not this file.
 *
 * What they return belongs to the handle and is read-only. Later releases may add fields at the
 * end of each struct. A call that takes an index returns NULL past the last.
 */
#ifndef LIBPMURING_DESCRIBE_H
#define LIBPMURING_DESCRIBE_H

struct pmuring_description {
	const char *host;
	const char *command; /* It is NULL if the options named none. */
	const char *cpu_model; /* This is an ID such as "GenuineIntel-6-55-7". */
	uint32_t flags; /* These are PMURING_CONFIG_*. */
	uint32_t machine_flags; /* These are PMURING_INFO_*. */
	/* Each of the three clocks is 0 when it is unknown. */
	uint64_t tsc_hz;
	uint64_t nominal_hz;
	uint64_t xclk_hz;
	uint64_t interval_ns;
	/* These give tick 0 on CLOCK_MONOTONIC and on the wall clock, once the run has started. */
	uint64_t t0_ns;
	uint64_t t0_realtime_ns;
	/* A flight recorder's window begins this long after tick 0. */
	uint64_t from_ns;
	/* If this is not 0, the window's markers before this time were overwritten. */
	uint64_t markers_from_ns;
	/* These two are known once the run or the window has ended. */
	uint64_t markers_lost;
	uint64_t markers_outside; /* They were set on CPUs that were not sampled. */
	/* An event that is counted on two units, as on a hybrid, is two of these. */
	uint32_t nr_events;
	/* A capture's rows begin with this many metrics of its own. The options added the rest. */
	uint32_t nr_recorded_metrics;
	/* The busiest CPU's reads took this long in a trial. It is 0 for a capture. */
	uint64_t tick_cost_ns;
};

/*
 * Returns the description as it stands now, so call it again after a start or a wait. It is NULL
 * only if the open failed before it reached a machine or a capture.
 */
const struct pmuring_description *pmuring_describe(struct pmuring *pmuring);

/* Returns tick 0 on CLOCK_MONOTONIC, once the run has started. */
uint64_t pmuring_t0_ns(const struct pmuring *pmuring);

/*
 * Returns what to add to @time_ns, which counts from tick 0, to get the wall clock's reading at that
 * time. It is t0_realtime_ns until the wall clock jumps.
 */
uint64_t pmuring_realtime_base(struct pmuring *pmuring, uint64_t time_ns);

/* Returns a jump of the wall clock. A live run knows those that the call above has come across. */
const struct pmuring_clock_step *pmuring_get_clock_step(const struct pmuring *pmuring,
							unsigned int index);

/* Returns a stream's layout. */
const struct pmuring_stream *pmuring_get_stream(const struct pmuring *pmuring, unsigned int stream);

/* Returns one of a stream's slots, which are the values in each of its records. */
const struct pmuring_slot *pmuring_get_slot(const struct pmuring *pmuring, unsigned int stream,
					    unsigned int slot);

/* Returns the name of the event in that slot. */
const char *pmuring_slot_name(const struct pmuring *pmuring, unsigned int stream,
			      unsigned int slot);

/* These return the machine's CPUs, its units, and the boxes that failed their probe. */
const struct pmuring_cpu *pmuring_get_cpu(const struct pmuring *pmuring, unsigned int cpu);
const struct pmuring_unit *pmuring_get_unit(const struct pmuring *pmuring, unsigned int unit);
const struct pmuring_box *pmuring_get_failed_box(const struct pmuring *pmuring, unsigned int index);

/* Returns a name such as "socket1.imc2", which is valid until the next such call. */
const char *pmuring_box_name(struct pmuring *pmuring, const struct pmuring_box *box);

/* Returns the name of a free-running unit's counter. A unit may lack some that have a name. */
const char *pmuring_counter_name(const struct pmuring *pmuring, unsigned int unit,
				 unsigned int counter);

#endif /* LIBPMURING_DESCRIBE_H */
