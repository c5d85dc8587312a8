/* SPDX-License-Identifier: MIT */
/* Ending a process together with all that it has started. */
#ifndef PMURING_PROCESS_TREE_H
#define PMURING_PROCESS_TREE_H

#include <sys/types.h>

/* How long a process has to obey a signal. */
#define PROCESS_GRACE_SECONDS 3

enum process_tree_fate {
	PROCESS_TREE_ENDED,
	PROCESS_TREE_KILLED, /* some outlasted the grace */
	PROCESS_TREE_REMAINS, /* even after SIGKILL: they are another user's, or stuck in the kernel */
};

/* Sends SIGTERM, and SIGKILL to what is left after the grace. It reaps nothing. */
enum process_tree_fate process_tree_end(pid_t root);

#endif /* PMURING_PROCESS_TREE_H */
