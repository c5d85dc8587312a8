/* SPDX-License-Identifier: GPL-2.0 */
/* Describes the registers that Intel's and AMD's core PMUs have in common. */
#ifndef PMURING_PMU_CORE_REGS_H
#define PMURING_PMU_CORE_REGS_H

#include "hw/plan.h"
#include "rules/core.h"

/* The MSRs of the first general counter, and the distance to those of the next. */
struct pmr_counter_msrs {
	u32 select;
	u32 counter;
	u32 stride;
};

struct pmr_core_pmu {
	struct pmr_unit unit;
	struct pmr_counter_msrs general;
	struct pmr_counter_msrs reserved; /* the aliases that the kernel's reservation knows */
	u32 global_control; /* These two are 0 where there is no global control. */
	u32 global_clear;
};

static inline const struct pmr_core_pmu *pmr_core_of(const struct pmr_unit *unit)
{
	return container_of(unit, struct pmr_core_pmu, unit);
}

static inline u32 pmr_core_select(const struct pmr_core_pmu *core, unsigned int counter)
{
	return core->general.select + counter * core->general.stride;
}

/* Reads a control register into @value, and adds it to the digest in @usage. */
int pmr_core_read_control(u32 msr, u64 *value, struct pmr_usage *usage);

/* Reads the general selects and the global control. @armed gets the counters that may interrupt. */
int pmr_core_usage(const struct pmr_core_pmu *core, struct pmr_usage *usage, u64 *armed);

/* Plans the request's @i'th event, which lies on a general counter. */
void pmr_core_plan_general(const struct pmr_request *request, unsigned int i,
			   struct pmr_plan *plan);

/* Plans the last step, which lets the request's counters run, and returns those counters. */
u64 pmr_core_plan_global(const struct pmr_request *request, struct pmr_plan *plan);

#endif /* PMURING_PMU_CORE_REGS_H */
