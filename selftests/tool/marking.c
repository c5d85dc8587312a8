// SPDX-License-Identifier: GPL-2.0
/* A program that sets markers in awkward ways. It fails if a call does, or touches errno. */
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "libpmuring.h"
#include "workload.h"

static void mark(const char *name)
{
	errno = EDOM;
	if (pmuring_region_begin(name))
		abort();
	workload_loop(100);
	if (pmuring_region_end(name) || pmuring_trigger() || errno != EDOM)
		abort();
}

static void *thread_main(void *unused)
{
	char name[16];

	for (int i = 0; i < 200; i++) {
		snprintf(name, sizeof(name), "r%d", i % 20);
		mark(name);
	}
	return NULL;
}

static void threads(void)
{
	pthread_t ids[4];

	for (int i = 0; i < 4; i++)
		pthread_create(&ids[i], NULL, thread_main, NULL);
	for (int i = 0; i < 4; i++)
		pthread_join(ids[i], NULL);
}

/* Puts a file of its own on every descriptor, which must stay open and empty. */
static void reuse(void)
{
	int file = open("own", O_RDWR | O_CREAT | O_TRUNC, 0600);
	struct stat status;

	for (int fd = 3; fd < 64; fd++)
		dup2(file, fd);
	mark("a");
	for (int fd = 3; fd < 64; fd++)
		if (fstat(fd, &status) || !S_ISREG(status.st_mode) || status.st_size)
			abort();
}

static void long_names(void)
{
	char name[200] = "";

	memset(name, 'x', sizeof(name) - 1);
	mark(name);
	name[150] = 'y';
	mark(name);
}

static void many_names(void)
{
	char name[16];

	for (int i = 0; i < PMURING_MAX_REGIONS; i++) {
		snprintf(name, sizeof(name), "%d", i);
		mark(name);
	}
	if (pmuring_region_begin("one more") != -ENOSPC)
		abort();
}

int main(int argc, char **argv)
{
	if (argc == 1)
		mark("main");
	for (int i = 1; i < argc; i++) {
		if (!strcmp(argv[i], "threads"))
			threads();
		else if (!strcmp(argv[i], "close"))
			closefrom(3);
		else if (!strcmp(argv[i], "reuse"))
			reuse();
		else if (!strcmp(argv[i], "long"))
			long_names();
		else if (!strcmp(argv[i], "many"))
			many_names();
		else
			mark(argv[i]);
	}
	return 0;
}
