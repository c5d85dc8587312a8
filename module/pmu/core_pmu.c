// SPDX-License-Identifier: GPL-2.0
#include <linux/delay.h>
#include <linux/mm.h>
#include <linux/slab.h>
#include <linux/hash.h>

#include "pmu/core_pmu.h"

#define PMR_MAX_CORE_TYPES 4

/* Some events add up a queue's entries in every cycle: allow 170 a cycle at 6 GHz. */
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
 * zero. Leaves those out, and returns whether a general counter is known to work.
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

int pmr_core_note(u32 msr, u64 *value, struct pmr_usage *usage)
{
	int err = pmr_msr_read(msr, value);

	usage->digest = (usage->digest ^ *value) * GOLDEN_RATIO_64 + msr;
	return err;
}

int pmr_core_usage(const struct pmr_core_pmu *core, struct pmr_usage *usage, u64 *armed)
{
	unsigned int counter;
	u64 value;

	*armed = 0;
	pmr_for_each_counter(counter, core->unit.offer.counters & PMR_GENERAL_MASK) {
		if (pmr_core_note(core->general.select + counter * core->general.stride, &value,
				  usage))
			return -EIO;
		/* A stopped watchdog leaves its event behind: only the enable bit tells. */
		if (!(value & PMR_SEL_ENABLE))
			continue;
		usage->enabled |= BIT_ULL(counter);
		if (value & PMR_SEL_INT)
			*armed |= BIT_ULL(counter);
	}
	return core->global_control ? pmr_core_note(core->global_control, &value, usage) : 0;
}

void pmr_core_read_selects(const struct pmr_core_pmu *core, u64 counters, u64 *selects)
{
	unsigned int counter;

	pmr_for_each_counter(counter, counters) {
		if (counter >= PMURING_FIXED)
			selects[counter] = pmr_intel_fixed_select(counter - PMURING_FIXED);
		else if (pmr_msr_read(core->general.select + counter * core->general.stride,
				      &selects[counter]))
			selects[counter] = 0;
	}
}

void pmr_core_plan_general(const struct pmr_request *request, unsigned int i, struct pmr_plan *plan)
{
	const struct pmuring_event *event = &request->events[request->which[i]];
	const struct pmr_bank *bank = &pmr_core_of(request->unit)->general;
	const struct pmr_placement *placement = &request->placements[i];
	u32 offset = placement->counter * bank->stride;

	if (event->flags & PMURING_EVENT_PRESET)
		pmr_plan_set_msr(plan, PMR_SETTING_LOAD, bank->counter + offset, event->preset);
	pmr_plan_set_msr(plan, placement->foreign ? PMR_SETTING_WATCH : PMR_SETTING_CONTROL,
			 bank->select + offset, placement->select);
	pmr_plan_read(plan, &(struct pmr_read){ .reg = PMR_PMC(placement->counter),
						.width = request->unit->width });
}

u64 pmr_core_plan_global(const struct pmr_request *request, struct pmr_plan *plan)
{
	const struct pmr_core_pmu *core = pmr_core_of(request->unit);
	u64 used = 0, foreign = 0;

	for (unsigned int i = 0; i < request->nr; i++) {
		const struct pmr_placement *placement = &request->placements[i];

		used |= (placement->paired ? 3ULL : 1ULL) << placement->counter;
		foreign |= (u64)placement->foreign << placement->counter;
	}
	if (!core->global_control)
		return used;
	/* Whoever has changed this register since may count on the bits that we set. */
	pmr_plan_set(plan, &(struct pmr_setting){ .reg = PMR_MSR(core->global_control),
						  .value = used,
						  .keep = ~used,
						  .whole = true });
	/* perf's interrupt handler warns of overflow bits that are not its own. */
	pmr_plan_set_msr(plan, PMR_SETTING_ON_STOP, core->global_clear, used & ~foreign);
	return used;
}
