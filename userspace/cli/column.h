/* SPDX-License-Identifier: MIT */
/* For pictures, which treat them alike: a layout's counts, as rates, and then its metrics. */
#ifndef PMURING_COLUMN_H
#define PMURING_COLUMN_H

#include "rows/rows.h"

static inline unsigned int column_count(const struct pmr_layout *layout)
{
	return layout->nr_counts + layout->nr_metrics;
}

static inline const char *column_name(const struct pmr_layout *layout, unsigned int column)
{
	if (column < layout->nr_counts)
		return layout->counts[column].name;
	return layout->metrics[column - layout->nr_counts];
}

static inline double column_value(const struct pmr_layout *layout, const struct pmr_row *row,
				  unsigned int column)
{
	if (column < layout->nr_counts)
		return row->values.rates[column];
	return row->values.metrics[column - layout->nr_counts];
}

#endif /* PMURING_COLUMN_H */
