/* SPDX-License-Identifier: MIT */
/*
 * A live run is the library's side of one sampler in the module. Each step has a file:
 *
 *	live.c		opens the device and reads the machine; closes
 *	open.c		turns the names of events and metrics into a selection
 *	configure.c	gives the selection to the module, and maps the rings
 *	start.c		gets past the NMI watchdog, and starts
 *	wait.c		waits for records, for a window or for the end; stops
 *	source.c	hands out the rings' records as a pmr_source
 */
#ifndef PMURING_LIVE_H
#define PMURING_LIVE_H

#include <stdatomic.h>

#include "run/cpuset.h"
#include "window.h"

enum pmr_live_state {
	PMR_LIVE_NEW,
	PMR_LIVE_STARTING, /* A signal cut the wait for the baseline short, and the run goes on. */
	PMR_LIVE_RUNNING,
	PMR_LIVE_STOPPED,
};

struct pmr_live {
	struct pmr_source source; /* It is first, so that it converts to the run. */
	struct pmr_run run;
	atomic_int state; /* This is an enum pmr_live_state, which signal handlers read. */
	bool hung_up; /* The module or the followed process has ended the run. */
	bool frozen;

	int device;
	int process; /* This is the pidfd of a process whose end is the run's, or -1. */
	int epoll; /* It is readable when a wait would not sleep. */
	struct pmr_mmap *rings;

	/* These come from the options. The set of CPUs is empty if they chose none. */
	struct pmr_cpuset cpus;
	u64 keep_last_ns;
	bool pause_watchdog;
	int wait_limit_ms; /* No wait is longer, unless this is -1. */
	u64 tick_cost_ns;

	/* After a refusal of too many events, these are the flags of runs that fit. */
	char **passes;
	unsigned int nr_passes;

	u64 process_checked_ns;
	u64 clock_step_ns; /* The wall clock's steps up to this one are known, or of no concern. */
	u64 clock_read_ns; /* The module was last asked for more steps at this time. */
	struct pmuring_region region;
	struct pmr_thaws thaws;
};

/* Opens the device and reads the machine. Close *@live even when this fails. */
int pmr_live_new(struct pmr_live **live, bool load_module, struct pmr_error *error);

/* Takes NULL. Closing the device stops the run. */
void pmr_live_close(struct pmr_live *live);

#endif /* PMURING_LIVE_H */
