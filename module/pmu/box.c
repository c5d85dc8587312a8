// SPDX-License-Identifier: GPL-2.0
/*
 * Drives the registers of one box, for every family: it tests whether the box works, sees
 * who is using it, and plans what a run sets and reads.
 */
#include <linux/bitops.h>
#include <linux/irqflags.h>

#include "box.h"
#include "rules/uncore_intel.h"

/* Every select can hold this event code. */
#define PROBE_EVENT 0x01

static const struct pmr_bank *to_bank(const struct pmr_unit *unit)
{
	return container_of(unit, const struct pmr_bank, unit);
}

static const struct pmr_bank_box *to_bank_box(const struct pmr_box *box)
{
	/* A unit of thread or core scope has no boxes, only its MSRs. */
	static const struct pmr_bank_box core_box;

	return box ? container_of(box, const struct pmr_bank_box, box) : &core_box;
}

static bool is_free_running(const struct pmr_bank *bank)
{
	return bank->unit.offer.rules->flags & PMURING_UNIT_FREE_RUNNING;
}

static struct pmr_reg box_reg(const struct pmr_bank_box *box, u32 offset, enum pmr_access access)
{
	if (!box->map)
		return PMR_MSR(box->base + offset);
	return (struct pmr_reg){ .addr = box->map + offset, .access = access };
}

static struct pmr_reg control_reg(const struct pmr_bank_box *box, u32 offset)
{
	return box_reg(box, offset, PMR_ACCESS_MMIO32);
}

static struct pmr_reg select_reg(const struct pmr_bank *bank, const struct pmr_bank_box *box,
				 unsigned int counter)
{
	const struct pmr_box_type *type = &bank->type;
	u32 stride = type->stride ?: box->map ? sizeof(u32) : 1;

	if (counter >= PMURING_FIXED)
		return control_reg(box, type->fixed_select);
	return control_reg(box, type->select + counter * stride);
}

static struct pmr_reg counter_reg(const struct pmr_bank *bank, const struct pmr_bank_box *box,
				  unsigned int counter)
{
	const struct pmr_box_type *type = &bank->type;
	u32 stride = box->map ? sizeof(u64) : type->stride ?: 1;

	if (counter >= PMURING_FIXED)
		return box_reg(box, type->fixed_counter, type->access);
	return box_reg(box, type->counter + counter * stride, type->access);
}

static struct pmr_read box_read(const struct pmr_bank *bank, const struct pmr_bank_box *box,
				unsigned int counter)
{
	const struct pmr_box_type *type = &bank->type;
	struct pmr_read read = {
		.width = pmr_unit_width(&bank->unit, counter),
		.saturates = bank->unit.offer.rules->flags & PMURING_UNIT_SATURATES,
	};

	if (type->offsets)
		read.reg = box_reg(box, type->offsets[counter], type->access);
	else if (type->offset)
		read.reg = box_reg(box, type->offset(box->box.id, counter), type->access);
	else if (type->pmc)
		read.reg = PMR_PMC(type->pmc(counter));
	else
		read.reg = counter_reg(bank, box, counter);
	if (type->adjust)
		type->adjust(counter, &read);
	return read;
}

/* A register that is not there faults, or reads as all ones. */
static int reg_read_live(const struct pmr_reg *reg, u64 *value)
{
	if (pmr_reg_read(reg, value))
		return -EIO;
	return *value == (reg->access == PMR_ACCESS_MMIO32 ? U32_MAX : U64_MAX) ? -EIO : 0;
}

/*
 * Boxes are not shared, even if counters are left: perf freezes a whole box around
 * each change, and a box's filters serve all its counters.
 */
static int selects_read(const struct pmr_bank *bank, const struct pmr_bank_box *box,
			struct pmr_usage *usage)
{
	unsigned int counter;

	pmr_for_each_counter(counter, bank->unit.offer.counters) {
		struct pmr_reg reg = select_reg(bank, box, counter);
		bool any_bit = bank->type.no_enable && counter < PMURING_FIXED;
		u64 select;

		if (reg_read_live(&reg, &select))
			return -EIO;
		if (any_bit ? select : select & bank->unit.offer.rules->enable) {
			usage->enabled |= BIT_ULL(counter);
			usage->refuse = PMURING_REASON_BUSY;
		}
	}
	return 0;
}

static int box_usage(const struct pmr_unit *unit, const struct pmr_box *which,
		     struct pmr_usage *usage)
{
	const struct pmr_bank_box *box = to_bank_box(which);
	const struct pmr_bank *bank = to_bank(unit);
	int err;

	if (is_free_running(bank))
		return 0;
	if (!box->die)
		return selects_read(bank, box, usage);

	raw_spin_lock(&box->die->lock);
	err = selects_read(bank, box, usage);
	raw_spin_unlock(&box->die->lock);
	return err;
}

static bool box_in_use(const struct pmr_bank_box *box)
{
	struct pmr_usage usage = {};

	box_usage(&box->bank->unit, &box->box, &usage);
	return usage.enabled;
}

/* Our own selects are restored first, so any that is enabled by now is another tool's. */
static bool box_is_needed(const struct pmr_setting *setting)
{
	return box_in_use(setting->data);
}

static bool die_is_needed(const struct pmr_setting *setting)
{
	const struct pmr_die *die = setting->data;
	const struct pmr_bank_box *box;

	list_for_each_entry(box, &die->boxes, die_node) {
		if (box_in_use(box))
			return true;
	}
	return false;
}

/*
 * Where a select has an enable bit, that is set by a second write. Intel asks for this on
 * Haswell-EP and Broadwell-EP, or the event may not take hold.
 */
static struct pmr_setting select_setting(const struct pmr_bank *bank,
					 const struct pmr_bank_box *box, unsigned int counter,
					 u64 event)
{
	u64 enable = bank->unit.offer.rules->enable;
	struct pmr_setting select = { .reg = select_reg(bank, box, counter), .value = enable };

	if (counter < PMURING_FIXED) {
		select.late = bank->type.no_enable ? 0 : enable;
		select.value = (event & ~enable) | select.late;
	} else if (box->die && !box->map && select.reg.index == box->die->clock_select) {
		select.lock = &box->die->lock;
	}
	return select;
}

/*
 * An absent box may also read as zeros and drop writes. The test uses the last
 * counter, which perf would take last if it started at this very moment.
 */
static bool select_holds_value(const struct pmr_bank *bank, const struct pmr_bank_box *box)
{
	u64 general = bank->unit.offer.counters & PMR_GENERAL_MASK;
	unsigned int counter = general ? __fls(general) : PMURING_FIXED;
	struct pmr_setting probe = select_setting(bank, box, counter, PROBE_EVENT);
	u64 saved, value;

	if (pmr_reg_read(&probe.reg, &saved) || pmr_setting_write(&probe, probe.value) ||
	    pmr_reg_read(&probe.reg, &value))
		return false;
	if (value == probe.value)
		return !pmr_reg_write(&probe.reg, saved);
	/* Any other new value came from someone else, and stays. */
	return value != saved;
}

static bool box_works(const struct pmr_bank *bank, const struct pmr_bank_box *box)
{
	struct pmr_reg control = control_reg(box, bank->type.control.offset);
	struct pmr_usage usage = {};
	unsigned int counter;
	u64 value;

	if (bank->type.control.freeze && reg_read_live(&control, &value))
		return false;
	if (box_usage(&bank->unit, &box->box, &usage))
		return false;

	pmr_for_each_counter(counter, bank->unit.offer.counters) {
		struct pmr_read read = box_read(bank, box, counter);

		/* A live 32-bit counter is all ones for one count in 2^32, but not twice. */
		if (reg_read_live(&read.reg, &value) && reg_read_live(&read.reg, &value))
			return false;
	}

	/* A box that is in use has shown that it holds a select, and is not written. */
	return is_free_running(bank) || usage.enabled || select_holds_value(bank, box);
}

/* A box that is in use is not written, so its freeze bit is taken not to read back. */
static bool freeze_reads_back(const struct pmr_bank *bank, const struct pmr_bank_box *box)
{
	const struct pmr_box_control *control = &bank->type.control;
	struct pmr_reg reg = control_reg(box, control->offset);
	u64 saved, value = 0;

	if (box_in_use(box) || pmr_reg_read(&reg, &saved))
		return false;
	saved &= ~(u64)control->resets;
	if (pmr_reg_write(&reg, saved | control->freeze))
		return false;
	pmr_reg_read(&reg, &value);
	pmr_reg_write(&reg, saved);
	return value & control->freeze;
}

bool pmr_box_probe(struct pmr_bank_box *box)
{
	const struct pmr_bank *bank = box->bank;
	unsigned long flags;
	bool works;

	/* perf programs a die's boxes from one CPU, usually this one. */
	local_irq_save(flags);
	works = box_works(bank, box);
	box->freeze_unreadable = works && bank->type.test_freeze && !freeze_reads_back(bank, box);
	local_irq_restore(flags);
	return works;
}

static void plan_filters(const struct pmr_request *request, struct pmr_plan *plan)
{
	const struct pmr_bank_box *box = to_bank_box(request->box);
	const struct pmr_bank *bank = to_bank(request->unit);
	u64 used = 0, value = 0;

	for (unsigned int i = 0; i < request->nr; i++) {
		const struct pmuring_event *event = &request->events[request->which[i]];

		used |= pmr_filter_bits(request->unit->offer.rules, event->config);
		value |= event->config1;
	}
	if (!used)
		return;

	for (unsigned int half = 0; half < 2 && bank->type.filter[half]; half++) {
		struct pmr_setting filter = {
			.reg = control_reg(box, bank->type.filter[half]),
			.value = (u32)(value >> 32 * half),
			.needed = box_is_needed,
			.data = box,
		};

		pmr_plan_set(plan, &filter);
	}
}

static void plan_select(const struct pmr_bank *bank, const struct pmr_bank_box *box,
			const struct pmr_placement *placement, struct pmr_plan *plan)
{
	struct pmr_setting select = select_setting(bank, box, placement->counter,
						   placement->select);

	/* An earlier user may have left the counter stuck at its highest value. */
	if (bank->unit.offer.rules->flags & PMURING_UNIT_SATURATES) {
		struct pmr_setting zero = {
			.reg = counter_reg(bank, box, placement->counter),
			.kind = PMR_SETTING_LOAD,
		};

		pmr_plan_set(plan, &zero);
	}
	pmr_plan_set(plan, &select);
}

/*
 * Frozen counters look like idle ones, unless one counts a clock. Returns false only if
 * this one was enabled and stood still. If nobody is using it, it is enabled for two reads,
 * with event 0, which counts a box's clock.
 */
static bool clock_advances(const struct pmr_reg *select, const struct pmr_reg *counter)
{
	u64 saved, before, after, value;
	bool idle, moved;

	if (reg_read_live(select, &saved))
		return true;
	idle = !(saved & PMR_UNCORE_ENABLE);
	if (idle)
		pmr_reg_write(select, PMR_UNCORE_ENABLE);
	moved = pmr_reg_read(counter, &before) || pmr_reg_read(counter, &after) || before != after;
	/* Another tool may have stopped the counter or taken it meanwhile. */
	if (pmr_reg_read(select, &value) || value != (idle ? PMR_UNCORE_ENABLE : saved))
		return true;
	if (idle)
		pmr_reg_write(select, saved);
	return moved;
}

/*
 * Up to Ice Lake a die's freeze bit is write-only. The UBox's clock shows its state, but
 * perf may want that clock at any moment, so the run's own counters are asked first.
 */
static bool die_is_counting(const struct pmr_setting *setting, const struct pmr_plan *plan)
{
	struct pmr_die *die = container_of(setting->gate, struct pmr_die, gate);
	bool counting;

	if (pmr_plan_advances(plan))
		return true;
	raw_spin_lock(&die->lock);
	counting = clock_advances(&PMR_MSR(die->clock_select), &PMR_MSR(die->clock_select + 1));
	raw_spin_unlock(&die->lock);
	return counting;
}

/* A box whose own freeze bit is write-only is tested by its fixed clock, or by a spare counter. */
static bool box_is_counting(const struct pmr_setting *setting, const struct pmr_plan *plan)
{
	const struct pmr_bank_box *box = setting->data;
	const struct pmr_bank *bank = box->bank;
	u64 usable = bank->unit.offer.counters;
	struct pmr_reg select, counter;
	struct pmr_usage usage = {};

	if (!(usable & BIT_ULL(PMURING_FIXED)) && !selects_read(bank, box, &usage))
		usable &= ~usage.enabled;
	if (!usable)
		return true;
	select = select_reg(bank, box, __fls(usable));
	counter = counter_reg(bank, box, __fls(usable));
	return clock_advances(&select, &counter);
}

/* A tool that was killed can leave a box, or a whole die, frozen with no select enabled. */
static void plan_unfreeze(const struct pmr_bank *bank, const struct pmr_bank_box *box,
			  struct pmr_plan *plan)
{
	const struct pmr_box_control *control = &bank->type.control;
	const struct pmr_global_control *global = bank->global;

	if (box->die) {
		struct pmr_setting unfreeze = {
			.reg = PMR_MSR(global->msr),
			.value = global->enable | global->unfreeze,
			.keep = ~(global->enable | global->freeze | global->unfreeze),
			.ignore = ~(global->enable | global->freeze),
			.gate = &box->die->gate,
			.confirm = global->clock_select ? die_is_counting : NULL,
			.needed = die_is_needed,
			.data = box->die,
		};

		pmr_plan_set(plan, &unfreeze);
	}
	if (control->freeze) {
		struct pmr_setting unfreeze = {
			.reg = control_reg(box, control->offset),
			.keep = ~(u64)(control->freeze | control->resets),
			.ignore = ~(u64)control->freeze,
			.confirm = box->freeze_unreadable ? box_is_counting : NULL,
			.needed = box_is_needed,
			.data = box,
		};

		pmr_plan_set(plan, &unfreeze);
	}
}

/*
 * Events are placed from a box's last counter down, and perf places its own from the first
 * up. It freezes the box while it does so, so its arrival must be seen.
 */
static void plan_watch(const struct pmr_bank *bank, const struct pmr_bank_box *box, u64 selected,
		       struct pmr_plan *plan)
{
	u64 spare = bank->unit.offer.counters & PMR_GENERAL_MASK & ~selected;

	if (spare && bank->type.control.freeze) {
		struct pmr_setting watch = {
			.reg = select_reg(bank, box, __ffs64(spare)),
			.kind = PMR_SETTING_WATCH,
		};

		pmr_plan_set(plan, &watch);
	}
}

static void box_plan(const struct pmr_request *request, struct pmr_plan *plan)
{
	const struct pmr_bank_box *box = to_bank_box(request->box);
	const struct pmr_bank *bank = to_bank(request->unit);
	u64 selected = 0;

	for (unsigned int i = 0; i < request->nr; i++) {
		struct pmr_read read = box_read(bank, box, request->placements[i].counter);

		pmr_plan_read(plan, &read);
	}
	if (is_free_running(bank))
		return;

	plan_unfreeze(bank, box, plan);
	plan_filters(request, plan);
	for (unsigned int i = 0; i < request->nr; i++) {
		const struct pmr_placement *placement = &request->placements[i];

		/* Equal events share a counter. */
		if (!(selected & BIT_ULL(placement->counter)))
			plan_select(bank, box, placement, plan);
		selected |= BIT_ULL(placement->counter);
	}
	plan_watch(bank, box, selected, plan);
}

const struct pmr_unit_ops pmr_box_ops = {
	.usage = box_usage,
	.plan = box_plan,
};
