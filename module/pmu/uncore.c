// SPDX-License-Identifier: GPL-2.0
/* Chooses the family that knows this machine's uncore. */
#include <asm/cpufeature.h>

#include "box.h"
#include "uncore.h"

static int family_init(enum pmr_uncore_family family)
{
	switch (family) {
	case PMR_UNCORE_SNBEP ... PMR_UNCORE_ICX:
		return pmr_xeon_init(family);
	case PMR_UNCORE_SPR ... PMR_UNCORE_GNR:
		return pmr_discovery_init();
	case PMR_UNCORE_SNB ... PMR_UNCORE_ADL:
		return pmr_client_init(family);
	case PMR_UNCORE_ZEN1 ... PMR_UNCORE_ZEN4:
		return pmr_zen_init();
	default:
		return 0;
	}
}

int pmr_uncore_init(void)
{
	/* A guest's model number and topology say nothing about the boxes beneath it. */
	if (boot_cpu_has(X86_FEATURE_HYPERVISOR))
		return 0;

	return family_init(pmr_uncore_family(&pmr_model)) ?: pmr_rapl_init();
}

void pmr_uncore_uninit(void)
{
	pmr_banks_free();
	pmr_discovery_uninit();
}
