// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * This is the table of CPU models. A row only points to things that several models share:
 *
 *   row --+-- core designs   core_intel.c, core_amd.c
 *         +-- uncore family  the list of units below, from uncore_{server,client,zen}.c
 *         +-- energy         sources.c
 *         +-- C-states       below
 *         +-- flags          models.h
 *
 * The library picks generic events, metric recipes and libpfm4's names by the core design
 * and the flags. One address means different things on different parts, so a model that is
 * not listed gets no uncore, and on Intel no energy or C-state counters either.
 */
#include "core_amd.h"
#include "core_intel.h"
#include "models.h"
#include "uncore_client.h"
#include "uncore_server.h"
#include "uncore_zen.h"

/* clang-format off */
static const struct pmr_rules *const uncore_units[PMR_NR_UNCORE_FAMILIES][8] = {
	[PMR_UNCORE_SNBEP] = { &pmr_snbep_cbox, &pmr_snbep_pcu, &pmr_snbep_ubox, &pmr_snbep_imc },
	[PMR_UNCORE_IVBEP] = { &pmr_ivbep_cbox, &pmr_ivbep_pcu, &pmr_ivbep_ubox, &pmr_ivbep_imc },
	[PMR_UNCORE_HSX] = { &pmr_hsx_cbox, &pmr_hsx_pcu, &pmr_hsx_ubox, &pmr_hsx_imc },
	[PMR_UNCORE_BDX] = { &pmr_bdx_cbox, &pmr_bdx_pcu, &pmr_bdx_ubox, &pmr_bdx_imc },
	[PMR_UNCORE_SKX] = { &pmr_skx_cha, &pmr_skx_pcu, &pmr_bdx_ubox, &pmr_skx_iio, &pmr_skx_imc,
			     &pmr_skx_iio_free },
	[PMR_UNCORE_ICX] = { &pmr_icx_cha, &pmr_skx_pcu, &pmr_bdx_ubox, &pmr_icx_iio, &pmr_icx_imc,
			     &pmr_icx_iio_free, &pmr_icx_imc_free },
	[PMR_UNCORE_SPR] = { &pmr_spr_cha, &pmr_spr_pcu, &pmr_spr_iio, &pmr_spr_imc,
			     &pmr_spr_iio_free },
	[PMR_UNCORE_GNR] = { &pmr_spr_cha, &pmr_spr_pcu, &pmr_gnr_iio, &pmr_spr_imc,
			     &pmr_gnr_iio_free },

	[PMR_UNCORE_SNB] = { &pmr_snb_cbox, &pmr_snb_arb, &pmr_snb_clock, &pmr_snb_imc },
	[PMR_UNCORE_SKL] = { &pmr_skl_cbox, &pmr_snb_arb, &pmr_snb_clock, &pmr_snb_imc },
	[PMR_UNCORE_ICL] = { &pmr_icl_cbox, &pmr_icl_arb, &pmr_snb_clock, &pmr_snb_imc },
	[PMR_UNCORE_RKL] = { &pmr_icl_cbox, &pmr_snb_arb, &pmr_snb_clock, &pmr_snb_imc },
	[PMR_UNCORE_TGL_L] = { &pmr_icl_cbox, &pmr_snb_arb, &pmr_snb_clock, &pmr_tgl_l_imc },
	[PMR_UNCORE_TGL] = { &pmr_icl_cbox, &pmr_snb_arb, &pmr_snb_clock, &pmr_tgl_imc },
	[PMR_UNCORE_ADL] = { &pmr_adl_cbox, &pmr_adl_arb, &pmr_adl_clock, &pmr_tgl_imc },

	[PMR_UNCORE_ZEN1] = { &pmr_zen1_l3, &pmr_zen1_df },
	[PMR_UNCORE_ZEN2] = { &pmr_zen1_l3, &pmr_zen2_df },
	[PMR_UNCORE_ZEN3] = { &pmr_zen3_l3, &pmr_zen2_df },
	[PMR_UNCORE_ZEN4] = { &pmr_zen3_l3, &pmr_zen4_df, &pmr_zen4_umc },
};

#define C(state) BIT_ULL(PMR_CORE_C##state)
#define P(state) BIT_ULL(PMR_PKG_C##state)
#define P_ALL GENMASK_ULL(PMR_PKG_C10, PMR_PKG_C2)

static const struct pmr_cstates
	no_cstates = {},
	nhm_cstates = { C(3) | C(6), P(3) | P(6) | P(7) },
	snb_cstates = { C(3) | C(6) | C(7), P(2) | P(3) | P(6) | P(7) },
	ult_cstates = { C(3) | C(6) | C(7), P_ALL },
	cnl_cstates = { C(1) | C(3) | C(6) | C(7), P_ALL },
	icl_cstates = { C(6) | C(7), P_ALL },
	icx_cstates = { C(1) | C(6), P(2) | P(6) },
	adl_cstates = { C(1) | C(6) | C(7), P(2) | P(3) | P(6) | P(8) | P(10) },
	lnl_cstates = { C(1) | C(6) | C(7), P(2) | P(6) | P(10) },
	slm_cstates = { C(1) | C(6), P(6), .package_c6_moved = true },
	glm_cstates = { C(1) | C(3) | C(6), P(2) | P(3) | P(6) | P(10) },
	grr_cstates = { C(1) | C(6) },
	knl_cstates = { C(6), P(2) | P(3) | P(6), .core_c6_moved = true };

#define MAX_LENDERS 2

/* Cannon Lake's core is Skylake's with AVX-512, and Bartlett Lake has Raptor Lake's P-cores. */
static const struct pmr_model cannon_lake_lenders[MAX_LENDERS] = {
	{ PMURING_VENDOR_INTEL, 6, 0x5e, 3 }, { PMURING_VENDOR_INTEL, 6, 0x55, 4 },
};
static const struct pmr_model bartlett_lake_lenders[MAX_LENDERS] = {
	{ PMURING_VENDOR_INTEL, 6, 0xb7 },
};

/* A row begins with the CPUs that it covers. */
#define ID(family, model, stepping) ((family) << 12 | (model) << 4 | (stepping))
#define RANGE(maker, from, to) .vendor = PMURING_VENDOR_##maker, .first = (from), .last = (to)
#define STEPPINGS(family, model, from, to) \
	RANGE(INTEL, ID(family, model, from), ID(family, model, to))
#define INTEL(family, model) STEPPINGS(family, model, 0x0, 0xf)
#define AMD(family, from, to) RANGE(AMD, ID(family, from, 0x0), ID(family, to, 0xf))
#define AMD_FROM(family) RANGE(AMD, ID(family, 0, 0), ~0U)

/* Its cores follow its name. CPUID leaf 0x1a gives a hybrid's as a type and a native model. */
#define TYPE_MASK 0xff000000
#define TYPE_P 0x40000000
#define TYPE_E 0x20000000
#define P_CORE(design, native) { &pmr_##design##_core, TYPE_P | (native) }
#define E_CORE(design, native) { &pmr_##design##_core, TYPE_E | (native) }
#define CORE(design) { { &pmr_##design##_core } }
#define UNKNOWN_CORES { { NULL } }
#define ALDER_CORES { P_CORE(golden_p, 1), E_CORE(gracemont_e, 1) }
#define BARTLETT_CORES { P_CORE(golden, 1) }
#define METEOR_CORES { P_CORE(redwood_p, 2), E_CORE(crestmont_e, 2) }
#define LUNAR_CORES { P_CORE(lion_p, 3), E_CORE(skymont_e, 3) }
#define ARROW_H_CORES { P_CORE(lion_p, 3), E_CORE(skymont_e, 3), E_CORE(crestmont_lp, 2) }
#define PANTHER_CORES { P_CORE(lion_p, 4), E_CORE(skymont_e, 4) }
#define NOVA_CORES { P_CORE(coyote_p, 5), E_CORE(wolf_e, 5) }

/* Then come its uncore family, its energy domains and its C-states, and last its flags. */
#define PARTS(family, domains, states) \
	.energy = &pmr_##domains##_energy, .cstates = &states##_cstates, \
	.uncore = PMR_UNCORE_##family

/* The first row that covers a CPU is that CPU's. */
static const struct pmr_model_info models[] = {
	/* Intel's servers */
	{ INTEL(6, 0x1a), "Nehalem-EP", CORE(nehalem), PARTS(NONE, no, nhm), PMR_MODEL_SERVER },
	{ INTEL(6, 0x2e), "Nehalem-EX", CORE(nehalem), PARTS(NONE, no, nhm),
	  PMR_MODEL_SERVER | PMR_MODEL_EX },
	{ INTEL(6, 0x2c), "Westmere-EP", CORE(westmere), PARTS(NONE, no, nhm), PMR_MODEL_SERVER },
	{ INTEL(6, 0x2f), "Westmere-EX", CORE(westmere_ex), PARTS(NONE, no, nhm),
	  PMR_MODEL_SERVER | PMR_MODEL_EX },
	{ INTEL(6, 0x2d), "Sandy Bridge-EP", CORE(snb_ep), PARTS(SNBEP, snbep, snb),
	  PMR_MODEL_SERVER | PMR_MODEL_LOAD_BYPASS },
	{ INTEL(6, 0x3e), "Ivy Bridge-EP", CORE(ivb_ep), PARTS(IVBEP, snbep, snb),
	  PMR_MODEL_SERVER },
	{ INTEL(6, 0x3f), "Haswell-EP", CORE(haswell), PARTS(HSX, hsx, snb), PMR_MODEL_SERVER },
	{ INTEL(6, 0x4f), "Broadwell-EP", CORE(broadwell), PARTS(BDX, hsx, snb), PMR_MODEL_SERVER },
	{ INTEL(6, 0x56), "Broadwell-DE", CORE(broadwell), PARTS(BDX, hsx, snb), PMR_MODEL_SERVER },
	{ STEPPINGS(6, 0x55, 0x0, 0x4), "Skylake-SP", CORE(skylake_512), PARTS(SKX, hsx, snb),
	  PMR_MODEL_SERVER },
	{ STEPPINGS(6, 0x55, 0x5, 0xf), "Cascade Lake", CORE(skylake_512), PARTS(SKX, hsx, snb),
	  PMR_MODEL_SERVER | PMR_MODEL_PMEM },
	{ INTEL(6, 0x6a), "Ice Lake-SP", CORE(ice_lake), PARTS(ICX, hsx, icx), PMR_MODEL_SERVER },
	{ INTEL(6, 0x6c), "Ice Lake-D", CORE(ice_lake), PARTS(ICX, hsx, icx), PMR_MODEL_SERVER },
	{ INTEL(6, 0x8f), "Sapphire Rapids", CORE(golden_512), PARTS(SPR, spr, icx),
	  PMR_MODEL_SERVER },
	{ INTEL(6, 0xcf), "Emerald Rapids", CORE(golden_512), PARTS(SPR, spr, icx),
	  PMR_MODEL_SERVER },
	{ INTEL(6, 0xad), "Granite Rapids", CORE(redwood_512), PARTS(GNR, spr, icx),
	  PMR_MODEL_SERVER },
	{ INTEL(6, 0xae), "Granite Rapids-D", CORE(redwood_512), PARTS(GNR, spr, icx),
	  PMR_MODEL_SERVER },
	{ INTEL(19, 0x01), "Diamond Rapids", CORE(panther), PARTS(NONE, no, icx),
	  PMR_MODEL_SERVER },
	{ INTEL(6, 0xaf), "Sierra Forest", CORE(crestmont), PARTS(GNR, snbep, icx),
	  PMR_MODEL_SERVER },
	{ INTEL(6, 0xb6), "Grand Ridge", CORE(crestmont), PARTS(GNR, snbep, grr),
	  PMR_MODEL_SERVER | PMR_MODEL_NO_FREQ_TRANS },
	{ INTEL(6, 0xdd), "Clearwater Forest", CORE(skymont), PARTS(GNR, snbep, icx),
	  PMR_MODEL_SERVER },
	{ INTEL(6, 0x57), "Knights Landing", CORE(knl), PARTS(NONE, knl, knl) },
	{ INTEL(6, 0x85), "Knights Mill", CORE(knm), PARTS(NONE, knl, knl) },

	/* Intel's clients */
	{ INTEL(6, 0x0f), "Merom", CORE(core2), PARTS(NONE, no, no) },
	{ INTEL(6, 0x16), "Merom-L", CORE(core2), PARTS(NONE, no, no) },
	{ INTEL(6, 0x17), "Penryn", CORE(core2), PARTS(NONE, no, no) },
	{ INTEL(6, 0x1d), "Dunnington", CORE(core2), PARTS(NONE, no, no) },
	{ INTEL(6, 0x1e), "Nehalem", CORE(nehalem), PARTS(NONE, no, nhm) },
	{ INTEL(6, 0x1f), "Nehalem-G", CORE(nehalem), PARTS(NONE, no, no) },
	{ INTEL(6, 0x25), "Westmere", CORE(westmere), PARTS(NONE, no, nhm) },
	{ INTEL(6, 0x2a), "Sandy Bridge", CORE(snb), PARTS(SNB, snb, snb) },
	{ INTEL(6, 0x3a), "Ivy Bridge", CORE(ivb), PARTS(SNB, snb, snb) },
	{ INTEL(6, 0x3c), "Haswell", CORE(haswell), PARTS(SNB, hsw, snb) },
	{ INTEL(6, 0x45), "Haswell-L", CORE(haswell), PARTS(SNB, hsw, ult) },
	{ INTEL(6, 0x46), "Haswell-G", CORE(haswell), PARTS(SNB, hsw, snb) },
	{ INTEL(6, 0x3d), "Broadwell", CORE(broadwell), PARTS(SNB, hsw, snb) },
	{ INTEL(6, 0x47), "Broadwell-G", CORE(broadwell), PARTS(SNB, hsw, snb) },
	{ INTEL(6, 0x4e), "Skylake-L", CORE(skylake), PARTS(SKL, skl, snb) },
	{ INTEL(6, 0x5e), "Skylake", CORE(skylake), PARTS(SKL, skl, snb) },
	{ INTEL(6, 0x8e), "Kaby Lake-L", CORE(skylake), PARTS(SKL, skl, ult) },
	{ INTEL(6, 0x9e), "Kaby Lake", CORE(skylake), PARTS(SKL, skl, ult) },
	{ INTEL(6, 0xa5), "Comet Lake", CORE(skylake), PARTS(SKL, skl, ult) },
	{ INTEL(6, 0xa6), "Comet Lake-L", CORE(skylake), PARTS(SKL, skl, ult) },
	{ INTEL(6, 0x66), "Cannon Lake", CORE(skylake_512), PARTS(NONE, skl, cnl),
	  .lenders = cannon_lake_lenders },
	{ INTEL(6, 0x7d), "Ice Lake", CORE(ice_lake), PARTS(ICL, skl, icl) },
	{ INTEL(6, 0x7e), "Ice Lake-L", CORE(ice_lake), PARTS(ICL, skl, icl) },
	{ INTEL(6, 0x9d), "Ice Lake-NNPI", CORE(ice_lake), PARTS(ICL, skl, no) },
	{ INTEL(6, 0xa7), "Rocket Lake", CORE(ice_lake), PARTS(RKL, skl, icl) },
	{ INTEL(6, 0x8c), "Tiger Lake-L", CORE(ice_lake), PARTS(TGL_L, skl, icl) },
	{ INTEL(6, 0x8d), "Tiger Lake", CORE(ice_lake), PARTS(TGL, skl, icl) },
	{ INTEL(6, 0x8a), "Lakefield", UNKNOWN_CORES, PARTS(NONE, skl, no) },
	{ INTEL(6, 0x97), "Alder Lake", ALDER_CORES, PARTS(ADL, skl, adl) },
	{ INTEL(6, 0x9a), "Alder Lake-L", ALDER_CORES, PARTS(ADL, skl, adl) },
	{ INTEL(6, 0xb7), "Raptor Lake", ALDER_CORES, PARTS(ADL, skl, adl) },
	{ INTEL(6, 0xba), "Raptor Lake-P", ALDER_CORES, PARTS(ADL, skl, adl) },
	{ INTEL(6, 0xbf), "Raptor Lake-S", ALDER_CORES, PARTS(ADL, skl, adl) },
	{ INTEL(6, 0xd7), "Bartlett Lake", BARTLETT_CORES, PARTS(NONE, skl, adl),
	  .lenders = bartlett_lake_lenders },
	{ INTEL(6, 0xaa), "Meteor Lake-L", METEOR_CORES, PARTS(NONE, skl, adl) },
	{ INTEL(6, 0xac), "Meteor Lake", METEOR_CORES, PARTS(NONE, skl, adl) },
	{ INTEL(6, 0xb5), "Arrow Lake-U", METEOR_CORES, PARTS(NONE, skl, adl) },
	{ INTEL(6, 0xc5), "Arrow Lake-H", ARROW_H_CORES, PARTS(NONE, skl, adl),
	  PMR_MODEL_ARROW_LLC },
	{ INTEL(6, 0xc6), "Arrow Lake", LUNAR_CORES, PARTS(NONE, skl, adl), PMR_MODEL_ARROW_LLC },
	{ INTEL(6, 0xbd), "Lunar Lake", LUNAR_CORES, PARTS(NONE, skl, lnl) },
	{ INTEL(6, 0xcc), "Panther Lake-L", PANTHER_CORES, PARTS(NONE, skl, lnl) },
	{ INTEL(6, 0xe5), "Panther Lake-R", PANTHER_CORES, PARTS(NONE, no, no) },
	{ INTEL(6, 0xd5), "Wildcat Lake", PANTHER_CORES, PARTS(NONE, skl, lnl) },
	{ INTEL(18, 0x01), "Nova Lake", NOVA_CORES, PARTS(NONE, skl, lnl) },
	{ INTEL(18, 0x03), "Nova Lake-L", NOVA_CORES, PARTS(NONE, skl, lnl) },

	/* Intel's Atoms */
	{ INTEL(6, 0x1c), "Bonnell", CORE(bonnell), PARTS(NONE, no, no) },
	{ INTEL(6, 0x26), "Bonnell-MID", CORE(bonnell), PARTS(NONE, no, no) },
	{ INTEL(6, 0x27), "Saltwell-MID", CORE(bonnell), PARTS(NONE, no, no) },
	{ INTEL(6, 0x35), "Saltwell tablet", CORE(bonnell), PARTS(NONE, no, no) },
	{ INTEL(6, 0x36), "Saltwell", CORE(bonnell), PARTS(NONE, no, no) },
	{ INTEL(6, 0x37), "Silvermont", CORE(silvermont), PARTS(NONE, slm, slm) },
	{ INTEL(6, 0x4a), "Merrifield", CORE(silvermont), PARTS(NONE, slm, no) },
	{ INTEL(6, 0x5a), "Moorefield", CORE(silvermont), PARTS(NONE, slm, no) },
	{ INTEL(6, 0x4d), "Avoton", CORE(silvermont), PARTS(NONE, snbep, slm) },
	{ INTEL(6, 0x4c), "Airmont", CORE(silvermont), PARTS(NONE, slm, slm) },
	{ INTEL(6, 0x75), "Airmont-NP", CORE(silvermont), PARTS(NONE, no, slm) },
	{ INTEL(6, 0x5c), "Goldmont", CORE(goldmont), PARTS(NONE, hsw, glm) },
	{ INTEL(6, 0x5f), "Denverton", CORE(goldmont), PARTS(NONE, hsw, glm) },
	{ INTEL(6, 0x7a), "Goldmont Plus", CORE(goldmont_plus), PARTS(NONE, hsw, glm) },
	{ INTEL(6, 0x86), "Snow Ridge", CORE(tremont), PARTS(NONE, skl, glm) },
	{ INTEL(6, 0x96), "Elkhart Lake", CORE(tremont), PARTS(NONE, skl, glm) },
	{ INTEL(6, 0x9c), "Jasper Lake", CORE(tremont), PARTS(NONE, skl, glm) },
	{ INTEL(6, 0xbe), "Alder Lake-N", CORE(gracemont), PARTS(ADL, skl, adl) },

	/*
	 * AMD announces its uncore and energy counters in CPUID, so a row says only how they are
	 * programmed. Rembrandt and Van Gogh have four narrow memory channels, and the parts made
	 * for consoles more still: the events of two would show only a part of their traffic.
	 */
	{ AMD(0x15, 0x00, 0xff), "Bulldozer", CORE(bulldozer), PARTS(NONE, no, no) },
	{ AMD(0x17, 0x00, 0x1f), "Zen 1", CORE(zen1), PARTS(ZEN1, zen, no),
	  PMR_MODEL_2_CHANNELS | PMR_MODEL_L3_SPANS_8_IDS },
	{ AMD(0x17, 0x20, 0x2f), "Dali", CORE(zen1), PARTS(ZEN1, zen, no), PMR_MODEL_2_CHANNELS },
	{ AMD(0x17, 0x50, 0x5f), "Zen 1 for consoles", CORE(zen1), PARTS(ZEN1, zen, no) },
	{ AMD(0x17, 0x30, 0x3f), "Rome", CORE(zen2), PARTS(ZEN2, zen, no), PMR_MODEL_8_CHANNELS },
	{ AMD(0x17, 0x60, 0x7f), "Renoir, Matisse", CORE(zen2), PARTS(ZEN2, zen, no),
	  PMR_MODEL_2_CHANNELS },
	{ AMD(0x17, 0xa0, 0xaf), "Mendocino", CORE(zen2), PARTS(ZEN2, zen, no),
	  PMR_MODEL_2_CHANNELS },
	{ AMD(0x17, 0x00, 0xff), "Zen 2", CORE(zen2), PARTS(ZEN2, zen, no) },
	{ AMD(0x19, 0x00, 0x0f), "Milan", CORE(zen3), PARTS(ZEN3, zen, no), PMR_MODEL_8_CHANNELS },
	{ AMD(0x19, 0x20, 0x2f), "Vermeer", CORE(zen3), PARTS(ZEN3, zen, no),
	  PMR_MODEL_2_CHANNELS },
	{ AMD(0x19, 0x30, 0x3f), "Trento", CORE(zen3), PARTS(ZEN3, zen, no), PMR_MODEL_8_CHANNELS },
	{ AMD(0x19, 0x40, 0x4f), "Rembrandt", CORE(zen3), PARTS(ZEN3, zen, no) },
	{ AMD(0x19, 0x50, 0x5f), "Cezanne", CORE(zen3), PARTS(ZEN3, zen, no),
	  PMR_MODEL_2_CHANNELS },
	{ AMD(0x19, 0x00, 0xff), "Zen 4", CORE(zen4), PARTS(ZEN4, zen, no) },
	{ AMD(0x1a, 0x00, 0x4f), "Zen 5", CORE(zen5), PARTS(ZEN4, zen, no) },
	{ AMD(0x1a, 0x60, 0x7f), "Zen 5", CORE(zen5), PARTS(ZEN4, zen, no) },
	{ AMD(0x1a, 0xd0, 0xd7), "Zen 5", CORE(zen5), PARTS(ZEN4, zen, no) },
	{ AMD(0x1a, 0x00, 0xff), "Zen 6", CORE(zen6), PARTS(ZEN4, zen, no) },
	{ AMD_FROM(0x1b), "unknown", CORE(zen6), PARTS(NONE, zen, no) },
	{ AMD_FROM(0x17), "unknown", CORE(old_amd), PARTS(NONE, zen, no) },
	{ AMD_FROM(0x00), "unknown", CORE(old_amd), PARTS(NONE, no, no) },
};

static const struct pmr_model_info unlisted = { .name = "unknown", PARTS(NONE, no, no) };
/* clang-format on */

const struct pmr_model_info *pmr_model_info(const struct pmr_model *model)
{
	u32 id = ID(model->family, model->model, model->stepping);

	for (const struct pmr_model_info *row = models; row < models + ARRAY_SIZE(models); row++)
		if (row->vendor == model->vendor && id >= row->first && id <= row->last)
			return row;
	return &unlisted;
}

bool pmr_model_has(const struct pmr_model *model, u32 flags)
{
	return (pmr_model_info(model)->flags & flags) == flags;
}

bool pmr_model_same(const struct pmr_model *a, const struct pmr_model *b)
{
	return a->vendor == b->vendor && a->family == b->family && a->model == b->model;
}

bool pmr_model_lender(struct pmr_model *model, unsigned int index)
{
	const struct pmr_model *lender = pmr_model_info(model)->lenders;

	if (!lender || index >= MAX_LENDERS || !lender[index].vendor)
		return false;
	lender += index;
	/* Where the lender's stepping makes no difference, the table gives none. */
	*model = (struct pmr_model){ lender->vendor, lender->family, lender->model,
				     lender->stepping ?: model->stepping };
	return true;
}

const struct pmr_rules *pmr_core_rules(const struct pmr_model *model, u32 core_type)
{
	const struct pmr_model_info *info = pmr_model_info(model);
	bool efficient = (core_type & TYPE_MASK) == TYPE_E;

	for (unsigned int i = 0; core_type && i < ARRAY_SIZE(info->cores); i++)
		if (info->cores[i].type == core_type)
			return info->cores[i].rules;
	/* With its E-cores off or absent, a hybrid model does not say that it is one. */
	if (info->cores[0].rules)
		return info->cores[efficient && info->cores[1].rules].rules;

	if (model->vendor != PMURING_VENDOR_INTEL)
		return NULL;
	if (!core_type)
		return &pmr_unknown_core;
	return efficient ? &pmr_unknown_e_core : &pmr_unknown_p_core;
}

u32 pmr_hybrid_type(const struct pmr_model *model, unsigned int index)
{
	const struct pmr_model_info *info = pmr_model_info(model);

	return index < ARRAY_SIZE(info->cores) ? info->cores[index].type : 0;
}

const struct pmr_rules *pmr_uncore_rules(const struct pmr_model *model, unsigned int index)
{
	const struct pmr_model_info *info = pmr_model_info(model);

	for (unsigned int i = 0; i < ARRAY_SIZE(*uncore_units); i++)
		if (uncore_units[info->uncore][i] && !index--)
			return uncore_units[info->uncore][i];
	return index < ARRAY_SIZE(info->energy->units) ? info->energy->units[index] : NULL;
}

const struct pmr_rules *pmr_uncore_rules_named(const struct pmr_model *model, const char *name)
{
	const struct pmr_rules *rules;

	for (unsigned int i = 0; (rules = pmr_uncore_rules(model, i)); i++)
		if (!strcmp(rules->name, name))
			break;
	return rules;
}
