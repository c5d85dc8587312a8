// SPDX-License-Identifier: GPL-2.0
/*
 * Sets up every unit but the core PMUs. The table of models says which units this CPU has,
 * and each family's file says where the registers of its units lie:
 *
 *   uncore.c --> xeon.c, discovery.c, client.c, zen.c, rapl.c, sources.c --> bank.c --> box.c
 */
#include <asm/cpufeature.h>

#include "client.h"
#include "discovery.h"
#include "rapl.h"
#include "sources.h"
#include "uncore.h"
#include "xeon.h"
#include "zen.h"

static const struct pmr_box_type *const families[] = {
	pmr_xeon_boxes,
	pmr_discovery_boxes,
	pmr_client_boxes,
	pmr_zen_boxes,
};

/* clang-format off */
/* A Xeon's freeze bit does not read back, and the UBox's clock shows its state. */
#define FREEZE(at, bit, clock) \
	{ .msr = (at), .freeze = BIT_ULL(bit), .unfreeze = BIT_ULL((bit) - 2), \
	  .clock_select = (clock) }
/* On a client only the enable bit is ours. perf also sets the low bits, which route interrupts. */
#define ENABLE(at) { .msr = (at), .enable = BIT_ULL(29) }

/* This governs all of a family's programmable boxes. Discovery tables give their own. */
static const struct pmr_global_control globals[PMR_NR_UNCORE_FAMILIES] = {
	[PMR_UNCORE_IVBEP] = FREEZE(0xc00, 31, 0xc08),
	[PMR_UNCORE_HSX ... PMR_UNCORE_BDX] = FREEZE(0x700, 31, 0x703),
	[PMR_UNCORE_SKX ... PMR_UNCORE_ICX] = FREEZE(0x700, 63, 0x703),
	[PMR_UNCORE_SNB] = ENABLE(0x391),
	[PMR_UNCORE_SKL] = ENABLE(0xe01),
	[PMR_UNCORE_RKL ... PMR_UNCORE_TGL] = ENABLE(0xe01),
	[PMR_UNCORE_ADL] = ENABLE(0x2ff0),
};
/* clang-format on */

static int unit_add(const struct pmr_rules *rules)
{
	const struct pmr_global_control *global = &globals[pmr_uncore_family(&pmr_model)];

	if (rules->flags & PMURING_UNIT_ENERGY)
		return pmr_rapl_add(rules);

	for (unsigned int i = 0; i < ARRAY_SIZE(families); i++) {
		for (const struct pmr_box_type *type = families[i]; type->rules; type++) {
			if (type->rules == rules)
				return pmr_bank_add(type, rules->counters, global);
		}
	}
	WARN(1, KBUILD_MODNAME ": no box type points to the rules of %s\n", rules->name);
	return 0;
}

int pmr_uncore_init(void)
{
	int err = pmr_banks_init() ?: pmr_sources_add();
	const struct pmr_rules *rules;

	/* A guest's model number and topology say nothing about the boxes beneath it. */
	if (boot_cpu_has(X86_FEATURE_HYPERVISOR))
		return err;

	for (unsigned int i = 0; !err && (rules = pmr_uncore_rules(&pmr_model, i)); i++)
		err = unit_add(rules);
	return err;
}

void pmr_uncore_uninit(void)
{
	pmr_banks_uninit();
	pmr_discovery_uninit();
}
