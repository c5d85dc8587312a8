// SPDX-License-Identifier: GPL-2.0
/* AMD's core PMU: four legacy counters, six with PerfCtrExtCore, or as PerfMonV2 says. */
#include "compat.h"
#include "pmu/core_pmu.h"

#define AMD_GLOBAL_CONTROL 0xc0000301
#define AMD_GLOBAL_STATUS_CLEAR 0xc0000302
#define AMD_PERFMON_LEAF 0x80000022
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

bool pmr_amd_core_describe(struct pmr_core_pmu *core)
{
	bool extended = boot_cpu_has(X86_FEATURE_PERFCTR_CORE);
	struct pmr_unit *unit = &core->unit;
	unsigned int nr = extended ? 6 : 4;

	unit->version = 1;
	if (extended && boot_cpu_data.extended_cpuid_level >= AMD_PERFMON_LEAF &&
	    (cpuid_eax(AMD_PERFMON_LEAF) & BIT(0))) {
		unit->version = 2;
		nr = cpuid_ebx(AMD_PERFMON_LEAF) & 0xf;
		core->global_control = AMD_GLOBAL_CONTROL;
		core->global_clear = AMD_GLOBAL_STATUS_CLEAR;
	}
	core->general = extended ? amd_extended : amd_legacy;
	core->reserved = core->general;

	unit->ops = &amd_core_ops;
	unit->flags |= PMURING_UNIT_FULL_WRITE;
	unit->width = 48;
	unit->offer.rules = pmr_core_rules(&pmr_model, 0);
	unit->offer.counters = BIT_ULL(nr) - 1;
	unit->offer.config_mask = unit->offer.rules->config_mask;
	return nr;
}
