// SPDX-License-Identifier: GPL-2.0
/* Reads and plans the general counters and the global control, which Intel and AMD have alike. */
#include <linux/hash.h>

#include "core_regs.h"

int pmr_core_read_control(u32 msr, u64 *value, struct pmr_usage *usage)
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
		if (pmr_core_read_control(pmr_core_select(core, counter), &value, usage))
			return -EIO;
		/* A stopped watchdog leaves its event behind: only the enable bit tells. */
		if (!(value & PMR_SEL_ENABLE))
			continue;
		usage->enabled |= BIT_ULL(counter);
		if (value & PMR_SEL_INT)
			*armed |= BIT_ULL(counter);
	}
	return core->global_control ? pmr_core_read_control(core->global_control, &value, usage) :
				      0;
}

void pmr_core_plan_general(const struct pmr_request *request, unsigned int i, struct pmr_plan *plan)
{
	const struct pmuring_event *event = &request->events[request->which[i]];
	const struct pmr_counter_msrs *msrs = &pmr_core_of(request->unit)->general;
	const struct pmr_placement *placement = &request->placements[i];
	u32 offset = placement->counter * msrs->stride;

	if (event->flags & PMURING_EVENT_PRESET)
		pmr_plan_set_msr(plan, PMR_SETTING_LOAD, msrs->counter + offset, event->preset);
	pmr_plan_set_msr(plan, placement->foreign ? PMR_SETTING_WATCH : PMR_SETTING_CONTROL,
			 msrs->select + offset, placement->select);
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
