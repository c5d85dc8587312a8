/* SPDX-License-Identifier: MIT */
/* The input is the capture that report and plot read, with the metrics that -M adds to it. */
#ifndef PMURING_INPUT_H
#define PMURING_INPUT_H

#include "common/options.h"

struct input {
	struct pmuring *pmuring;
	const char *name;
	bool shows_progress;
	int percent; /* The terminal shows this much progress, or none if it is -1. */
};

/*
 * Opens options->args[0], where "-" is standard input. @rows is the command line's options with
 * the flags that the output needs. Close @input even when this fails.
 */
int input_open(struct input *input, const struct options *options, struct pmuring_options *rows);

/* If standard error is a terminal, a long read shows its progress there between these two. */
void input_progress_begin(struct input *input);
void input_progress_end(struct input *input);

/* Fails if the reading met damage. */
int input_check(struct input *input);
void input_close(struct input *input);

/* Copies the rest of one descriptor to another. Returns 0 or a negative errno. */
int fd_copy(int from, int to);

#endif /* PMURING_INPUT_H */
