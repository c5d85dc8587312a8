/* SPDX-License-Identifier: MIT */
/*
 * The output is the text that stat and report make of rows. They call these in turn:
 *
 *	output_choose()	before they open the run or the capture
 *	output_open()	before the run starts; it checks the file, and truncates nothing
 *	output_write()	after the start
 *	output_finish()	if that succeeded
 *	output_close()	always
 */
#ifndef PMURING_CLI_OUTPUT_H
#define PMURING_CLI_OUTPUT_H

#include "destination.h"
#include "format/format.h"

struct output {
	struct document doc;
	const struct format *format;
	struct pmuring *pmuring;
	enum destination_kind kind;
	bool only_regions;
	bool realtime;
	bool begun;
};

/* Prepares @output, and sets @rows to what its flags and its format need. */
void output_choose(struct output *output, const struct options *options,
		   struct pmuring_options *rows);

int output_open(struct output *output, struct pmuring *pmuring);

/* Writes all rows, as they come. It may fail with such as -EPIPE or -ENOSPC. */
int output_write(struct output *output);

/*
 * Ends the data, prints the summary on standard error and returns the exit status, which is
 * not 0 if a write failed or some cells are void.
 */
int output_finish(struct output *output);

/* This also removes a file that output_open() created and that nothing was written to. */
void output_close(struct output *output);

#endif /* PMURING_CLI_OUTPUT_H */
