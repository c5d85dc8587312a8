/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Describes the counters that always run and are only read: clocks, C-state residencies and
 * energy. Each enum numbers the counters of one unit.
 */
#ifndef PMURING_RULES_SOURCES_H
#define PMURING_RULES_SOURCES_H

#include "rules.h"

enum {
	PMR_SOURCE_TSC,
	PMR_SOURCE_APERF,
	PMR_SOURCE_MPERF,
	PMR_SOURCE_SMI
};

enum {
	PMR_CORE_C1,
	PMR_CORE_C3,
	PMR_CORE_C6,
	PMR_CORE_C7
};

enum {
	PMR_PKG_C2,
	PMR_PKG_C3,
	PMR_PKG_C6,
	PMR_PKG_C7,
	PMR_PKG_C8,
	PMR_PKG_C9,
	PMR_PKG_C10
};

/* These are also perf's event numbers. */
enum {
	PMR_ENERGY_CORES = 1,
	PMR_ENERGY_PKG,
	PMR_ENERGY_RAM,
	PMR_ENERGY_GPU,
	PMR_ENERGY_PSYS,
	PMR_NR_ENERGIES,
};

extern const struct pmr_rules pmr_msr_rules, pmr_cstate_core_rules, pmr_cstate_pkg_rules;

/* The C-states that a model counts. The addresses of the others may mean anything there. */
struct pmr_cstates {
	u8 core;
	u8 package;
	bool core_c6_moved; /* The core's C6 has an MSR that other models lack. */
	bool package_c6_moved; /* The package's C6 is counted in the MSR of its C7. */
};

/* A model may depart in one of these ways from the energy unit that its unit register gives. */
enum pmr_energy_unit {
	PMR_ENERGY_UNIT_PLAIN,
	PMR_ENERGY_UNIT_FIXED_RAM, /* DRAM counts 2^-16 J. */
	PMR_ENERGY_UNIT_FIXED_PSYS, /* The platform counts whole joules. */
	PMR_ENERGY_UNIT_MICRO, /* The register means 2^n microjoules, not 2^-n joules. */
};

/* The energy domains that a model may have. */
struct pmr_energy {
	const struct pmr_rules *units[2]; /* the package's and each core's; either may be NULL */
	enum pmr_energy_unit unit;
};

extern const struct pmr_energy pmr_no_energy, pmr_snb_energy, pmr_hsw_energy, pmr_skl_energy,
	pmr_snbep_energy, pmr_hsx_energy, pmr_knl_energy, pmr_spr_energy, pmr_slm_energy,
	pmr_zen_energy;

#endif /* PMURING_RULES_SOURCES_H */
