// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Describes what the Xeon uncore can count, from Sandy Bridge-EP on. Where Linux and Intel's
 * event lists limit an event to different counters, the narrower limit stands here.
 */
#include "uncore_server.h"

#define FIXED BIT_ULL(PMURING_FIXED)

#define EVENT PMR_UNCORE_EVENT
#define UMASK PMR_UNCORE_UMASK
#define EDGE PMR_UNCORE_EDGE
#define INVERT PMR_UNCORE_INVERT
#define EXT_SEL PMR_UNCORE_EXT_SEL
#define THRESH5 GENMASK_ULL(28, 24)
#define THRESH8 GENMASK_ULL(31, 24)
#define TID_EN BIT_ULL(19)

/* Ivy Bridge-EP has no invert bit. */
#define IVB_SELECT (EVENT | UMASK | EDGE)
#define SELECT (IVB_SELECT | INVERT)

/* clang-format off */
/* The macros that begin with [0] give the first entries of an array. */
#define FIELDS(event, umask, thresh) \
	[0] = { "event", event }, { "umask", umask }, { "edge", EDGE }, { "inv", INVERT }, \
	{ "thresh", thresh }
#define FILTER_FIELD(name, mask) { "filter_" name, mask, true }

#define FILTER(mask, match, bits) { mask, match, bits }
/* The event counts nothing while these bits are all clear. */
#define NEEDS(mask, match, bits) { mask, match, bits, bits }
/* clang-format on */

static const struct pmr_field plain_fields[] = { FIELDS(EVENT, UMASK, THRESH8), {} };

/* In a cache box, umask bit 6 asks for a node, and the TOR's umask bit 0 for an opcode. */

#define NEEDS_NID(code, nid) NEEDS(0x4000 | EVENT, 0x4000 | (code), nid)
/* clang-format off */
#define CBO_FILTERS(tid, state, nid, request, opcode) \
	[0] = FILTER(TID_EN, TID_EN, tid), NEEDS(EVENT, 0x34, state), NEEDS_NID(0x34, nid), \
	NEEDS_NID(0x35, nid), NEEDS_NID(0x36, nid), NEEDS_NID(0x37, nid), \
	{ 0x01ff, 0x0135, request, opcode }, { 0x01ff, 0x0136, request, opcode }
/* clang-format on */

static const struct pmr_constraint snbep_cbox_constraints[] = {
	PMR_EVENT_ON(0x01, 0x1),	PMR_EVENTS_ON(0x02, 0x07, 0x3),
	PMR_EVENT_ON(0x09, 0x3),	PMR_EVENT_ON(0x11, 0x1),
	PMR_EVENTS_ON(0x12, 0x14, 0x3), PMR_EVENTS_ON(0x1b, 0x1e, 0xc),
	PMR_EVENT_ON(0x1f, 0xe),	PMR_EVENT_ON(0x21, 0x3),
	PMR_EVENT_ON(0x23, 0x3),	PMR_EVENT_ON(0x36, 0x1),
	PMR_EVENTS_ON(0x31, 0x39, 0x3), PMR_EVENT_ON(0x3b, 0x1),
	PMR_EVENT_ON(0x3c, 0x3),	{},
};

#define SNBEP_TID GENMASK_ULL(4, 0)
#define SNBEP_NID GENMASK_ULL(17, 10)
#define SNBEP_STATE GENMASK_ULL(22, 18)
#define SNBEP_OPCODE GENMASK_ULL(31, 23)

static const struct pmr_field snbep_cbox_fields[] = {
	FIELDS(EVENT, UMASK, THRESH8),
	{ "tid_en", TID_EN },
	FILTER_FIELD("tid", SNBEP_TID),
	FILTER_FIELD("nid", SNBEP_NID),
	FILTER_FIELD("state", SNBEP_STATE),
	FILTER_FIELD("opc", SNBEP_OPCODE),
	{},
};

static const struct pmr_filter snbep_cbox_filters[] = {
	CBO_FILTERS(SNBEP_TID, SNBEP_STATE, SNBEP_NID, SNBEP_OPCODE, SNBEP_OPCODE),
	{},
};

const struct pmr_rules pmr_snbep_cbox = {
	PMR_INTEL_BOX("cbox", 0xf),
	.config_mask = SELECT | THRESH8 | TID_EN,
	.config1_mask = SNBEP_TID | SNBEP_NID | SNBEP_STATE | SNBEP_OPCODE,
	.constraints = snbep_cbox_constraints,
	.filters = snbep_cbox_filters,
	.fields = snbep_cbox_fields,
};

#define IVBEP_LINK GENMASK_ULL(8, 5)
#define IVBEP_STATE GENMASK_ULL(22, 17)
#define IVBEP_NID GENMASK_ULL(47, 32)
#define IVBEP_OPCODE GENMASK_ULL(60, 52)
#define IVBEP_REQUEST GENMASK_ULL(63, 52) /* the opcode and its three qualifiers */

/* clang-format off */
#define CBO_FIELDS(tid, link, state) { \
	FIELDS(EVENT, UMASK, THRESH8), { "tid_en", TID_EN }, FILTER_FIELD("tid", tid), \
	FILTER_FIELD("link", link), FILTER_FIELD("state", state), FILTER_FIELD("nid", IVBEP_NID), \
	FILTER_FIELD("opc", IVBEP_OPCODE), FILTER_FIELD("c6", BIT_ULL(61)), \
	FILTER_FIELD("nc", BIT_ULL(62)), FILTER_FIELD("isoc", BIT_ULL(63)), {} }
/* clang-format on */

static const struct pmr_field ivbep_cbox_fields[] = CBO_FIELDS(SNBEP_TID, IVBEP_LINK, IVBEP_STATE);

static const struct pmr_filter ivbep_cbox_filters[] = {
	CBO_FILTERS(SNBEP_TID, IVBEP_STATE, IVBEP_NID, IVBEP_REQUEST, IVBEP_OPCODE),
	FILTER(0x10ff, 0x1031, IVBEP_LINK),
	{},
};

const struct pmr_rules pmr_ivbep_cbox = {
	PMR_INTEL_BOX("cbox", 0xf),
	.config_mask = IVB_SELECT | THRESH8 | TID_EN,
	.config1_mask = SNBEP_TID | IVBEP_LINK | IVBEP_STATE | IVBEP_NID | IVBEP_REQUEST,
	.constraints = snbep_cbox_constraints,
	.filters = ivbep_cbox_filters,
	.fields = ivbep_cbox_fields,
};

#define HSX_TID GENMASK_ULL(5, 0)
#define HSX_LINK GENMASK_ULL(8, 6)
#define HSX_STATE GENMASK_ULL(23, 17)

static const struct pmr_field hsx_cbox_fields[] = CBO_FIELDS(HSX_TID, HSX_LINK, HSX_STATE);

static const struct pmr_filter hsx_cbox_filters[] = {
	CBO_FILTERS(HSX_TID, HSX_STATE, IVBEP_NID, IVBEP_REQUEST, IVBEP_OPCODE),
	NEEDS_NID(0x28, IVBEP_NID),
	NEEDS_NID(0x29, IVBEP_NID),
	NEEDS_NID(0x2a, IVBEP_NID),
	NEEDS_NID(0x32, IVBEP_NID),
	NEEDS_NID(0x33, IVBEP_NID),
	NEEDS(0x80ff, 0x8033, IVBEP_NID), /* Only Intel's list has this. */
	FILTER(0xffff, 0x0135, HSX_LINK),
	{},
};

static const struct pmr_constraint hsx_cbox_constraints[] = {
	PMR_EVENT_ON(0x01, 0x1), PMR_EVENT_ON(0x09, 0x1),
	PMR_EVENT_ON(0x11, 0x1), PMR_EVENT_ON(0x36, 0x1),
	PMR_EVENT_ON(0x38, 0x3), PMR_EVENT_ON(0x3b, 0x1),
	PMR_EVENT_ON(0x3e, 0x1), {},
};

static const struct pmr_constraint bdx_cbox_constraints[] = {
	PMR_EVENT_ON(0x09, 0x3),
	PMR_EVENT_ON(0x11, 0x1),
	PMR_EVENT_ON(0x36, 0x1),
	PMR_EVENT_ON(0x3e, 0x1),
	{},
};

#define HSX_CBOX(limits)                                                                    \
	PMR_INTEL_BOX("cbox", 0xf),                                                         \
		.config_mask = SELECT | THRESH8 | TID_EN,                                   \
		.config1_mask = HSX_TID | HSX_LINK | HSX_STATE | IVBEP_NID | IVBEP_REQUEST, \
		.constraints = limits, .filters = hsx_cbox_filters, .fields = hsx_cbox_fields

const struct pmr_rules pmr_hsx_cbox = { HSX_CBOX(hsx_cbox_constraints) };
const struct pmr_rules pmr_bdx_cbox = { HSX_CBOX(bdx_cbox_constraints) };

#define SKX_TID GENMASK_ULL(8, 0)
#define SKX_LINK GENMASK_ULL(12, 9)
#define SKX_STATE GENMASK_ULL(26, 17)
#define SKX_TARGET GENMASK_ULL(33, 32) /* remote and local memory */
#define SKX_NEAR GENMASK_ULL(37, 36) /* near memory, and all other */
#define SKX_REQUEST \
	(SKX_TARGET | SKX_NEAR | BIT_ULL(35) | GENMASK_ULL(60, 41) | GENMASK_ULL(63, 62))

static const struct pmr_field skx_cha_fields[] = {
	FIELDS(EVENT, UMASK, THRESH8),
	{ "tid_en", TID_EN },
	FILTER_FIELD("tid", SKX_TID),
	FILTER_FIELD("link", SKX_LINK),
	FILTER_FIELD("state", SKX_STATE),
	FILTER_FIELD("rem", BIT_ULL(32)),
	FILTER_FIELD("loc", BIT_ULL(33)),
	FILTER_FIELD("all_op", BIT_ULL(35)),
	FILTER_FIELD("nm", BIT_ULL(36)),
	FILTER_FIELD("not_nm", BIT_ULL(37)),
	FILTER_FIELD("opc0", GENMASK_ULL(50, 41)),
	FILTER_FIELD("opc1", GENMASK_ULL(60, 51)),
	FILTER_FIELD("nc", BIT_ULL(62)),
	FILTER_FIELD("isoc", BIT_ULL(63)),
	{},
};

static const struct pmr_filter skx_cha_filters[] = {
	FILTER(TID_EN, TID_EN, SKX_TID),
	NEEDS(EVENT, 0x34, SKX_STATE),
	{ EVENT, 0x35, SKX_REQUEST, SKX_TARGET },
	{ EVENT, 0x36, SKX_REQUEST, SKX_TARGET },
	NEEDS(EVENT, 0x35, SKX_NEAR),
	NEEDS(EVENT, 0x36, SKX_NEAR),
	FILTER(EVENT, 0x38, SKX_TID | SKX_LINK),
	FILTER(EVENT, 0x3b, SKX_TID | SKX_LINK),
	{},
};

static const struct pmr_constraint skx_cha_constraints[] = {
	PMR_EVENT_ON(0x11, 0x1),
	PMR_EVENT_ON(0x36, 0x1),
	PMR_EVENT_ON(0x3b, 0x1),
	{},
};

const struct pmr_rules pmr_skx_cha = {
	PMR_INTEL_BOX("cha", 0xf),
	.config_mask = SELECT | THRESH8 | TID_EN,
	.config1_mask = SKX_TID | SKX_LINK | SKX_STATE | SKX_REQUEST,
	.constraints = skx_cha_constraints,
	.filters = skx_cha_filters,
	.fields = skx_cha_fields,
};

/* From Ice Lake on, what the filters selected is part of a longer umask. */
static const struct pmr_constraint icx_cha_constraints[] = {
	PMR_EVENT_ON(0x11, 0x1),
	PMR_EVENT_ON(0x36, 0x1),
	{},
};

#define ICX_UMASK_EXT GENMASK_ULL(57, 32)

static const struct pmr_field icx_cha_fields[] = {
	FIELDS(EVENT, UMASK | ICX_UMASK_EXT, THRESH8),
	{ "tid_en", TID_EN },
	FILTER_FIELD("tid", SKX_TID),
	{},
};

static const struct pmr_filter icx_cha_filters[] = { FILTER(TID_EN, TID_EN, SKX_TID), {} };

const struct pmr_rules pmr_icx_cha = {
	PMR_INTEL_BOX("cha", 0xf),  .config_mask = SELECT | ICX_UMASK_EXT | THRESH8 | TID_EN,
	.config1_mask = SKX_TID,    .constraints = icx_cha_constraints,
	.filters = icx_cha_filters, .fields = icx_cha_fields,
};

#define SPR_UMASK_EXT GENMASK_ULL(63, 32)
#define SPR_TID_EN BIT_ULL(16)
#define SPR_TID GENMASK_ULL(9, 0)

static const struct pmr_field spr_cha_fields[] = {
	FIELDS(EVENT, UMASK | SPR_UMASK_EXT, THRESH8),
	{ "tid_en", SPR_TID_EN },
	FILTER_FIELD("tid", SPR_TID),
	{},
};

static const struct pmr_filter spr_cha_filters[] = { FILTER(SPR_TID_EN, SPR_TID_EN, SPR_TID), {} };

const struct pmr_rules pmr_spr_cha = {
	PMR_INTEL_BOX("cha", 0xf),  .config_mask = SELECT | SPR_UMASK_EXT | THRESH8 | SPR_TID_EN,
	.config1_mask = SPR_TID,    .constraints = icx_cha_constraints,
	.filters = spr_cha_filters, .fields = spr_cha_fields,
};

/*
 * In the power control unit up to Ivy Bridge-EP, bit 21 is a ninth bit of the event.
 * Linux masks it off and so counts another event; Intel's lists and PCM set it.
 * Linux's occ_edge format claims bits 51:14, but its mask has bit 31.
 */

#define OCC_SEL GENMASK_ULL(15, 14)
#define PCU_SELECT (EVENT | OCC_SEL | EDGE | THRESH5 | GENMASK_ULL(31, 30))
#define BAND(n) (0xffULL << 8 * (n))

#define PCU_FIELDS(event, occ_edge)                                                                \
	[0] = { "event", event }, { "occ_sel", OCC_SEL }, { "umask", UMASK }, { "edge", EDGE },    \
	{ "inv", INVERT }, { "thresh", THRESH5 }, { "occ_invert", BIT_ULL(30) },                   \
	{ occ_edge, BIT_ULL(31) }, FILTER_FIELD("band0", BAND(0)), FILTER_FIELD("band1", BAND(1)), \
	FILTER_FIELD("band2", BAND(2)), FILTER_FIELD("band3", BAND(3))

static const struct pmr_field snbep_pcu_fields[] = { PCU_FIELDS(EVENT | EXT_SEL, "occ_edge"), {} };
static const struct pmr_field hsx_pcu_fields[] = { PCU_FIELDS(EVENT, "occ_edge"), {} };
static const struct pmr_field skx_pcu_fields[] = { PCU_FIELDS(EVENT, "occ_edge_det"), {} };

/* Each band has a byte, as in Intel's lists. From Haswell on, Linux shifts by bits instead. */
static const struct pmr_filter pcu_filters[] = {
	FILTER(EVENT | EXT_SEL, 0x0b, BAND(0)),
	FILTER(EVENT | EXT_SEL, 0x0c, BAND(1)),
	FILTER(EVENT | EXT_SEL, 0x0d, BAND(2)),
	FILTER(EVENT | EXT_SEL, 0x0e, BAND(3)),
	{},
};

/* Counter 0 cannot count an occupancy, which event bit 7 asks for. */
static const struct pmr_constraint bdx_pcu_constraints[] = { PMR_EVENTS_ON(0x80, 0xff, 0xe), {} };

#define PCU(bits, names)                                                                       \
	PMR_INTEL_BOX("pcu", 0xf), .config_mask = PCU_SELECT | (bits),                         \
				   .config1_mask = GENMASK_ULL(31, 0), .filters = pcu_filters, \
				   .fields = names

const struct pmr_rules pmr_snbep_pcu = { PCU(EXT_SEL | INVERT, snbep_pcu_fields) };
const struct pmr_rules pmr_ivbep_pcu = { PCU(EXT_SEL, snbep_pcu_fields) };
const struct pmr_rules pmr_hsx_pcu = { PCU(INVERT, hsx_pcu_fields) };
const struct pmr_rules pmr_skx_pcu = { PCU(INVERT, skx_pcu_fields) };

const struct pmr_rules pmr_bdx_pcu = {
	PCU(INVERT, hsx_pcu_fields),
	.constraints = bdx_pcu_constraints,
};

static const struct pmr_constraint spr_pcu_constraints[] = { PMR_EVENT_ON(0x06, 0x1), {} };

const struct pmr_rules pmr_spr_pcu = {
	PMR_INTEL_BOX("pcu", 0xf),
	.config_mask = SELECT | THRESH8,
	.constraints = spr_pcu_constraints,
	.fields = plain_fields,
};

/* The UBox's fixed counter is the uncore clock. */

static const struct pmr_field snbep_ubox_fields[] = { FIELDS(EVENT | EXT_SEL, UMASK, THRESH5), {} };
static const struct pmr_field ubox_fields[] = { FIELDS(EVENT, UMASK, THRESH5), {} };

/* Linux's format puts the core in bit 5 alone, but its mask has bits 5:1. */
static const struct pmr_field hsx_ubox_fields[] = {
	FIELDS(EVENT, UMASK, THRESH5),
	FILTER_FIELD("tid", BIT_ULL(0)),
	FILTER_FIELD("cid", GENMASK_ULL(5, 1)),
	{},
};

static const struct pmr_filter hsx_ubox_filters[] = { FILTER(EVENT, 0x41, GENMASK_ULL(5, 0)), {} };

#define UBOX(bits, names) \
	PMR_INTEL_BOX("ubox", 0x3 | FIXED), .config_mask = (bits) | THRESH5, .fields = names

const struct pmr_rules pmr_snbep_ubox = { UBOX(SELECT | EXT_SEL, snbep_ubox_fields) };
const struct pmr_rules pmr_ivbep_ubox = { UBOX(IVB_SELECT, ubox_fields) };
const struct pmr_rules pmr_bdx_ubox = { UBOX(SELECT, ubox_fields) };

const struct pmr_rules pmr_hsx_ubox = {
	UBOX(SELECT, hsx_ubox_fields),
	.config1_mask = GENMASK_ULL(5, 0),
	.filters = hsx_ubox_filters,
};

/* Each I/O stack has a programmable box, and free-running counters beside it. */

#define IIO_THRESH GENMASK_ULL(35, 24)

static const struct pmr_field skx_iio_fields[] = {
	FIELDS(EVENT, UMASK, IIO_THRESH),
	{ "ch_mask", GENMASK_ULL(43, 36) },
	{ "fc_mask", GENMASK_ULL(46, 44) },
	{},
};

static const struct pmr_field icx_iio_fields[] = {
	FIELDS(EVENT, UMASK, IIO_THRESH),
	{ "ch_mask", GENMASK_ULL(47, 36) },
	{ "fc_mask", GENMASK_ULL(50, 48) },
	{},
};

#define IIO_CONSTRAINTS                                                                  \
	[0] = PMR_EVENT_ON(0x83, 0x3), PMR_EVENT_ON(0x88, 0xc), PMR_EVENT_ON(0xc0, 0xc), \
	PMR_EVENT_ON(0xc5, 0xc), PMR_EVENT_ON(0xd5, 0xc)

static const struct pmr_constraint skx_iio_constraints[] = {
	IIO_CONSTRAINTS,
	PMR_EVENT_ON(0x95, 0xc),
	PMR_EVENT_ON(0xd4, 0xc),
	{},
};

static const struct pmr_constraint icx_iio_constraints[] = { IIO_CONSTRAINTS,
							     PMR_EVENTS_ON(0x02, 0x03, 0x3),
							     {} };

static const struct pmr_constraint spr_iio_constraints[] = {
	IIO_CONSTRAINTS,
	PMR_EVENTS_ON(0x02, 0x03, 0x3),
	PMR_EVENTS_ON(0x40, 0x41, 0x1),
	{},
};

static const struct pmr_constraint gnr_iio_constraints[] = {
	IIO_CONSTRAINTS,
	PMR_EVENTS_ON(0x02, 0x03, 0x3),
	PMR_EVENT_ON(0x84, 0x3),
	PMR_EVENT_ON(0xc1, 0xc),
	{},
};

#define IIO(top_bit, names, limits)                                                  \
	PMR_INTEL_BOX("iio", 0xf), .config_mask = SELECT | GENMASK_ULL(top_bit, 24), \
				   .fields = names, .constraints = limits

const struct pmr_rules pmr_skx_iio = { IIO(46, skx_iio_fields, skx_iio_constraints) };
const struct pmr_rules pmr_icx_iio = { IIO(50, icx_iio_fields, icx_iio_constraints) };
const struct pmr_rules pmr_spr_iio = { IIO(50, icx_iio_fields, spr_iio_constraints) };
const struct pmr_rules pmr_gnr_iio = { IIO(50, icx_iio_fields, gnr_iio_constraints) };

static const char *const iio_sources[] = {
	"ioclk",	"bw_in_port0",	"bw_in_port1",	"bw_in_port2", "bw_in_port3",
	"bw_in_port4",	"bw_in_port5",	"bw_in_port6",	"bw_in_port7", "bw_out_port0",
	"bw_out_port1", "bw_out_port2", "bw_out_port3", NULL,
};

#define IIO_FREE(mask) \
	PMR_FREE_RUNNING_BOX("iio_free_running", iio_sources, BIT_ULL(PMR_IIO_CLOCK) | (mask))

const struct pmr_rules pmr_skx_iio_free = { IIO_FREE(0xf << PMR_IIO_IN | 0xf << PMR_IIO_OUT) };
/* Intel's lists name outbound counters here too. Linux offers none, and neither do we. */
const struct pmr_rules pmr_icx_iio_free = { IIO_FREE(0xff << PMR_IIO_IN) };
const struct pmr_rules pmr_spr_iio_free = { IIO_FREE(0xff << PMR_IIO_IN) };
const struct pmr_rules pmr_gnr_iio_free = { IIO_FREE(0xff << PMR_IIO_IN) };

/* A memory channel's fixed counter is the DRAM clock. */

#define IMC(bits) \
	PMR_INTEL_BOX("imc", 0xf | FIXED), .config_mask = (bits) | THRESH8, .fields = plain_fields

const struct pmr_rules pmr_snbep_imc = { IMC(SELECT) };
const struct pmr_rules pmr_ivbep_imc = { IMC(IVB_SELECT) };
const struct pmr_rules pmr_hsx_imc = { IMC(SELECT) };
const struct pmr_rules pmr_bdx_imc = { IMC(SELECT) };
const struct pmr_rules pmr_skx_imc = { IMC(SELECT) };
const struct pmr_rules pmr_icx_imc = { IMC(SELECT) };
const struct pmr_rules pmr_spr_imc = { IMC(SELECT) };

const struct pmr_rules pmr_icx_imc_free = {
	PMR_FREE_RUNNING_BOX("imc_free_running", pmr_imc_sources,
			     BIT_ULL(PMR_IMC_READ) | BIT_ULL(PMR_IMC_WRITE) |
				     BIT_ULL(PMR_IMC_DCLK)),
};
