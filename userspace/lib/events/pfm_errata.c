// SPDX-License-Identifier: MIT
/*
 * This file lists the names that libpfm4 4.13 encodes otherwise than Intel's lists do. Each row
 * holds only while libpfm4 gives the wrong code, so a release that has mended it is left alone.
 */
#include <ctype.h>

#include "core.h"
#include "message.h"
#include "pfm_errata.h"
#include "pfm_pmus.h"
#include "syntax.h"
#include "uncore_intel.h"

#define PEBS 0
#define NEHALEM "nhm nhm_ex "
#define WESTMERE "wsm wsm_dp "
#define SANDY "snb snb_ep "
#define IVY "ivb ivb_ep "
#define HASWELL_BROADWELL "hsw hsw_ep bdw bdw_ep "
#define SKYLAKE "skl skx clx "
#define ICE_LAKE "icl icx "
#define SAPPHIRE "spr "

/* clang-format off */
static const struct erratum {
	const char *pmus; /* They have blanks between them. */
	const char *name;
	u32 wrong;
	u32 right;
	u8 config1;
	u32 flags; /* The model must have these. */
} errata[] = {
	/* These have a wrong event code, which counts something unrelated. */
	{ NEHALEM, "MACRO_INSTS.FUSIONS_DECODED", 0x01d0, 0x01a6 },
	{ "glm", "CPU_CLK_UNHALTED.REF", 0x0100, 0x013c },
	{ "glm", "CPU_CLK_UNHALTED.CORE_P", 0x0000, 0x003c },
	{ ICE_LAKE, "MEM_LOAD_MISC_RETIRED.UC", 0x04c4, 0x04d4 },
	{ ICE_LAKE SAPPHIRE, "TOPDOWN.BACKEND_BOUND_SLOTS", 0x0200, 0x02a4 },
	{ SAPPHIRE, "TOPDOWN.BAD_SPEC_SLOTS", 0x0400, 0x04a4 },
	{ ICE_LAKE SAPPHIRE, "TOPDOWN.BR_MISPREDICT_SLOTS", 0x0800, 0x08a4 },
	{ SAPPHIRE, "TOPDOWN.MEMORY_BOUND_SLOTS", 0x1000, 0x10a4 },

	/* The frontend register's value has taken the umask's place. */
	{ SAPPHIRE, "INT_MISC.UNKNOWN_BRANCH_CYCLES", 0x07ad, 0x40ad, 0x7 },
	{ SAPPHIRE, "UOPS_RETIRED.MS", 0x08c2, 0x04c2, 0x8 },

	/* This is taken for the offcore event that had its code on earlier CPUs. */
	{ SAPPHIRE, "EXE.AMX_BUSY", 0x02b7, 0x02b7 },

	/* These have another umask. */
	{ IVY, "MOVE_ELIMINATION.INT_ELIMINATED", 0x0458, 0x0158 },
	{ IVY, "MOVE_ELIMINATION.INT_NOT_ELIMINATED", 0x0158, 0x0458 },
	{ "ivb_ep", "MEM_LOAD_UOPS_LLC_MISS_RETIRED.LOCAL_DRAM", 0x01d3, 0x03d3 },
	{ HASWELL_BROADWELL, "L2_RQSTS.L2_PF_MISS", 0x3824, 0x3024 },
	{ HASWELL_BROADWELL, "L2_RQSTS.L2_PF_HIT", 0xd824, 0xd024 },
	{ HASWELL_BROADWELL, "L2_RQSTS.DEMAND_DATA_RD_HIT", 0x4124, 0xc124 },
	{ HASWELL_BROADWELL, "L2_RQSTS.RFO_HIT", 0x4224, 0xc224 },
	{ HASWELL_BROADWELL, "L2_RQSTS.CODE_RD_HIT", 0x4424, 0xc424 },
	{ SKYLAKE, "UOPS_RETIRED.STALL_CYCLES", 0x018001c2, 0x018002c2 },
	{ SAPPHIRE, "MEM_TRANS_RETIRED.STORE_SAMPLE", 0x03cd, 0x02cd },

	/* These have another counter mask. */
	{ HASWELL_BROADWELL, "UOPS_RETIRED.TOTAL_CYCLES", 0x0a8001c2, 0x108001c2 },
	{ SKYLAKE, "UOPS_RETIRED.TOTAL_CYCLES", 0x0a8001c2, 0x108002c2 },
	{ SAPPHIRE, "ARITH.IDIV_ACTIVE", 0x08b0, 0x010008b0 },
	{ SAPPHIRE, "ARITH.INT_DIVIDER_ACTIVE", 0x08b0, 0x010008b0 },
	{ "knl knm", "PAGE_WALKS.D_SIDE_WALKS", 0x01040105, 0x040105 },
	{ "knl knm", "PAGE_WALKS.I_SIDE_WALKS", 0x01040205, 0x040205 },
	{ "knl knm", "PAGE_WALKS.WALKS", 0x01040305, 0x040305 },

	/* Westmere-EX gets the table of Westmere-EP. */
	{ WESTMERE, "MEM_UNCORE_RETIRED.REMOTE_DRAM", 0x100f, 0x200f, 0, PMR_MODEL_EX },
	{ WESTMERE, "UOPS_EXECUTED.CORE_STALL_COUNT", 0x01a43fb1, 0x01843fb1, 0, PMR_MODEL_EX },
	{ WESTMERE, "UOPS_EXECUTED.CORE_STALL_COUNT_NO_PORT5", 0x01a41fb1, 0x01841fb1, 0,
	  PMR_MODEL_EX },

	/* The architectural umask and the one that PEBS can sample have changed places. */
	{ NEHALEM WESTMERE, "BR_INST_RETIRED.ALL_BRANCHES", 0x00c4, 0x04c4 },
	{ WESTMERE, "BR_MISP_RETIRED.ALL_BRANCHES", 0x00c5, 0x04c5 },
	{ SANDY, "BR_INST_RETIRED.ALL_BRANCHES", 0x04c4, 0x00c4 },
	{ SANDY, "BR_MISP_RETIRED.ALL_BRANCHES", 0x04c5, 0x00c5 },
	{ NEHALEM, "INST_RETIRED.ANY_P", 0x00c0, 0x01c0 },
	{ WESTMERE SAPPHIRE, "INST_RETIRED.ANY", 0x01c0, 0x00c0 },

	/* libpfm4 does not tell events that need PEBS from those that allow it. */
	{ SANDY IVY HASWELL_BROADWELL SKYLAKE, "INST_RETIRED.PREC_DIST", 0x01c0, PEBS },
	{ SANDY IVY, "MEM_TRANS_RETIRED.PRECISE_STORE", 0x02cd, PEBS },
	{ SKYLAKE, "RTM_RETIRED.ABORTED", 0x04c9, PEBS },
	{ "slm", "BR_INST_RETIRED.ALL_TAKEN_BRANCHES", 0x80c4, PEBS },
};

/* clang-format on */

/* In the uncore, libpfm4 gives some names these codes, which Intel's list gives to other events. */
static const struct dispute {
	const char *pmu;
	u64 mask;
	u64 first;
	u64 last;
} disputes[] = {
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

/* libpfm4's "any state" is still Haswell's seven bits, and misses Skylake's forward state. */
#define HSX_ALL_STATES GENMASK_ULL(23, 17)
#define SKX_FORWARD_STATE BIT_ULL(24)

/* @typed may be in libpfm4's spelling, with modifiers after it. */
static bool is_named(const char *typed, const char *name)
{
	for (; *name; name++, typed++)
		if (toupper((unsigned char)*typed) != *name && !(*typed == ':' && *name == '.'))
			return false;
	return !*typed || *typed == ':';
}

int pmr_pfm_correct(const struct pmr_name *name, struct pmuring_event *event,
		    struct pmr_error *error)
{
	const u64 kept = PMR_SEL_RINGS | PMR_SEL_IN_TX | PMR_SEL_IN_TX_CP;
	const char *pmu = name->pfm_pmu->name;

	for (const struct dispute *row = disputes; row < disputes + ARRAY_SIZE(disputes); row++)
		if (!strcmp(row->pmu, pmu) && (event->config & row->mask) >= row->first &&
		    (event->config & row->mask) <= row->last)
			return pmr_fail(
				error, EINVAL,
				"libpfm4 and Intel disagree on its encoding; " PMR_USE_PERFMON);
	if (!strcmp(pmu, "skx_unc_cha0") && event->config1 == HSX_ALL_STATES)
		event->config1 |= SKX_FORWARD_STATE;

	for (const struct erratum *row = errata; row < errata + ARRAY_SIZE(errata); row++) {
		if ((event->config & ~kept) != row->wrong || !is_named(name->name, row->name) ||
		    !pmr_is_among(pmu, row->pmus) || !pmr_model_has(&name->set->model, row->flags))
			continue;
		if (row->right == PEBS)
			return pmr_fail(error, EOPNOTSUPP, PMR_NEEDS_PEBS);
		event->config = (event->config & kept) | row->right;
		event->config1 = row->config1;
		break;
	}
	return 0;
}
