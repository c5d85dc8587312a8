/* SPDX-License-Identifier: MIT */
/*
 * The destination is what -o names. Counts tell what others on the machine were doing, so a new
 * file is private.
 */
#ifndef PMURING_DESTINATION_H
#define PMURING_DESTINATION_H

#include "common/message.h"

/* Returns whether the tool's caller opened @fd. */
bool descriptor_is_inherited(int fd);

/* In the next six, @path is NULL for standard output. */

/* Returns the descriptor that a name such as /dev/stdout stands for, or -1. */
int destination_descriptor(const char *path);

/*
 * Returns whether what goes to @path would mix with what goes to @fd. A terminal or /dev/null never
 * does.
 */
bool destination_shares(const char *path, int fd);
bool destination_is_stdout(const char *path);

/*
 * Returns whether it is a pipe, a device or an inherited descriptor, and so no file that we may
 * replace.
 */
bool destination_is_stream(const char *path);

/* Refuses a descriptor that the caller did not open for writing. */
int destination_check(const char *path);

/* Refuses to write over a capture. Call it before writing anything else to @path. */
int destination_spare(const char *path);

/* This is open() with O_EXCL. The file's mode is 0600, and under sudo it is the caller's. */
int destination_create(const char *path);

enum destination_kind {
	/* It is a descriptor, and the shell has chosen where in its file to write. */
	DESTINATION_INHERITED,
	DESTINATION_NEW,
	DESTINATION_OLD, /* It still has its contents. */
};

/* Opens any of the three kinds, and returns as open() does. */
int destination_open(const char *path, enum destination_kind *kind);

/* Empties an old file, if it is a plain one. Returns as ftruncate() does. */
int destination_empty(int fd, enum destination_kind kind);

#endif /* PMURING_DESTINATION_H */
