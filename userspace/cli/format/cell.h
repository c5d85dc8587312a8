/* SPDX-License-Identifier: MIT */
/* CSV and JSON write the values of a row in the same way. */
#ifndef PMURING_CLI_FORMAT_CELL_H
#define PMURING_CLI_FORMAT_CELL_H

#include <math.h>

#include "format.h"
#include "number.h"

#define CELL_DIGITS 9

#define NR_REGION_NUMBERS 6

/* Returns one of the numbers that lie between a region's scope and its status. */
static inline u64 region_number(const struct pmuring_region_total *region, unsigned int index)
{
	const u64 numbers[NR_REGION_NUMBERS] = { region->calls, region->time_ns, region->counted,
						 region->moved, region->shared,	 region->unpaired };

	return numbers[index];
}

/* Writes the value in one column of the layout, or nothing if it was not measured. */
static inline char *put_cell(char *pos, const struct document *doc,
			     const struct pmuring_values *values, unsigned int column, size_t row)
{
	const struct pmuring_layout *layout = doc->layout;
	u64 count;

	if (column >= layout->nr_counts || doc->options->rate) {
		double real = real_value(layout, values, column, row);

		return isfinite(real) ? put_double(pos, real, CELL_DIGITS) : pos;
	}
	count = values->counts[column * values->stride + row];
	if (count == PMURING_EMPTY)
		return pos;
	return layout->columns[column]->energy ? put_joules(pos, count) : put_u64(pos, count);
}

#endif /* PMURING_CLI_FORMAT_CELL_H */
