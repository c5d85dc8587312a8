/* SPDX-License-Identifier: GPL-2.0 */
/* Locates the registers of AMD's core PMU. */
#ifndef PMURING_PMU_AMD_CORE_H
#define PMURING_PMU_AMD_CORE_H

#include "core_regs.h"

/* Adds the registers to what CPUID has said of @core. @extended is the PerfCtrExtCore feature. */
void pmr_amd_core_init(struct pmr_core_pmu *core, bool extended);

#endif /* PMURING_PMU_AMD_CORE_H */
