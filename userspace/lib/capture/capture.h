/* SPDX-License-Identifier: MIT */
/* Captures: a run's description and records in a file, as docs/capture-format.md lays it out. */
#ifndef PMURING_CAPTURE_H
#define PMURING_CAPTURE_H

#include <stdint.h>

#include "run/run.h"

struct pmr_writer;

/*
 * Begins a capture of @source, whose run has started, on @fd, which may be a pipe
 * and stays the caller's. @name is for messages. Both must outlive the writer.
 */
int pmr_writer_open(struct pmr_writer **writer, int fd, const char *name, struct pmr_source *source,
		    struct pmr_error *error);

/*
 * Appends one block of the source's unread records, and consumes them. Returns how
 * many, so 0 once there are none. After a failure the file ends in a cut block,
 * and the writer can only be closed.
 */
long pmr_writer_append(struct pmr_writer *writer, struct pmr_error *error);

/* Appends all that is unread, and the block that says the capture is whole. */
int pmr_writer_finish(struct pmr_writer *writer, struct pmr_error *error);

/* What has been written. The counts are of the grid streams together. */
struct pmr_tally {
	uint64_t bytes;
	u64 samples;
	u64 missed;
	u64 lost;
	u64 markers;
	u64 end_ns; /* the latest record's time, from t0 */
	u32 status; /* every PMURING_STATUS_* that a record has */
};

const struct pmr_tally *pmr_writer_tally(const struct pmr_writer *writer);
void pmr_writer_close(struct pmr_writer *writer);

struct pmr_reader;

/* Reads the description of the capture on @fd, which stays the caller's, as does @name. */
int pmr_reader_open(struct pmr_reader **reader, int fd, const char *name, struct pmr_error *error);

/*
 * Its streams can be read in any order, and never give -EAGAIN. They end where the
 * file is cut or damaged, so what comes before is not lost: ask pmr_reader_check().
 */
struct pmr_source *pmr_reader_source(struct pmr_reader *reader);

/* Fails if damage has been met. A capture that is only cut short gets a notice. */
int pmr_reader_check(const struct pmr_reader *reader, struct pmr_error *error);

/* Calls @progress after each mebibyte of records, with the share read so far, from 0 to 1. */
void pmr_reader_watch(struct pmr_reader *reader, void (*progress)(void *context, double share),
		      void *context);

void pmr_reader_close(struct pmr_reader *reader);

/* Fails if @path, which may be NULL, is a capture: call it before writing anything else there. */
int pmr_capture_spare(const char *path, struct pmr_error *error);

#endif /* PMURING_CAPTURE_H */
