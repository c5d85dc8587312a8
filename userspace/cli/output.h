/* SPDX-License-Identifier: MIT */
/*
 * Rows as text, as stat and report share it:
 *
 *	output_open()	before the run starts: checks the flags and the file, and truncates nothing
 *	output_pump()	after the start, whenever the source may have more
 *	output_finish()	once a pump has returned 0
 *	output_close()	always
 */
#ifndef PMURING_OUTPUT_H
#define PMURING_OUTPUT_H

#include "options.h"
#include "rows/rows.h"

struct output;

int output_open(struct output **output, const struct options *options, struct pmr_source *source,
		struct pmr_error *error);

/*
 * Writes the rows that are ready. Returns 1 after some thousands, so that the caller can
 * look up; -EAGAIN once all that is ready has reached the file; 0 at the end; or another
 * negative errno, such as -EPIPE or -ENOSPC, after which only output_close() is left.
 */
int output_pump(struct output *output, struct pmr_error *error);

/*
 * Ends the data, prints the summary on standard error and returns the exit status, which is
 * not 0 if a write failed or some cells are void.
 */
int output_finish(struct output *output);

/* Takes NULL. Removes a file that output_open() created and nothing was written to. */
void output_close(struct output *output);

#endif /* PMURING_OUTPUT_H */
