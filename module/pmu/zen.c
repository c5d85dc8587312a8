// SPDX-License-Identifier: GPL-2.0
/* Locates AMD Zen's L3, Data Fabric and memory controllers. CPUID announces each of them. */
#include <asm/msr-index.h>

#include "rules/describe.h"
#include "rules/uncore_zen.h"
#include "zen.h"

#define UMC_PERF_CTL 0xc0010800 /* Older kernels have no name for it. */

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

/* clang-format off */
#define PAIRS(at) .select = (at), .counter = (at) + 1, .stride = 2
/* Linux names the first two after the older families that had other units there. */
#define L3 PAIRS(MSR_F16H_L2I_PERF_CTL), .find = l3_find, .pmc = l3_pmc, .max_per_us = PMR_RATE_WIDE
#define DF PAIRS(MSR_F15H_NB_PERF_CTL), .find = df_find, .pmc = df_pmc

const struct pmr_box_type pmr_zen_boxes[] = {
	{ &pmr_zen1_l3, L3 },
	{ &pmr_zen3_l3, L3 },
	{ &pmr_zen1_df, DF },
	{ &pmr_zen2_df, DF },
	{ &pmr_zen4_df, DF },
	{ &pmr_zen4_umc, PAIRS(UMC_PERF_CTL), .find = umc_find },
	{}
};
/* clang-format on */
