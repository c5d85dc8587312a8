// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <stdlib.h>

#include "cell.h"

#define ROW_HEADER "tick,time_ns,socket,scope,dt_ns,read_ns,missed,lost,status"
#define REGION_HEADER "region,scope,calls,time_ns,counted,moved,shared,unpaired,status"
/* Most scopes fit, and are copied in two moves. */
#define SHORT_SCOPE 32

/* Its socket and name, with their commas. */
struct csv_scope {
	char text[120];
	size_t length;
};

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

/* Each field from here on is written with the comma that follows it. */
static __attribute__((noinline)) char *csv_values(char *pos, const struct sink *sink,
						  const struct pmr_values *values,
						  unsigned int first)
{
	for (unsigned int i = first; i < sink->nr_names; i++) {
		pos = put_cell(pos, sink, values, i);
		*pos++ = ',';
	}
	return pos;
}

static __attribute__((noinline)) char *csv_trouble(char *pos, const struct pmr_row *row)
{
	pos = put_u64(pos, row->missed) + 1;
	pos = pmr_status_text(put_u64(pos, row->lost) + 1, row->status);
	*pos = ',';
	return pos + 1;
}

static void csv_row(struct sink *sink, const struct pmr_row *row)
{
	const struct csv *csv = sink->state;
	const struct csv_scope *scope = &csv->scopes[row->scope->index];
	const u64 *count = row->values.counts, *end = count + csv->nr_plain;
	char *pos = sink_reserve(sink, csv->line_bytes);

	pos = put_u64(pos, row->tick) + 1;
	pos = put_u64(pos, row->time_ns + sink->clock_ns) + 1;
	memcpy(pos, scope->text, SHORT_SCOPE);
	if (scope->length > SHORT_SCOPE)
		memcpy(pos, scope->text, sizeof(scope->text));
	pos = put_u64(pos + scope->length, row->dt_ns) + 1;
	pos = put_u64(pos, row->read_ns) + 1;
	if (row->status) {
		pos = csv_trouble(pos, row);
	} else {
		memcpy(pos, "0,0,ok,", 8);
		pos += 7;
	}
	for (; count < end; count++) {
		/* In this order, the test for an empty cell costs small counts nothing. */
		if (*count < 1000000000 || *count != PMR_EMPTY)
			pos = put_u64(pos, *count) + 1;
		else
			*pos++ = ',';
	}
	if (csv->nr_plain < sink->nr_names)
		pos = csv_values(pos, sink, &row->values, csv->nr_plain);
	pos[-1] = '\n';
	sink->pos = pos;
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
	sink->pos = csv_values(sink->pos, sink, &region->values, 0);
	sink->pos[-1] = '\n';
}

const struct format format_csv = {
	.name = "csv",
	.begin = csv_begin,
	.row = csv_row,
	.region = csv_region,
};
