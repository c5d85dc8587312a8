// SPDX-License-Identifier: MIT
/*
 * This file ends the command with its children. The command stays in the caller's process group, so
 * that it can use the terminal. No one call can therefore signal them all, and they are found
 * through /proc.
 */
#include <glob.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "common/base.h"
#include "process_tree.h"

/* Older C libraries lack the number. */
#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434
#endif

/* This process was signalled. Its pidfd still finds it after its parent has gone. */
struct process {
	struct process *next;
	pid_t pid;
	int pidfd;
};

/* The /proc of another PID namespace would give the numbers of other processes. */
static bool proc_is_ours(void)
{
	char self[16] = "";

	return readlink("/proc/self", self, sizeof(self) - 1) > 0 &&
	       strtol(self, NULL, 10) == getpid();
}

static void process_note(struct process **list, pid_t pid)
{
	struct process *process = malloc(sizeof(*process));

	if (!process)
		return;
	*process = (struct process){ *list, pid, (int)syscall(SYS_pidfd_open, pid, 0) };
	if (process->pidfd >= 0)
		*list = process;
	else
		free(process);
}

/* While a process is stopped it can neither fork nor reap, so its list of children holds. */
// NOLINTNEXTLINE(misc-no-recursion): it goes only as deep as the tree does.
static void tree_signal(struct process **list, pid_t pid, int number)
{
	glob_t threads = {};
	char text[48];

	kill(pid, SIGSTOP);
	process_note(list, pid);
	snprintf(text, sizeof(text), "/proc/%d/task/*/children", pid);
	if (proc_is_ours())
		glob(text, GLOB_NOSORT, NULL, &threads);
	for (size_t i = 0; i < threads.gl_pathc; i++) {
		FILE *children = fopen(threads.gl_pathv[i], "re");

		if (!children)
			continue;
		while (fscanf(children, "%15s", text) == 1)
			tree_signal(list, (pid_t)strtol(text, NULL, 10), number);
		fclose(children);
	}
	globfree(&threads);
	kill(pid, number);
	kill(pid, SIGCONT);
}

static bool process_ends_by(const struct process *process, u64 deadline_ns)
{
	struct pollfd end = { process->pidfd, POLLIN };
	int ready;

	do {
		s64 left_ms = (s64)(deadline_ns - now_ns()) / (s64)NSEC_PER_MSEC;

		ready = poll(&end, 1, left_ms > 0 ? (int)left_ms : 0);
	} while (ready < 0 && errno == EINTR);
	return ready > 0;
}

/*
 * Frees @list, and returns whether all ended within the grace. The rest are killed, and added to
 * @killed.
 */
static bool processes_await(struct process *list, struct process **killed)
{
	u64 deadline_ns = now_ns() + PROCESS_GRACE_SECONDS * NSEC_PER_SEC;
	bool ended = true;

	while (list) {
		struct process *process = list;

		if (!process_ends_by(process, deadline_ns)) {
			ended = false;
			if (killed)
				tree_signal(killed, process->pid, SIGKILL);
		}
		list = process->next;
		close(process->pidfd);
		free(process);
	}
	return ended;
}

enum process_tree_fate process_tree_end(pid_t root)
{
	struct process *asked = NULL, *killed = NULL;

	tree_signal(&asked, root, SIGTERM);
	if (processes_await(asked, &killed))
		return PROCESS_TREE_ENDED;
	return processes_await(killed, NULL) ? PROCESS_TREE_KILLED : PROCESS_TREE_REMAINS;
}
