// SPDX-License-Identifier: GPL-2.0
/*
 * forker [exec]: starts a run through the library, forks a child that only sleeps, and prints the
 * child's ID. Then it sleeps too, or becomes another program that does.
 */
#include <err.h>
#include <stdio.h>
#include <unistd.h>

#include "libpmuring.h"

int main(int argc, char **argv)
{
	const struct pmuring_options options = { .flags = PMURING_PAUSE_WATCHDOG };
	struct pmuring *run;
	pid_t child;

	if (pmuring_open(&run, &options) || pmuring_start(run))
		errx(1, "%s", pmuring_error(run));
	child = fork();
	if (child)
		dprintf(STDOUT_FILENO, "%d\n", child);
	if (child && argc > 1)
		execlp("sleep", "sleep", "100", NULL);
	return pause();
}
