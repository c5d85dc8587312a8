// SPDX-License-Identifier: GPL-2.0
/* Turns a family's table of box types into units, one domain at a time. */
#include <linux/io.h>
#include <linux/slab.h>
#include <linux/smp.h>
#include <linux/sort.h>

#include "box.h"
#include "compat.h"

static LIST_HEAD(banks);

/* One for each die's global control, indexed by the CPU that found the die's boxes. */
static struct pmr_die *dies;

static struct pmr_bank_box *bank_box(const struct pmr_bank *bank, unsigned int index)
{
	return container_of(bank->unit.boxes[index], struct pmr_bank_box, box);
}

static void box_free(struct pmr_bank_box *box)
{
	if (box->map)
		iounmap(box->map);
	kfree(box);
}

/* Firmware may give an absent controller the address of another, which must not count twice. */
static bool bank_has_box(const struct pmr_bank *bank, u32 domain, unsigned int id, u64 base)
{
	bool mapped = bank->type.access != PMR_ACCESS_MSR;

	for (unsigned int i = 0; i < bank->unit.nr_boxes; i++) {
		const struct pmr_bank_box *box = bank_box(bank, i);

		if (box->box.domain == domain && box->box.id == id)
			return true;
		if (mapped && box->map && box->base == base)
			return true;
	}
	return false;
}

static bool box_attach(struct pmr_bank *bank, struct pmr_bank_box *box)
{
	const struct pmr_global_control *global = bank->type.global;
	u64 value;

	if (global && !pmr_msr_read(global->msr, &value)) {
		box->die = &dies[bank->cpu];
		box->die->witness = global->witness;
		raw_spin_lock_init(&box->die->lock);
	}
	if (bank->type.access != PMR_ACCESS_MSR) {
		box->map = ioremap(box->base, bank->type.map_bytes);
		if (!box->map)
			return false;
	}
	return pmr_box_probe(bank, box);
}

int pmr_bank_add_box(struct pmr_bank *bank, unsigned int id, u64 base, unsigned int flags)
{
	struct pmr_unit *unit = &bank->unit;
	u32 domain = pmr_cpu_domain(bank->cpu, unit->offer.rules->scope);
	struct pmr_bank_box *box;
	struct pmr_box **boxes;

	if (id >= PMURING_MAX_BOXES || bank_has_box(bank, domain, id, base))
		return 0;

	boxes = krealloc(unit->boxes, (unit->nr_boxes + 1) * sizeof(*boxes), GFP_KERNEL);
	if (!boxes)
		return -ENOMEM;
	unit->boxes = boxes;

	box = kzalloc(sizeof(*box), GFP_KERNEL);
	if (!box)
		return -ENOMEM;
	box->box.domain = domain;
	box->box.id = id;
	box->base = base;
	box->box.failed = (flags & PMR_BOX_UNREACHABLE) || !box_attach(bank, box);

	if (box->box.failed && (flags & PMR_BOX_OPTIONAL))
		box_free(box);
	else
		boxes[unit->nr_boxes++] = &box->box;
	return 0;
}

unsigned int pmr_bank_count(const struct pmr_bank *bank)
{
	unsigned int most = bank->type.max_boxes ?: 1;

	return bank->type.count ? min(bank->type.count(), most) : most;
}

u32 pmr_bank_base(const struct pmr_bank *bank, unsigned int id)
{
	return bank->type.base ? bank->type.base(id) : id * bank->type.box_stride;
}

int pmr_bank_find_msrs(struct pmr_bank *bank)
{
	unsigned int known = pmr_bank_count(bank),
		     nr = bank->type.count ? bank->type.count() : known;
	int err = 0;

	/* Boxes at no known address, such as a Comet Lake's last two CBos, must be named. */
	for (unsigned int id = 0; id < nr && !err; id++)
		err = pmr_bank_add_box(bank, id, pmr_bank_base(bank, id),
				       id < known ? 0 : PMR_BOX_UNREACHABLE);
	return err;
}

unsigned int pmr_cores_per_package(void)
{
	u32 eax, threads, logical, ecx, edx;

	cpuid_count(0xb, 0, &eax, &threads, &ecx, &edx);
	cpuid_count(0xb, 1, &eax, &logical, &ecx, &edx);
	return (u16)logical / ((u16)threads ?: 1);
}

static bool first_of_domain(unsigned int cpu, enum pmuring_scope scope)
{
	unsigned int other;

	for_each_online_cpu(other) {
		if (pmr_cpu_domain(other, scope) == pmr_cpu_domain(cpu, scope))
			break;
	}
	return other == cpu;
}

static int bank_find_here(void *data)
{
	struct pmr_bank *bank = data;

	return bank->type.find(bank);
}

static int box_compare(const void *left, const void *right)
{
	const struct pmr_box *a = *(const struct pmr_box *const *)left;
	const struct pmr_box *b = *(const struct pmr_box *const *)right;

	if (a->domain != b->domain)
		return a->domain < b->domain ? -1 : 1;
	return (int)a->id - (int)b->id;
}

/* A domain where nothing was found must be named, or a machine's total would silently lack it. */
static int bank_mark_gaps(struct pmr_bank *bank)
{
	enum pmuring_scope scope = bank->unit.offer.rules->scope;
	int err = 0;

	for_each_online_cpu(bank->cpu) {
		u32 domain = pmr_cpu_domain(bank->cpu, scope);
		bool found = false;

		for (unsigned int i = 0; i < bank->unit.nr_boxes; i++)
			found |= bank->unit.boxes[i]->domain == domain;
		if (!found && !err)
			err = pmr_bank_add_box(bank, 0, 0, PMR_BOX_UNREACHABLE);
	}
	return err;
}

static int bank_find(struct pmr_bank *bank)
{
	enum pmuring_scope scope = bank->unit.offer.rules->scope;
	int err;

	for_each_online_cpu(bank->cpu) {
		if (!first_of_domain(bank->cpu, scope))
			continue;
		err = smp_call_on_cpu(bank->cpu, bank_find_here, bank, false);
		/* Cores have no boxes, and one speaks for all. */
		if (err || scope == PMURING_SCOPE_CORE)
			return err;
	}
	if (!bank->unit.nr_boxes)
		return 0;
	err = bank_mark_gaps(bank);
	sort(bank->unit.boxes, bank->unit.nr_boxes, sizeof(*bank->unit.boxes), box_compare, NULL);
	return err;
}

static int bank_add(const struct pmr_box_type *type, const struct pmr_rules *rules)
{
	struct pmr_bank *bank = kzalloc(sizeof(*bank), GFP_KERNEL);
	struct pmr_unit *unit;
	int err;

	if (!bank)
		return -ENOMEM;
	list_add(&bank->node, &banks);
	bank->type = *type;
	unit = &bank->unit;
	unit->ops = &pmr_box_ops;
	unit->offer.rules = rules;
	unit->offer.counters = rules->counters;
	unit->offer.config_mask = rules->config_mask;

	err = bank_find(bank);
	if (err)
		return err;
	if (!unit->offer.counters || (!unit->nr_boxes && rules->scope != PMURING_SCOPE_CORE))
		return 0;

	unit->width = bank->type.width;
	unit->fixed_width = bank->type.fixed_width;
	unit->max_per_us = bank->type.max_per_us;
	unit->refresh_ns = bank->type.refresh_ns;
	return pmr_unit_register(unit);
}

int pmr_banks_add(const struct pmr_box_type *const *types)
{
	int err = 0;

	if (!dies)
		dies = kcalloc(nr_cpu_ids, sizeof(*dies), GFP_KERNEL);
	if (!dies)
		return -ENOMEM;

	for (; *types && !err; types++) {
		const struct pmr_rules *rules = pmr_uncore_rules_named(&pmr_model, (*types)->name);

		if (rules)
			err = bank_add(*types, rules);
	}
	return err;
}

void pmr_banks_free(void)
{
	struct pmr_bank *bank, *next;

	list_for_each_entry_safe(bank, next, &banks, node) {
		for (unsigned int i = 0; i < bank->unit.nr_boxes; i++)
			box_free(bank_box(bank, i));
		list_del(&bank->node);
		kfree(bank->unit.boxes);
		kfree(bank);
	}
	kfree(dies);
	dies = NULL;
}
