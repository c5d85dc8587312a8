/* SPDX-License-Identifier: MIT */
#ifndef PMURING_SUMMARY_H
#define PMURING_SUMMARY_H

#include <stdio.h>

#include "options.h"
#include "rows/rows.h"

/* What closes a run. @status may be NULL. */
void summary_print(FILE *stream, const struct options *options, const struct pmr_layout *layout,
		   const struct pmr_summary *summary, const struct pmuring_status *status);

#endif /* PMURING_SUMMARY_H */
