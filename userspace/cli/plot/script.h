/* SPDX-License-Identifier: MIT */
/* A script is the text from which gnuplot draws a figure. */
#ifndef PMURING_CLI_PLOT_SCRIPT_H
#define PMURING_CLI_PLOT_SCRIPT_H

#include <stdio.h>

#include "figure.h"

struct canvas {
	const char *extension;
	const char *terminal; /* gnuplot's */
	unsigned int width; /* in pixels or characters */
	bool text;
	bool xml;
};

/* @clock is as --clock takes it, or NULL. The figure must have a row. */
void script_write(FILE *out, const struct figure *figure, const struct canvas *canvas,
		  const char *clock);

#endif /* PMURING_CLI_PLOT_SCRIPT_H */
