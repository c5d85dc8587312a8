/* SPDX-License-Identifier: GPL-2.0 */
/*
 * What a backend is given, and the operations that it provides.
 *
 * A backend gets hold of counters and reads them. Each stream has one set of counters, and all the
 * sets of one sampler belong to its job. The operations come in this order:
 *
 *	CONFIGURE	init, describe; then read and verify, only to time them
 *	START		prepare (once for the job), enable
 *	each tick	read, and now and then verify
 *	a pause		disable, and later enable again
 *	STOP		disable, release (once for the job)
 *	close		uninit
 */
#ifndef PMURING_COUNTERS_H
#define PMURING_COUNTERS_H

#include "hw/topology.h"

/* What a sampler asks of the backends. */
struct pmr_job {
	struct pid *pid; /* This process opened the sampler. */
	struct mm_struct *mm; /* This is its address space, whose mappings may be gone. */
	struct pmuring_event *events;
	unsigned int nr_events;
	struct cpumask cpus; /* These CPUs are sampled. */
	struct cpumask reader_cpus; /* The caller chose these, if any, to read the wider units. */
	bool incomplete; /* Something that it should count has run on a CPU that is not sampled. */

	/* The direct backend lists its sets here, and notes the PMU that it keeps perf off. */
	struct list_head direct;
	const struct pmr_unit *reserved;
};

/* The events that one box counts for a set, as indices into the job's events. */
struct pmr_part {
	const struct pmr_unit *unit;
	const struct pmr_box *box;
	unsigned int nr;
	u16 which[PMR_MAX_BOX_EVENTS];
};

/* A set of counters in one domain that are read together. Each event of a part has a slot. */
struct pmr_counters {
	const struct pmr_backend *backend;
	void *state; /* This is the backend's own. */
	u64 *values; /* These are the slots' values as of the last read. */

	/* The backend fills in these when it describes the set. */
	u64 wrap_ns; /* The fastest counter cannot wrap sooner than this. */
	u64 slack_ns; /* A counter's value may be this much out of date. */
	u64 max_per_us; /* No counter gains more than this in a microsecond. */
	bool unreserved; /* perf may take the counters at any time, so each tick verifies them. */
	struct pmuring_slot *slots;

	bool enabled;
	struct pmr_job *job;
	struct list_head link; /* The backend may keep the set in a list of the job. */
	enum pmuring_scope scope;
	u32 domain;
	unsigned int cpu; /* This CPU reads them, or did so last. */
	unsigned int reader; /* This decides which of the domain's chosen readers that is. */
	unsigned int nr_slots;
	unsigned int nr_parts;
	struct pmr_part parts[];
};

/*
 * Those that return an int give 0, or an errno with @why set. Unless a comment says otherwise they
 * may sleep, and are called under pmr_lock() or from a hotplug callback.
 */
struct pmr_backend {
	/* These allocate and free the state, without pmr_lock(). A failed init leaves none. */
	int (*init)(struct pmr_counters *counters);
	void (*uninit)(struct pmr_counters *counters);
	/* Fills in the slots and the limits as if all counters were free, and takes none. */
	int (*describe)(struct pmr_counters *counters, struct pmuring_refusal *why);

	/* Takes what the job's sets need in common. Release follows a failed prepare too. */
	int (*prepare)(struct pmr_job *job, struct pmuring_refusal *why);
	void (*release)(struct pmr_job *job);

	/* Starts the counters, and describes them anew. @resume says that the run is under way. */
	int (*enable)(struct pmr_counters *counters, bool resume, struct pmuring_refusal *why);
	void (*disable)(struct pmr_counters *counters);

	/*
	 * Reads all the counters, on their CPU and with interrupts off. A slot that accumulates
	 * adds its counter's gain to its entry in @values, and any other stores there what it read.
	 * Each entry also goes to @copy, which may be @values. Returns the gains or'ed together, or
	 * U64_MAX if a read failed.
	 */
	u64 (*read)(struct pmr_counters *counters, u64 *values, u64 *copy);
	/* Returns whether the counters still count what they should. It is called as read is. */
	bool (*verify)(struct pmr_counters *counters);
	/* Returns what a slot's counter read last. It is called on any CPU, with no lock held. */
	u64 (*raw)(const struct pmr_counters *counters, unsigned int slot);
};

/* Returns whether their CPU is online. If it is not, neither is any other that could read them. */
static inline bool pmr_counters_reachable(const struct pmr_counters *counters)
{
	return cpumask_test_cpu(counters->cpu, &pmr_usable_cpus);
}

static inline int pmr_refuse(struct pmuring_refusal *why, enum pmuring_reason reason, int err)
{
	why->reason = reason;
	return err;
}

#endif /* PMURING_COUNTERS_H */
