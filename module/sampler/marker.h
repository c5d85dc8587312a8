/* SPDX-License-Identifier: GPL-2.0 */
/* Markers, with which a measured program says where its regions begin and end. */
#ifndef PMURING_MARKER_H
#define PMURING_MARKER_H

#include "sampler/sampler.h"

/* Reads this CPU's counters into a BEGIN or END record. */
int pmr_marker_set(struct pmr_sampler *sampler, enum pmuring_record_type type,
		   unsigned long region);

/* These look up a region by its name, adding it if it is new, and by its number. Hold the mutex. */
int pmr_marker_add_region(struct pmr_sampler *sampler, struct pmuring_region *region);
int pmr_marker_get_region(struct pmr_sampler *sampler, struct pmuring_region *region);

#endif /* PMURING_MARKER_H */
