/* SPDX-License-Identifier: MIT */
/* The values of a row as CSV and JSON both write them. */
#ifndef PMURING_CELL_H
#define PMURING_CELL_H

#include <math.h>

#include "format.h"
#include "number.h"

#define CELL_DIGITS 9

/* Writes value @index, counting events and then metrics; nothing if it was not measured. */
static inline char *put_cell(char *pos, const struct sink *sink, const struct pmr_values *values,
			     unsigned int index)
{
	const struct pmr_layout *layout = sink->layout;
	double real;

	if (index >= layout->nr_counts)
		real = values->metrics[index - layout->nr_counts];
	else if (sink->options->rate)
		real = values->rates[index];
	else if (values->counts[index] == PMR_EMPTY)
		return pos;
	else if (layout->counts[index].energy)
		return put_joules(pos, values->counts[index]);
	else
		return put_u64(pos, values->counts[index]);
	return isfinite(real) ? put_double(pos, real, CELL_DIGITS) : pos;
}

#endif /* PMURING_CELL_H */
