// SPDX-License-Identifier: GPL-2.0
/* The registers of AMD's core PMU. */
#include "pmu/core_pmu.h"

#define AMD_GLOBAL_CONTROL 0xc0000301
#define AMD_GLOBAL_STATUS_CLEAR 0xc0000302
/* Event 0xfff lends its counter to the one before it, for events that gain over 15 a cycle. */
#define AMD_MERGE_SELECT (PMR_SEL_AMD_EVENT | PMR_SEL_ENABLE)

static const struct pmr_bank amd_legacy = { 0xc0010000, 0xc0010004, 1 };
static const struct pmr_bank amd_extended = { 0xc0010200, 0xc0010201, 2 };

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
		unsigned int counter = request->placements[i].counter;

		if (request->placements[i].paired) {
			u32 next = core->general.select + (counter + 1) * core->general.stride;

			pmr_plan_set_msr(plan, PMR_SETTING_CONTROL, next, AMD_MERGE_SELECT);
		}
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
