/* SPDX-License-Identifier: MIT */
/* A format turns batches of rows, regions or calls into text. */
#ifndef PMURING_CLI_FORMAT_FORMAT_H
#define PMURING_CLI_FORMAT_FORMAT_H

#include "common/options.h"
#include "sink.h"

/* This many fields come before the values, in a row and in a region. */
#define NR_FIXED_FIELDS 9

static const char *const row_fields[NR_FIXED_FIELDS] = { PMURING_ROW_FIELDS };
static const char *const region_fields[NR_FIXED_FIELDS] = { PMURING_REGION_FIELDS };

/* A document is the text that a format is writing, with all that the format needs to know. */
struct document {
	struct sink sink;
	const struct options *options;
	const struct pmuring_description *run;
	const struct pmuring_layout *layout;
	char **names; /* of the layout's columns, as headers; no two are equal */
	unsigned int nr_names;
	unsigned int nr_plain; /* how many of the first columns are shown as whole counts */
	unsigned int region_width; /* of the longest name, when regions are written */
	bool with_regions; /* the markers are paired, for regions or for calls */
	u64 clock_ns; /* what --clock adds to a time from t0 */
	void *state; /* the format's own, in one block from malloc(), which is freed for it */
};

struct format {
	const char *name;
	bool rates; /* it needs them, whatever --rate says */
	/* This returns 0 or -ENOMEM. */
	int (*begin)(struct document *doc);
	/* This writes the rows of @batch from @first up to, but not including, @end. */
	void (*rows)(struct document *doc, const struct pmuring_batch *batch, size_t first,
		     size_t end);
	/* The rest are optional. With --regions, a format that has region() gets no rows. */
	void (*call)(struct document *doc, const struct pmuring_call *call);
	void (*region)(struct document *doc, const struct pmuring_region_total *region);
	void (*end)(struct document *doc);
};

extern const struct format format_table;
extern const struct format format_csv;
extern const struct format format_jsonl;
extern const struct format format_perfetto;

/* Returns the name of a field of what is being written, counting the values after the others. */
static inline const char *field_name(const struct document *doc, unsigned int field)
{
	if (field >= NR_FIXED_FIELDS)
		return doc->names[field - NR_FIXED_FIELDS];
	return (doc->options->regions ? region_fields : row_fields)[field];
}

/* Returns the rate in a column of counts, or the value in a column of metrics. */
static inline double real_value(const struct pmuring_layout *layout,
				const struct pmuring_values *values, unsigned int column,
				size_t row)
{
	if (column < layout->nr_counts)
		return values->rates[column * values->stride + row];
	return values->metrics[(column - layout->nr_counts) * values->stride + row];
}

#endif /* PMURING_CLI_FORMAT_FORMAT_H */
