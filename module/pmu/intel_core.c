// SPDX-License-Identifier: GPL-2.0
/* Locates and plans the registers of Intel's core PMU, and recognizes its other users. */
#include <linux/topology.h>
#include <asm/msr-index.h>

#include "compat.h"
#include "intel_core.h"

/* Older kernels have no names for these. */
#define INTEL_V6_COUNTER 0x1900
#define INTEL_V6_SELECT 0x1901
#define INTEL_V6_FIXED_COUNTER 0x1980
#define INTEL_SNOOP_RSP_0 0x1328
#define INTEL_SNOOP_RSP_1 0x1329

#define INTEL_CAPABILITY_FULL_WRITE BIT_ULL(13)
#define INTEL_PMC_FIXED BIT(30)
#define INTEL_CLASSIC_FIXED GENMASK_ULL(PMURING_FIXED + 2, PMURING_FIXED)

/* Each fixed counter has four bits of the control register. */
#define INTEL_FIXED_KERNEL 1ULL
#define INTEL_FIXED_USER 2ULL
#define INTEL_FIXED_ANY 4ULL
#define INTEL_FIXED_INTERRUPT 8ULL
#define INTEL_FIXED_FIELD 0xfULL

static const struct pmr_counter_msrs intel_legacy = { MSR_P6_EVNTSEL0, MSR_IA32_PERFCTR0, 1 };
static const struct pmr_counter_msrs intel_v6 = { INTEL_V6_SELECT, INTEL_V6_COUNTER, 4 };

static const u32 intel_extra_msrs[PMR_NR_EXTRAS] = {
	[PMR_EXTRA_OFFCORE0] = MSR_OFFCORE_RSP_0, [PMR_EXTRA_OFFCORE1] = MSR_OFFCORE_RSP_1,
	[PMR_EXTRA_FRONTEND] = MSR_PEBS_FRONTEND, [PMR_EXTRA_SNOOP0] = INTEL_SNOOP_RSP_0,
	[PMR_EXTRA_SNOOP1] = INTEL_SNOOP_RSP_1,
};

u64 pmr_intel_fixed_select(unsigned int n)
{
	u64 field;

	if (pmr_msr_read(MSR_CORE_PERF_FIXED_CTR_CTRL, &field))
		return 0;
	field >>= 4 * n;
	return (field & INTEL_FIXED_KERNEL ? PMR_SEL_OS : 0) |
	       (field & INTEL_FIXED_USER ? PMR_SEL_USR : 0) |
	       (field & INTEL_FIXED_ANY ? PMR_SEL_ANY : 0) |
	       (field & INTEL_FIXED_INTERRUPT ? PMR_SEL_INT : 0);
}

/*
 * Firmware takes a counter or two, and can be worked around. A profiler stops all
 * counters while it reads, too briefly for any check to see. It shows by counting
 * instructions together with a general event, or with both other classic fixed counters.
 */
static bool intel_looks_like_profiler(u64 enabled)
{
	return (enabled & BIT_ULL(PMURING_FIXED)) &&
	       ((enabled & PMR_GENERAL_MASK) || !(INTEL_CLASSIC_FIXED & ~enabled));
}

static int intel_core_usage(const struct pmr_unit *unit, const struct pmr_box *box,
			    struct pmr_usage *usage)
{
	u64 fixed = unit->offer.counters >> PMURING_FIXED, armed, control = 0;
	unsigned int counter;

	if (pmr_core_usage(pmr_core_of(unit), usage, &armed) ||
	    (fixed && pmr_core_read_control(MSR_CORE_PERF_FIXED_CTR_CTRL, &control, usage)))
		return -EIO;

	pmr_for_each_counter(counter, fixed) {
		u64 field = control >> 4 * counter;

		if (!(field & (INTEL_FIXED_KERNEL | INTEL_FIXED_USER)))
			continue;
		usage->enabled |= BIT_ULL(PMURING_FIXED + counter);
		if (field & INTEL_FIXED_INTERRUPT)
			armed |= BIT_ULL(PMURING_FIXED + counter);
	}

	/*
	 * perf arms every counter that it uses, which is all that gives it away
	 * where the reservation does not. PCM leaves the fixed counters running, and
	 * only those, when it exits.
	 */
	if (armed && (unit->flags & PMURING_UNIT_UNRESERVED))
		usage->refuse = PMURING_REASON_PERF;
	else if (!armed && !(usage->enabled & PMR_GENERAL_MASK) && (control & 0xfff) == 0x333)
		usage->abandoned = true;
	else if (intel_looks_like_profiler(usage->enabled))
		usage->refuse = PMURING_REASON_BUSY;
	return 0;
}

/*
 * Under errata AAK100, AAP53 and BD53, a counter may miscount after its event changes,
 * unless all four have first run briefly on these events.
 */
static void intel_plan_nehalem(struct pmr_plan *plan)
{
	static const u32 flush[] = { 0x4300b5, 0x4300d2, 0x4300b1, 0x4300b1 };
	u64 selects[ARRAY_SIZE(flush)], global;
	unsigned int i;

	for (i = 0; i < ARRAY_SIZE(flush); i++)
		if (pmr_msr_read(intel_legacy.select + i, &selects[i]) ||
		    (selects[i] & PMR_SEL_ENABLE))
			return;
	if (pmr_msr_read(MSR_CORE_PERF_GLOBAL_CTRL, &global))
		return;

	for (i = 0; i < ARRAY_SIZE(flush); i++) {
		pmr_plan_set_msr(plan, PMR_SETTING_LOAD, intel_legacy.select + i, flush[i]);
		pmr_plan_set_msr(plan, PMR_SETTING_LOAD, intel_legacy.counter + i, 0);
	}
	pmr_plan_set_msr(plan, PMR_SETTING_LOAD, MSR_CORE_PERF_GLOBAL_CTRL, global | 0xf);
	pmr_plan_set_msr(plan, PMR_SETTING_LOAD, MSR_CORE_PERF_GLOBAL_CTRL, global & ~0xfULL);
	for (i = 0; i < ARRAY_SIZE(flush); i++)
		pmr_plan_set_msr(plan, PMR_SETTING_LOAD, intel_legacy.select + i, selects[i]);
	pmr_plan_set_msr(plan, PMR_SETTING_LOAD, MSR_CORE_PERF_GLOBAL_CTRL, global);
}

static void intel_plan_fixed(const struct pmr_request *request, unsigned int i,
			     struct pmr_setting *control, struct pmr_plan *plan)
{
	const struct pmuring_event *event = &request->events[request->which[i]];
	unsigned int n = request->placements[i].counter - PMURING_FIXED;
	u64 select = request->placements[i].select;
	u64 field = (select & PMR_SEL_OS ? INTEL_FIXED_KERNEL : 0) |
		    (select & PMR_SEL_USR ? INTEL_FIXED_USER : 0) |
		    (select & PMR_SEL_ANY ? INTEL_FIXED_ANY : 0);
	u32 msr = request->unit->version >= 6 ? INTEL_V6_FIXED_COUNTER + n * intel_v6.stride :
						MSR_CORE_PERF_FIXED_CTR0 + n;

	/* A foreign counter's field is kept, and checked for changes like all the others. */
	if (!request->placements[i].foreign) {
		control->value |= field << 4 * n;
		control->keep &= ~(INTEL_FIXED_FIELD << 4 * n);
	}
	if (event->flags & PMURING_EVENT_PRESET)
		pmr_plan_set_msr(plan, PMR_SETTING_LOAD, msr, event->preset);
	pmr_plan_read(plan, &(struct pmr_read){ .reg = PMR_PMC(INTEL_PMC_FIXED + n),
						.width = request->unit->fixed_width });
}

/*
 * Even from a counter that we do not use, perf stops ours whenever it schedules its event.
 * It then puts the control registers back as they were, but not that counter's value.
 */
static void intel_plan_spares(const struct pmr_unit *unit, u64 used, struct pmr_plan *plan)
{
	struct pmr_usage usage = {};
	unsigned int counter;

	intel_core_usage(unit, NULL, &usage);
	pmr_for_each_counter(counter, unit->offer.counters & ~(used | usage.enabled)) {
		u32 index = counter % PMURING_FIXED +
			    (counter < PMURING_FIXED ? 0 : INTEL_PMC_FIXED);

		pmr_plan_set(plan, &(struct pmr_setting){ .reg = PMR_PMC(index),
							  .kind = PMR_SETTING_WATCH });
	}
}

static void intel_core_plan(const struct pmr_request *request, struct pmr_plan *plan)
{
	struct pmr_setting fixed = { .reg = PMR_MSR(MSR_CORE_PERF_FIXED_CTR_CTRL),
				     .keep = U64_MAX };
	u64 used;

	if (request->unit->offer.rules->core->quirks & PMR_QUIRK_STALE_EVENT)
		intel_plan_nehalem(plan);

	for (unsigned int i = 0; i < request->nr; i++) {
		const struct pmr_placement *placement = &request->placements[i];

		if (placement->extra)
			pmr_plan_set_msr(plan, PMR_SETTING_CONTROL,
					 intel_extra_msrs[placement->extra],
					 request->events[request->which[i]].config1);
		if (placement->counter < PMURING_FIXED)
			pmr_core_plan_general(request, i, plan);
		else
			intel_plan_fixed(request, i, &fixed, plan);
	}
	/* The control is checked even if no fixed counter is used: a new profiler shows there. */
	if (request->unit->offer.counters >> PMURING_FIXED)
		pmr_plan_set(plan, &fixed);
	used = pmr_core_plan_global(request, plan);
	if (request->unit->flags & PMURING_UNIT_UNRESERVED)
		intel_plan_spares(request->unit, used, plan);
}

static const struct pmr_unit_ops intel_core_ops = { .usage = intel_core_usage,
						    .plan = intel_core_plan };

void pmr_intel_core_init(struct pmr_core_pmu *core)
{
	struct pmr_unit *unit = &core->unit;
	u64 capabilities;

	unit->ops = &intel_core_ops;
	if ((unit->offer.rules->core->quirks & PMR_QUIRK_HT_LEAK) &&
	    cpumask_weight(topology_sibling_cpumask(raw_smp_processor_id())) > 1)
		unit->flags |= PMURING_UNIT_HT_LEAK;

	core->reserved = intel_legacy;
	core->general = intel_legacy;
	if (unit->version >= 6) {
		/* perf reserves these by names that the kernel's map has no room for. */
		core->general = intel_v6;
		unit->flags |= PMURING_UNIT_UNRESERVED | PMURING_UNIT_FULL_WRITE;
	} else if (boot_cpu_has(X86_FEATURE_PDCM) &&
		   !pmr_msr_read(MSR_IA32_PERF_CAPABILITIES, &capabilities) &&
		   (capabilities & INTEL_CAPABILITY_FULL_WRITE)) {
		core->general.counter = MSR_IA32_PMC0;
		unit->flags |= PMURING_UNIT_FULL_WRITE;
	}
	if (unit->version >= 2) {
		core->global_control = MSR_CORE_PERF_GLOBAL_CTRL;
		core->global_clear = MSR_CORE_PERF_GLOBAL_OVF_CTRL;
	}
}
