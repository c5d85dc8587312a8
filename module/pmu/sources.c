// SPDX-License-Identifier: GPL-2.0
/* Locates the clocks and C-state residencies, which always run and are only read. */
#include <asm/cpufeature.h>
#include <asm/msr-index.h>

#include "bank.h"
#include "sources.h"

/* They count cycles at most, but a residency may catch up on a whole sleep at once. */
#define SOURCE_MAX_PER_US (1 << 20)

static const u32 thread_msrs[] = {
	[PMR_SOURCE_TSC] = MSR_IA32_TSC,
	[PMR_SOURCE_APERF] = MSR_IA32_APERF,
	[PMR_SOURCE_MPERF] = MSR_IA32_MPERF,
	[PMR_SOURCE_SMI] = MSR_SMI_COUNT,
};

static u32 core_msrs[] = {
	[PMR_CORE_C1] = MSR_CORE_C1_RES,
	[PMR_CORE_C3] = MSR_CORE_C3_RESIDENCY,
	[PMR_CORE_C6] = MSR_CORE_C6_RESIDENCY,
	[PMR_CORE_C7] = MSR_CORE_C7_RESIDENCY,
};

static u32 package_msrs[] = {
	[PMR_PKG_C2] = MSR_PKG_C2_RESIDENCY,   [PMR_PKG_C3] = MSR_PKG_C3_RESIDENCY,
	[PMR_PKG_C6] = MSR_PKG_C6_RESIDENCY,   [PMR_PKG_C7] = MSR_PKG_C7_RESIDENCY,
	[PMR_PKG_C8] = MSR_PKG_C8_RESIDENCY,   [PMR_PKG_C9] = MSR_PKG_C9_RESIDENCY,
	[PMR_PKG_C10] = MSR_PKG_C10_RESIDENCY,
};

static void thread_adjust(unsigned int counter, struct pmr_read *read)
{
	if (counter == PMR_SOURCE_TSC)
		read->reg.access = PMR_ACCESS_TSC;
	/* An SMI takes far longer than a microsecond. */
	if (counter == PMR_SOURCE_SMI) {
		read->width = 32;
		read->max_per_us = 1;
	}
}

/* Offers those of the @listed counters that this machine lets us read. */
static int source_add(const struct pmr_rules *rules, const u32 *msrs, u64 listed)
{
	const struct pmr_box_type type = {
		.rules = rules,
		.offsets = msrs,
		.adjust = rules == &pmr_msr_rules ? thread_adjust : NULL,
		.width = 64,
		.max_per_us = SOURCE_MAX_PER_US,
	};
	unsigned int counter;
	u64 value;

	pmr_for_each_counter(counter, listed) {
		if (pmr_msr_read(msrs[counter], &value))
			listed &= ~BIT_ULL(counter);
	}
	return listed ? pmr_bank_add(&type, listed, NULL) : 0;
}

int pmr_sources_add(void)
{
	const struct pmr_cstates *states = pmr_model_info(&pmr_model)->cstates;
	/* A hypervisor may answer for the SMI count and the C-states with a constant zero. */
	bool guest = boot_cpu_has(X86_FEATURE_HYPERVISOR);
	u64 listed = BIT(PMR_SOURCE_TSC);
	int err;

	if (boot_cpu_has(X86_FEATURE_APERFMPERF))
		listed |= BIT(PMR_SOURCE_APERF) | BIT(PMR_SOURCE_MPERF);
	if (!guest && pmr_model.vendor == PMURING_VENDOR_INTEL &&
	    boot_cpu_has(X86_FEATURE_ARCH_PERFMON))
		listed |= BIT(PMR_SOURCE_SMI);
	err = source_add(&pmr_msr_rules, thread_msrs, listed);
	if (err || guest)
		return err;

	if (states->core_c6_moved)
		core_msrs[PMR_CORE_C6] = MSR_KNL_CORE_C6_RESIDENCY;
	if (states->package_c6_moved)
		package_msrs[PMR_PKG_C6] = MSR_PKG_C7_RESIDENCY;
	err = source_add(&pmr_cstate_core_rules, core_msrs, states->core);
	return err ?: source_add(&pmr_cstate_pkg_rules, package_msrs, states->package);
}
