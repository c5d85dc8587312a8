// SPDX-License-Identifier: MIT
/* These functions read the rows, and keep of them what a picture can show. */
#include <stdlib.h>
#include <sys/param.h>

#include "figure.h"
#include "common/message.h"

/* With many traces each gets fewer buckets, since gnuplot's time goes with their sum. */
#define ALL_BUCKETS (128 * 1024)
#define MIN_BUCKETS 64
/* A sliver of a row may have this status without that being news. */
#define SLIVER_STATUS (PMURING_ROW_SKEWED | PMURING_STATUS_INCOMPLETE)

static const u32 mark_status[NR_MARKS] = {
	[MARK_INCOMPLETE] = PMURING_STATUS_INCOMPLETE,
	[MARK_SKEWED] = PMURING_ROW_SKEWED,
	[MARK_PAUSED] = PMURING_STATUS_PAUSED,
	[MARK_VOID] = PMURING_STATUS_VOID,
	[MARK_LATE] = PMURING_ROW_LATE,
	[MARK_LOST] = PMURING_ROW_LOST,
};

int figure_choose(struct figure *figure, unsigned int column)
{
	unsigned int nr_scopes = figure->layout->nr_scopes;
	struct trace *traces;

	for (unsigned int i = 0; i < figure->nr_panels; i++) {
		if (figure->panels[i].column == column)
			return 0;
	}
	if (figure->nr_panels == FIGURE_MAX_PANELS ||
	    (figure->nr_panels + 1) * nr_scopes > FIGURE_MAX_TRACES)
		return fail(
			E2BIG,
			"a picture holds %u panels and %u lines at most; choose columns with -e, or a wider --per",
			FIGURE_MAX_PANELS, FIGURE_MAX_TRACES);
	traces = calloc(nr_scopes, sizeof(*traces));
	if (!traces)
		return fail_no_memory();
	figure->panels[figure->nr_panels++] = (struct panel){ column, traces };
	return 0;
}

static int figure_add(struct figure *figure, const struct pmuring_row *row)
{
	u64 begin_ns = row->time_ns - MIN(row->dt_ns, row->time_ns);
	int err;

	/* A sliver at the end shows the run being stopped, at rates that would dwarf all others. */
	if ((row->status & ~SLIVER_STATUS) == PMURING_ROW_PARTIAL && figure->rows &&
	    row->dt_ns < figure->run->interval_ns / 10)
		return 0;
	figure->rows += !(row->status & PMURING_ROW_PARTIAL);
	figure->begin_ns = figure->end_ns ? MIN(figure->begin_ns, begin_ns) : begin_ns;
	figure->end_ns = MAX(figure->end_ns, row->time_ns);
	err = trace_add(&figure->lengths[row->scope_index], figure->room, row,
			(double)row->dt_ns / NSEC_PER_SEC);
	for (unsigned int i = 0; !err && i < figure->nr_panels; i++) {
		const struct panel *panel = &figure->panels[i];

		err = trace_add(&panel->traces[row->scope_index], figure->room, row,
				panel->column < row->nr_counts ?
					row->rates[panel->column] :
					row->metrics[panel->column - row->nr_counts]);
	}
	for (unsigned int i = 0; !err && row->status && i < NR_MARKS; i++) {
		if (row->status & mark_status[i])
			err = trace_add(&figure->marks[i], figure->mark_room, row, 1);
	}
	figure->missed += row->missed;
	figure->lost += row->lost;
	return err;
}

int figure_fill(struct figure *figure, unsigned int width)
{
	unsigned int nr_traces = MAX((figure->nr_panels + 1) * figure->layout->nr_scopes, 1);
	const struct pmuring_row *row;
	int ret;

	/* Thinning halves a trace, and the half must still fill the width. */
	figure->mark_room = 2 * width;
	figure->room = MIN(2 * width, MAX(ALL_BUCKETS / nr_traces, MIN_BUCKETS));
	figure->lengths = calloc(figure->layout->nr_scopes + 1, sizeof(*figure->lengths));
	if (!figure->lengths)
		return fail_no_memory();
	while ((ret = pmuring_next(figure->pmuring, &row, -1)) > 0) {
		if (figure_add(figure, row))
			return fail_no_memory();
	}
	return checked(figure->pmuring, ret);
}

static void traces_free(struct trace *traces, unsigned int count)
{
	for (unsigned int i = 0; traces && i < count; i++)
		trace_free(&traces[i]);
	free(traces);
}

void figure_free(struct figure *figure)
{
	for (unsigned int i = 0; i < figure->nr_panels; i++)
		traces_free(figure->panels[i].traces, figure->layout->nr_scopes);
	traces_free(figure->lengths, figure->layout->nr_scopes);
	for (unsigned int i = 0; i < NR_MARKS; i++)
		trace_free(&figure->marks[i]);
}
