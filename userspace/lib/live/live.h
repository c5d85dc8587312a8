/* SPDX-License-Identifier: MIT */
/* One run of the module: events and CPUs in, a pmr_source out. */
#ifndef PMURING_LIVE_H
#define PMURING_LIVE_H

#include <sys/types.h>

#include "window.h"

#define PMR_DEFAULT_INTERVAL_NS 100000000ULL

/* Zero is the default for every field. */
struct pmr_live_request {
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

enum pmr_wake {
	PMR_WAKE_DATA, /* there may be new records */
	PMR_WAKE_SIGNAL, /* the same, but a signal cut the wait short */
	PMR_WAKE_WINDOW, /* frozen: the source gives the window, until the next wait */
	PMR_WAKE_END, /* stopped: the source gives the rest, or the last window */
};

struct pmr_live {
	struct pmr_source source;
	struct pmr_run run;
	int device;
	int epoll; /* readable when a wait would not sleep */
	struct pmuring_config config; /* as the module answered it */
	char **passes; /* after a refusal of too many events: flags that fit, then NULL */
	/* The rest is private. */
	struct pmr_mmap *rings;
	struct pmuring_region region;
	u64 keep_last_ns;
	u64 process_checked_ns;
	u64 clock_step_ns; /* the wall clock's steps up to this one are known, or of no concern */
	u64 clock_read_ns; /* when the module was last asked for more */
	struct pmr_thaws thaws;
	int process;
	bool pause_watchdog;
	bool started;
	bool interrupted;
	bool hung_up;
	bool frozen;
	bool stopped;
};

/*
 * Opens the device and reads the machine. Close the sampler even when this fails.
 * Neither this nor the next two touch a register.
 */
int pmr_live_init(struct pmr_live *sampler, bool load_module, struct pmr_error *error);
/* Configures the selection that the caller has put into the run, and maps the rings. */
int pmr_live_configure(struct pmr_live *sampler, const struct pmr_live_request *request,
		       struct pmr_error *error);
/* Both, with the request's events and metrics as the selection. */
int pmr_live_open(struct pmr_live *sampler, const struct pmr_live_request *request,
		  struct pmr_error *error);

/* Returns once the baseline is taken. After -EINTR the run goes on: call it again, or stop. */
int pmr_live_start(struct pmr_live *sampler, struct pmr_error *error);

/*
 * Sleeps until something changes, a signal comes, or @timeout_ms (-1 for ever) pass, and
 * returns an enum pmr_wake. A run that follows a running process ends with that process.
 */
int pmr_live_wait(struct pmr_live *sampler, int timeout_ms, struct pmr_error *error);

/* Sees to that end for a reader that is behind, and so never waits. Cheap enough for each row. */
void pmr_live_check_process(struct pmr_live *sampler);

/* Restores the registers and then the watchdog. The rings stay readable. */
int pmr_live_stop(struct pmr_live *sampler, struct pmr_error *error);
void pmr_live_close(struct pmr_live *sampler);

#endif /* PMURING_LIVE_H */
