/* SPDX-License-Identifier: MIT */
/* These functions ask /proc and /sys about settings and about other processes. */
#ifndef PMURING_SYSTEM_H
#define PMURING_SYSTEM_H

#include <sys/types.h>

#include "error.h"

#define PMR_PROCESS_SIZE 64
#define PMR_HOLDERS_SIZE (4 * PMR_PROCESS_SIZE)

/* Reads a file's first line, without its newline. Returns false and "" if there is none. */
bool pmr_file_line(const char *path, char *line, size_t size);

/* Writes a name such as "perf (pid 123)", and returns @text. */
const char *pmr_process_name(pid_t pid, char text[PMR_PROCESS_SIZE]);

/*
 * These patterns for fnmatch() match the descriptors through which other tools reach the counters.
 */
#define PMR_HOLDS_PERF "anon_inode:\\[perf_event\\]"
#define PMR_HOLDS_MSR "/dev/cpu/*/msr*"

/* Names the first few other processes with such a descriptor. Returns whether there are any. */
bool pmr_holders_find(const char *pattern, char text[PMR_HOLDERS_SIZE]);

#endif /* PMURING_SYSTEM_H */
