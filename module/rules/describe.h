/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * Describes a CPU's counters. All of this is a function of CPUID's answers alone, so the
 * selftests can put the answers of real CPUs through the code that the module runs.
 */
#ifndef PMURING_RULES_DESCRIBE_H
#define PMURING_RULES_DESCRIBE_H

#include "models.h"

struct pmr_leaf {
	u32 eax, ebx, ecx, edx;
};

/* A function of this type is the CPUID instruction, or a stand-in for it. */
typedef struct pmr_leaf pmr_cpuid_fn(u32 leaf, u32 subleaf);

/* Runs the instruction on the present CPU. */
struct pmr_leaf pmr_cpuid_here(u32 leaf, u32 subleaf);

/* Gives zeros for a leaf beyond the last, where Intel's CPUs repeat that one. */
struct pmr_leaf pmr_cpuid_leaf(pmr_cpuid_fn *ask, u32 leaf, u32 subleaf);

struct pmr_model pmr_cpuid_model(pmr_cpuid_fn *ask);
bool pmr_cpuid_is_guest(pmr_cpuid_fn *ask);

/* The core PMU of one type of core. The fields are those of struct pmuring_unit. */
struct pmr_core_layout {
	struct pmr_offer offer;
	u32 flags;
	u32 version;
	u32 core_type;
	u8 width;
	u8 fixed_width;
	u64 absent_events;
	bool extended; /* On AMD, the registers are PerfCtrExtCore's, not the legacy four. */
};

/* Returns false if the CPU has no core PMU. */
bool pmr_cpuid_core(pmr_cpuid_fn *ask, struct pmr_core_layout *core);

/* The number of counters in each of AMD's uncore units, which is 0 if the unit is absent. */
struct pmr_zen_layout {
	unsigned int l3_counters;
	unsigned int df_counters;
	unsigned int umc_counters; /* of each memory controller */
	unsigned int umcs; /* that are active */
	unsigned int counting_umcs; /* Only the first so many of those have counters. */
};

struct pmr_zen_layout pmr_cpuid_zen(pmr_cpuid_fn *ask);

/* Returns whether the CPU has RAPL's registers. Intel's do not say, so their model decides. */
bool pmr_cpuid_has_energy(pmr_cpuid_fn *ask);

#endif /* PMURING_RULES_DESCRIBE_H */
