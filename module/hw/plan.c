// SPDX-License-Identifier: GPL-2.0
/* Builds a plan, and saves, writes, verifies, reads and restores the registers in it. */
#include "compat.h"
#include "hw/plan.h"

struct pmr_plan *pmr_plan_alloc(unsigned int nr_reads, unsigned int nr_settings, int node)
{
	struct pmr_plan *plan = kvzalloc_node(struct_size(plan, reads, nr_reads) +
						      nr_settings * sizeof(*plan->settings),
					      GFP_KERNEL_ACCOUNT, node);

	if (!plan)
		return NULL;
	plan->max_reads = nr_reads;
	plan->max_settings = nr_settings;
	plan->settings = (struct pmr_setting *)&plan->reads[nr_reads];
	return plan;
}

void pmr_plan_clear(struct pmr_plan *plan)
{
	plan->pmc_end = plan->reads;
	plan->end = plan->reads;
	plan->nr_settings = 0;
	plan->overflowed = false;
}

void pmr_plan_set(struct pmr_plan *plan, const struct pmr_setting *setting)
{
	/* Each box of a die names its gate, and once is enough. */
	for (unsigned int i = 0; setting->gate && i < plan->nr_settings; i++)
		if (plan->settings[i].gate == setting->gate)
			return;

	if (plan->nr_settings == plan->max_settings)
		plan->overflowed = true;
	else
		plan->settings[plan->nr_settings++] = *setting;
}

void pmr_plan_read(struct pmr_plan *plan, const struct pmr_read *read)
{
	if (plan->end == plan->reads + plan->max_reads)
		plan->overflowed = true;
	else
		*plan->end++ = *read;
}

int pmr_plan_add(struct pmr_plan *plan, const struct pmr_request *request)
{
	unsigned int setting = plan->nr_settings;
	struct pmr_read *read = plan->end;

	request->unit->ops->plan(request, plan);
	if (WARN_ON_ONCE(plan->overflowed || plan->end != read + request->nr))
		return -EIO;

	for (; setting < plan->nr_settings; setting++) {
		plan->settings[setting].unit = request->unit->index;
		plan->settings[setting].box = request->box ? request->box->id : PMURING_NONE;
	}
	for (; read < plan->end; read++) {
		read->mask = GENMASK_ULL(read->width - 1, 0);
		read->max_per_us = read->max_per_us ?: request->unit->max_per_us;
		if (read == plan->pmc_end && read->reg.access == PMR_ACCESS_PMC &&
		    pmr_slot_accumulates(read->kind))
			plan->pmc_end++;
		if (!request->offline && pmr_reg_read(&read->reg, &read->last))
			return -EIO;
	}
	return 0;
}

static bool pmr_setting_holds(const struct pmr_setting *setting)
{
	u64 value;

	return !pmr_reg_read(&setting->reg, &value) &&
	       !((value ^ setting->written) & ~setting->ignore);
}

int pmr_setting_write(const struct pmr_setting *setting, u64 value)
{
	if (setting->late && pmr_reg_write(&setting->reg, value & ~setting->late))
		return -EIO;
	return pmr_reg_write(&setting->reg, value);
}

static bool pmr_setting_save(struct pmr_setting *setting)
{
	return setting->kind != PMR_SETTING_CONTROL ||
	       !pmr_reg_read(&setting->reg, &setting->saved);
}

static bool pmr_setting_apply(struct pmr_setting *setting)
{
	if (setting->kind == PMR_SETTING_ON_STOP)
		return true;
	if (setting->kind == PMR_SETTING_LOAD)
		return !pmr_reg_write(&setting->reg, setting->value);
	if (setting->kind == PMR_SETTING_WATCH)
		return !pmr_reg_read(&setting->reg, &setting->written);

	setting->written = (setting->saved & setting->keep) | setting->value;
	if (setting->gate) {
		/* A second write could undo another tool's freeze before the first user saw it. */
		if (setting->gate->users++)
			return true;
		setting->gate->saved = setting->saved;
	}
	return !pmr_setting_write(setting, setting->written) && pmr_setting_holds(setting);
}

static bool pmr_setting_needed(const struct pmr_setting *setting)
{
	return setting->needed && setting->needed(setting);
}

/*
 * What another tool has written since, or has come to rely on, is that tool's to clean up.
 * Returns whether the old value is back.
 */
static bool pmr_setting_restore(struct pmr_setting *setting)
{
	u64 ours = setting->whole ? U64_MAX : ~setting->keep;
	u64 saved = setting->saved, value;

	if (setting->gate) {
		if (--setting->gate->users)
			return false;
		saved = setting->gate->saved;
	}
	if (pmr_reg_read(&setting->reg, &value) ||
	    ((value ^ setting->written) & ours & ~(setting->ignore | setting->late)))
		return false;
	saved = (value & setting->keep) | (saved & ~setting->keep);
	if (saved == value)
		return true;
	if (pmr_setting_needed(setting) || pmr_reg_write(&setting->reg, saved))
		return false;
	if (!pmr_setting_needed(setting))
		return true;
	/* The other tool started just now, and its own write may have come before ours. */
	pmr_reg_write(&setting->reg, value);
	return false;
}

static bool pmr_setting_do(bool (*step)(struct pmr_setting *), struct pmr_setting *setting)
{
	bool done;

	if (!setting->lock)
		return step(setting);
	raw_spin_lock(setting->lock);
	done = step(setting);
	raw_spin_unlock(setting->lock);
	return done;
}

static void pmr_plan_undo(struct pmr_plan *plan, unsigned int applied)
{
	while (applied--)
		if (plan->settings[applied].kind == PMR_SETTING_CONTROL)
			pmr_setting_do(pmr_setting_restore, &plan->settings[applied]);
}

const struct pmr_setting *pmr_plan_apply(struct pmr_plan *plan)
{
	struct pmr_setting *setting, *end = plan->settings + plan->nr_settings;

	/* All are saved before any is written, because a register may be listed twice. */
	for (setting = plan->settings; setting < end; setting++)
		if (!pmr_setting_do(pmr_setting_save, setting))
			return setting;

	for (setting = plan->settings; setting < end; setting++) {
		if (!pmr_setting_do(pmr_setting_apply, setting)) {
			pmr_plan_undo(plan, setting - plan->settings + 1);
			return setting;
		}
	}
	plan->applied = true;
	return NULL;
}

void pmr_plan_restore(struct pmr_plan *plan)
{
	plan->applied = false;
	pmr_plan_undo(plan, plan->nr_settings);
	for (unsigned int i = 0; i < plan->nr_settings; i++)
		if (plan->settings[i].kind == PMR_SETTING_ON_STOP)
			pmr_reg_write(&plan->settings[i].reg, plan->settings[i].value);
}

/* It reads every control even after a mismatch, so that a trial shows the full cost. */
bool pmr_plan_intact(const struct pmr_plan *plan)
{
	bool intact = true;

	for (unsigned int i = 0; i < plan->nr_settings; i++) {
		const struct pmr_setting *setting = &plan->settings[i];

		if (setting->kind <= PMR_SETTING_WATCH && !pmr_setting_holds(setting))
			intact = false;
		if (setting->confirm && plan->applied && !setting->confirm(setting, plan))
			intact = false;
	}
	return intact;
}

bool pmr_plan_advances(const struct pmr_plan *plan)
{
	const struct pmr_read *busiest = NULL;
	u64 most = 0, raw;

	for (unsigned int i = 0; i < plan->end - plan->reads; i++) {
		if (plan->reads[i].kind == PMURING_SLOT_TOTAL &&
		    (!busiest || plan->totals[i] > most)) {
			busiest = &plan->reads[i];
			most = plan->totals[i];
		}
	}
	return busiest && !pmr_reg_read(&busiest->reg, &raw) &&
	       ((raw ^ busiest->last) & busiest->mask);
}

static bool pmr_read_fetch(const struct pmr_read *read, u64 *raw)
{
	/*
	 * Two accesses are enough while the high half is what it was last time: it
	 * was then the same when the low half was read, in between.
	 */
	if (read->reg.access == PMR_ACCESS_HALVES) {
		u32 low = readl(read->reg.addr), high = readl(read->reg.addr + 4);

		*raw = (u64)high << 32 | low;
		if (high == read->last >> 32)
			return *raw != U64_MAX;
	}
	if (pmr_reg_read(&read->reg, raw))
		return false;

	/* A device that has gone reads as all ones, and would seem to stand still. */
	return *raw != read->last ||
	       *raw != (read->reg.access == PMR_ACCESS_MMIO32 ? U32_MAX : U64_MAX);
}

/* Zeroes a saturating counter from half way on. Returns false if it had already stuck. */
static bool pmr_read_rewind(struct pmr_read *read)
{
	bool stuck = read->last > read->mask;

	if (read->last > read->mask / 2 && !pmr_reg_write(&read->reg, 0))
		read->last = 0;
	return !stuck;
}

u64 pmr_plan_walk_slow(struct pmr_plan *plan, u64 *values, u64 *copy, u64 gains)
{
	unsigned long i = plan->pmc_end - plan->reads;
	u64 raw;

	for (struct pmr_read *read = plan->pmc_end; read < plan->end; i++, read++) {
		if (!pmr_read_fetch(read, &raw)) {
			raw = read->last;
			gains = U64_MAX;
		}
		if (likely(pmr_slot_accumulates(read->kind))) {
			u64 gain = (raw - read->last) & read->mask;

			values[i] += gain;
			gains |= gain;
		} else {
			values[i] = raw & read->mask;
		}
		read->last = raw;
		copy[i] = values[i];
		if (read->saturates && plan->applied && !pmr_read_rewind(read))
			gains = U64_MAX;
	}
	return gains;
}
