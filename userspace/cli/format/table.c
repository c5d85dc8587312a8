// SPDX-License-Identifier: MIT
/*
 * The table for people. Rows are written as they come, so columns start as wide as their
 * values are likely to get, and only ever grow.
 */
#include <math.h>
#include <stdlib.h>

#include "format.h"
#include "number.h"
#include "base/units.h"

#define TABLE_DIGITS 4
#define GAP 2
#define METRIC_WIDTH 9 /* of "4.400e-06" */
#define DURATION_WIDTH 8
/* What few counters exceed: events a nanosecond, and the seconds that --total covers. */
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

struct table {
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

static void table_blanks(struct sink *sink, size_t count)
{
	sink->pos = put_blanks(sink_reserve(sink, count + NUMBER_BYTES), count);
}

static unsigned int table_padding(struct sink *sink, unsigned int column, unsigned int width)
{
	struct table *table = sink->state;

	if (table->widths[column] < width)
		table->widths[column] = width;
	return table->widths[column] - width;
}

/* Aligns to the right what lies from @text, a buffer of NUMBER_BYTES, to @end. */
static inline void table_number(struct sink *sink, unsigned int column, const char *text,
				const char *end)
{
	size_t blanks = table_padding(sink, column, end - text) + (column ? GAP : 0);
	char *pos = sink_reserve(sink, blanks + NUMBER_BYTES);

	memcpy(put_blanks(pos, blanks), text, NUMBER_BYTES);
	sink->pos = pos + blanks + (end - text);
}

static void table_label(struct sink *sink, unsigned int column, const char *text, bool right)
{
	char clean[LABEL_MAX_BYTES + 4], *end;
	unsigned int width, padding;

	end = put_printable(clean, text, &width);
	padding = table_padding(sink, column, width);
	if (column != COLUMN_TIME && column != COLUMN_REGION)
		table_blanks(sink, GAP);
	table_blanks(sink, right ? padding : 0);
	sink_write(sink, clean, end - clean);
	table_blanks(sink, right ? 0 : padding);
}

static unsigned int count_width(const struct sink *sink, const struct pmr_count *count)
{
	const struct options *options = sink->options;
	u64 ns = options->every_ns ?: sink->layout->run->interval_ns;
	char text[NUMBER_BYTES];

	if (options->rate)
		ns = NSEC_PER_SEC;
	else if (options->total || options->regions)
		ns = LIKELY_SECONDS * NSEC_PER_SEC;
	if (count->energy)
		return put_joules(text, ns) - text;
	return put_grouped(text, ns * LIKELY_RATE * count->members) - text;
}

static void table_measure(struct sink *sink, struct table *table)
{
	const struct pmr_layout *layout = sink->layout;
	u64 interval_ns = layout->run->interval_ns;
	char text[NUMBER_BYTES];

	table->decimals = interval_ns >= 10 * NSEC_PER_MSEC && !sink->options->total ? 3 : 6;
	table->time_unit_ns = table->decimals == 3 ? NSEC_PER_MSEC : NSEC_PER_USEC;
	table->widths[COLUMN_TIME] =
		put_fixed(text, (sink->clock_ns + 1000 * NSEC_PER_SEC) / table->time_unit_ns,
			  table->decimals) -
		text;
	table->widths[COLUMN_LENGTH] = DURATION_WIDTH;
	table->widths[COLUMN_REGION] = sink->region_width;
	table->widths[COLUMN_CALLS] = sizeof("10,000,000") - 1;
	table->widths[COLUMN_SCOPE] = sink->options->regions ? sizeof("cpu_core") - 1 : 0;
	for (unsigned int i = 0; !sink->options->regions && i < layout->nr_scopes; i++)
		table_padding(sink, COLUMN_SCOPE, strlen(layout->scopes[i].name));
	for (unsigned int i = 0; i < sink->nr_names; i++)
		table->widths[COLUMN_VALUES + i] = i < layout->nr_counts ?
							   count_width(sink, &layout->counts[i]) :
							   METRIC_WIDTH;
}

static int table_begin(struct sink *sink)
{
	size_t nr_columns = COLUMN_VALUES + sink->nr_names;
	struct table *table = calloc(1, sizeof(*table) + nr_columns * sizeof(*table->widths));

	if (!table)
		return -ENOMEM;
	sink->state = table;
	table_measure(sink, table);
	if (sink->options->regions) {
		table_label(sink, COLUMN_REGION, "region", false);
		table_label(sink, COLUMN_SCOPE, "scope", false);
		table_label(sink, COLUMN_CALLS, "calls", true);
		table_label(sink, COLUMN_LENGTH, "time", true);
	} else {
		table_label(sink, COLUMN_TIME, "time/s", true);
		table_label(sink, COLUMN_SCOPE, "scope", false);
		table_label(sink, COLUMN_LENGTH, "length", true);
	}
	for (unsigned int i = 0; i < sink->nr_names; i++)
		table_label(sink, COLUMN_VALUES + i, sink->names[i], true);
	sink_puts(sink, "\n");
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

static void table_values(struct sink *sink, const struct pmr_values *values)
{
	const struct pmr_layout *layout = sink->layout;
	char text[NUMBER_BYTES] = {}, *end;

	for (unsigned int i = 0; i < sink->nr_names; i++) {
		if (i >= layout->nr_counts)
			end = put_real(text, values->metrics[i - layout->nr_counts]);
		else if (sink->options->rate)
			end = put_real(text, values->rates[i]);
		else if (values->counts[i] == PMR_EMPTY)
			end = put_real(text, NAN);
		else if (layout->counts[i].energy)
			end = stpcpy(put_joules(text, values->counts[i]), " J");
		else
			end = put_grouped(text, values->counts[i]);
		table_number(sink, COLUMN_VALUES + i, text, end);
	}
}

static void table_status(struct sink *sink, u32 status)
{
	char text[PMR_STATUS_TEXT_SIZE];

	if (!status)
		return;
	pmr_status_text(text, status);
	sink_printf(sink, "  <- %s", text);
}

static void table_remark(struct sink *sink, u64 count, const char *what)
{
	if (count)
		sink_printf(sink, ", %llu %s", count, what);
}

static void table_row(void *context, const struct pmr_row *row)
{
	struct sink *sink = context;
	const struct table *table = sink->state;
	u64 time = (row->time_ns + sink->clock_ns + table->time_unit_ns / 2) / table->time_unit_ns;
	char text[NUMBER_BYTES] = {}, *pos;

	table_number(sink, COLUMN_TIME, text, put_fixed(text, time, table->decimals));
	table_blanks(sink, GAP + table->widths[COLUMN_SCOPE]);
	pos = sink->pos - table->widths[COLUMN_SCOPE];
	memcpy(pos, row->scope->name, strlen(row->scope->name));
	table_number(sink, COLUMN_LENGTH, text, put_duration(text, row->dt_ns));
	table_values(sink, &row->values);
	table_status(sink, row->status);
	table_remark(sink, row->missed, "missed");
	table_remark(sink, row->lost, "lost");
	*sink_reserve(sink, 1) = '\n';
	sink->pos++;
}

static void table_region(struct sink *sink, const struct pmr_region *region)
{
	char text[NUMBER_BYTES] = {};

	table_label(sink, COLUMN_REGION, region->name, false);
	table_label(sink, COLUMN_SCOPE, region->scope, false);
	table_number(sink, COLUMN_CALLS, text, put_grouped(text, region->calls));
	table_number(sink, COLUMN_LENGTH, text, put_duration(text, region->time_ns));
	table_values(sink, &region->values);
	table_status(sink, region->status);
	table_remark(sink, region->calls - region->counted, "not counted");
	table_remark(sink, region->shared, "shared");
	table_remark(sink, region->unpaired, "unpaired");
	sink_puts(sink, "\n");
}

const struct format format_table = {
	.name = "table",
	.begin = table_begin,
	.row = table_row,
	.region = table_region,
};
