/* SPDX-License-Identifier: MIT */
/* The file that record writes is private to its user, and replaces no other unasked. */
#ifndef PMURING_RECORD_FILE_H
#define PMURING_RECORD_FILE_H

#include "common/message.h"

struct record_file {
	char *path;
	int fd; /* It is -1 while an old file awaits record_file_begin(). */
	bool created;
	bool begun;
};

/* Creates @path, or finds that it may be replaced. Close @file even when this fails. */
int record_file_open(struct record_file *file, const char *path, bool force);

/* Replaces the old file, if any. Call it once the run has started, so a refusal costs nothing. */
int record_file_begin(struct record_file *file);

/*
 * Creates and begins the first free one of NAME.N.EXT, where @path is NAME.EXT and N is above
 * @number, which it updates.
 */
int record_file_open_next(struct record_file *file, const char *path, unsigned int *number);

/* Has the disk begin on what was written, which the page cache might keep for half a minute. */
void record_file_flush(struct record_file *file);

/* Ends the writing, and if @wait waits for the disk. It may only now turn out to be full. */
int record_file_end(struct record_file *file, bool wait);

/* Removes a file that was created and never begun. */
void record_file_close(struct record_file *file);

#endif /* PMURING_RECORD_FILE_H */
