// SPDX-License-Identifier: GPL-2.0 OR MIT
/* AMD's core PMUs. */
#include "core.h"

static const struct pmr_field amd_fields[] = {
	{ "event", PMR_SEL_AMD_EVENT }, { "umask", PMR_SEL_UMASK }, { "edge", PMR_SEL_EDGE },
	{ "inv", PMR_SEL_INV },		{ "cmask", PMR_SEL_CMASK }, {},
};

/*
 * Family 15h wires each part of the core to some counters only. These are the
 * counters that serve every umask of every event in a range.
 */
static const struct pmr_constraint bulldozer_constraints[] = {
	{ PMR_SEL_EVENT, 0x00, 0x1f, 0x08 },
	{ PMR_SEL_EVENT, 0x2d, 0x2e, 0x08 },
	{ PMR_SEL_EVENT, 0x20, 0x9f, 0x07 },
	{ PMR_SEL_AMD_EVENT, 0x1000000c0, 0x1000000c0, 0x38 },
	{ PMR_SEL_EVENT, 0xc0, 0xcf, 0x3f },
	{ PMR_SEL_AMD_EVENT, 0x1000000d6, 0x1000000d6, 0x3f },
	{ PMR_SEL_EVENT, 0xd0, 0xdf, 0x07 },
	{ PMR_SEL_EVENT, 0x00, 0xff, 0 },
	{},
};

/* Bits 40 and 41, guest only and host only, are left out: they count nothing while SVM is off. */
#define AMD_RULES(generation, usual_counters, table)                                             \
	{                                                                                        \
		.name = "cpu", .scope = PMURING_SCOPE_THREAD, .flags = PMURING_UNIT_CORE_PMU,    \
		.counters = (usual_counters), .enable = PMR_SEL_ENABLE,                          \
		.config_mask = PMR_SEL_COMMON | PMR_SEL_AMD_EVENT, .constraints = (table),       \
		.fields = amd_fields, .core = &(const struct pmr_core){ .uarch = (generation) }, \
	}

static const struct pmr_rules legacy = AMD_RULES(PMR_UARCH_AMD, 0xf, NULL);
static const struct pmr_rules bulldozer = AMD_RULES(PMR_UARCH_AMD, 0x3f, bulldozer_constraints);
static const struct pmr_rules zen1 = AMD_RULES(PMR_UARCH_ZEN1, 0x3f, NULL);
static const struct pmr_rules zen2 = AMD_RULES(PMR_UARCH_ZEN2, 0x3f, NULL);
static const struct pmr_rules zen3 = AMD_RULES(PMR_UARCH_ZEN3, 0x3f, NULL);
static const struct pmr_rules zen4 = AMD_RULES(PMR_UARCH_ZEN4, 0x3f, NULL);
static const struct pmr_rules zen5 = AMD_RULES(PMR_UARCH_ZEN5, 0x3f, NULL);

const struct pmr_rules *pmr_amd_rules(const struct pmr_model *model)
{
	u32 number = model->model;

	if (model->family >= 0x1a)
		return &zen5;
	if (model->family == 0x19)
		return number < 0x10 || (number >= 0x20 && number < 0x60) ? &zen3 : &zen4;
	if (model->family == 0x17)
		return number < 0x30 || (number >= 0x50 && number < 0x60) ? &zen1 : &zen2;
	return model->family == 0x15 ? &bulldozer : &legacy;
}
