// SPDX-License-Identifier: GPL-2.0
/*
 * load switch N		N context switches, to and from a "load answer" that runs already
 * load mark N			N markers, each after a little work
 * load rows|raw EVENTS N	reads CPU 0 through the library, beside "workload N"
 */
#include <fcntl.h>
#include <limits.h>
#include <sched.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "libpmuring.h"
#include "workload.h"

/* Passes a byte through one FIFO and waits for it on the other. */
static int load_relay(const char *out, const char *in, unsigned long nr, bool first)
{
	int there = open(out, O_RDWR), back = open(in, O_RDWR);
	char byte = 0;

	/* Otherwise a wake-up sometimes preempts the waker, which changes the work of a switch. */
	if (sched_setscheduler(0, SCHED_BATCH, &(struct sched_param){}))
		return 1;
	for (; nr; nr--, first = true)
		if ((first && write(there, &byte, 1) != 1) || read(back, &byte, 1) != 1)
			return 1;
	return 0;
}

static int load_mark(unsigned long nr)
{
	for (; nr >= 2; nr -= 2) {
		pmuring_region_begin("work");
		workload_loop(20);
		pmuring_region_end("work");
		workload_loop(20);
	}
	return 0;
}

/* Returns how many rows or records there were, after waiting a while for them. */
static long drain(struct pmuring *pmuring, int raw, int timeout_ms)
{
	const struct pmuring_record *records;
	const struct pmuring_row *row;
	long total = 0, nr;

	if (!raw) {
		while (pmuring_next(pmuring, &row, total ? 0 : timeout_ms) > 0)
			total++;
		return total;
	}
	pmuring_wait(pmuring, timeout_ms);
	for (; (nr = pmuring_peek(pmuring, 0, &records)) > 0; total += nr)
		pmuring_consume(pmuring, 0, nr);
	return total;
}

static int load_library(int raw, const char *events, const char *instructions)
{
	struct pmuring_options options = { .events = events, .interval_ns = 100000, .cpus = "0" };
	struct pmuring *pmuring;
	long total = 0;
	pid_t pid;

	if (pmuring_open(&pmuring, &options) || pmuring_start(pmuring)) {
		fprintf(stderr, "%s\n", pmuring_error(pmuring));
		return 1;
	}
	pid = fork();
	if (!pid) {
		execlp("workload", "workload", instructions, NULL);
		_exit(127);
	}
	while (!waitpid(pid, NULL, WNOHANG))
		total += drain(pmuring, raw, 1000);
	pmuring_stop(pmuring);
	printf("%ld\n", total + drain(pmuring, raw, 0));
	pmuring_close(pmuring);
	return 0;
}

static void interrupt(int signal)
{
}

int main(int argc, char **argv)
{
	if (argc == 3 && !strcmp(argv[1], "switch"))
		return load_relay("ping", "pong", strtoul(argv[2], NULL, 0) / 2, true);
	if (argc == 2 && !strcmp(argv[1], "answer"))
		return load_relay("pong", "ping", ULONG_MAX, false);
	if (argc == 3 && !strcmp(argv[1], "mark"))
		return load_mark(strtoul(argv[2], NULL, 0));
	if (argc != 4)
		return 2;
	/* The workload's end cuts the wait short, so that no idle time is sampled after it. */
	sigaction(SIGCHLD, &(struct sigaction){ .sa_handler = interrupt }, NULL);
	return load_library(!strcmp(argv[1], "raw"), argv[2], argv[3]);
}
