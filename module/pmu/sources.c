// SPDX-License-Identifier: GPL-2.0
/* Counters that always run and are only read: a fixed list, of which a CPU has some. */
#include <linux/slab.h>

#include "compat.h"
#include "hw/plan.h"
#include "sources.h"

#define PMR_MAX_SOURCES 7
/* They count cycles at most, but a residency may catch up on a whole sleep at once. */
#define PMR_SOURCE_MAX_PER_US (1 << 20)

struct pmr_source_unit {
	struct pmr_unit unit;
	u32 msrs[PMR_MAX_SOURCES];
};

static struct pmr_source_unit pmr_msr_unit = {
	.unit.offer.rules = &pmr_msr_rules,
	.msrs = { [PMR_SOURCE_TSC] = 0x10,
		  [PMR_SOURCE_APERF] = 0xe8,
		  [PMR_SOURCE_MPERF] = 0xe7,
		  [PMR_SOURCE_SMI] = 0x34 },
};

static struct pmr_source_unit pmr_core_unit = {
	.unit.offer.rules = &pmr_cstate_core_rules,
	.msrs = { [PMR_CORE_C1] = 0x660,
		  [PMR_CORE_C3] = 0x3fc,
		  [PMR_CORE_C6] = 0x3fd,
		  [PMR_CORE_C7] = 0x3fe },
};

static struct pmr_source_unit pmr_pkg_unit = {
	.unit.offer.rules = &pmr_cstate_pkg_rules,
	.msrs = { [PMR_PKG_C2] = 0x60d,
		  [PMR_PKG_C3] = 0x3f8,
		  [PMR_PKG_C6] = 0x3f9,
		  [PMR_PKG_C7] = 0x3fa,
		  [PMR_PKG_C8] = 0x630,
		  [PMR_PKG_C9] = 0x631,
		  [PMR_PKG_C10] = 0x632 },
};

static void pmr_source_plan(const struct pmr_request *request, struct pmr_plan *plan)
{
	const struct pmr_source_unit *source = container_of(request->unit, struct pmr_source_unit,
							    unit);

	for (unsigned int i = 0; i < request->nr; i++) {
		unsigned int counter = request->placements[i].counter;
		struct pmr_read read = { .reg = PMR_MSR(source->msrs[counter]), .width = 64 };

		if (source == &pmr_msr_unit && counter == PMR_SOURCE_TSC)
			read.reg.access = PMR_ACCESS_TSC;
		/* An SMI takes far longer than a microsecond. */
		if (source == &pmr_msr_unit && counter == PMR_SOURCE_SMI) {
			read.width = 32;
			read.max_per_us = 1;
		}
		pmr_plan_read(plan, &read);
	}
}

static const struct pmr_unit_ops pmr_source_ops = { .plan = pmr_source_plan };

/* Offers those of the @listed counters that this machine lets us read. */
static int pmr_source_register(struct pmr_source_unit *source, unsigned long listed)
{
	struct pmr_unit *unit = &source->unit;
	unsigned int counter;
	u64 value;

	for_each_set_bit(counter, &listed, PMR_MAX_SOURCES)
		if (!pmr_msr_read(source->msrs[counter], &value))
			unit->offer.counters |= BIT_ULL(counter);
	if (!unit->offer.counters)
		return 0;

	unit->offer.config_mask = unit->offer.rules->config_mask;
	unit->ops = &pmr_source_ops;
	unit->width = 64;
	unit->max_per_us = PMR_SOURCE_MAX_PER_US;
	return pmr_unit_register(unit);
}

/* The package C-states have one box in each die. */
int pmr_sources_add_cpu(unsigned int cpu)
{
	struct pmr_unit *unit = &pmr_pkg_unit.unit;
	u32 domain = pmr_cpu_domain(cpu, pmr_unit_scope(unit));
	struct pmr_box **boxes, *box;

	if (!unit->offer.counters)
		return 0;
	for (unsigned int i = 0; i < unit->nr_boxes; i++)
		if (unit->boxes[i]->domain == domain)
			return 0;

	boxes = krealloc(unit->boxes, (unit->nr_boxes + 1) * sizeof(*boxes), GFP_KERNEL);
	if (!boxes)
		return -ENOMEM;
	unit->boxes = boxes;
	box = kzalloc(sizeof(*box), GFP_KERNEL);
	if (!box)
		return -ENOMEM;
	box->domain = domain;
	boxes[unit->nr_boxes++] = box;
	return 0;
}

static int pmr_cstates_init(const struct pmr_cstates *states)
{
	if (states->core_c6_moved)
		pmr_core_unit.msrs[PMR_CORE_C6] = 0x3ff;
	if (states->package_c6_moved)
		pmr_pkg_unit.msrs[PMR_PKG_C6] = 0x3fa;
	return pmr_source_register(&pmr_core_unit, states->core) ?:
		       pmr_source_register(&pmr_pkg_unit, states->package);
}

int pmr_sources_init(void)
{
	/* A hypervisor may answer for the others with a constant zero. */
	bool intel = pmr_model.vendor == PMURING_VENDOR_INTEL &&
		     !boot_cpu_has(X86_FEATURE_HYPERVISOR);
	unsigned long listed = BIT(PMR_SOURCE_TSC);
	int err;

	if (boot_cpu_has(X86_FEATURE_APERFMPERF))
		listed |= BIT(PMR_SOURCE_APERF) | BIT(PMR_SOURCE_MPERF);
	if (intel && boot_cpu_has(X86_FEATURE_ARCH_PERFMON))
		listed |= BIT(PMR_SOURCE_SMI);
	err = pmr_source_register(&pmr_msr_unit, listed);

	return err || !intel ? err : pmr_cstates_init(pmr_model_info(&pmr_model)->cstates);
}

void pmr_sources_uninit(void)
{
	struct pmr_unit *unit = &pmr_pkg_unit.unit;

	for (unsigned int i = 0; i < unit->nr_boxes; i++)
		kfree(unit->boxes[i]);
	kfree(unit->boxes);
}
