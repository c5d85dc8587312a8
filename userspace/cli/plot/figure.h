/* SPDX-License-Identifier: MIT */
/* A figure is what a picture shows, gathered from rows. */
#ifndef PMURING_PLOT_FIGURE_H
#define PMURING_PLOT_FIGURE_H

#include "trace.h"

#define FIGURE_MAX_PANELS 64
#define FIGURE_MAX_TRACES 16384

/* Every panel shades these stretches of time. Later ones are drawn over earlier ones. */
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
	struct pmuring *pmuring;
	const struct pmuring_description *run;
	const struct pmuring_layout *layout;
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
int figure_choose(struct figure *figure, unsigned int column);

/* Reads all rows, for a picture that can tell @width points in time apart. */
int figure_fill(struct figure *figure, unsigned int width);
void figure_free(struct figure *figure);

#endif /* PMURING_PLOT_FIGURE_H */
