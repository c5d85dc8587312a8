// SPDX-License-Identifier: GPL-2.0
/*
 * Core counters, whatever the vendor. They advance with the CPU's own time: a nanosecond for each
 * instruction that it retires, and its stalls. They are brought up to date only when looked at.
 */
#include <inttypes.h>
#include <string.h>

#include "core.h"

/* An idle CPU near an overflow would otherwise be looked at again and again. */
#define PMI_MIN_DELAY_NS 20000

int counter_width(void)
{
	return knobs.width ?: machine->width;
}

static uint64_t core_ring_time(int cpu, enum ring ring, bool with_stalls)
{
	return host->instructions(cpu, ring == RING_USER) +
	       (with_stalls ? cores[cpu].stalled[ring] : 0);
}

uint64_t core_own_time(int cpu)
{
	return core_ring_time(cpu, RING_KERNEL, true) + core_ring_time(cpu, RING_USER, true);
}

static uint64_t counter_clock(const struct core *core, const struct behavior *does)
{
	int first = core->cpu - (does->any_thread ? model_cpus[core->cpu].thread : 0);
	int last = does->any_thread ? first + host->threads - 1 : first;
	uint64_t ns = 0;

	for (int cpu = first; cpu <= last; cpu++)
		for (int ring = 0; ring < RINGS; ring++)
			if (does->rings[ring])
				ns += core_ring_time(cpu, ring, !does->instructions);
	return ns;
}

static void counter_settle(struct core *core, int index)
{
	struct counter *counter = &core->counters[index];
	__uint128_t sum;
	uint64_t now;

	if (!counter->does.rate)
		return;
	now = counter_clock(core, &counter->does);
	sum = (__uint128_t)(now - counter->settled) * counter->does.rate + counter->fraction;
	counter->settled = now;
	counter->fraction = sum % LAW_SPAN;
	counter->value += sum / LAW_SPAN;
	if (counter->value >> counter_width()) {
		counter->value &= LOW_BITS(counter_width());
		core->global_status |= BIT(index);
		core->pmi_due |= counter->does.interrupt;
	}
}

void counters_settle(struct core *core)
{
	int i;

	for_each_counter(i, core)
		counter_settle(core, i);
}

/* Sets the timer to the first moment at which a counter could overflow and interrupt. */
static void counters_arm(struct core *core)
{
	uint64_t delay = core->pmi_due ? 0 : MODEL_NEVER;
	int i;

	for_each_counter(i, core) {
		const struct counter *counter = &core->counters[i];
		double ns;

		if (!counter->does.rate || !counter->does.interrupt)
			continue;
		ns = (double)(BIT(counter_width()) - counter->value) * LAW_SPAN /
		     counter->does.rate;
		if (ns + PMI_MIN_DELAY_NS < (double)delay)
			delay = (uint64_t)ns + PMI_MIN_DELAY_NS;
	}
	host->timer_set(core->pmi_timer, delay == MODEL_NEVER ? delay : host->now() + delay);
}

void counters_resume(struct core *core)
{
	int i;

	for_each_counter(i, core) {
		struct counter *counter = &core->counters[i];
		bool dead = machine->hollow || knobs.dead & BIT(i);

		counter->does = dead ? (struct behavior){} : vendor->behavior(core, i);
		counter->settled = counter_clock(core, &counter->does);
		counter->value &= LOW_BITS(counter_width());
	}
	counters_arm(core);
}

static void counters_interrupt(void *opaque)
{
	struct core *core = opaque;

	counters_settle(core);
	if (core->pmi_due) {
		core->pmi_due = false;
		core->tallies[TALLY_PMIS]++;
		host->raise_lvt(core->cpu, MODEL_LVT_PMI);
	}
	counters_arm(core);
}

void counters_init(struct core *core)
{
	core->pmi_timer = host->timer_new(counters_interrupt, core);
}

void counters_reset(struct core *core)
{
	memset(core->counters, 0, sizeof(core->counters));
	memset(core->extra, 0, sizeof(core->extra));
	core->global_control = core->type->counters & LOW_BITS(CORE_FIXED);
	core->global_status = 0;
	core->fixed_control = 0;
	core->force_abort = 0;
	core->pmi_due = false;
	counters_arm(core);
}

uint64_t counter_read(struct core *core, int index)
{
	counter_settle(core, index);
	return core->counters[index].value;
}

void counter_check_owner(const struct core *core, int index)
{
	if (core->firmware & BIT(index) && model_from_module())
		model_violation("the module changed counter %d, which the firmware owns", index);
}

enum model_result counter_write(struct core *core, int index, uint64_t value)
{
	if (value >> machine->width)
		return MODEL_FAULT;
	counter_check_owner(core, index);
	core->counters[index].value = value;
	core->counters[index].fraction = 0;
	return MODEL_DONE;
}

enum model_result counter_select(struct core *core, int index, uint64_t value)
{
	const uint64_t armed = SELECT_ENABLE | SELECT_INTERRUPT;

	if (value & ~core->type->select_bits)
		return MODEL_FAULT;
	/* Putting back the interrupt bit that a stopped watchdog left behind does no harm. */
	if ((value & armed) == armed && model_from_module())
		model_violation("the module set an interrupt bit in select %#" PRIx64, value);
	counter_check_owner(core, index);
	core->counters[index].select = value;
	return MODEL_DONE;
}

struct behavior counter_decode(const struct core *core, uint64_t select, uint64_t extra)
{
	if (!(select & SELECT_ENABLE))
		return (struct behavior){};
	return (struct behavior){
		.rate = law_rate(core->type, select, extra),
		.rings[RING_KERNEL] = select & SELECT_KERNEL,
		.rings[RING_USER] = select & SELECT_USER,
		.instructions = law_is_instructions(select),
		.any_thread = select & SELECT_ANY_THREAD,
		.interrupt = select & SELECT_INTERRUPT,
	};
}
