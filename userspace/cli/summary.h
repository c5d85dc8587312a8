/* SPDX-License-Identifier: MIT */
#ifndef PMURING_SUMMARY_H
#define PMURING_SUMMARY_H

#include <stdio.h>

#include "options.h"
#include "rows/rows.h"

/* What closes a run. */
void summary_print(FILE *stream, const struct options *options, const struct pmr_layout *layout,
		   const struct pmr_summary *summary);

#endif /* PMURING_SUMMARY_H */
