/* SPDX-License-Identifier: MIT */
/* This is libpmuring.h as release 0.1.0 installed it. It never changes. */
/*
 * libpmuring: x86 performance counters on an exact time grid.
 *
 * The library never prints or exits. A call that fails returns a negative errno, and
 * pmuring_error() then gives the cause and the cure. One thread at a time may use a
 * struct pmuring, and only in the process that opened it.
 */
#ifndef LIBPMURING_H
#define LIBPMURING_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

#include "pmuring.h"

#ifdef __cplusplus
extern "C" {
#endif

struct pmuring;

#define PMURING_PAUSE_WATCHDOG (1U << 0) /* if it is in the way; forks a detached guard */
#define PMURING_LOAD_MODULE (1U << 1) /* run modprobe, as root, if the device is missing */
#define PMURING_ALIGN (1U << 2) /* --align */
#define PMURING_RATES (1U << 3) /* give each row its rates */
#define PMURING_TOTAL (1U << 4) /* --total */

/* Zero is the default for each field, and the strings are the tool's. */
struct pmuring_options {
	const char *events; /* -e */
	const char *metrics; /* -M */
	uint64_t interval_ns; /* -I */
	uint64_t duration_ns; /* --duration */
	const char *cpus; /* -C; all that are online by default */
	const char *uncore_cpus; /* --uncore-cpus */
	const char *per; /* --per */
	const char *cpu_model; /* --cpu-model */
	const char *events_dir; /* --events-dir */
	pid_t pid; /* -p; may be the caller's own */
	uint32_t flags; /* PMURING_* above */
	uint64_t latency_ns; /* how long a sample may wait to be read; 100 ms by default */
	void (*notice)(void *context, const char *text); /* what the tool prints as notes */
	void *context;
};

/* Use pmuring_open(): the size lets the options grow at their end. */
int pmuring_open_sized(struct pmuring **pmuring, const struct pmuring_options *options,
		       size_t size);

/*
 * Checks the options and prepares a run, touching no register. It sets *@pmuring even
 * when it fails, for pmuring_error(); close it in either case.
 */
static inline int pmuring_open(struct pmuring **pmuring, const struct pmuring_options *options)
{
	return pmuring_open_sized(pmuring, options, sizeof(*options));
}

/* Returns once the baseline is taken. After a refusal or -EINTR it may be called again. */
int pmuring_start(struct pmuring *pmuring);

/* Ends the run and restores the registers. The rows that are left can still be read. */
int pmuring_stop(struct pmuring *pmuring);

/* Stops the run, and frees all. Like the next, it takes NULL. */
void pmuring_close(struct pmuring *pmuring);

/* The last failure's cause and cure, as one line. */
const char *pmuring_error(const struct pmuring *pmuring);

/* The release, such as "0.1.0". */
const char *pmuring_version(void);

/* Rows. */

#define PMURING_EMPTY UINT64_MAX /* a count that was not measured; a double is then NaN */

/* A row's status has the PMURING_STATUS_* bits, and these. */
#define PMURING_ROW_LATE (1U << 8) /* it spans missed ticks */
#define PMURING_ROW_LOST (1U << 9) /* it spans lost ticks */
#define PMURING_ROW_PARTIAL (1U << 10) /* the run ended before it did */

/* One line of the tool's CSV. Later releases may add fields at its end. */
struct pmuring_row {
	uint64_t tick;
	uint64_t time_ns; /* its measured end, from pmuring_t0_ns() */
	uint64_t dt_ns;
	uint64_t read_ns;
	uint64_t missed;
	uint64_t lost;
	const char *scope; /* such as "system" or "cpu5" */
	uint32_t socket; /* or PMURING_NONE */
	uint32_t status;
	uint32_t nr_counts;
	uint32_t nr_metrics;
	const uint64_t *counts; /* energy is in microjoules */
	const double *rates; /* the counts per second, energy in watts; only with PMURING_RATES */
	const double *metrics;
};

/*
 * Points @row at the next row, valid until the next call, and returns 1. Returns 0 after
 * the last row, and -EAGAIN if none came within @timeout_ms (-1 for no limit) or before
 * a signal did.
 */
int pmuring_next(struct pmuring *pmuring, const struct pmuring_row **row, int timeout_ms);

/* The names of a row's counts and metrics, or NULL past the last. */
const char *pmuring_count_name(const struct pmuring *pmuring, unsigned int index);
const char *pmuring_metric_name(const struct pmuring *pmuring, unsigned int index);

/* Tick 0, on CLOCK_MONOTONIC, once the run has started. */
uint64_t pmuring_t0_ns(const struct pmuring *pmuring);

/* For an event loop. When it is readable, call pmuring_next() with timeout 0 until -EAGAIN. */
int pmuring_fd(const struct pmuring *pmuring);

/* Raw records, straight from the rings. Read a run either this way or as rows. */

/* A stream's layout, or NULL past the last. */
const struct pmuring_stream *pmuring_get_stream(const struct pmuring *pmuring, unsigned int stream);

/* The name of the event in one of a stream's slots, or NULL past the last. */
const char *pmuring_slot_name(const struct pmuring *pmuring, unsigned int stream,
			      unsigned int slot);

/*
 * Points @records at a stream's oldest unread records, which lie record_bytes apart, and
 * returns how many. Returns -EAGAIN if there are none yet, and 0 if none will come.
 */
long pmuring_peek(struct pmuring *pmuring, unsigned int stream,
		  const struct pmuring_record **records);

/* Gives the room of that many peeked records back to the kernel. */
int pmuring_consume(struct pmuring *pmuring, unsigned int stream, size_t count);

/* Sleeps until there may be new records. Returns 1, or 0 once the run has ended. */
int pmuring_wait(struct pmuring *pmuring, int timeout_ms);

/*
 * Markers, for a program that "pmuring stat --regions" or "pmuring record" runs. Anywhere
 * else they do nothing and return 0. Any thread may call them, and they leave errno alone.
 * Regions may nest. A run takes PMURING_MAX_REGIONS names; any further one gives -ENOSPC.
 */
int pmuring_region_begin(const char *name);
int pmuring_region_end(const char *name);

/* Has "pmuring record --keep-last" write the window that ends now. */
int pmuring_trigger(void);

#ifdef __cplusplus
}
#endif

#endif /* LIBPMURING_H */
