// SPDX-License-Identifier: GPL-2.0
/*
 * Finds the core PMU of each type of core. CPUID describes its counters, a vendor's file adds
 * the registers, and a probe leaves out what a hypervisor announces but does not provide:
 *
 *   core_pmu.c --> intel_core.c, amd_core.c --> core_regs.c
 */
#include <linux/delay.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "amd_core.h"
#include "core_pmu.h"
#include "intel_core.h"
#include "rules/describe.h"

#define PMR_MAX_CORE_TYPES 4

/* Some events add up a queue's entries in every cycle, so this allows 170 a cycle at 6 GHz. */
#define PMR_CORE_MAX_PER_US (1 << 20)

#define PMR_INSTRUCTIONS 0xc0 /* on Intel and AMD alike */
#define PMR_PROBE_US 5

static struct pmr_core_pmu pmr_cores[PMR_MAX_CORE_TYPES];
static unsigned int pmr_nr_cores;

static bool pmr_core_describe(struct pmr_core_pmu *core)
{
	struct pmr_core_layout layout;

	if (!pmr_cpuid_core(pmr_cpuid_here, &layout))
		return false;
	core->unit = (struct pmr_unit){
		.offer = layout.offer,
		.flags = layout.flags | PMURING_UNIT_CORE_PMU,
		.width = layout.width,
		.fixed_width = layout.fixed_width,
		.max_per_us = PMR_CORE_MAX_PER_US,
		.version = layout.version,
		.core_type = layout.core_type,
		.absent_events = layout.absent_events,
	};
	if (pmr_core_is_amd(layout.offer.rules->core))
		pmr_amd_core_init(core, layout.extended);
	else
		pmr_intel_core_init(core);
	return true;
}

/* Runs a free counter for a moment, and puts its registers back. */
static bool pmr_core_counts(const struct pmr_unit *unit, unsigned int counter,
			    struct pmr_plan *plan)
{
	const struct pmuring_event event = {};
	const struct pmr_placement placement = {
		.select = PMR_INSTRUCTIONS | PMR_SEL_OS | PMR_SEL_ENABLE,
		.counter = counter,
	};
	const struct pmr_request request = {
		.unit = unit,
		.events = &event,
		.which = &(u16){ 0 },
		.placements = &placement,
		.nr = 1,
	};
	u64 total = 0, gains;

	pmr_plan_clear(plan);
	if (pmr_plan_add(plan, &request) || pmr_plan_apply(plan))
		return false;
	udelay(PMR_PROBE_US);
	gains = pmr_plan_walk(plan, &total, &total);
	pmr_plan_restore(plan);
	return gains;
}

/*
 * A hypervisor may announce counters that fault, or that take a select and stay at
 * zero. This leaves those out, and returns whether a general counter is known to work.
 */
static bool pmr_core_probe_guest(struct pmr_unit *unit, struct pmr_plan *plan)
{
	struct pmr_usage usage = {};
	unsigned int counter;
	u64 free;

	if (unit->ops->usage(unit, NULL, &usage))
		return false;
	free = unit->offer.counters & ~usage.enabled;
	pmr_for_each_counter(counter, free) {
		if (!pmr_core_counts(unit, counter, plan))
			unit->offer.counters &= ~BIT_ULL(counter);
	}
	/* If perf has them all, it has made a test of its own. */
	return !(free & PMR_GENERAL_MASK) || (free & PMR_GENERAL_MASK & unit->offer.counters);
}

static bool pmr_core_probe(struct pmr_core_pmu *core)
{
	struct pmr_plan *plan;
	unsigned long flags;
	bool works;
	u64 value;

	if (pmr_msr_read(core->general.select, &value) || pmr_reg_read(&PMR_PMC(0), &value))
		return false;
	if (!pmr_cpuid_is_guest(pmr_cpuid_here))
		return true;

	plan = pmr_plan_alloc(1,
			      PMR_SETTINGS_PER_EVENT + PMR_SETTINGS_PER_BOX + PMR_SETTINGS_PER_CORE,
			      NUMA_NO_NODE);
	if (!plan)
		return false;
	/* This keeps perf from taking a counter that has been found free. */
	local_irq_save(flags);
	works = pmr_core_probe_guest(&core->unit, plan);
	local_irq_restore(flags);
	kvfree(plan);
	return works;
}

struct pmr_unit *pmr_core_find(void)
{
	struct pmr_core_pmu core = {};

	if (!pmr_core_describe(&core))
		return NULL;
	for (unsigned int i = 0; i < pmr_nr_cores; i++)
		if (pmr_cores[i].unit.core_type == core.unit.core_type)
			return &pmr_cores[i].unit;

	if (pmr_nr_cores == PMR_MAX_CORE_TYPES || !pmr_core_probe(&core))
		return NULL;
	pmr_cores[pmr_nr_cores] = core;
	if (pmr_unit_register(&pmr_cores[pmr_nr_cores].unit))
		return NULL;
	return &pmr_cores[pmr_nr_cores++].unit;
}

void pmr_core_read_selects(const struct pmr_core_pmu *core, u64 counters, u64 *selects)
{
	unsigned int counter;

	pmr_for_each_counter(counter, counters) {
		if (counter >= PMURING_FIXED)
			selects[counter] = pmr_intel_fixed_select(counter - PMURING_FIXED);
		else if (pmr_msr_read(pmr_core_select(core, counter), &selects[counter]))
			selects[counter] = 0;
	}
}
