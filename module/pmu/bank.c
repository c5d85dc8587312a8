// SPDX-License-Identifier: GPL-2.0
/*
 * Turns the families' box types into units. Only a domain's own CPUs reach its
 * registers, so its boxes are found when the first of them is seen online.
 */
#include <linux/io.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "bank.h"
#include "rules/describe.h"

/* Every fixed counter has this many bits, and so do most others. */
#define USUAL_WIDTH 48

/* This has one entry for each die domain. */
static struct pmr_die *dies;
static LIST_HEAD(banks);

static struct pmr_bank_box *bank_box(const struct pmr_bank *bank, unsigned int index)
{
	return container_of(bank->unit.boxes[index], struct pmr_bank_box, box);
}

/* Threads and cores have no boxes: the first that is seen stands for all. */
static bool bank_has_boxes(const struct pmr_bank *bank)
{
	return pmr_unit_scope(&bank->unit) > PMURING_SCOPE_CORE;
}

static void box_free(struct pmr_bank_box *box)
{
	if (box->die && !box->box.failed)
		list_del(&box->die_node);
	if (box->map)
		iounmap(box->map);
	kfree(box);
}

/* Firmware may give an absent controller the address of another, which must not count twice. */
static bool bank_has_seen(const struct pmr_bank *bank, u32 domain, unsigned int id, u64 base)
{
	for (unsigned int i = 0; i < bank->unit.nr_boxes; i++) {
		const struct pmr_bank_box *box = bank_box(bank, i);

		if (box->box.domain == domain && box->box.id == id)
			return true;
		if (box->map && box->base == base)
			return true;
	}
	return false;
}

static bool box_attach(struct pmr_bank *bank, struct pmr_bank_box *box)
{
	const struct pmr_global_control *global = bank->global;
	u64 value;

	if (global && global->msr && !(pmr_unit_flags(&bank->unit) & PMURING_UNIT_FREE_RUNNING) &&
	    !pmr_msr_read(global->msr, &value)) {
		box->die = &dies[pmr_cpu_domain(bank->cpu, PMURING_SCOPE_DIE)];
		box->die->clock_select = global->clock_select;
	}
	if (bank->type.map_bytes) {
		box->map = ioremap(box->base, bank->type.map_bytes);
		if (!box->map)
			return false;
	}
	if (!pmr_box_probe(box))
		return false;
	if (box->die)
		list_add_tail(&box->die_node, &box->die->boxes);
	return true;
}

int pmr_bank_add_box(struct pmr_bank *bank, unsigned int id, u64 base, unsigned int flags)
{
	struct pmr_unit *unit = &bank->unit;
	u32 domain = pmr_cpu_domain(bank->cpu, unit->offer.rules->scope);
	struct pmr_bank_box *box;
	struct pmr_box **boxes;

	if (!bank_has_boxes(bank) || id >= PMURING_MAX_BOXES ||
	    bank_has_seen(bank, domain, id, base))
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
	box->bank = bank;
	box->base = base;
	box->box.failed = (flags & PMR_BOX_UNREACHABLE) || !box_attach(bank, box);

	if (box->box.failed && (flags & PMR_BOX_OPTIONAL))
		box_free(box);
	else
		boxes[unit->nr_boxes++] = &box->box;
	return 0;
}

u32 pmr_bank_base(const struct pmr_bank *bank, unsigned int id)
{
	const struct pmr_box_type *type = &bank->type;

	return type->base ? type->base(id) : type->first_box + id * type->box_stride;
}

int pmr_bank_find_msrs(struct pmr_bank *bank)
{
	unsigned int nr = bank->type.count ? bank->type.count(bank) : bank->type.max_boxes;
	int err = 0;

	/* Boxes at no known address, such as a Comet Lake's last two CBos, must be named. */
	for (unsigned int id = 0; id < nr && !err; id++)
		err = pmr_bank_add_box(bank, id, pmr_bank_base(bank, id),
				       id < bank->type.max_boxes ? 0 : PMR_BOX_UNREACHABLE);
	return err;
}

unsigned int pmr_bank_count_cores(const struct pmr_bank *bank)
{
	u32 threads = pmr_cpuid_here(0xb, 0).ebx, logical = pmr_cpuid_here(0xb, 1).ebx;

	return (u16)logical / ((u16)threads ?: 1);
}

static int box_compare(const void *left, const void *right)
{
	const struct pmr_box *a = *(const struct pmr_box *const *)left;
	const struct pmr_box *b = *(const struct pmr_box *const *)right;

	return (int)a->id - (int)b->id;
}

static bool bank_knows_domain(const struct pmr_bank *bank, unsigned int cpu)
{
	enum pmuring_scope scope = pmr_unit_scope(&bank->unit);

	if (!bank_has_boxes(bank))
		return bank->searched;
	for (unsigned int i = 0; i < bank->unit.nr_boxes; i++) {
		if (bank->unit.boxes[i]->domain == pmr_cpu_domain(cpu, scope))
			return true;
	}
	return false;
}

/* Registers the unit once, when a domain has shown that it exists and its layout is known. */
static int bank_register(struct pmr_bank *bank)
{
	if (!bank->unit.offer.counters || pmr_unit_get(bank->unit.index) == &bank->unit)
		return 0;
	return pmr_unit_register(&bank->unit);
}

/* Appends all of the boxes in @cpu's domain or, on an error, none. */
static int bank_search(struct pmr_bank *bank, unsigned int cpu)
{
	struct pmr_unit *unit = &bank->unit;
	unsigned int first = unit->nr_boxes;
	int err;

	bank->cpu = cpu;
	err = bank->type.find(bank);
	if (!err && (unit->nr_boxes > first || !bank_has_boxes(bank)))
		err = bank_register(bank);
	else if (!err) /* The gap must be named, or a machine's total would silently lack it. */
		err = pmr_bank_add_box(bank, 0, 0, PMR_BOX_UNREACHABLE);

	if (err) {
		while (unit->nr_boxes > first)
			box_free(bank_box(bank, --unit->nr_boxes));
		return err;
	}
	sort(unit->boxes + first, unit->nr_boxes - first, sizeof(*unit->boxes), box_compare, NULL);
	bank->searched = true;
	return 0;
}

int pmr_banks_add_cpu(unsigned int cpu)
{
	struct pmr_bank *bank;

	list_for_each_entry(bank, &banks, node) {
		int err = bank_knows_domain(bank, cpu) ? 0 : bank_search(bank, cpu);

		if (err)
			return err;
	}
	return 0;
}

int pmr_bank_add(const struct pmr_box_type *type, u64 counters,
		 const struct pmr_global_control *global)
{
	struct pmr_bank *bank = kzalloc(sizeof(*bank), GFP_KERNEL);

	if (!bank)
		return -ENOMEM;
	bank->type = *type;
	bank->type.find = type->find ?: pmr_bank_find_msrs;
	bank->type.max_boxes = type->max_boxes ?: 1;
	bank->global = global;
	bank->unit = (struct pmr_unit){
		.offer = { type->rules, counters, type->rules->config_mask },
		.ops = &pmr_box_ops,
		.width = type->width ?: USUAL_WIDTH,
		.fixed_width = counters >> PMURING_FIXED ? USUAL_WIDTH : 0,
		.max_per_us = type->max_per_us ?: PMR_RATE_QUEUE,
		.refresh_ns = type->refresh_ns,
	};
	list_add_tail(&bank->node, &banks);
	return 0;
}

int pmr_banks_init(void)
{
	dies = kcalloc(nr_cpu_ids, sizeof(*dies), GFP_KERNEL);
	if (!dies)
		return -ENOMEM;
	for (unsigned int i = 0; i < nr_cpu_ids; i++) {
		INIT_LIST_HEAD(&dies[i].boxes);
		raw_spin_lock_init(&dies[i].lock);
	}
	return 0;
}

void pmr_banks_uninit(void)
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
}
