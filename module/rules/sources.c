// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The read-only sources, under the names that perf gives them. */
#include "rules.h"

static const char *const msr_sources[] = {
	[PMR_SOURCE_TSC] = "tsc",
	[PMR_SOURCE_APERF] = "aperf",
	[PMR_SOURCE_MPERF] = "mperf",
	[PMR_SOURCE_SMI] = "smi",
	NULL,
};

static const char *const core_sources[] = {
	[PMR_CORE_C1] = "c1-residency",
	[PMR_CORE_C3] = "c3-residency",
	[PMR_CORE_C6] = "c6-residency",
	[PMR_CORE_C7] = "c7-residency",
	NULL,
};

static const char *const pkg_sources[] = {
	[PMR_PKG_C2] = "c2-residency",	 [PMR_PKG_C3] = "c3-residency",
	[PMR_PKG_C6] = "c6-residency",	 [PMR_PKG_C7] = "c7-residency",
	[PMR_PKG_C8] = "c8-residency",	 [PMR_PKG_C9] = "c9-residency",
	[PMR_PKG_C10] = "c10-residency", NULL,
};

#define SOURCE_RULES(unit, unit_scope, names)                                              \
	{                                                                                  \
		.name = (unit), .scope = (unit_scope), .flags = PMURING_UNIT_FREE_RUNNING, \
		.counters = BIT_ULL(ARRAY_SIZE(names) - 1) - 1, .sources = (names),        \
	}

const struct pmr_rules pmr_msr_rules = SOURCE_RULES("msr", PMURING_SCOPE_THREAD, msr_sources);
const struct pmr_rules pmr_cstate_core_rules = SOURCE_RULES("cstate_core", PMURING_SCOPE_CORE,
							    core_sources);
const struct pmr_rules pmr_cstate_pkg_rules = SOURCE_RULES("cstate_pkg", PMURING_SCOPE_DIE,
							   pkg_sources);
