/* SPDX-License-Identifier: MIT */
/* A writer turns a source's description and records into a capture. */
#ifndef PMURING_CAPTURE_WRITER_H
#define PMURING_CAPTURE_WRITER_H

#include "libpmuring.h"
#include "run/run.h"

struct pmr_writer;

/*
 * Begins a capture of @source, whose run has started and which must outlive the writer. @fd may be
 * a pipe, and stays the caller's. Messages use @name.
 */
int pmr_writer_open(struct pmr_writer **writer, int fd, const char *name, struct pmr_source *source,
		    struct pmr_error *error);

/* Appends one block of the source's unread records, and consumes them. Returns how many. */
long pmr_writer_append(struct pmr_writer *writer, struct pmr_error *error);

/* Appends all that is unread, and the block that says the capture is whole. */
int pmr_writer_finish(struct pmr_writer *writer, struct pmr_error *error);

/* Nothing may be appended once the capture is whole, or a failed write has cut a block. */
bool pmr_writer_has_ended(const struct pmr_writer *writer);

const struct pmuring_written *pmr_writer_written(const struct pmr_writer *writer);
void pmr_writer_close(struct pmr_writer *writer);

#endif /* PMURING_CAPTURE_WRITER_H */
