/* SPDX-License-Identifier: GPL-2.0 */
/* Finds this machine's core PMUs, and reads what others have them count. */
#ifndef PMURING_PMU_CORE_PMU_H
#define PMURING_PMU_CORE_PMU_H

#include "core_regs.h"

/* A core PMU's plan may hold one setting for each counter beyond those of an ordinary box. */
#define PMR_SETTINGS_PER_CORE PMR_MAX_CORE_COUNTERS

/* Returns this CPU's core PMU, or NULL. The first of each type is registered as a unit. */
struct pmr_unit *pmr_core_find(void);

/* Stores, for each of @counters, the select that would make it count what it counts now. */
void pmr_core_read_selects(const struct pmr_core_pmu *core, u64 counters, u64 *selects);

#endif /* PMURING_PMU_CORE_PMU_H */
