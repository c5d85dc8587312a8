// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Intel's client uncore, Sandy Bridge to Raptor Lake. */
#include "uncore_models.h"

#define SELECT (PMR_UNCORE_EVENT | PMR_UNCORE_UMASK | PMR_UNCORE_EDGE | PMR_UNCORE_INVERT)

/* perf calls the last field cmask before Alder Lake and threshold since. */
static const struct pmr_field fields[] = {
	{ "event", PMR_UNCORE_EVENT },	  { "umask", PMR_UNCORE_UMASK },
	{ "edge", PMR_UNCORE_EDGE },	  { "inv", PMR_UNCORE_INVERT },
	{ "cmask", GENMASK_ULL(28, 24) }, {},
};

static const struct pmr_field adl_fields[] = {
	{ "event", PMR_UNCORE_EVENT },	      { "umask", PMR_UNCORE_UMASK },
	{ "edge", PMR_UNCORE_EDGE },	      { "inv", PMR_UNCORE_INVERT },
	{ "threshold", GENMASK_ULL(29, 24) }, {},
};

static const struct pmr_field clock_fields[] = { { "event", PMR_UNCORE_EVENT }, {} };

/* The occupancy events. Linux lacks 0x85, which Intel's lists have from Tiger Lake on. */
static const struct pmr_constraint arb_constraints[] = {
	PMR_EVENT_ON(0x80, 0x1),
	PMR_EVENT_ON(0x83, 0x1),
	PMR_EVENT_ON(0x85, 0x1),
	{},
};

/* Linux gives Skylake's CBo four counters. Intel's list and LIKWID give it two. */
static const struct pmr_rules cbox = {
	PMR_INTEL_BOX("cbox", 0x3),
	.config_mask = SELECT | GENMASK_ULL(28, 24),
	.fields = fields,
};

static const struct pmr_rules adl_cbox = {
	PMR_INTEL_BOX("cbox", 0x3),
	.config_mask = SELECT | GENMASK_ULL(29, 24),
	.fields = adl_fields,
};

/* clang-format off */
#define ARB(mask, names, limits) \
	{ PMR_INTEL_BOX("arb", mask), .config_mask = SELECT | GENMASK_ULL(28, 24), \
	  .fields = names, .constraints = limits }
/* clang-format on */

static const struct pmr_rules arb = ARB(0x3, fields, arb_constraints);
static const struct pmr_rules icl_arb = ARB(0x1, fields, NULL);
static const struct pmr_rules adl_arb = ARB(0x3, adl_fields, arb_constraints);

static const struct pmr_rules uncore_clock = {
	PMR_INTEL_BOX("clock", BIT_ULL(PMURING_FIXED)),
	.config_mask = PMR_UNCORE_EVENT,
	.fields = clock_fields,
};

#define IMC_DATA (BIT_ULL(PMR_IMC_READ) | BIT_ULL(PMR_IMC_WRITE))

static const struct pmr_rules snb_imc = {
	PMR_FREE_RUNNING_BOX("imc_free_running", pmr_imc_sources,
			     IMC_DATA | GENMASK_ULL(PMR_IMC_IO, PMR_IMC_GT)),
};

static const struct pmr_rules tgl_imc = {
	PMR_FREE_RUNNING_BOX("imc_free_running", pmr_imc_sources,
			     IMC_DATA | BIT_ULL(PMR_IMC_TOTAL)),
};

const struct pmr_rules *const pmr_client_units[][PMR_MAX_FAMILY_UNITS] = {
	[PMR_UNCORE_SNB] = { &cbox, &arb, &uncore_clock, &snb_imc },
	[PMR_UNCORE_SKL] = { &cbox, &arb, &uncore_clock, &snb_imc },
	[PMR_UNCORE_ICL] = { &cbox, &icl_arb, &uncore_clock, &snb_imc },
	[PMR_UNCORE_RKL] = { &cbox, &arb, &uncore_clock, &snb_imc },
	[PMR_UNCORE_TGL_L] = { &cbox, &arb, &uncore_clock, &tgl_imc },
	[PMR_UNCORE_TGL] = { &cbox, &arb, &uncore_clock, &tgl_imc },
	[PMR_UNCORE_ADL] = { &adl_cbox, &adl_arb, &uncore_clock, &tgl_imc },
};
