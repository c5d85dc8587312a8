// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>

#include "cell.h"

#define ROW_HEADER "tick,time_ns,socket,scope,dt_ns,read_ns,missed,lost,status"
#define REGION_HEADER "region,scope,calls,time_ns,counted,moved,shared,unpaired,status"
/* Most scopes fit, and are copied in one move. */
#define SHORT_SCOPE 16

/* Its socket and name, with their commas. */
struct csv_scope {
	char text[112];
	size_t length;
} __attribute__((aligned(16)));

struct csv {
	size_t line_bytes;
	size_t nr_plain; /* the leading values that are whole counts */
	struct csv_scope scopes[];
};

static void csv_text(struct sink *sink, const char *text)
{
	size_t length = strnlen(text, LABEL_MAX_BYTES);

	sink->pos = put_csv_field(sink_reserve(sink, LABEL_BYTES(length)), text);
}

static int csv_begin(struct sink *sink)
{
	const struct pmr_layout *layout = sink->layout;
	struct csv *csv = calloc(1, sizeof(*csv) + layout->nr_scopes * sizeof(*csv->scopes));

	if (!csv)
		return -ENOMEM;
	sink->state = csv;
	csv->line_bytes = (size_t)(sink->nr_names + 16) * NUMBER_BYTES;
	while (!sink->options->rate && csv->nr_plain < layout->nr_counts &&
	       !layout->counts[csv->nr_plain].energy)
		csv->nr_plain++;
	for (unsigned int i = 0; i < layout->nr_scopes; i++) {
		const struct pmr_scope *scope = &layout->scopes[i];
		char *pos = csv->scopes[i].text;

		if (scope->socket != PMURING_NONE)
			pos = put_u64(pos, scope->socket);
		pos = stpcpy(stpcpy(stpcpy(pos, ","), scope->name), ",");
		csv->scopes[i].length = pos - csv->scopes[i].text;
	}

	sink_puts(sink, sink->options->regions ? REGION_HEADER : ROW_HEADER);
	for (unsigned int i = 0; i < sink->nr_names; i++) {
		sink_puts(sink, ",");
		csv_text(sink, sink->names[i]);
	}
	sink_puts(sink, "\n");
	return 0;
}

/* Each field is written with a comma after it, and the last comma becomes the line's end. */
static void csv_end_line(struct sink *sink, char *pos)
{
	pos[-1] = '\n';
	sink->pos = pos;
}

static __attribute__((noinline)) void csv_values(struct sink *sink, char *pos,
						 const struct pmr_values *values,
						 unsigned int first)
{
	for (unsigned int i = first; i < sink->nr_names; i++) {
		pos = put_cell(pos, sink, values, i);
		*pos++ = ',';
	}
	csv_end_line(sink, pos);
}

static __always_inline char *csv_head(const struct sink *sink, const struct pmr_row *row)
{
	const struct csv *csv = sink->state;
	const struct csv_scope *scope = &csv->scopes[row->scope->index];
	char *pos = put_field(sink->pos, row->tick);

	pos = put_long_field(pos, row->time_ns + sink->clock_ns);
	memcpy(pos, scope->text, SHORT_SCOPE);
	if (__builtin_expect(scope->length > SHORT_SCOPE, 0))
		memcpy(pos, scope->text, sizeof(scope->text));
	pos = put_field(pos + scope->length, row->dt_ns);
	return put_field(pos, row->read_ns);
}

static __attribute__((noinline)) void csv_any_row(struct sink *sink, const struct pmr_row *row)
{
	const struct csv *csv = sink->state;
	char *pos;

	sink_reserve(sink, csv->line_bytes);
	pos = put_u64(csv_head(sink, row), row->missed) + 1;
	pos = pmr_status_text(put_u64(pos, row->lost) + 1, row->status);
	*pos = ',';
	csv_values(sink, pos + 1, &row->values, 0);
}

/* A clean row, which nearly all are. It calls nothing but to hand over, and so saves no registers. */
static void csv_row(void *context, const struct pmr_row *row)
{
	struct sink *sink = context;
	const struct csv *csv = sink->state;
	const u64 *counts;
	char *pos;

	if (row->status || (size_t)(sink->end - sink->pos) < csv->line_bytes) {
		csv_any_row(sink, row);
		return;
	}
	pos = (char *)memcpy(csv_head(sink, row), "0,0,ok,", 8) + 7;
	counts = row->values.counts + csv->nr_plain;
	for (long i = -(long)csv->nr_plain; i; i++) {
		u64 count = counts[i];

		/* In this order, the test for an empty cell costs small counts nothing. */
		if (__builtin_expect(count < 1000000, 1))
			pos = put_field(pos, count);
		else if (count == PMR_EMPTY)
			*pos++ = ',';
		else
			pos = put_field(pos, count);
	}
	if (csv->nr_plain < sink->nr_names)
		csv_values(sink, pos, &row->values, csv->nr_plain);
	else
		csv_end_line(sink, pos);
}

static void csv_region(struct sink *sink, const struct pmr_region *region)
{
	const struct csv *csv = sink->state;
	char status[PMR_STATUS_TEXT_SIZE];

	pmr_status_text(status, region->status);
	csv_text(sink, region->name);
	sink_reserve(sink, csv->line_bytes + SINK_FIELD_BYTES * 4UL);
	sink_printf(sink, ",%s,%llu,%llu,%llu,%llu,%llu,%llu,%s,", region->scope, region->calls,
		    region->time_ns, region->counted, region->moved, region->shared,
		    region->unpaired, status);
	csv_values(sink, sink->pos, &region->values, 0);
}

const struct format format_csv = {
	.name = "csv",
	.begin = csv_begin,
	.row = csv_row,
	.region = csv_region,
};
