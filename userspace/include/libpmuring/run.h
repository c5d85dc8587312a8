/* SPDX-License-Identifier: MIT */
/*
 * These calls open, start and stop a live run. Include libpmuring.h, not this file.
 *
 * A struct pmuring is one source of records: a live run, or a capture of one. The calls that
 * describe it and read it work on both. A capture acts as a run that has already ended.
 */
#ifndef LIBPMURING_RUN_H
#define LIBPMURING_RUN_H

struct pmuring;

/* Pause the NMI watchdog for the run, if it is in the way. */
#define PMURING_PAUSE_WATCHDOG (1U << 0)
/* Run modprobe if the device is missing and the caller is root. */
#define PMURING_LOAD_MODULE (1U << 1)
/* Start on a wall-clock multiple of the interval, as --align does. */
#define PMURING_ALIGN (1U << 2)
/* Give each row its rates. */
#define PMURING_RATES (1U << 3)
/* Make one row for the whole run, as --total does. */
#define PMURING_TOTAL (1U << 4)
/* Count the process from its next exec on. The caller ends the run when the process ends. */
#define PMURING_ON_EXEC (1U << 5)
/* Give the run room for markers; see pmuring_open_marker(). */
#define PMURING_MARKERS (1U << 6)
/* Prepare no rows, for a caller that only reads records or writes a capture. */
#define PMURING_NO_ROWS (1U << 7)
/* Leave the passes out of a refusal's text, for a caller that uses pmuring_get_pass(). */
#define PMURING_OMIT_PASSES (1U << 8)
/* Pair the markers into calls and regions. A live run needs PMURING_MARKERS too. */
#define PMURING_REGIONS (1U << 9)

/* As latency_ns, this lets samples wait for as long as their rings allow, which costs least. */
#define PMURING_ANY_LATENCY UINT64_MAX

/*
 * Zero is the default for each field. Where a comment names a flag of the tool, the field takes
 * what that flag takes. Strings and arrays need to last only for the call.
 */
struct pmuring_options {
	const char *events; /* -e */
	const char *metrics; /* -M */
	uint64_t interval_ns; /* -I */
	uint64_t duration_ns; /* --duration */
	const char *cpus; /* -C; the default is all that are online. */
	const char *uncore_cpus; /* --uncore-cpus */
	const char *per; /* --per */
	const char *cpu_model; /* --cpu-model */
	const char *events_dir; /* --events-dir */
	pid_t pid; /* -p; it may be the caller's own. */
	uint32_t flags; /* These are the flags above. */
	uint64_t latency_ns; /* A sample may wait this long to be read; the default is 100 ms. */
	/* This is called with each text that the tool would print as a note. */
	void (*notice)(void *context, const char *text);
	void *context; /* It is passed to the callbacks. */

	/* These take the place of events and metrics, as if -e or -M were given several times. */
	const char *const *event_lists;
	const char *const *metric_lists;
	uint32_t nr_event_lists;
	uint32_t nr_metric_lists;
	/* This is one more event, encoded as the ABI takes it, with the name for its column. */
	const struct pmuring_event *raw_event;
	const char *raw_event_name;
	/* --keep-last makes the run a flight recorder, and implies PMURING_NO_ROWS. */
	uint64_t keep_last_ns;
	/* This is the command that is measured. It is only kept for the description. */
	const char *command;
	/* This is called after each mebibyte of a capture's records, with a share from 0 to 1. */
	void (*progress)(void *context, double share);
	uint64_t every_ns; /* --every */
	uint64_t from_ns; /* --from */
	uint64_t to_ns; /* --to */
};

/* Use pmuring_open(), which passes the size, so that the options can grow at their end. */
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

/*
 * After an open has failed with -ENOSPC, this returns one of the runs into which the events and
 * metrics can be split, as -e and -M flags that are quoted for a shell. It is NULL past the last.
 */
const char *pmuring_get_pass(const struct pmuring *pmuring, unsigned int index);

/* Returns once the baseline is taken. After a refusal or -EINTR it may be called again. */
int pmuring_start(struct pmuring *pmuring);

enum pmuring_wake {
	PMURING_WAKE_END, /* The run has ended, and what is left of it can be read. */
	PMURING_WAKE_DATA, /* There may be new records. */
	PMURING_WAKE_WINDOW, /* A flight recorder is frozen, and stays so until the next wait. */
};

/*
 * Sleeps until something changes, a signal comes or @timeout_ms (-1 for no limit) have passed.
 * Returns an enum pmuring_wake. A flight recorder has records only at a window and at its end.
 */
int pmuring_wait(struct pmuring *pmuring, int timeout_ms);

/* This is for an event loop. When it is readable, call pmuring_next() with timeout 0 until -EAGAIN. */
int pmuring_fd(const struct pmuring *pmuring);

/* Ends the run and restores the registers. The rows that are left can still be read. */
int pmuring_stop(struct pmuring *pmuring);

/*
 * The first ends the run at once, and the second freezes a flight recorder's window. The reader
 * learns of it when it next waits. Both are safe in a signal handler or another thread, leave
 * errno alone, and do nothing unless the run has started.
 */
void pmuring_request_stop(const struct pmuring *pmuring);
void pmuring_request_window(const struct pmuring *pmuring);

/*
 * Returns a new descriptor through which a program sets markers in a run that has PMURING_MARKERS.
 * The caller hands it on with pmuring_export_marker(), and closes it after the run.
 */
int pmuring_open_marker(struct pmuring *pmuring);

/* Confines a process, or the calling thread if @pid is 0, to the CPUs that the options chose. */
int pmuring_pin(struct pmuring *pmuring, pid_t pid);

/* Moves the calling thread off the sampled CPUs and their siblings, as far as others are left. */
void pmuring_avoid_sampled_cpus(const struct pmuring *pmuring);

/* Stops the run and frees everything. Like the next, it takes NULL. */
void pmuring_close(struct pmuring *pmuring);

/* Returns the last failure's cause and cure, as one line. */
const char *pmuring_error(const struct pmuring *pmuring);

/* Returns the release, such as "0.1.0". */
const char *pmuring_version(void);

/*
 * Points @records at a stream's oldest unread records, which lie record_bytes apart, and
 * returns how many. Returns -EAGAIN if there are none yet, and 0 if none will come. Nothing is
 * copied. Read a run in only one way: as records, as rows, or into a capture.
 */
long pmuring_peek(struct pmuring *pmuring, unsigned int stream,
		  const struct pmuring_record **records);

/* Moves past that many peeked records, and gives their room back. */
int pmuring_consume(struct pmuring *pmuring, unsigned int stream, size_t count);

#endif /* LIBPMURING_RUN_H */
