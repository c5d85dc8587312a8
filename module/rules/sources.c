// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Describes the read-only counters, under the names that perf gives them. */
#include "sources.h"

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

#define CORES BIT_ULL(PMR_ENERGY_CORES)
#define PKG BIT_ULL(PMR_ENERGY_PKG)
#define RAM BIT_ULL(PMR_ENERGY_RAM)
#define GPU BIT_ULL(PMR_ENERGY_GPU)
#define PSYS BIT_ULL(PMR_ENERGY_PSYS)

static const char *const energy_sources[] = {
	"", /* There is no counter 0. */
	[PMR_ENERGY_CORES] = "energy-cores",
	[PMR_ENERGY_PKG] = "energy-pkg",
	[PMR_ENERGY_RAM] = "energy-ram",
	[PMR_ENERGY_GPU] = "energy-gpu",
	[PMR_ENERGY_PSYS] = "energy-psys",
	NULL,
};

static const char *const core_energy_sources[] = { "", "energy-core", NULL };

static const struct pmr_field energy_fields[] = { { "event", GENMASK_ULL(7, 0) }, {} };

/* clang-format off */
#define ENERGY_RULES(unit, where, names, mask) \
	(&(const struct pmr_rules){ .name = unit, .scope = where, .sources = names, \
				    .flags = PMURING_UNIT_FREE_RUNNING | PMURING_UNIT_ENERGY, \
				    .counters = (mask), .fields = energy_fields })
#define ENERGY(mask, quirk) \
	{ { ENERGY_RULES("power", PMURING_SCOPE_DIE, energy_sources, mask) }, \
	  PMR_ENERGY_UNIT_##quirk }
/* clang-format on */

const struct pmr_energy pmr_no_energy = {};
const struct pmr_energy pmr_snb_energy = ENERGY(CORES | PKG | GPU, PLAIN);
const struct pmr_energy pmr_hsw_energy = ENERGY(CORES | PKG | RAM | GPU, PLAIN);
const struct pmr_energy pmr_skl_energy = ENERGY(CORES | PKG | RAM | GPU | PSYS, PLAIN);
const struct pmr_energy pmr_snbep_energy = ENERGY(CORES | PKG | RAM, PLAIN);
const struct pmr_energy pmr_hsx_energy = ENERGY(CORES | PKG | RAM, FIXED_RAM);
const struct pmr_energy pmr_knl_energy = ENERGY(PKG | RAM, FIXED_RAM);
const struct pmr_energy pmr_spr_energy = ENERGY(CORES | PKG | RAM | PSYS, FIXED_PSYS);
const struct pmr_energy pmr_slm_energy = ENERGY(CORES | PKG, MICRO);

const struct pmr_energy pmr_zen_energy = {
	.units = { ENERGY_RULES("power", PMURING_SCOPE_SOCKET, energy_sources, PKG),
		   ENERGY_RULES("power_core", PMURING_SCOPE_CORE, core_energy_sources, CORES) },
};
