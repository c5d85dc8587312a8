// SPDX-License-Identifier: MIT
/*
 * The table is for people. Rows are written as they come, so columns start as wide as their
 * values are likely to get, and only ever grow.
 */
#include <math.h>
#include <stdlib.h>

#include "format.h"
#include "label.h"
#include "number.h"

#define TABLE_DIGITS 4
#define GAP 2
#define METRIC_WIDTH 9 /* of "4.400e-06" */
#define DURATION_WIDTH 8
/* Few counters gain more than this in a nanosecond, and few totals cover more seconds than this. */
#define LIKELY_RATE 8
#define LIKELY_SECONDS 100

enum {
	COLUMN_TIME,
	COLUMN_SCOPE,
	COLUMN_LENGTH,
	COLUMN_REGION,
	COLUMN_CALLS,
	COLUMN_VALUES
};

struct text_table {
	unsigned int decimals; /* of a time in seconds */
	u64 time_unit_ns;
	unsigned int widths[];
};

static char *put_blanks(char *pos, size_t count)
{
	memset(pos, ' ', NUMBER_BYTES);
	if (count > NUMBER_BYTES)
		memset(pos, ' ', count);
	return pos + count;
}

static void table_blanks(struct document *doc, size_t count)
{
	doc->sink.pos = put_blanks(sink_reserve(&doc->sink, count + NUMBER_BYTES), count);
}

static unsigned int table_padding(struct document *doc, unsigned int column, unsigned int width)
{
	struct text_table *table = doc->state;

	if (table->widths[column] < width)
		table->widths[column] = width;
	return table->widths[column] - width;
}

/* Aligns to the right what lies from @text, a buffer of NUMBER_BYTES, to @end. */
static inline void table_number(struct document *doc, unsigned int column, const char *text,
				const char *end)
{
	size_t blanks = table_padding(doc, column, end - text) + (column ? GAP : 0);
	char *pos = sink_reserve(&doc->sink, blanks + NUMBER_BYTES);

	memcpy(put_blanks(pos, blanks), text, NUMBER_BYTES);
	doc->sink.pos = pos + blanks + (end - text);
}

static void table_label(struct document *doc, unsigned int column, const char *text, bool right)
{
	char clean[LABEL_MAX_BYTES + 4], *end;
	unsigned int width, padding;

	end = put_printable(clean, text, &width);
	padding = table_padding(doc, column, width);
	if (column != COLUMN_TIME && column != COLUMN_REGION)
		table_blanks(doc, GAP);
	table_blanks(doc, right ? padding : 0);
	sink_write(&doc->sink, clean, end - clean);
	table_blanks(doc, right ? 0 : padding);
}

static unsigned int count_width(const struct document *doc, const struct pmuring_column *count)
{
	const struct options *options = doc->options;
	u64 ns = options->run.every_ns ?: doc->run->interval_ns;
	char text[NUMBER_BYTES];

	if (options->rate)
		ns = NSEC_PER_SEC;
	else if (options->total || options->regions)
		ns = LIKELY_SECONDS * NSEC_PER_SEC;
	if (count->energy)
		return put_joules(text, ns) - text;
	return put_grouped(text, ns * LIKELY_RATE * count->members) - text;
}

static void table_measure(struct document *doc, struct text_table *table)
{
	const struct pmuring_layout *layout = doc->layout;
	u64 interval_ns = doc->run->interval_ns;
	char text[NUMBER_BYTES];

	table->decimals = interval_ns >= 10 * NSEC_PER_MSEC && !doc->options->total ? 3 : 6;
	table->time_unit_ns = table->decimals == 3 ? NSEC_PER_MSEC : NSEC_PER_USEC;
	table->widths[COLUMN_TIME] =
		put_fixed(text, (doc->clock_ns + 1000 * NSEC_PER_SEC) / table->time_unit_ns,
			  table->decimals) -
		text;
	table->widths[COLUMN_LENGTH] = DURATION_WIDTH;
	table->widths[COLUMN_REGION] = doc->region_width;
	table->widths[COLUMN_CALLS] = sizeof("10,000,000") - 1;
	table->widths[COLUMN_SCOPE] = doc->options->regions ? sizeof("cpu_core") - 1 : 0;
	for (unsigned int i = 0; !doc->options->regions && i < layout->nr_scopes; i++)
		table_padding(doc, COLUMN_SCOPE, strlen(layout->scopes[i]->name));
	for (unsigned int i = 0; i < doc->nr_names; i++)
		table->widths[COLUMN_VALUES + i] = i < layout->nr_counts ?
							   count_width(doc, layout->columns[i]) :
							   METRIC_WIDTH;
}

static int table_begin(struct document *doc)
{
	size_t nr_columns = COLUMN_VALUES + doc->nr_names;
	struct text_table *table = calloc(1, sizeof(*table) + nr_columns * sizeof(*table->widths));

	if (!table)
		return -ENOMEM;
	doc->state = table;
	table_measure(doc, table);
	if (doc->options->regions) {
		table_label(doc, COLUMN_REGION, "region", false);
		table_label(doc, COLUMN_SCOPE, "scope", false);
		table_label(doc, COLUMN_CALLS, "calls", true);
		table_label(doc, COLUMN_LENGTH, "time", true);
	} else {
		table_label(doc, COLUMN_TIME, "time/s", true);
		table_label(doc, COLUMN_SCOPE, "scope", false);
		table_label(doc, COLUMN_LENGTH, "length", true);
	}
	for (unsigned int i = 0; i < doc->nr_names; i++)
		table_label(doc, COLUMN_VALUES + i, doc->names[i], true);
	sink_puts(&doc->sink, "\n");
	return 0;
}

static char *put_real(char *pos, double value)
{
	if (!isfinite(value))
		return stpcpy(pos, "-");
	if (value >= 1e4 && value < 1e15)
		return put_grouped(pos, llrint(value));
	return put_significant(pos, value, TABLE_DIGITS);
}

static void table_values(struct document *doc, const struct pmuring_values *values, size_t row)
{
	const struct pmuring_layout *layout = doc->layout;
	const uint64_t *count = values->counts + row;
	char text[NUMBER_BYTES] = {}, *end;

	for (unsigned int i = 0; i < doc->nr_names; i++) {
		if (i >= doc->nr_plain && (i >= layout->nr_counts || doc->options->rate))
			end = put_real(text, real_value(layout, values, i, row));
		else if (count[i * values->stride] == PMURING_EMPTY)
			end = put_real(text, NAN);
		else if (i >= doc->nr_plain && layout->columns[i]->energy)
			end = stpcpy(put_joules(text, count[i * values->stride]), " J");
		else
			end = put_grouped(text, count[i * values->stride]);
		table_number(doc, COLUMN_VALUES + i, text, end);
	}
}

static void table_status(struct document *doc, u32 status)
{
	char text[PMURING_STATUS_TEXT_SIZE];

	if (!status)
		return;
	pmuring_status_text(text, status);
	sink_printf(&doc->sink, "  <- %s", text);
}

static void table_remark(struct document *doc, u64 count, const char *what)
{
	if (count)
		sink_printf(&doc->sink, ", %llu %s", count, what);
}

static void table_rows(struct document *doc, const struct pmuring_batch *batch, size_t row,
		       size_t end)
{
	const struct text_table *table = doc->state;
	char text[NUMBER_BYTES] = {};

	for (; row < end; row++) {
		u64 time = batch->time_ns[row] + doc->clock_ns + table->time_unit_ns / 2;
		const char *scope = doc->layout->scopes[batch->scope[row]]->name;

		table_number(doc, COLUMN_TIME, text,
			     put_fixed(text, time / table->time_unit_ns, table->decimals));
		table_blanks(doc, GAP + table->widths[COLUMN_SCOPE]);
		memcpy(doc->sink.pos - table->widths[COLUMN_SCOPE], scope, strlen(scope));
		table_number(doc, COLUMN_LENGTH, text, put_duration(text, batch->dt_ns[row]));
		table_values(doc, batch->values, row);
		table_status(doc, batch->status[row]);
		table_remark(doc, batch->missed[row], "missed");
		table_remark(doc, batch->lost[row], "lost");
		*sink_reserve(&doc->sink, 1) = '\n';
		doc->sink.pos++;
	}
}

static void table_region(struct document *doc, const struct pmuring_region_total *region)
{
	char text[NUMBER_BYTES] = {};

	table_label(doc, COLUMN_REGION, region->name, false);
	table_label(doc, COLUMN_SCOPE, region->scope, false);
	table_number(doc, COLUMN_CALLS, text, put_grouped(text, region->calls));
	table_number(doc, COLUMN_LENGTH, text, put_duration(text, region->time_ns));
	table_values(doc, region->values, 0);
	table_status(doc, region->status);
	table_remark(doc, region->calls - region->counted, "not counted");
	table_remark(doc, region->shared, "shared");
	table_remark(doc, region->unpaired, "unpaired");
	sink_puts(&doc->sink, "\n");
}

const struct format format_table = {
	.name = "table",
	.begin = table_begin,
	.rows = table_rows,
	.region = table_region,
};
