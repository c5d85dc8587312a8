/* SPDX-License-Identifier: MIT */
/* A trace is a value over time, in bounded memory. Thinning it loses neither peaks nor troughs. */
#ifndef PMURING_PLOT_TRACE_H
#define PMURING_PLOT_TRACE_H

#include "common/base.h"

/* This is one row's value. */
struct step {
	u64 begin_ns;
	u64 end_ns;
	double value;
};

/* A bucket stands for rows that lie side by side. A line through these four covers what theirs would. */
struct bucket {
	u64 key; /* their ticks, without the trace's low bits */
	struct step first;
	struct step min;
	struct step max;
	struct step last;
	bool after_gap;
};

struct trace {
	struct bucket *buckets;
	unsigned int count;
	unsigned int shift;
	bool gap;
};

/* Rows come by tick, and NaN makes a gap. @room is the same in every call. */
int trace_add(struct trace *trace, unsigned int room, const struct pmuring_row *row, double value);
void trace_free(struct trace *trace);

#endif /* PMURING_PLOT_TRACE_H */
