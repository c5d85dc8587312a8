// SPDX-License-Identifier: GPL-2.0
/* Locates and plans the registers of AMD's core PMU. */
#include <asm/msr-index.h>

#include "amd_core.h"

/* Older kernels have no names for these. */
#define AMD_GLOBAL_CONTROL 0xc0000301
#define AMD_GLOBAL_STATUS_CLEAR 0xc0000302

/* Event 0xfff lends its counter to the one before it, for events that gain over 15 a cycle. */
#define AMD_MERGE_SELECT (PMR_SEL_AMD_EVENT | PMR_SEL_ENABLE)

static const struct pmr_counter_msrs amd_legacy = { MSR_K7_EVNTSEL0, MSR_K7_PERFCTR0, 1 };
static const struct pmr_counter_msrs amd_extended = { MSR_F15H_PERF_CTL, MSR_F15H_PERF_CTR, 2 };

static int amd_core_usage(const struct pmr_unit *unit, const struct pmr_box *box,
			  struct pmr_usage *usage)
{
	u64 armed;

	return pmr_core_usage(pmr_core_of(unit), usage, &armed);
}

static void amd_core_plan(const struct pmr_request *request, struct pmr_plan *plan)
{
	const struct pmr_core_pmu *core = pmr_core_of(request->unit);

	for (unsigned int i = 0; i < request->nr; i++) {
		const struct pmr_placement *placement = &request->placements[i];

		if (placement->paired)
			pmr_plan_set_msr(plan, PMR_SETTING_CONTROL,
					 pmr_core_select(core, placement->counter + 1),
					 AMD_MERGE_SELECT);
		pmr_core_plan_general(request, i, plan);
	}
	pmr_core_plan_global(request, plan);
}

static const struct pmr_unit_ops amd_core_ops = { .usage = amd_core_usage, .plan = amd_core_plan };

void pmr_amd_core_init(struct pmr_core_pmu *core, bool extended)
{
	core->unit.ops = &amd_core_ops;
	core->unit.flags |= PMURING_UNIT_FULL_WRITE;
	core->general = extended ? amd_extended : amd_legacy;
	core->reserved = core->general;
	if (core->unit.version >= 2) {
		core->global_control = AMD_GLOBAL_CONTROL;
		core->global_clear = AMD_GLOBAL_STATUS_CLEAR;
	}
}
