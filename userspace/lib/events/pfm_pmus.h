/* SPDX-License-Identifier: MIT */
/* libpfm4 has a table of events, which it calls a PMU, for each core design and uncore box. */
#ifndef PMURING_EVENTS_PFM_PMUS_H
#define PMURING_EVENTS_PFM_PMUS_H

#include "models.h"

struct pmr_pfm_pmu {
	const char *name;
	const char *unit; /* This is our name for an uncore unit, or NULL for the core. */
};

/*
 * Returns the PMU for a model's core with these @rules, which may be NULL, and then those for the
 * uncore around that core. The last has no name, and so has the first if libpfm4 lacks the core.
 */
const struct pmr_pfm_pmu *pmr_pfm_pmus(const struct pmr_model *model,
				       const struct pmr_rules *rules);

#endif /* PMURING_EVENTS_PFM_PMUS_H */
