// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Describes what Intel's client uncore can count, from Sandy Bridge to Raptor Lake. */
#include "uncore_client.h"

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

/* These are the occupancy events. Linux lacks 0x85, which Intel's lists have from Tiger Lake on. */
static const struct pmr_constraint arb_constraints[] = {
	PMR_EVENT_ON(0x80, 0x1),
	PMR_EVENT_ON(0x83, 0x1),
	PMR_EVENT_ON(0x85, 0x1),
	{},
};

/* clang-format off */
/* Linux gives Skylake's CBo four counters. Intel's list and LIKWID give it two. */
#define CBOX(top_bit, names) \
	{ PMR_INTEL_BOX("cbox", 0x3), .config_mask = SELECT | GENMASK_ULL(top_bit, 24), \
	  .fields = names }
#define ARB(mask, names, limits) \
	{ PMR_INTEL_BOX("arb", mask), .config_mask = SELECT | GENMASK_ULL(28, 24), \
	  .fields = names, .constraints = limits }
#define CLOCK \
	{ PMR_INTEL_BOX("clock", BIT_ULL(PMURING_FIXED)), .config_mask = PMR_UNCORE_EVENT, \
	  .fields = clock_fields }
#define IMC(more) \
	{ PMR_FREE_RUNNING_BOX("imc_free_running", pmr_imc_sources, \
			       BIT_ULL(PMR_IMC_READ) | BIT_ULL(PMR_IMC_WRITE) | (more)) }
/* clang-format on */

const struct pmr_rules pmr_snb_cbox = CBOX(28, fields);
const struct pmr_rules pmr_skl_cbox = CBOX(28, fields);
const struct pmr_rules pmr_icl_cbox = CBOX(28, fields);
const struct pmr_rules pmr_adl_cbox = CBOX(29, adl_fields);

const struct pmr_rules pmr_snb_arb = ARB(0x3, fields, arb_constraints);
const struct pmr_rules pmr_icl_arb = ARB(0x1, fields, NULL);
const struct pmr_rules pmr_adl_arb = ARB(0x3, adl_fields, arb_constraints);

const struct pmr_rules pmr_snb_clock = CLOCK;
const struct pmr_rules pmr_adl_clock = CLOCK;

const struct pmr_rules pmr_snb_imc = IMC(GENMASK_ULL(PMR_IMC_IO, PMR_IMC_GT));
const struct pmr_rules pmr_tgl_l_imc = IMC(BIT_ULL(PMR_IMC_TOTAL));
const struct pmr_rules pmr_tgl_imc = IMC(BIT_ULL(PMR_IMC_TOTAL));
