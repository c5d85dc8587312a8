// SPDX-License-Identifier: MIT
/* CSV has one header, and then a line for each row or region. */
#include <stdlib.h>

#include "cell.h"
#include "label.h"

/* Most scopes fit into this, and are copied in one move. */
#define SHORT_SCOPE 16

/* This is a scope's socket and name, with their commas. */
struct csv_scope {
	char text[120];
	size_t length;
} __attribute__((aligned(16)));

struct csv {
	size_t line_bytes; /* no line is longer, but for a region's name */
	struct csv_scope scopes[];
};

static void csv_text(struct sink *sink, const char *text)
{
	size_t length = strnlen(text, LABEL_MAX_BYTES);

	sink->pos = put_csv_field(sink_reserve(sink, LABEL_BYTES(length)), text);
}

static int csv_begin(struct document *doc)
{
	const struct pmuring_layout *layout = doc->layout;
	struct csv *csv = calloc(1, sizeof(*csv) + layout->nr_scopes * sizeof(*csv->scopes));

	if (!csv)
		return -ENOMEM;
	doc->state = csv;
	csv->line_bytes = (size_t)doc->nr_names * NUMBER_BYTES + 5UL * SINK_FIELD_BYTES;
	for (unsigned int i = 0; i < layout->nr_scopes; i++) {
		char *pos = csv->scopes[i].text;

		if (layout->scopes[i]->socket != PMURING_NONE)
			pos = put_u64(pos, layout->scopes[i]->socket);
		pos = stpcpy(stpcpy(stpcpy(pos, ","), layout->scopes[i]->name), ",");
		csv->scopes[i].length = pos - csv->scopes[i].text;
	}
	for (unsigned int i = 0; i < NR_FIXED_FIELDS + doc->nr_names; i++) {
		sink_puts(&doc->sink, i ? "," : "");
		csv_text(&doc->sink, field_name(doc, i));
	}
	sink_puts(&doc->sink, "\n");
	return 0;
}

/* Each field is written with a comma after it, and the last comma becomes the line's end. */
static __always_inline char *csv_values(const struct document *doc, char *pos,
					const struct pmuring_values *values, size_t row)
{
	const uint64_t *count = values->counts + row;
	size_t stride = values->stride;

	for (size_t left = doc->nr_plain; left; left--, count += stride) {
		/* Counts of four to six digits are the most usual, and pay for no other test. */
		if (__builtin_expect(*count >= 1000 && *count < 1000000, 1))
			pos = put_field(pos, *count);
		else if (*count == PMURING_EMPTY)
			*pos++ = ',';
		else
			pos = put_field(pos, *count);
	}
	for (unsigned int i = doc->nr_plain; __builtin_expect(i < doc->nr_names, 0); i++) {
		pos = put_cell(pos, doc, values, i, row);
		*pos++ = ',';
	}
	pos[-1] = '\n';
	return pos;
}

static __attribute__((noinline)) char *csv_status(char *pos, const struct pmuring_batch *batch,
						  size_t row)
{
	pos = put_u64(put_u64(pos, batch->missed[row]) + 1, batch->lost[row]);
	return stpcpy(pmuring_status_text(pos + 1, batch->status[row]), ",");
}

static void csv_rows(struct document *doc, const struct pmuring_batch *batch, size_t row,
		     size_t end)
{
	const struct csv *csv = doc->state;

	for (; row < end; row++) {
		const struct csv_scope *scope = &csv->scopes[batch->scope[row]];
		char *pos = put_field(sink_reserve(&doc->sink, csv->line_bytes), batch->tick[row]);

		pos = put_long_field(pos, batch->time_ns[row] + doc->clock_ns);
		memcpy(pos, scope->text, SHORT_SCOPE);
		if (__builtin_expect(scope->length > SHORT_SCOPE, 0))
			memcpy(pos, scope->text, sizeof(scope->text));
		pos = put_field(pos + scope->length, batch->dt_ns[row]);
		pos = put_field(pos, batch->read_ns[row]);
		if (__builtin_expect(!batch->status[row], 1))
			pos = (char *)memcpy(pos, "0,0,ok,", 8) + 7;
		else
			pos = csv_status(pos, batch, row);
		doc->sink.pos = csv_values(doc, pos, batch->values, row);
	}
}

static void csv_region(struct document *doc, const struct pmuring_region_total *region)
{
	const struct csv *csv = doc->state;
	char *pos;

	csv_text(&doc->sink, region->name);
	pos = stpcpy(stpcpy(sink_reserve(&doc->sink, csv->line_bytes), ","), region->scope);
	*pos++ = ',';
	for (unsigned int i = 0; i < NR_REGION_NUMBERS; i++)
		pos = put_u64(pos, region_number(region, i)) + 1;
	pos = stpcpy(pmuring_status_text(pos, region->status), ",");
	doc->sink.pos = csv_values(doc, pos, region->values, 0);
}

const struct format format_csv = {
	.name = "csv",
	.begin = csv_begin,
	.rows = csv_rows,
	.region = csv_region,
};
