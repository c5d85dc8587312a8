// SPDX-License-Identifier: GPL-2.0
/* AMD Zen's L3, Data Fabric and memory controllers. CPUID announces each of them. */
#include "box.h"
#include "rules/describe.h"

/* Narrows the unit to what its first domain announces. Returns false if this one has less. */
static bool counters_limit(struct pmr_bank *bank, unsigned int nr)
{
	u64 counters = bank->unit.offer.rules->counters & (BIT_ULL(min(nr, 32U)) - 1);

	if (counters && !bank->unit.nr_boxes)
		bank->unit.offer.counters = counters;
	return counters && !(bank->unit.offer.counters & ~counters);
}

static int l3_find(struct pmr_bank *bank)
{
	struct pmr_zen_layout zen = pmr_cpuid_zen(pmr_cpuid_here);

	return counters_limit(bank, zen.l3_counters) ? pmr_bank_find_msrs(bank) : 0;
}

static u32 l3_pmc(unsigned int counter)
{
	return 10 + counter;
}

static int df_find(struct pmr_bank *bank)
{
	struct pmr_zen_layout zen = pmr_cpuid_zen(pmr_cpuid_here);

	return counters_limit(bank, zen.df_counters) ? pmr_bank_find_msrs(bank) : 0;
}

/* The L3's six indices lie between the fabric's first four and the rest. */
static u32 df_pmc(unsigned int counter)
{
	return counter < 4 ? 6 + counter : 12 + counter;
}

/* The active controllers share out one run of select and counter pairs. */
static int umc_find(struct pmr_bank *bank)
{
	struct pmr_zen_layout zen = pmr_cpuid_zen(pmr_cpuid_here);
	int err = 0;

	if (!counters_limit(bank, zen.umc_counters))
		return 0;
	for (unsigned int id = 0; id < zen.umcs && !err; id++)
		err = pmr_bank_add_box(bank, id, id * zen.umc_counters * bank->type.stride,
				       id < zen.counting_umcs ? 0 : PMR_BOX_UNREACHABLE);
	return err;
}

#define PAIRS(at) \
	.access = PMR_ACCESS_MSR, .select = (at), .counter = (at) + 1, .stride = 2, .width = 48

static const struct pmr_box_type l3 = {
	.name = "amd_l3",
	.find = l3_find,
	PAIRS(0xc0010230),
	.pmc = l3_pmc,
	.max_per_us = PMR_RATE_WIDE,
};

static const struct pmr_box_type df = {
	.name = "amd_df",
	.find = df_find,
	PAIRS(0xc0010240),
	.pmc = df_pmc,
	.max_per_us = PMR_RATE_QUEUE,
};

static const struct pmr_box_type umc = {
	.name = "amd_umc",
	.find = umc_find,
	PAIRS(0xc0010800),
	.max_per_us = PMR_RATE_QUEUE,
};

int pmr_zen_init(void)
{
	static const struct pmr_box_type *const types[] = { &l3, &df, &umc, NULL };

	return pmr_banks_add(types);
}
