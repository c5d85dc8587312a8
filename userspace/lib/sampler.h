/* SPDX-License-Identifier: MIT */
/* One run of the module: events and CPUs in, a pmr_source out. */
#ifndef PMURING_SAMPLER_H
#define PMURING_SAMPLER_H

#include <sys/types.h>

#include "run.h"

#define PMR_DEFAULT_INTERVAL_NS 100000000ULL

/* Zero is the default for every field. */
struct pmr_request {
	const char *const *events; /* lists as -e takes them, then NULL */
	const char *const *metrics; /* the same for -M */
	const char *cpu_model;
	const char *events_dir;
	const char *cpus; /* such as "0-3,8" */
	const char *uncore_cpus;
	pid_t pid; /* with PMURING_CONFIG_TASK */
	u32 flags; /* PMURING_CONFIG_* */
	u64 interval_ns;
	u64 duration_ns;
	u64 keep_last_ns; /* with PMURING_CONFIG_OVERWRITE: how far back the rings reach */
	u64 latency_ns; /* how long a record may wait for the reader; 0 for long batches */
	bool markers;
	bool load_module;
	bool pause_watchdog;
};

struct pmr_ring;

struct pmr_sampler {
	struct pmr_source source;
	struct pmr_run run;
	int fd; /* poll it: POLLIN for records, POLLPRI when frozen, POLLHUP once stopped */
	struct pmuring_config config; /* as the module answered it */
	/* The rest is private. */
	struct pmr_ring *rings;
	struct pmuring_region region;
	int guard;
	bool pause_watchdog;
	bool stopped;
};

/* Resolves, configures and maps; touches no register. Close it even when this fails. */
int pmr_sampler_open(struct pmr_sampler *sampler, const struct pmr_request *request,
		     struct pmr_error *error);
int pmr_sampler_start(struct pmr_sampler *sampler, struct pmr_error *error);
/* Restores the registers and then the watchdog. The rings stay readable. */
int pmr_sampler_stop(struct pmr_sampler *sampler, struct pmr_error *error);
void pmr_sampler_close(struct pmr_sampler *sampler);

/* With PMURING_CONFIG_OVERWRITE, the source gives the window between these two, and after stop. */
int pmr_sampler_freeze(struct pmr_sampler *sampler, struct pmr_error *error);
int pmr_sampler_thaw(struct pmr_sampler *sampler, struct pmr_error *error);

#endif /* PMURING_SAMPLER_H */
