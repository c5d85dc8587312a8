// SPDX-License-Identifier: MIT
/* This file reads /proc and /sys, mostly to name the processes that are in the way of a run. */
#include <ctype.h>
#include <dirent.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "system.h"

#define MAX_HOLDERS 3

bool pmr_file_line(const char *path, char *line, size_t size)
{
	FILE *stream = fopen(path, "re");
	bool found = stream && fgets(line, (int)size, stream);

	line[found ? strcspn(line, "\n") : 0] = '\0';
	if (stream)
		fclose(stream);
	return found;
}

const char *pmr_process_name(pid_t pid, char text[PMR_PROCESS_SIZE])
{
	char path[32], name[32];

	snprintf(path, sizeof(path), "/proc/%d/comm", pid);
	if (!pmr_file_line(path, name, sizeof(name))) {
		snprintf(text, PMR_PROCESS_SIZE, "pid %d", pid);
		return text;
	}
	/* Another user chose the name, and it goes to a terminal. */
	for (char *next = name; *next; next++)
		if (!isprint((unsigned char)*next))
			*next = '?';
	snprintf(text, PMR_PROCESS_SIZE, "%s (pid %d)", name, pid);
	return text;
}

static bool process_holds(pid_t pid, const char *pattern)
{
	char path[32], target[64];
	const struct dirent *entry;
	bool found = false;
	DIR *fds;

	snprintf(path, sizeof(path), "/proc/%d/fd", pid);
	fds = opendir(path);
	if (!fds)
		return false;
	while (!found && (entry = readdir(fds))) {
		ssize_t length = readlinkat(dirfd(fds), entry->d_name, target, sizeof(target) - 1);

		target[length < 0 ? 0 : length] = '\0';
		found = !fnmatch(pattern, target, 0);
	}
	closedir(fds);
	return found;
}

bool pmr_holders_find(const char *pattern, char text[PMR_HOLDERS_SIZE])
{
	DIR *processes = opendir("/proc");
	char name[PMR_PROCESS_SIZE];
	const struct dirent *entry;
	unsigned int found = 0;

	*text = '\0';
	if (!processes)
		return false;
	while (found <= MAX_HOLDERS && (entry = readdir(processes))) {
		pid_t pid = (pid_t)strtol(entry->d_name, NULL, 10);

		if (pid <= 0 || pid == getpid() || !process_holds(pid, pattern))
			continue;
		text = stpcpy(text, found++ ? ", " : "");
		text = stpcpy(text, found > MAX_HOLDERS ? "and more" : pmr_process_name(pid, name));
	}
	closedir(processes);
	return found;
}
