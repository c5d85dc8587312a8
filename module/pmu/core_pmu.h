/* SPDX-License-Identifier: GPL-2.0 */
/* What Intel's and AMD's core PMUs have in common. */
#ifndef PMURING_PMU_CORE_PMU_H
#define PMURING_PMU_CORE_PMU_H

#include "hw/plan.h"
#include "rules/core.h"
#include "rules/describe.h"

/* A core PMU's plan may hold this many settings beyond an ordinary box's: one a counter. */
#define PMR_SETTINGS_PER_CORE PMR_MAX_CORE_COUNTERS

#define pmr_for_each_counter(counter, mask) \
	for (u64 left = (mask); left && ((counter) = __ffs64(left), true); left &= left - 1)

/* Registers that repeat for each counter. */
struct pmr_bank {
	u32 select;
	u32 counter;
	u32 stride;
};

struct pmr_core_pmu {
	struct pmr_unit unit;
	struct pmr_bank general;
	struct pmr_bank reserved; /* the same under the names that the kernel's reservation knows */
	u32 global_control; /* these two are 0 where there is none */
	u32 global_clear;
};

static inline const struct pmr_core_pmu *pmr_core_of(const struct pmr_unit *unit)
{
	return container_of(unit, struct pmr_core_pmu, unit);
}

/* This CPU's core PMU, registered if it is the first of its type; NULL if it has none. */
struct pmr_unit *pmr_core_find(void);

/* For each of @counters, the select that would place there what it counts now. */
void pmr_core_read_selects(const struct pmr_core_pmu *core, u64 counters, u64 *selects);

/* For the vendors' files. These two add the registers to what CPUID has said. */
void pmr_intel_core_init(struct pmr_core_pmu *core);
void pmr_amd_core_init(struct pmr_core_pmu *core, bool extended);
u64 pmr_intel_fixed_select(unsigned int n);

/* Reads a control register into @value and into the digest. */
int pmr_core_note(u32 msr, u64 *value, struct pmr_usage *usage);
/* Notes the general counters and the global control; @armed gets those that may interrupt. */
int pmr_core_usage(const struct pmr_core_pmu *core, struct pmr_usage *usage, u64 *armed);
/* Plans the request's @i'th event, which lies on a general counter. */
void pmr_core_plan_general(const struct pmr_request *request, unsigned int i,
			   struct pmr_plan *plan);
/* Comes last: lets the request's counters run. Returns them. */
u64 pmr_core_plan_global(const struct pmr_request *request, struct pmr_plan *plan);

#endif /* PMURING_PMU_CORE_PMU_H */
