/* SPDX-License-Identifier: MIT */
/* A process is ended together with all that it has started. */
#ifndef PMURING_PROCESS_TREE_H
#define PMURING_PROCESS_TREE_H

#include <sys/types.h>

/* A process has this long to obey a signal. */
#define PROCESS_GRACE_SECONDS 3

enum process_tree_fate {
	PROCESS_TREE_ENDED,
	PROCESS_TREE_KILLED, /* Some outlasted the grace. */
	/* Some outlasted SIGKILL: they are another user's, or stuck in the kernel. */
	PROCESS_TREE_REMAINS,
};

/* Sends SIGTERM, and SIGKILL to what is left after the grace. It reaps nothing. */
enum process_tree_fate process_tree_end(pid_t root);

#endif /* PMURING_PROCESS_TREE_H */
