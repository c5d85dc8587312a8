/* SPDX-License-Identifier: GPL-2.0 */
/* Locates the registers of Intel's core PMU. */
#ifndef PMURING_PMU_INTEL_CORE_H
#define PMURING_PMU_INTEL_CORE_H

#include "core_regs.h"

/* Adds the registers to what CPUID has said of @core. */
void pmr_intel_core_init(struct pmr_core_pmu *core);

/* Returns the present setting of fixed counter @n, as the bits of a select. */
u64 pmr_intel_fixed_select(unsigned int n);

#endif /* PMURING_PMU_INTEL_CORE_H */
