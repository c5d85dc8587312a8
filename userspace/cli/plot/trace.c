// SPDX-License-Identifier: MIT
/* These functions add rows to a trace, and merge its buckets when it is full. */
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "trace.h"

static void bucket_merge(struct bucket *into, const struct bucket *later)
{
	/* The rows of several scopes may overlap. */
	if (later->first.begin_ns < into->first.begin_ns)
		into->first = later->first;
	if (later->min.value < into->min.value)
		into->min = later->min;
	if (later->max.value > into->max.value)
		into->max = later->max;
	if (later->last.end_ns > into->last.end_ns)
		into->last = later->last;
}

/* Doubles the ticks that a bucket takes. */
static void trace_thin(struct trace *trace)
{
	struct bucket *buckets = trace->buckets;
	unsigned int count = 0;

	for (unsigned int i = 0; i < trace->count; i++) {
		buckets[i].key >>= 1;
		if (count && buckets[i].key == buckets[count - 1].key)
			bucket_merge(&buckets[count - 1], &buckets[i]);
		else
			buckets[count++] = buckets[i];
	}
	trace->count = count;
	trace->shift++;
}

int trace_add(struct trace *trace, unsigned int room, const struct pmuring_row *row, double value)
{
	struct step step = { row->time_ns - MIN(row->dt_ns, row->time_ns), row->time_ns, value };
	struct bucket bucket = { row->tick >> trace->shift, step, step, step, step, trace->gap };

	trace->gap = !isfinite(value);
	if (trace->gap)
		return 0;
	if (trace->count && bucket.key <= trace->buckets[trace->count - 1].key) {
		bucket_merge(&trace->buckets[trace->count - 1], &bucket);
		return 0;
	}
	if (!trace->buckets)
		trace->buckets = malloc(room * sizeof(bucket));
	if (!trace->buckets)
		return -ENOMEM;
	trace->buckets[trace->count++] = bucket;
	while (trace->count == room)
		trace_thin(trace);
	return 0;
}

void trace_free(struct trace *trace)
{
	free(trace->buckets);
}
