// SPDX-License-Identifier: GPL-2.0
/* The registers of Intel's core PMU, perfmon versions 1 to 6. */
#include <inttypes.h>

#include "core.h"

#define RDPMC_METRICS BIT(29)
#define RDPMC_FIXED BIT(30)
#define GLOBAL_METRICS BIT(48)
#define CAPABILITY_FULL_WIDTH BIT(13)

enum reg_kind {
	REG_NONE,
	REG_LEGACY_COUNTER,
	REG_COUNTER,
	REG_SELECT,
	REG_EXTRA,
	REG_FIXED_CONTROL,
	REG_STATUS,
	REG_GLOBAL_CONTROL,
	REG_STATUS_CLEAR,
	REG_STATUS_SET,
	REG_CAPABILITIES,
	REG_METRICS,
	REG_FORCE_ABORT,
	REG_ABSENT,
};

static const struct reg_range {
	uint32_t base;
	uint8_t count, stride, first, version;
	enum reg_kind kind;
} ranges[] = {
	{ 0x0c1, 10, 1, 0, 1, REG_LEGACY_COUNTER },
	{ 0x4c1, 10, 1, 0, 1, REG_COUNTER },
	{ 0x186, 10, 1, 0, 1, REG_SELECT },
	{ 0x309, 8, 1, CORE_FIXED, 2, REG_COUNTER },
	{ 0x1900, 16, 4, 0, 6, REG_COUNTER },
	{ 0x1901, 16, 4, 0, 6, REG_SELECT },
	{ 0x1980, 8, 4, CORE_FIXED, 6, REG_COUNTER },
	{ 0x1a6, 2, 1, EXTRA_OFFCORE0, 1, REG_EXTRA },
	{ 0x3f6, 2, 1, EXTRA_LATENCY, 1, REG_EXTRA },
	{ 0x38d, 1, 1, 0, 2, REG_FIXED_CONTROL },
	{ 0x38e, 1, 1, 0, 2, REG_STATUS },
	{ 0x38f, 1, 1, 0, 2, REG_GLOBAL_CONTROL },
	{ 0x390, 1, 1, 0, 2, REG_STATUS_CLEAR },
	{ 0x391, 1, 1, 0, 4, REG_STATUS_SET },
	{ 0x345, 1, 1, 0, 1, REG_CAPABILITIES },
	{ 0x329, 1, 1, 0, 5, REG_METRICS },
	{ 0x10f, 1, 1, 0, 4, REG_FORCE_ABORT },
};

static bool intel_has(const struct core *core, enum reg_kind kind, int index)
{
	switch (kind) {
	case REG_LEGACY_COUNTER:
	case REG_COUNTER:
	case REG_SELECT:
		return core->type->counters & BIT(index);
	case REG_EXTRA:
		return core->type->extra_bits[index];
	case REG_METRICS:
		return core->type->metrics;
	case REG_FORCE_ABORT:
		return machine->force_abort;
	default:
		return true;
	}
}

static enum reg_kind intel_find(const struct core *core, uint32_t msr, int *index)
{
	for (const struct reg_range *r = ranges; r < ranges + ARRAY_SIZE(ranges); r++) {
		uint32_t offset = msr - r->base;

		if (offset >= r->count * r->stride || offset % r->stride)
			continue;
		*index = r->first + (int)(offset / r->stride);
		if (machine->version < r->version || !intel_has(core, r->kind, *index))
			return REG_ABSENT;
		return r->kind;
	}
	return REG_NONE;
}

static enum model_result intel_rdmsr(struct core *core, uint32_t msr, uint64_t *value,
				     bool *is_counter)
{
	int index;

	*value = 0;
	switch (intel_find(core, msr, &index)) {
	case REG_NONE:
		return MODEL_DECLINED;
	case REG_ABSENT:
		return MODEL_FAULT;
	case REG_LEGACY_COUNTER:
	case REG_COUNTER:
		*is_counter = true;
		*value = counter_read(core, index);
		break;
	case REG_SELECT:
		*value = core->counters[index].select;
		break;
	case REG_EXTRA:
		*value = core->extra[index];
		break;
	case REG_FIXED_CONTROL:
		*value = core->fixed_control;
		break;
	case REG_STATUS:
		counters_settle(core);
		*value = core->global_status;
		break;
	case REG_GLOBAL_CONTROL:
		*value = core->global_control;
		break;
	case REG_CAPABILITIES:
		*value = CAPABILITY_FULL_WIDTH;
		break;
	case REG_FORCE_ABORT:
		*value = core->force_abort;
		break;
	default:
		break;
	}
	return MODEL_DONE;
}

/* Four bits for each fixed counter: kernel, user, any thread, interrupt. */
static unsigned int fixed_field(uint64_t control, int index)
{
	return control >> 4 * (index - CORE_FIXED) & 0xf;
}

static enum model_result intel_write_fixed_control(struct core *core, uint64_t value)
{
	uint64_t field_bits = core->type->select_bits & SELECT_ANY_THREAD ? 0xf : 0xb;
	uint64_t valid = 0;

	for (int i = CORE_FIXED; i < CORE_COUNTERS; i++)
		if (core->type->counters & BIT(i))
			valid |= field_bits << 4 * (i - CORE_FIXED);
	if (value & ~valid)
		return MODEL_FAULT;

	for (int i = CORE_FIXED; i < CORE_COUNTERS; i++) {
		unsigned int field = fixed_field(value, i);

		if (field == fixed_field(core->fixed_control, i))
			continue;
		counter_check_owner(core, i);
		if (field & 8 && field & 3 && model_from_module())
			model_violation("the module set a fixed interrupt bit: %#" PRIx64, value);
	}
	core->fixed_control = value;
	return MODEL_DONE;
}

static enum model_result intel_store(uint64_t *reg, uint64_t value, uint64_t valid)
{
	if (value & ~valid)
		return MODEL_FAULT;
	*reg = value;
	return MODEL_DONE;
}

static enum model_result intel_write(struct core *core, enum reg_kind kind, int index,
				     uint64_t value)
{
	uint64_t global = core->type->counters | (core->type->metrics ? GLOBAL_METRICS : 0);

	switch (kind) {
	case REG_LEGACY_COUNTER:
		return counter_write(core, index, (int32_t)value & LOW_BITS(machine->width));
	case REG_COUNTER:
		return counter_write(core, index, value);
	case REG_SELECT:
		return counter_select(core, index, value);
	case REG_EXTRA:
		return intel_store(&core->extra[index], value, core->type->extra_bits[index]);
	case REG_FIXED_CONTROL:
		return intel_write_fixed_control(core, value);
	case REG_GLOBAL_CONTROL:
		return intel_store(&core->global_control, value, global);
	case REG_STATUS_CLEAR:
	case REG_STATUS_SET:
		if (value & ~(global | BITS(63, 55)))
			return MODEL_FAULT;
		core->global_status &= ~value;
		core->global_status |= kind == REG_STATUS_SET ? value : 0;
		return MODEL_DONE;
	case REG_METRICS:
		return MODEL_DONE;
	case REG_FORCE_ABORT:
		if (model_from_module())
			model_violation("the module changed how transactions abort");
		return intel_store(&core->force_abort, value, BITS(2, 0));
	default:
		return MODEL_FAULT;
	}
}

static enum model_result intel_wrmsr(struct core *core, uint32_t msr, uint64_t value)
{
	enum model_result result;
	enum reg_kind kind;
	int index;

	kind = intel_find(core, msr, &index);
	if (kind == REG_NONE)
		return MODEL_DECLINED;
	counters_settle(core);
	result = intel_write(core, kind, index, value);
	counters_resume(core);
	return result;
}

static enum model_result intel_rdpmc(struct core *core, uint32_t index, uint64_t *value)
{
	uint32_t number = index & ~RDPMC_FIXED;

	if (index == RDPMC_METRICS && core->type->metrics) {
		*value = 0;
		return MODEL_DONE;
	}
	if (number >= CORE_FIXED)
		return MODEL_FAULT;
	if (index & RDPMC_FIXED)
		number += CORE_FIXED;
	if (!(core->type->counters & BIT(number)))
		return MODEL_FAULT;
	*value = counter_read(core, (int)number);
	return MODEL_DONE;
}

static bool intel_counts_on(const struct core *core, uint16_t event, int index)
{
	if (!(event & 0xff))
		return false;
	/* The microcode keeps counter 3 for TSX unless transactions are made to abort. */
	if (index == 3 && machine->force_abort && !(core->force_abort & 1))
		return false;
	for (const struct constraint *c = core->type->constraints; c && c->mask; c++)
		if ((event & c->mask) >= c->first && (event & c->mask) <= c->last)
			return c->counters & BIT(index);
	return true;
}

static uint64_t intel_extra(const struct core *core, uint16_t event)
{
	for (int i = 0; i < 2; i++)
		if (event == core->type->offcore_events[i])
			return core->extra[EXTRA_OFFCORE0 + i];
	for (size_t i = 0; i < ARRAY_SIZE(core->type->frontend_events); i++)
		if (event == core->type->frontend_events[i])
			return core->extra[EXTRA_FRONTEND];
	return 0;
}

static struct behavior intel_fixed_behavior(const struct core *core, int index)
{
	static const uint16_t events[CORE_COUNTERS - CORE_FIXED] = {
		0x00c0, 0x003c, 0x0300, 0x0400, 0x0073, 0x019c, 0x02c2,
	};
	unsigned int field = fixed_field(core->fixed_control, index);
	uint64_t select = events[index - CORE_FIXED];

	select |= field & 1 ? SELECT_KERNEL | SELECT_ENABLE : 0;
	select |= field & 2 ? SELECT_USER | SELECT_ENABLE : 0;
	select |= field & 4 ? SELECT_ANY_THREAD : 0;
	select |= field & 8 ? SELECT_INTERRUPT : 0;
	return counter_decode(core, select, 0);
}

static struct behavior intel_behavior(const struct core *core, int index)
{
	uint64_t select = core->counters[index].select;

	if (!(core->global_control & BIT(index)))
		return (struct behavior){};
	if (index >= CORE_FIXED)
		return intel_fixed_behavior(core, index);
	if (!intel_counts_on(core, select, index))
		return (struct behavior){};
	return counter_decode(core, select, intel_extra(core, select));
}

const struct vendor intel_vendor = { intel_rdmsr, intel_wrmsr, intel_rdpmc, intel_behavior };
