// SPDX-License-Identifier: MIT
/* These functions work on whole columns of a table. */
#include <math.h>

#include "base/units.h"
#include "table.h"
#include "timing.h"

/* An empty count has all bits set, and so has one of the NaNs. */
#define EMPTY_BYTE 0xff

int pmr_table_init(struct row_table *table, const struct columns *columns, size_t nr_rows,
		   struct arena *arena)
{
	/* A formula reads a whole vector of rows, so each array has room for one more. */
	size_t nr_cells = columns->nr * nr_rows + PMR_VECTOR_SIZE;
	size_t nr_metrics = columns->layout.nr_metrics * nr_rows + PMR_VECTOR_SIZE;

	*table = (struct row_table){ columns, nr_rows };
	if (!pmr_arena_array(arena, table->fields, NR_FIELDS * nr_rows) ||
	    !pmr_arena_array(arena, table->counts, nr_cells) ||
	    !pmr_arena_array(arena, table->rates, nr_cells) ||
	    !pmr_arena_array(arena, table->metrics, nr_metrics))
		return -ENOMEM;
	memset(table->metrics, EMPTY_BYTE, nr_metrics * sizeof(*table->metrics));
	return 0;
}

void pmr_table_clear(const struct row_table *table, u32 column, size_t row, size_t nr, bool empty)
{
	size_t first = column * table->stride + row;

	memset(table->counts + first, empty ? EMPTY_BYTE : 0, nr * sizeof(u64));
	if (table->columns->needs_rates)
		memset(table->rates + first, empty ? EMPTY_BYTE : 0, nr * sizeof(u64));
}

static bool formula_applies(const struct metric_formula *formula, const struct cell *cells)
{
	for (unsigned int i = 0; i < formula->nr_inputs; i++)
		if (!cells[formula->columns[i]].counted_by)
			return false;
	return true;
}

/*
 * Evaluates @formula for one vector of rows, which are @dt seconds long. Where time matters, an
 * input is its rate times @dt: each CPU's own length then counts, and energy has no jumps.
 */
static void formula_evaluate(const struct row_table *table, const struct metric_formula *formula,
			     size_t row, const struct cell *cells, const pmr_vector *dt,
			     pmr_vector *result)
{
	pmr_vector values[PMURING_MAX_EVENTS];
	double members[PMURING_MAX_EVENTS];

	for (unsigned int i = 0; i < formula->nr_inputs; i++) {
		u32 column = formula->columns[i];
		size_t first = column * table->stride + row;
		pmr_vector *value = &values[formula->inputs[i]];

		members[formula->inputs[i]] = cells[column].members;
		if (formula->uses_dt || table->columns->list[column].shown.energy) {
			memcpy(value, table->rates + first, sizeof(*value));
			*value *= *dt;
			continue;
		}
#pragma GCC unroll 8
		for (size_t j = 0; j < PMR_VECTOR_SIZE; j++) {
			u64 count = table->counts[first + j];

			(*value)[j] = count == PMURING_EMPTY ? NAN : (double)count;
		}
	}
	pmr_formula_eval(formula->formula, values, members, dt, result);
}

void pmr_table_derive(const struct row_table *table, size_t row, size_t nr,
		      const struct cell *cells, const double *dt_ns)
{
	const struct columns *columns = table->columns;
	unsigned int last_metric = PMURING_NONE;

	for (unsigned int i = 0; i < columns->nr_formulas; i++) {
		const struct metric_formula *formula = &columns->formulas[i];
		double *metrics = table->metrics + formula->metric * table->stride + row;

		if (!formula_applies(formula, cells))
			continue;
		for (size_t done = 0; done < nr; done += PMR_VECTOR_SIZE) {
			pmr_vector dt, result, other;

			memcpy(&dt, dt_ns + done, sizeof(dt));
			dt /= NSEC_PER_SEC;
			formula_evaluate(table, formula, row + done, cells, &dt, &result);
			/* The rates of two types of core add up, but their ratios do not. */
			if (formula->metric == last_metric) {
				memcpy(&other, metrics + done, sizeof(other));
				result += other * (formula->uses_dt ? 1 : NAN);
			}
			memcpy(metrics + done, &result,
			       min_u64(nr - done, PMR_VECTOR_SIZE) * sizeof(*metrics));
		}
		last_metric = formula->metric;
	}
}

static void columns_gather(char *to, const char *from, size_t stride, size_t nr_columns,
			   const u32 *order, size_t nr)
{
	for (; nr_columns; nr_columns--, to += stride * sizeof(u64), from += stride * sizeof(u64)) {
#pragma GCC unroll 8
		for (size_t i = 0; i < nr; i++)
			memcpy(to + i * sizeof(u64), from + order[i] * sizeof(u64), sizeof(u64));
	}
}

void pmr_table_gather(const struct row_table *table, const struct row_table *from, size_t nr_fields,
		      const u32 *order, size_t nr)
{
	const struct pmuring_layout *layout = &table->columns->layout;
	size_t stride = table->stride,
	       nr_rates = table->columns->needs_rates ? layout->nr_counts : 0;

	columns_gather((char *)table->fields, (char *)from->fields, stride, nr_fields, order, nr);
	columns_gather((char *)table->counts, (char *)from->counts, stride, layout->nr_counts,
		       order, nr);
	columns_gather((char *)table->rates, (char *)from->rates, stride, nr_rates, order, nr);
	columns_gather((char *)table->metrics, (char *)from->metrics, stride, layout->nr_metrics,
		       order, nr);
}
