/* SPDX-License-Identifier: MIT */
/* What a picture shows, gathered from rows; and the gnuplot script that draws it. */
#ifndef PMURING_PLOT_FIGURE_H
#define PMURING_PLOT_FIGURE_H

#include <stdio.h>

#include "column.h"
#include "trace.h"

#define FIGURE_MAX_PANELS 64
#define FIGURE_MAX_TRACES 16384

/* Stretches of time that every panel shades. Later ones are drawn over earlier ones. */
enum mark {
	MARK_INCOMPLETE,
	MARK_SKEWED,
	MARK_LATE,
	MARK_LOST,
	MARK_PAUSED,
	MARK_VOID,
	NR_MARKS
};

struct panel {
	unsigned int column;
	struct trace *traces; /* by scope */
};

struct figure {
	const struct pmr_layout *layout;
	struct panel panels[FIGURE_MAX_PANELS];
	unsigned int nr_panels;
	struct trace *lengths; /* of the rows, in seconds, by scope */
	unsigned int room; /* buckets in each of those traces */
	struct trace marks[NR_MARKS];
	unsigned int mark_room;
	u64 rows; /* full ones */
	u64 begin_ns; /* from t0; both are 0 while there is no row */
	u64 end_ns;
	u64 missed;
	u64 lost;
};

/* Adds a panel for @column, unless it has one. */
int figure_choose(struct figure *figure, unsigned int column, struct pmr_error *error);

/* Reads all of @rows, for a picture that can tell @width points in time apart. */
int figure_fill(struct figure *figure, struct pmr_rows *rows, unsigned int width,
		struct pmr_error *error);
void figure_free(struct figure *figure);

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

#endif /* PMURING_PLOT_FIGURE_H */
