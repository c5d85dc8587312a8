// SPDX-License-Identifier: GPL-2.0
/* AMD Zen's L3, Data Fabric and memory controllers. CPUID announces each of them. */
#include <linux/bitfield.h>
#include <asm/cpufeature.h>

#include "box.h"
#include "compat.h"

#define CPUID_PERFMON 0x80000022
#define PERFMON_V2 BIT(0) /* EAX */
#define PERFMON_DF_COUNTERS GENMASK(15, 10) /* EBX */
#define PERFMON_UMC_COUNTERS GENMASK(21, 16) /* EBX: of all controllers together */

struct perfmon {
	u32 counts;
	u32 active_umcs;
};

static bool perfmon_read(struct perfmon *perfmon)
{
	u32 eax, edx;

	if (boot_cpu_data.extended_cpuid_level < CPUID_PERFMON)
		return false;
	cpuid_count(CPUID_PERFMON, 0, &eax, &perfmon->counts, &perfmon->active_umcs, &edx);
	return eax & PERFMON_V2;
}

static void counters_limit(struct pmr_bank *bank, unsigned int nr)
{
	bank->unit.offer.counters &= BIT_ULL(nr) - 1;
}

static int l3_find(struct pmr_bank *bank)
{
	return boot_cpu_has(X86_FEATURE_PERFCTR_LLC) ? pmr_bank_find_msrs(bank) : 0;
}

static u32 l3_pmc(unsigned int counter)
{
	return 10 + counter;
}

static int df_find(struct pmr_bank *bank)
{
	struct perfmon perfmon;

	if (!boot_cpu_has(X86_FEATURE_PERFCTR_NB))
		return 0;
	counters_limit(bank,
		       perfmon_read(&perfmon) ? FIELD_GET(PERFMON_DF_COUNTERS, perfmon.counts) : 4);
	return pmr_bank_find_msrs(bank);
}

/* The L3's six indices lie between the fabric's first four and the rest. */
static u32 df_pmc(unsigned int counter)
{
	return counter < 4 ? 6 + counter : 12 + counter;
}

/* The active controllers share out one run of select and counter pairs. */
static int umc_find(struct pmr_bank *bank)
{
	struct perfmon perfmon;
	unsigned int nr, each;
	int err = 0;

	if (!perfmon_read(&perfmon) || !perfmon.active_umcs)
		return 0;
	nr = hweight32(perfmon.active_umcs);
	each = FIELD_GET(PERFMON_UMC_COUNTERS, perfmon.counts) / nr;
	if (!each)
		return 0;

	counters_limit(bank, each);
	for (unsigned int id = 0; id < nr && !err; id++)
		err = pmr_bank_add_box(bank, id, id * each * bank->type.stride, 0);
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

	/* Without it, nothing says which CPUs share an L3 or a fabric. */
	return boot_cpu_has(X86_FEATURE_TOPOEXT) ? pmr_banks_add(types) : 0;
}
