// SPDX-License-Identifier: GPL-2.0
/* Prints the built-in metrics' events for VENDOR FAMILY MODEL CORE_TYPE, for a test to check. */
#include <stdio.h>
#include <stdlib.h>

#include "metrics/builtins.h"

int main(int argc, char **argv)
{
	struct pmr_model model = {};
	u64 designs = ~0ULL;

	if (argc == 5) {
		model.vendor = strcmp(argv[1], "amd") ? PMURING_VENDOR_INTEL : PMURING_VENDOR_AMD;
		model.family = atoi(argv[2]);
		model.model = atoi(argv[3]);
		designs = pmr_design_of(&model, atoi(argv[4]));
	}
	for (const struct pmr_metric_event *event = pmr_metric_events; event->name; event++)
		if (event->designs & designs)
			printf("%s %llu\n", event->name, event->config);
	return 0;
}
