/* SPDX-License-Identifier: MIT */
/*
 * A live run, as stat and record share it: the sampler, the command, signals and the watchdog.
 *
 *	session_open()	every check that touches nothing; open the output after it
 *	session_start()	may still be refused; truncate the output after it
 *	session_wait()	in a loop, draining session_source() after each
 *	session_close()	always, also after a failure
 */
#ifndef PMURING_SESSION_H
#define PMURING_SESSION_H

#include "options.h"
#include "run/run.h"

#define SESSION_PROMPT (1U << 0) /* someone watches the rows: wake within a fraction of a second */
#define SESSION_MARKERS (1U << 1) /* give the command a marker descriptor */
#define SESSION_OWNS_STDOUT (1U << 2) /* the command's standard output goes to standard error */

enum session_event {
	SESSION_DATA, /* there may be new records */
	/*
	 * Only with --keep-last, on SIGUSR1 or the program's trigger. The rings are frozen,
	 * and each stream of the source gives the window and then 0. The next wait thaws them.
	 */
	SESSION_WINDOW,
	/* The sampler has stopped. Each stream gives the rest, or the last window, and then 0. */
	SESSION_END,
};

struct session;

/* Sets @session even when it fails. From here on SIGPIPE and SIGXFSZ are left to write(). */
int session_open(struct session **session, const struct options *options, unsigned int flags,
		 struct pmr_error *error);

/* Its run is complete once the session has started; until then it lacks only t0. */
struct pmr_source *session_source(struct session *session);

/* Takes the baseline, and then lets the command go. */
int session_start(struct session *session, struct pmr_error *error);

/* Returns an enum session_event or a negative errno. */
int session_wait(struct session *session, struct pmr_error *error);

/* Call it now and then while there is too much to do for a wait, so that -p can end the run. */
void session_check_process(struct session *session);

/*
 * Stops the sampler, ends a command that still runs, gives the watchdog back and frees the
 * session with its source. @status is the caller's own; returns the tool's exit status.
 */
int session_close(struct session *session, int status);

#endif /* PMURING_SESSION_H */
