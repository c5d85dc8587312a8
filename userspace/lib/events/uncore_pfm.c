// SPDX-License-Identifier: MIT
/* Encodes libpfm4's uncore events. It has a PMU for each box, and the first speaks for all. */
#include "core.h"
#include "events.h"
#include "uncore.h"

#define MAX_PMUS 5

struct pmu {
	const char *name;
	const char *unit;
};

/* clang-format off */
#define XEON(prefix, cache_box, unit) \
	[0] = { prefix "_unc_" cache_box, unit }, { prefix "_unc_pcu", "pcu" }, \
	{ prefix "_unc_ubo", "ubox" }, { prefix "_unc_imc0", "imc" }
/* clang-format on */

static const struct pmu pmus[PMR_NR_UNCORE_FAMILIES][MAX_PMUS] = {
	[PMR_UNCORE_SNBEP] = { XEON("snbep", "cbo0", "cbox") },
	[PMR_UNCORE_IVBEP] = { XEON("ivbep", "cbo0", "cbox") },
	[PMR_UNCORE_HSX] = { XEON("hswep", "cbo0", "cbox") },
	[PMR_UNCORE_BDX] = { XEON("bdx", "cbo0", "cbox") },
	[PMR_UNCORE_SKX] = { XEON("skx", "cha0", "cha"), { "skx_unc_iio0", "iio" } },
	[PMR_UNCORE_ZEN3] = { { "amd64_fam19h_zen3_l3", "amd_l3" } },
};

static const struct pmu snb_cbox = { "snb_unc_cbo0", "cbox" };
static const struct pmu ivb_cbox = { "ivb_unc_cbo0", "cbox" };

/* Where libpfm4 4.13 gives a name the encoding that Intel's list gives to another event. */
static const struct {
	const char *pmu;
	u64 mask;
	u64 first;
	u64 last;
} disputed[] = {
	{ "ivbep_unc_pcu", PMR_UNCORE_EXT_SEL | 0xff, 0x200002, 0x200002 },
	{ "ivbep_unc_imc0", 0xffff, 0x1004, 0x1004 },
	{ "ivbep_unc_imc0", 0xffff, 0x2004, 0x2004 },
	{ "hswep_unc_imc0", 0xffff, 0x1004, 0x1004 },
	{ "hswep_unc_imc0", 0xffff, 0x2004, 0x2004 },
	{ "hswep_unc_imc0", 0xff, 0xb0, 0xbf },
	{ "hswep_unc_cbo0", 0xff, 0x05, 0x05 },
	{ "hswep_unc_cbo0", 0xff, 0x1b, 0x1d },
	{ "hswep_unc_cbo0", 0xff, 0x29, 0x2a },
};

static const struct pmu *pmu_at(const struct pmr_model *model, unsigned int index)
{
	enum pmr_uncore_family family = pmr_uncore_family(model);

	/* The rest of this family has other CBo events, which libpfm4 does not know. */
	if (family == PMR_UNCORE_SNB && !index) {
		enum pmr_uarch uarch = pmr_core_rules(model, 0)->core->uarch;

		return uarch == PMR_UARCH_SANDY_BRIDGE ? &snb_cbox :
		       uarch == PMR_UARCH_IVY_BRIDGE   ? &ivb_cbox :
							 NULL;
	}
	return index < MAX_PMUS && pmus[family][index].name ? &pmus[family][index] : NULL;
}

const char *pmr_uncore_pfm_pmu(const struct pmr_model *model, unsigned int index)
{
	const struct pmu *pmu = pmu_at(model, index);

	return pmu ? pmu->name : NULL;
}

/* By name and not by model, since names may be borrowed from another model. */
static const char *unit_for_pmu(const char *name)
{
	for (size_t family = 0; family < ARRAY_SIZE(pmus); family++) {
		for (size_t i = 0; i < MAX_PMUS && pmus[family][i].name; i++) {
			if (!strcmp(pmus[family][i].name, name))
				return pmus[family][i].unit;
		}
	}
	return strcmp(name, snb_cbox.name) && strcmp(name, ivb_cbox.name) ? name : snb_cbox.unit;
}

static bool is_disputed(const char *pmu, u64 config)
{
	for (size_t i = 0; i < ARRAY_SIZE(disputed); i++) {
		u64 code = config & disputed[i].mask;

		if (!strcmp(disputed[i].pmu, pmu) && code >= disputed[i].first &&
		    code <= disputed[i].last)
			return true;
	}
	return false;
}

/* libpfm4's "any state" is still Haswell's seven bits, and misses Skylake's forward state. */
#define HSX_ALL_STATES GENMASK_ULL(23, 17)
#define SKX_FORWARD_STATE BIT_ULL(24)

int pmr_uncore_from_pfm(const struct pmr_machine *machine, const char *pmu, const u64 *codes,
			unsigned int nr_codes, struct pmuring_event *event, struct pmr_error *error)
{
	int err = pmr_uncore_unit(machine, unit_for_pmu(pmu), event, error);

	if (err)
		return err;
	if (is_disputed(pmu, codes[0]))
		return pmr_fail(error, EINVAL,
				"libpfm4 and Intel disagree on its encoding; " PMR_USE_PERFMON);

	/* Some tables carry a core event's enable, interrupt and privilege bits. */
	event->config = codes[0] & ~(PMR_UNCORE_ENABLE | PMR_UNCORE_OVERFLOW);
	if (machine->model.vendor == PMURING_VENDOR_AMD)
		event->config &= ~GENMASK_ULL(17, 16);

	event->config1 = (nr_codes > 1 ? codes[1] : 0) | (nr_codes > 2 ? codes[2] << 32 : 0);
	if (!strcmp(pmu, "skx_unc_cha0") && event->config1 == HSX_ALL_STATES)
		event->config1 |= SKX_FORWARD_STATE;
	return 0;
}
