// SPDX-License-Identifier: GPL-2.0
/* The registers of AMD's core PMU, with and without PerfMonV2. */
#include "core.h"

#define MSR_LEGACY_SELECT 0xc0010000
#define MSR_LEGACY_COUNTER 0xc0010004
#define MSR_SELECT 0xc0010200 /* selects and counters alternate */
#define MSR_GLOBAL_STATUS 0xc0000300
#define MSR_GLOBAL_CONTROL 0xc0000301
#define MSR_GLOBAL_CLEAR 0xc0000302

#define AMD_COUNTERS 6
#define LEGACY_COUNTERS 4

#define EVENT_BITS (BITS(35, 32) | BITS(7, 0))
#define EVENT_FLOPS 0x003
#define EVENT_MERGE EVENT_BITS
#define GUEST_ONLY BIT(40)
#define HOST_ONLY BIT(41)

/* The counter that @msr belongs to, or -1. */
static int amd_find(uint32_t msr, bool *is_counter)
{
	if (msr - MSR_LEGACY_SELECT < 2 * LEGACY_COUNTERS) {
		*is_counter = msr >= MSR_LEGACY_COUNTER;
		return (int)(msr % LEGACY_COUNTERS);
	}
	if (msr - MSR_SELECT < 2 * AMD_COUNTERS) {
		*is_counter = msr & 1;
		return (int)(msr - MSR_SELECT) / 2;
	}
	return -1;
}

static bool amd_is_global(uint32_t msr)
{
	return msr >= MSR_GLOBAL_STATUS && msr <= MSR_GLOBAL_CLEAR;
}

/* A hypervisor with no PMU lets AMD's counters read zero, because they have no CPUID bit. */
static bool amd_is_dead(void)
{
	return !machine->big;
}

static enum model_result amd_rdmsr(struct core *core, uint32_t msr, uint64_t *value,
				   bool *is_counter)
{
	int index = amd_find(msr, is_counter);

	if (index >= 0) {
		*value = *is_counter ? counter_read(core, index) : core->counters[index].select;
		return MODEL_DONE;
	}
	if (!amd_is_global(msr))
		return MODEL_DECLINED;
	if (machine->version < 2 || msr == MSR_GLOBAL_CLEAR)
		return MODEL_FAULT;
	counters_settle(core);
	*value = msr == MSR_GLOBAL_STATUS ? core->global_status : core->global_control;
	return MODEL_DONE;
}

static enum model_result amd_write_global(struct core *core, uint32_t msr, uint64_t value)
{
	if (machine->version < 2 || msr == MSR_GLOBAL_STATUS)
		return MODEL_FAULT;
	if (msr == MSR_GLOBAL_CONTROL && value & ~core->type->counters)
		return MODEL_FAULT;
	if (msr == MSR_GLOBAL_CLEAR)
		core->global_status &= ~value;
	else
		core->global_control = value;
	return MODEL_DONE;
}

static enum model_result amd_wrmsr(struct core *core, uint32_t msr, uint64_t value)
{
	enum model_result result;
	bool is_counter;
	int index = amd_find(msr, &is_counter);

	if (index < 0 && !amd_is_global(msr))
		return MODEL_DECLINED;
	if (index >= 0 && amd_is_dead())
		return MODEL_DONE;

	counters_settle(core);
	if (index < 0)
		result = amd_write_global(core, msr, value);
	else if (is_counter)
		result = counter_write(core, index, value & LOW_BITS(machine->width));
	else
		result = counter_select(core, index, value);
	counters_resume(core);
	return result;
}

static enum model_result amd_rdpmc(struct core *core, uint32_t index, uint64_t *value)
{
	if (amd_is_dead())
		return MODEL_FAULT;
	if (index >= AMD_COUNTERS)
		return MODEL_DECLINED;
	*value = counter_read(core, (int)index);
	return MODEL_DONE;
}

static bool amd_is_merged(const struct core *core, int index)
{
	uint64_t next = core->counters[index + 1].select;

	return !(index & 1) && (next & EVENT_BITS) == EVENT_MERGE && next & SELECT_ENABLE;
}

static struct behavior amd_behavior(const struct core *core, int index)
{
	uint64_t select = core->counters[index].select;
	uint64_t event = select & EVENT_BITS;
	uint64_t mode = select & (GUEST_ONLY | HOST_ONLY);

	/* SVM is off, so there is neither a guest nor a host. */
	if (!(core->global_control & BIT(index)) || mode == GUEST_ONLY || mode == HOST_ONLY)
		return (struct behavior){};
	if (event == EVENT_MERGE || (event == EVENT_FLOPS && !amd_is_merged(core, index)))
		return (struct behavior){};
	return counter_decode(core, select, 0);
}

const struct vendor amd_vendor = { amd_rdmsr, amd_wrmsr, amd_rdpmc, amd_behavior };
