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
	{ prefix "_unc_" cache_box, unit }, { prefix "_unc_pcu", "pcu" }, \
	{ prefix "_unc_ubo", "ubox" }, { prefix "_unc_imc0", "imc" }
#define SKX_UNCORE XEON("skx", "cha0", "cha"), { "skx_unc_iio0", "iio" }

static const struct {
	enum pmr_uarch uarch;
	struct pmr_pfm_pmu pmus[7];
	u32 flags; /* The model must have these. */
} rows[] = {
	{ PMR_UARCH_NEHALEM, { { "nhm_ex" } }, PMR_MODEL_EX },
	{ PMR_UARCH_NEHALEM, { { "nhm" } } },
	{ PMR_UARCH_WESTMERE, { { "wsm_dp" } }, PMR_MODEL_SERVER },
	{ PMR_UARCH_WESTMERE, { { "wsm" } } },
	{ PMR_UARCH_SANDY_BRIDGE, { { "snb_ep" }, XEON("snbep", "cbo0", "cbox") }, PMR_MODEL_SERVER },
	{ PMR_UARCH_SANDY_BRIDGE, { { "snb" }, { "snb_unc_cbo0", "cbox" } } },
	{ PMR_UARCH_IVY_BRIDGE, { { "ivb_ep" }, XEON("ivbep", "cbo0", "cbox") }, PMR_MODEL_SERVER },
	{ PMR_UARCH_IVY_BRIDGE, { { "ivb" }, { "ivb_unc_cbo0", "cbox" } } },
	{ PMR_UARCH_HASWELL, { { "hsw_ep" }, XEON("hswep", "cbo0", "cbox") }, PMR_MODEL_SERVER },
	{ PMR_UARCH_HASWELL, { { "hsw" } } },
	{ PMR_UARCH_BROADWELL, { { "bdw_ep" }, XEON("bdx", "cbo0", "cbox") }, PMR_MODEL_SERVER },
	{ PMR_UARCH_BROADWELL, { { "bdw" } } },
	{ PMR_UARCH_SKYLAKE, { { "skl" } } },
	{ PMR_UARCH_SKYLAKE_512, { { "clx" }, SKX_UNCORE }, PMR_MODEL_PMEM },
	{ PMR_UARCH_SKYLAKE_512, { { "skx" }, SKX_UNCORE }, PMR_MODEL_SERVER },
	{ PMR_UARCH_SKYLAKE_512, { { "skl" } } },
	{ PMR_UARCH_ICE_LAKE, { { "icx" } }, PMR_MODEL_SERVER },
	{ PMR_UARCH_ICE_LAKE, { { "icl" } } },
	{ PMR_UARCH_GOLDEN_COVE, { { "adl_glc" } } },
	{ PMR_UARCH_GOLDEN_COVE_512, { { "spr" } } },
	{ PMR_UARCH_REDWOOD_COVE_512, { { "gnr" } } },
	{ PMR_UARCH_SILVERMONT, { { "slm" } } },
	{ PMR_UARCH_KNIGHTS_LANDING, { { "knl" } } },
	{ PMR_UARCH_KNIGHTS_MILL, { { "knm" } } },
	{ PMR_UARCH_GOLDMONT, { { "glm" } } },
	{ PMR_UARCH_TREMONT, { { "tmt" } } },
	{ PMR_UARCH_GRACEMONT, { { "adl_grt" } } },
	{ PMR_UARCH_ZEN1, { { "amd64_fam17h_zen1" } } },
	{ PMR_UARCH_ZEN2, { { "amd64_fam17h_zen2" } } },
	{ PMR_UARCH_ZEN3, { { "amd64_fam19h_zen3" }, { "amd64_fam19h_zen3_l3", "amd_l3" } } },
	{ PMR_UARCH_ZEN4, { { "amd64_fam19h_zen4" } } },
	{ PMR_UARCH_ZEN5, { { "amd64_fam1ah_zen5" } } },
	{ PMR_UARCH_ZEN6, { { "amd64_fam1ah_zen5" } } },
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
