// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Describes the designs of AMD's core PMUs. */
#include "core.h"
#include "core_amd.h"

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
/* clang-format off */
#define AMD_RULES(generation, usual_counters, table, core_quirks) \
	{ .name = "cpu", .scope = PMURING_SCOPE_THREAD, .flags = PMURING_UNIT_CORE_PMU, \
	  .counters = (usual_counters), .enable = PMR_SEL_ENABLE, .fields = amd_fields, \
	  .config_mask = PMR_SEL_COMMON | PMR_SEL_AMD_EVENT, .constraints = (table), \
	  .core = &(const struct pmr_core){ PMR_UARCH_##generation, .quirks = (core_quirks) } }
/* clang-format on */

const struct pmr_rules pmr_old_amd_core = AMD_RULES(AMD, 0xf, NULL, 0);
const struct pmr_rules pmr_bulldozer_core = AMD_RULES(AMD, 0x3f, bulldozer_constraints, 0);
const struct pmr_rules pmr_zen1_core = AMD_RULES(ZEN1, 0x3f, NULL, PMR_QUIRK_PAIRED_FLOPS);
const struct pmr_rules pmr_zen2_core = AMD_RULES(ZEN2, 0x3f, NULL, PMR_QUIRK_PAIRED_FLOPS);
const struct pmr_rules pmr_zen3_core = AMD_RULES(ZEN3, 0x3f, NULL, PMR_QUIRK_PAIRED_FLOPS);
const struct pmr_rules pmr_zen4_core = AMD_RULES(ZEN4, 0x3f, NULL, PMR_QUIRK_PAIRED_FLOPS);
const struct pmr_rules pmr_zen5_core = AMD_RULES(ZEN5, 0x3f, NULL, PMR_QUIRK_PAIRED_FLOPS);
const struct pmr_rules pmr_zen6_core = AMD_RULES(ZEN6, 0x3f, NULL, PMR_QUIRK_PAIRED_FLOPS);
