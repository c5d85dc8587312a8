/* SPDX-License-Identifier: MIT */
/* The capture that report and plot read, with the metrics that -M adds to it. */
#ifndef PMURING_INPUT_H
#define PMURING_INPUT_H

#include "capture/capture.h"
#include "options.h"

struct input {
	struct pmr_reader *reader;
	struct pmr_source *source;
	const char *name;
	unsigned int nr_recorded_metrics; /* those after them come from -M */
	int fd;
	int percent; /* that the terminal shows; -1 for none */
};

/* Opens options->args[0], where "-" is standard input. Close @input even when this fails. */
int input_open(struct input *input, const struct options *options, struct pmr_error *error);

/* If standard error is a terminal, a long read shows its progress there between these two. */
void input_progress_begin(struct input *input);
void input_progress_end(struct input *input);

void input_close(struct input *input);

/* Copies the rest of one descriptor to another. Returns 0 or a negative errno. */
int fd_copy(int from, int to);

#endif /* PMURING_INPUT_H */
