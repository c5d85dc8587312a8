/* SPDX-License-Identifier: MIT */
/*
 * The columns of a run's rows: which slots add up to each, and which metrics are worked out of them.
 *
 * The events that rows show come first, then those that only feed metrics. On a hybrid, a formula
 * for one type of core then gets columns of its own, to which only those cores contribute.
 */
#ifndef PMURING_ROWS_COLUMNS_H
#define PMURING_ROWS_COLUMNS_H

#include "energy.h"
#include "libpmuring.h"
#include "run/formula.h"

struct row_column {
	struct pmuring_column shown;
	u32 source; /* in the run's selection */
	u32 unit; /* the only core PMU that contributes, or PMURING_NONE */
	u32 unit_scope; /* the enum pmuring_scope of its counters */
	bool has_value; /* in some row so far */
	bool emptied; /* void records have emptied some of its cells */
};

/* This is one of the run's formulas, compiled. A metric may have one for each type of core. */
struct metric_formula {
	struct pmr_formula *formula;
	const unsigned int *inputs; /* columns of the run's selection */
	u32 *columns; /* the column that stands for each of those */
	unsigned int nr_inputs;
	unsigned int metric; /* in the layout */
	u32 unit;
	bool uses_dt;
};

struct columns {
	struct row_column *list;
	unsigned int nr;
	u32 *of_source; /* by column of the run's selection, the one that all CPUs contribute to */
	struct metric_formula *formulas;
	unsigned int nr_formulas;
	bool needs_rates;
	struct pmuring_layout layout;
};

/* A counter is one slot of a stream, with a column that it contributes to. */
struct counter {
	u32 slot;
	u32 column;
	u32 box;
	u32 weight; /* 1 for the first counter of each column in a box, and otherwise 0 */
	u32 scope_index; /* which of its group's scopes it belongs to */
	u64 total; /* of what the rows so far have shown of it */
	struct meter *meter; /* for energy */
};

struct counters {
	struct counter *list;
	struct counter *end;
};

#define for_each_counter(counter, counters) \
	for (struct counter *counter = (counters)->list; counter != (counters)->end; counter++)

/* Sets up all but the layout's scopes. Free @columns even when this fails. */
int pmr_columns_init(struct columns *columns, const struct pmr_run *run, struct arena *arena);
void pmr_columns_free(struct columns *columns);

/* Finds the counters of @stream, whose CPUs have the core PMU @unit. */
int pmr_counters_init(struct counters *counters, const struct columns *columns,
		      const struct pmr_run *run, const struct pmr_stream_desc *stream, u32 unit,
		      struct arena *arena);

/* Call this once each column knows how many members it has. */
int pmr_columns_name_sums(struct columns *columns, const struct pmr_run *run, struct arena *arena);

#endif /* PMURING_ROWS_COLUMNS_H */
