// SPDX-License-Identifier: MIT
/* This file lists what libpfm4 calls the PMUs of each CPU. */
#include "core.h"
#include "pfm_pmus.h"

/*
 * The first row that fits decides. Some of these PMUs exist only in releases after 4.13. The first
 * Atom is left out, because a quarter of libpfm4's codes for it disagree with Intel's. libpfm4 has
 * a PMU for each uncore box, and the first box speaks for all.
 */
/* clang-format off */
#define XEON(prefix, cache_box, unit) \
	[1] = { prefix "_unc_" cache_box, unit }, { prefix "_unc_pcu", "pcu" }, \
	{ prefix "_unc_ubo", "ubox" }, { prefix "_unc_imc0", "imc" }

static const struct {
	enum pmr_uarch uarch;
	u32 flags; /* The model must have these. */
	struct pmr_pfm_pmu pmus[7];
} rows[] = {
	{ PMR_UARCH_NEHALEM, PMR_MODEL_EX, { { "nhm_ex" } } },
	{ PMR_UARCH_NEHALEM, 0, { { "nhm" } } },
	{ PMR_UARCH_WESTMERE, PMR_MODEL_SERVER, { { "wsm_dp" } } },
	{ PMR_UARCH_WESTMERE, 0, { { "wsm" } } },
	{ PMR_UARCH_SANDY_BRIDGE, PMR_MODEL_SERVER, { { "snb_ep" }, XEON("snbep", "cbo0", "cbox") } },
	{ PMR_UARCH_SANDY_BRIDGE, 0, { { "snb" }, { "snb_unc_cbo0", "cbox" } } },
	{ PMR_UARCH_IVY_BRIDGE, PMR_MODEL_SERVER, { { "ivb_ep" }, XEON("ivbep", "cbo0", "cbox") } },
	{ PMR_UARCH_IVY_BRIDGE, 0, { { "ivb" }, { "ivb_unc_cbo0", "cbox" } } },
	{ PMR_UARCH_HASWELL, PMR_MODEL_SERVER, { { "hsw_ep" }, XEON("hswep", "cbo0", "cbox") } },
	{ PMR_UARCH_HASWELL, 0, { { "hsw" } } },
	{ PMR_UARCH_BROADWELL, PMR_MODEL_SERVER, { { "bdw_ep" }, XEON("bdx", "cbo0", "cbox") } },
	{ PMR_UARCH_BROADWELL, 0, { { "bdw" } } },
	{ PMR_UARCH_SKYLAKE, 0, { { "skl" } } },
	{ PMR_UARCH_SKYLAKE_512, PMR_MODEL_PMEM,
	  { { "clx" }, XEON("skx", "cha0", "cha"), { "skx_unc_iio0", "iio" } } },
	{ PMR_UARCH_SKYLAKE_512, PMR_MODEL_SERVER,
	  { { "skx" }, XEON("skx", "cha0", "cha"), { "skx_unc_iio0", "iio" } } },
	{ PMR_UARCH_SKYLAKE_512, 0, { { "skl" } } },
	{ PMR_UARCH_ICE_LAKE, PMR_MODEL_SERVER, { { "icx" } } },
	{ PMR_UARCH_ICE_LAKE, 0, { { "icl" } } },
	{ PMR_UARCH_GOLDEN_COVE, 0, { { "adl_glc" } } },
	{ PMR_UARCH_GOLDEN_COVE_512, 0, { { "spr" } } },
	{ PMR_UARCH_REDWOOD_COVE_512, 0, { { "gnr" } } },
	{ PMR_UARCH_SILVERMONT, 0, { { "slm" } } },
	{ PMR_UARCH_KNIGHTS_LANDING, 0, { { "knl" } } },
	{ PMR_UARCH_KNIGHTS_MILL, 0, { { "knm" } } },
	{ PMR_UARCH_GOLDMONT, 0, { { "glm" } } },
	{ PMR_UARCH_TREMONT, 0, { { "tmt" } } },
	{ PMR_UARCH_GRACEMONT, 0, { { "adl_grt" } } },
	{ PMR_UARCH_ZEN1, 0, { { "amd64_fam17h_zen1" } } },
	{ PMR_UARCH_ZEN2, 0, { { "amd64_fam17h_zen2" } } },
	{ PMR_UARCH_ZEN3, 0, { { "amd64_fam19h_zen3" }, { "amd64_fam19h_zen3_l3", "amd_l3" } } },
	{ PMR_UARCH_ZEN4, 0, { { "amd64_fam19h_zen4" } } },
	{ PMR_UARCH_ZEN5, 0, { { "amd64_fam1ah_zen5" } } },
	{ PMR_UARCH_ZEN6, 0, { { "amd64_fam1ah_zen5" } } },
};
/* clang-format on */

const struct pmr_pfm_pmu *pmr_pfm_pmus(const struct pmr_model *model, const struct pmr_rules *rules)
{
	static const struct pmr_pfm_pmu none[2];

	for (unsigned int i = 0; rules && i < ARRAY_SIZE(rows); i++)
		if (rows[i].uarch == rules->core->uarch && pmr_model_has(model, rows[i].flags))
			return rows[i].pmus;
	return none;
}
