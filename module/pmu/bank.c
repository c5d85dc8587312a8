// SPDX-License-Identifier: GPL-2.0
/*
 * Turns a family's table of box types into units. Only a domain's own CPUs reach its
 * registers, so its boxes are found when the first of them is seen online.
 */
#include <linux/io.h>
#include <linux/slab.h>
#include <linux/sort.h>

#include "box.h"
#include "compat.h"
#include "uncore.h"

static LIST_HEAD(banks);

/* Indexed by die domain. */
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
		box->die = &dies[pmr_cpu_domain(bank->cpu, PMURING_SCOPE_DIE)];
		box->die->witness = global->witness;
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
	box->bank = bank;
	box->base = base;
	box->box.failed = (flags & PMR_BOX_UNREACHABLE) || !box_attach(bank, box);

	if (box->box.failed && (flags & PMR_BOX_OPTIONAL))
		box_free(box);
	else
		boxes[unit->nr_boxes++] = &box->box;
	return 0;
}

bool pmr_die_in_use(const struct pmr_die *die)
{
	const struct pmr_bank *bank;

	list_for_each_entry(bank, &banks, node) {
		for (unsigned int i = 0; i < bank->unit.nr_boxes; i++) {
			const struct pmr_bank_box *box = bank_box(bank, i);

			if (box->die == die && !box->box.failed && pmr_box_in_use(box))
				return true;
		}
	}
	return false;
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

static int box_compare(const void *left, const void *right)
{
	const struct pmr_box *a = *(const struct pmr_box *const *)left;
	const struct pmr_box *b = *(const struct pmr_box *const *)right;

	return (int)a->id - (int)b->id;
}

static bool bank_is_registered(const struct pmr_bank *bank)
{
	return pmr_unit_get(bank->unit.index) == &bank->unit;
}

static bool bank_knows_domain(const struct pmr_bank *bank, unsigned int cpu)
{
	enum pmuring_scope scope = pmr_unit_scope(&bank->unit);

	/* Cores have no boxes, and one speaks for all. */
	if (scope == PMURING_SCOPE_CORE)
		return bank->searched;
	for (unsigned int i = 0; i < bank->unit.nr_boxes; i++) {
		if (bank->unit.boxes[i]->domain == pmr_cpu_domain(cpu, scope))
			return true;
	}
	return false;
}

/* Offers the unit once a domain has shown that it exists. Only then is its layout known. */
static int bank_offer(struct pmr_bank *bank)
{
	struct pmr_unit *unit = &bank->unit;

	unit->width = bank->type.width;
	unit->fixed_width = bank->type.fixed_width;
	unit->max_per_us = bank->type.max_per_us;
	unit->refresh_ns = bank->type.refresh_ns;
	if (!unit->offer.counters || bank_is_registered(bank))
		return 0;
	return pmr_unit_register(unit);
}

/* Appends all of the boxes in @cpu's domain or, on an error, none. */
static int bank_search(struct pmr_bank *bank, unsigned int cpu)
{
	struct pmr_unit *unit = &bank->unit;
	unsigned int first = unit->nr_boxes;
	int err;

	bank->cpu = cpu;
	err = bank->type.find(bank);
	if (!err && (unit->nr_boxes > first || pmr_unit_scope(unit) == PMURING_SCOPE_CORE))
		err = bank_offer(bank);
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

int pmr_uncore_add_cpu(unsigned int cpu)
{
	struct pmr_bank *bank;

	list_for_each_entry(bank, &banks, node) {
		int err = bank_knows_domain(bank, cpu) ? 0 : bank_search(bank, cpu);

		if (err)
			return err;
	}
	return 0;
}

static int bank_add(const struct pmr_box_type *type, const struct pmr_rules *rules)
{
	struct pmr_bank *bank = kzalloc(sizeof(*bank), GFP_KERNEL);

	if (!bank)
		return -ENOMEM;
	bank->type = *type;
	bank->unit.ops = &pmr_box_ops;
	bank->unit.offer.rules = rules;
	bank->unit.offer.counters = rules->counters;
	bank->unit.offer.config_mask = rules->config_mask;
	list_add_tail(&bank->node, &banks);
	return 0;
}

static int dies_init(void)
{
	dies = kcalloc(nr_cpu_ids, sizeof(*dies), GFP_KERNEL);
	if (!dies)
		return -ENOMEM;
	for (unsigned int i = 0; i < nr_cpu_ids; i++)
		raw_spin_lock_init(&dies[i].lock);
	return 0;
}

int pmr_banks_add(const struct pmr_box_type *const *types)
{
	int err = dies ? 0 : dies_init();

	for (unsigned int i = 0; i < PMR_MAX_FAMILY_UNITS && types[i] && !err; i++) {
		const struct pmr_rules *rules = pmr_uncore_rules_named(&pmr_model, types[i]->name);

		if (rules)
			err = bank_add(types[i], rules);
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
