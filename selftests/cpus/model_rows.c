// SPDX-License-Identifier: GPL-2.0
/* Prints, as JSON, what the table of models says of every family and model of a vendor. */
#include <stdio.h>

#include "core.h"
#include "models.h"

int main(int argc, char **argv)
{
	u32 vendor = strcmp(argv[1], "amd") ? PMURING_VENDOR_INTEL : PMURING_VENDOR_AMD;

	for (u32 id = 0; id < 0x2000; id++) {
		struct pmr_model model = { vendor, id >> 8, id & 0xff };
		const struct pmr_model_info *info = pmr_model_info(&model);
		const struct pmr_cstates *states = info->cstates;
		int zen = (int)pmr_core_rules(&model, 0)->core->uarch - PMR_UARCH_AMD;

		printf("{\"id\": %u, \"name\": \"%s\", \"zen\": %d, \"has_units\": %d, ", id,
		       info->name, zen, !!pmr_uncore_rules(&model, 0));
		printf("\"core\": %u, \"package\": %u, \"moved\": \"%s%s\"}\n", states->core,
		       states->package, states->core_c6_moved ? "core" : "",
		       states->package_c6_moved ? "package" : "");
	}
	return 0;
}
