// SPDX-License-Identifier: GPL-2.0
/*
 * Prints, as JSON, what the module concludes from a CPU's answers to CPUID. They are given as
 * arguments: the TSC's rate in Hz, then LEAF.SUBLEAF=EAX,EBX,ECX,EDX in hex for each leaf.
 */
#include <stdio.h>
#include <stdlib.h>

#include "core.h"
#include "describe.h"
#include "events/events.h"

static char **answers;

static struct pmr_leaf recorded(u32 leaf, u32 subleaf)
{
	for (char **text = answers; *text; text++) {
		struct pmr_leaf answer;
		u32 main, sub;

		if (sscanf(*text, "%x.%x=%x,%x,%x,%x", &main, &sub, &answer.eax, &answer.ebx,
			   &answer.ecx, &answer.edx) != 6)
			abort();
		if (main == leaf && sub == subleaf)
			return answer;
	}
	return (struct pmr_leaf){};
}

static void core_print(void)
{
	struct pmr_core_layout core;

	if (!pmr_cpuid_core(recorded, &core))
		return;
	printf(", \"unit\": \"%s\", \"version\": %u, \"width\": %u, \"fixed_width\": %u",
	       core.offer.rules->name, core.version, core.width, core.fixed_width);
	printf(", \"general\": %llu, \"fixed\": %llu, \"config_mask\": %llu, \"absent\": %llu",
	       core.offer.counters & PMR_GENERAL_MASK, core.offer.counters >> PMURING_FIXED,
	       core.offer.config_mask, core.absent_events);

	/* For each event and umask, the general counters that it may use. */
	printf(", \"allowed\": [");
	for (u64 config = 0; config <= PMR_SEL_CODE; config++) {
		struct pmuring_event event = { .config = config | PMR_SEL_RINGS };

		printf("%s%llu", config ? "," : "",
		       pmr_event_counters(&core.offer, &event) & PMR_GENERAL_MASK);
	}
	printf("]");
}

static void zen_print(const struct pmr_model *model)
{
	struct pmr_zen_layout zen = pmr_cpuid_zen(recorded);

	if (zen.l3_counters && pmr_uncore_rules_named(model, "amd_l3"))
		printf(", \"amd_l3\": %u", zen.l3_counters);
	if (zen.df_counters && pmr_uncore_rules_named(model, "amd_df"))
		printf(", \"amd_df\": %u", zen.df_counters);
	if (zen.umc_counters && pmr_uncore_rules_named(model, "amd_umc"))
		printf(", \"amd_umc\": [%u, %u, %u]", zen.umcs, zen.counting_umcs,
		       zen.umc_counters);
}

static void energy_print(const struct pmr_model *model)
{
	static const char *const units[] = {
		[PMR_ENERGY_UNIT_PLAIN] = "plain",
		[PMR_ENERGY_UNIT_FIXED_RAM] = "fixed ram",
		[PMR_ENERGY_UNIT_FIXED_PSYS] = "fixed psys",
		[PMR_ENERGY_UNIT_MICRO] = "microjoules",
	};
	const struct pmr_rules *rules;

	if (!pmr_cpuid_has_energy(recorded))
		return;
	printf(", \"energy_unit\": \"%s\", \"energy\": \"",
	       units[pmr_model_info(model)->energy->unit]);
	for (unsigned int i = 0; (rules = pmr_uncore_rules(model, i)); i++)
		for (unsigned int n = 0; n < PMR_NR_ENERGIES; n++)
			if ((rules->flags & PMURING_UNIT_ENERGY) && (rules->counters & BIT_ULL(n)))
				printf(" %s", rules->sources[n] + strlen("energy-"));
	printf("\"");
}

int main(int argc, char **argv)
{
	struct pmr_machine machine = { .tsc_hz = strtoull(argv[1], NULL, 10) };
	char id[PMR_MODEL_ID_SIZE];

	answers = argv + 2;
	machine.model = pmr_cpuid_model(recorded);
	pmr_machine_describe_clocks(&machine, recorded);
	printf("{\"model\": \"%s\", \"xclk_hz\": %llu", pmr_model_id(&machine.model, id),
	       machine.xclk_hz);
	core_print();
	if (!pmr_cpuid_is_guest(recorded)) {
		if (machine.model.vendor == PMURING_VENDOR_AMD)
			zen_print(&machine.model);
		energy_print(&machine.model);
	}
	puts("}");
	return 0;
}
