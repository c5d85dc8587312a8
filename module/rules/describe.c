// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Works out from CPUID's answers which model a CPU is, and which counters it has. */
#include "core.h"
#include "describe.h"

#define LEAF_VENDOR 0x0
#define LEAF_FEATURES 0x1
#define FEATURE_HYPERVISOR BIT_ULL(31) /* ECX */

#define LEAF_MORE_FEATURES 0x7
#define FEATURE_TSX (BIT_ULL(4) | BIT_ULL(11)) /* EBX: HLE or RTM */
#define FEATURE_RTM_ALWAYS_ABORT BIT_ULL(11) /* EDX */
#define FEATURE_TSX_FORCE_ABORT BIT_ULL(13) /* EDX */
#define FEATURE_HYBRID BIT_ULL(15) /* EDX */
#define FEATURE_PERFMON_EXT BIT_ULL(8) /* subleaf 1, EAX */

#define LEAF_PERFMON 0xa
#define PERFMON_CLASSIC_EVENTS GENMASK_ULL(6, 0) /* EBX */
#define PERFMON_NO_ANY_THREAD BIT_ULL(15) /* EDX */

#define LEAF_CORE_TYPE 0x1a

#define LEAF_PERFMON_EXT 0x23
#define PERFMON_EXT_COUNTERS BIT_ULL(1) /* EAX: subleaf 1 is valid */
#define PERFMON_EXT_UMASK2 BIT_ULL(0) /* EBX */
#define PERFMON_EXT_EQ BIT_ULL(1) /* EBX */

#define LEAF_EXTENDED 0x80000000
#define LEAF_AMD_FEATURES 0x80000001
#define AMD_TOPOLOGY BIT_ULL(22) /* ECX */
#define AMD_CORE_COUNTERS BIT_ULL(23) /* ECX */
#define AMD_DF_COUNTERS BIT_ULL(24) /* ECX */
#define AMD_L3_COUNTERS BIT_ULL(28) /* ECX */

#define LEAF_AMD_POWER 0x80000007
#define AMD_RAPL BIT_ULL(14) /* EDX */

#define LEAF_AMD_PERFMON 0x80000022
#define AMD_PERFMON_V2 BIT_ULL(0) /* EAX */
#define AMD_USUAL_UMC_COUNTERS 4

static u32 bits(u32 word, unsigned int high, unsigned int low)
{
	return (word & GENMASK_ULL(high, low)) >> low;
}

static u32 first_bits(u32 nr)
{
	return nr < 32 ? BIT_ULL(nr) - 1 : ~0U;
}

struct pmr_leaf pmr_cpuid_here(u32 leaf, u32 subleaf)
{
	struct pmr_leaf answer;

	__asm__ __volatile__("cpuid"
			     : "=a"(answer.eax), "=b"(answer.ebx), "=c"(answer.ecx),
			       "=d"(answer.edx)
			     : "a"(leaf), "c"(subleaf));
	return answer;
}

struct pmr_leaf pmr_cpuid_leaf(pmr_cpuid_fn *ask, u32 leaf, u32 subleaf)
{
	if (leaf > ask(leaf & LEAF_EXTENDED, 0).eax)
		return (struct pmr_leaf){};
	return ask(leaf, subleaf);
}

struct pmr_model pmr_cpuid_model(pmr_cpuid_fn *ask)
{
	struct pmr_leaf vendor = ask(LEAF_VENDOR, 0);
	const u32 name[] = { vendor.ebx, vendor.edx, vendor.ecx };
	u32 signature = ask(LEAF_FEATURES, 0).eax;
	struct pmr_model model = {
		.family = bits(signature, 11, 8),
		.model = bits(signature, 7, 4),
		.stepping = bits(signature, 3, 0),
	};

	if (!memcmp(name, "GenuineIntel", sizeof(name)))
		model.vendor = PMURING_VENDOR_INTEL;
	else if (!memcmp(name, "AuthenticAMD", sizeof(name)))
		model.vendor = PMURING_VENDOR_AMD;
	if (model.family == 0xf)
		model.family += bits(signature, 27, 20);
	if (model.family >= 6)
		model.model |= bits(signature, 19, 16) << 4;
	return model;
}

bool pmr_cpuid_is_guest(pmr_cpuid_fn *ask)
{
	return ask(LEAF_FEATURES, 0).ecx & FEATURE_HYPERVISOR;
}

/* Leaf 0x23 describes the present core, whereas leaf 0xa gives what all types share. */
static struct pmr_leaf intel_extension(pmr_cpuid_fn *ask, u32 subleaf)
{
	if (!(pmr_cpuid_leaf(ask, LEAF_MORE_FEATURES, 1).eax & FEATURE_PERFMON_EXT))
		return (struct pmr_leaf){};
	return pmr_cpuid_leaf(ask, LEAF_PERFMON_EXT, subleaf);
}

static u64 intel_counters(pmr_cpuid_fn *ask, const struct pmr_core_layout *core,
			  const struct pmr_leaf *perfmon)
{
	u32 nr_general = bits(perfmon->eax, 15, 8);
	u32 general = first_bits(nr_general), fixed = 0;

	if (core->version >= 2)
		fixed = first_bits(bits(perfmon->edx, 4, 0));
	if (core->version >= 5)
		fixed |= perfmon->ecx;
	else if (core->version >= 2 && !pmr_cpuid_is_guest(ask))
		fixed |= 0x7; /* Early parts have three and do not say so. */

	if (intel_extension(ask, 0).eax & PERFMON_EXT_COUNTERS) {
		struct pmr_leaf own = intel_extension(ask, 1);

		general = own.eax;
		fixed = own.ebx;
	} else if (core->core_type &&
		   (core->offer.rules->core->quirks & PMR_QUIRK_HIDDEN_COUNTERS) &&
		   nr_general <= 6 && hweight32(fixed) <= 3 && !pmr_cpuid_is_guest(ask)) {
		/* While the E-cores are on, leaf 0xa gives only the counters that they have. */
		general = general << 2 | 0x3;
		fixed = fixed << 1 | 0x1;
	}
	return general | (u64)(fixed & first_bits(PMR_MAX_FIXED)) << PMURING_FIXED;
}

/* Returns the bits of a select that a model's rules may allow, but this CPU does not have. */
static u64 intel_missing_bits(pmr_cpuid_fn *ask, const struct pmr_core_layout *core,
			      const struct pmr_leaf *perfmon)
{
	u32 extensions = intel_extension(ask, 0).ebx;
	u64 missing = 0;

	if (core->version < 3 || (perfmon->edx & PERFMON_NO_ANY_THREAD))
		missing |= PMR_SEL_ANY;
	if (!(pmr_cpuid_leaf(ask, LEAF_MORE_FEATURES, 0).ebx & FEATURE_TSX))
		missing |= PMR_SEL_IN_TX | PMR_SEL_IN_TX_CP;
	if (!(extensions & PERFMON_EXT_UMASK2))
		missing |= PMR_SEL_UMASK2;
	if (!(extensions & PERFMON_EXT_EQ))
		missing |= PMR_SEL_EQ;
	return missing;
}

static bool intel_core(pmr_cpuid_fn *ask, const struct pmr_model *model,
		       struct pmr_core_layout *core)
{
	struct pmr_leaf perfmon = pmr_cpuid_leaf(ask, LEAF_PERFMON, 0);
	u32 features = pmr_cpuid_leaf(ask, LEAF_MORE_FEATURES, 0).edx;
	struct pmr_offer *offer = &core->offer;

	core->version = bits(perfmon.eax, 7, 0);
	core->width = bits(perfmon.eax, 23, 16);
	core->fixed_width = bits(perfmon.edx, 12, 5) ?: core->width;
	if (!core->version || !core->width || core->width > 64 || core->fixed_width > 64)
		return false;
	/* Events past the end of the list are absent too. */
	core->absent_events = perfmon.ebx | ~(u64)first_bits(bits(perfmon.eax, 31, 24));
	if (features & FEATURE_HYBRID)
		core->core_type = pmr_cpuid_leaf(ask, LEAF_CORE_TYPE, 0).eax;

	offer->rules = pmr_core_rules(model, core->core_type);
	offer->counters = intel_counters(ask, core, &perfmon);
	offer->config_mask = offer->rules->config_mask & ~intel_missing_bits(ask, core, &perfmon);

	/* Counter 3 is safe only while MSR 0x10f aborts all transactions, which we never ask. */
	if ((features & FEATURE_TSX_FORCE_ABORT) && !(features & FEATURE_RTM_ALWAYS_ABORT)) {
		offer->counters &= ~BIT_ULL(3);
		core->flags |= PMURING_UNIT_TSX_COUNTER3;
	}

	/* VMware without virtual counters announces some, and no event for them to count. */
	if (!(~core->absent_events & PERFMON_CLASSIC_EVENTS) && !(offer->counters >> PMURING_FIXED))
		return false;
	return offer->counters & BIT_ULL(0);
}

/* There are four legacy counters, six with PerfCtrExtCore, or as many as PerfMonV2 says. */
static bool amd_core(pmr_cpuid_fn *ask, const struct pmr_model *model, struct pmr_core_layout *core)
{
	struct pmr_leaf perfmon = pmr_cpuid_leaf(ask, LEAF_AMD_PERFMON, 0);
	u32 nr;

	core->extended = pmr_cpuid_leaf(ask, LEAF_AMD_FEATURES, 0).ecx & AMD_CORE_COUNTERS;
	core->version = core->extended && (perfmon.eax & AMD_PERFMON_V2) ? 2 : 1;
	if (core->version == 2)
		nr = bits(perfmon.ebx, 3, 0);
	else
		nr = core->extended ? 6 : 4;

	core->width = 48;
	core->offer.rules = pmr_core_rules(model, 0);
	core->offer.counters = first_bits(nr);
	core->offer.config_mask = core->offer.rules->config_mask;
	return nr;
}

bool pmr_cpuid_core(pmr_cpuid_fn *ask, struct pmr_core_layout *core)
{
	struct pmr_model model = pmr_cpuid_model(ask);

	*core = (struct pmr_core_layout){};
	if (model.vendor == PMURING_VENDOR_INTEL)
		return intel_core(ask, &model, core);
	return model.vendor == PMURING_VENDOR_AMD && amd_core(ask, &model, core);
}

/* The active controllers share out one run of @total counters. */
static void zen_share_out(struct pmr_zen_layout *zen, unsigned int total)
{
	/* Some Bergamos announce twelve controllers, and only the counters of eight. */
	if (total % zen->umcs)
		zen->umc_counters = AMD_USUAL_UMC_COUNTERS;
	else
		zen->umc_counters = total / zen->umcs;
	zen->counting_umcs = total / zen->umc_counters;
	if (zen->counting_umcs > zen->umcs)
		zen->counting_umcs = zen->umcs;
}

struct pmr_zen_layout pmr_cpuid_zen(pmr_cpuid_fn *ask)
{
	u32 features = pmr_cpuid_leaf(ask, LEAF_AMD_FEATURES, 0).ecx;
	struct pmr_leaf perfmon = pmr_cpuid_leaf(ask, LEAF_AMD_PERFMON, 0);
	bool v2 = perfmon.eax & AMD_PERFMON_V2;
	struct pmr_zen_layout zen = {};

	/* Without the topology leaves, nothing says which CPUs share an L3 or a fabric. */
	if (!(features & AMD_TOPOLOGY))
		return zen;
	if (features & AMD_L3_COUNTERS)
		zen.l3_counters = 6;
	if (features & AMD_DF_COUNTERS)
		zen.df_counters = v2 ? bits(perfmon.ebx, 15, 10) : 4;
	if (v2 && perfmon.ecx && bits(perfmon.ebx, 23, 16)) {
		zen.umcs = hweight32(perfmon.ecx);
		zen_share_out(&zen, bits(perfmon.ebx, 23, 16));
	}
	return zen;
}

bool pmr_cpuid_has_energy(pmr_cpuid_fn *ask)
{
	struct pmr_model model = pmr_cpuid_model(ask);

	if (!pmr_model_info(&model)->energy->units[0])
		return false;
	return model.vendor != PMURING_VENDOR_AMD ||
	       (pmr_cpuid_leaf(ask, LEAF_AMD_POWER, 0).edx & AMD_RAPL);
}
