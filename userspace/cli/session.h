/* SPDX-License-Identifier: MIT */
/*
 * A session is what stat and record put around a live run: the command and the signals. Signals
 * belong to the whole process, so there is only one.
 *
 *	session_open()	makes every check that touches nothing; open the output after it
 *	session_start()	may still be refused; truncate the output after it
 *	session_close()	is always called, also after a failure
 */
#ifndef PMURING_SESSION_H
#define PMURING_SESSION_H

#include "common/options.h"

/*
 * Opens *@pmuring. @run is the command line's options with the flags that the output needs, and this
 * adds the events and the command. From here on SIGPIPE and SIGXFSZ are left to write().
 */
int session_open(struct pmuring **pmuring, const struct options *options,
		 struct pmuring_options *run);

/* Takes the baseline, and then lets the command go. */
int session_start(void);

/*
 * Closes the run and ends a command that still runs. @status is the caller's own, and the result
 * is the tool's exit status.
 */
int session_close(int status);

#endif /* PMURING_SESSION_H */
