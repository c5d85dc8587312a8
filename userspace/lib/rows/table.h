/* SPDX-License-Identifier: MIT */
/*
 * A table holds rows column by column. The rows of the grid, the totals of a run and those of a
 * region are all made in one, so their metrics are worked out in the same way.
 */
#ifndef PMURING_ROWS_TABLE_H
#define PMURING_ROWS_TABLE_H

#include "columns.h"

/* These are the columns that every row has, in the order of struct pmuring_batch. */
enum row_field {
	FIELD_TICK,
	FIELD_TIME,
	FIELD_SCOPE,
	FIELD_DT,
	FIELD_READ,
	FIELD_MISSED,
	FIELD_LOST,
	FIELD_STATUS,
	NR_FIELDS
};

/* Column c of row r is element c * stride + r of each array. A new table's metrics are empty. */
struct row_table {
	const struct columns *columns;
	size_t stride;
	uint64_t *fields;
	uint64_t *counts;
	double *rates;
	double *metrics;
};

/* A cell says what one column adds up in some rows of one scope. */
struct cell {
	u32 counted_by; /* how many CPUs or boxes count it there; a formula needs at least one */
	double members; /* how many of them were online; for a region, their mean number */
	bool is_void;
};

int pmr_table_init(struct row_table *table, const struct columns *columns, size_t nr_rows,
		   struct arena *arena);

static inline uint64_t *pmr_table_field(const struct row_table *table, enum row_field field,
					size_t row)
{
	return table->fields + field * table->stride + row;
}

/* Sets @nr counts and rates of one column, from @row on, to be empty or else to zero. */
void pmr_table_clear(const struct row_table *table, u32 column, size_t row, size_t nr, bool empty);

/*
 * Works out the metrics of @nr rows from @row on, all of which have these @cells. @dt_ns has
 * each row's length, or NaN if that cannot be trusted, and room for a whole last pmr_vector.
 */
void pmr_table_derive(const struct row_table *table, size_t row, size_t nr,
		      const struct cell *cells, const double *dt_ns);

/* Copies the values and the first @nr_fields fields of the @nr rows in @order to @table's start. */
void pmr_table_gather(const struct row_table *table, const struct row_table *from, size_t nr_fields,
		      const u32 *order, size_t nr);

static inline struct pmuring_values pmr_table_values(const struct row_table *table, size_t row)
{
	return (struct pmuring_values){ table->stride, table->counts + row, table->rates + row,
					table->metrics + row };
}

#endif /* PMURING_ROWS_TABLE_H */
