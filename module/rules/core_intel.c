// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Describes the designs of Intel's core PMUs. A constraint holds wherever Linux's driver or
 * Intel's event list gives it, since an event on a wrong counter miscounts without any fault.
 */
#include "core.h"
#include "core_intel.h"

/* clang-format off */
#define ROWS(...) __VA_ARGS__
#define EVENTS(first, last, counters) { PMR_SEL_EVENT, first, last, counters }
#define EVENT(event, counters) EVENTS(event, event, counters)
#define CODE(code, counters) { PMR_SEL_CODE, code, code, counters }
/* This matches an event whenever its umask has these bits. */
#define CODE_BITS(code, counters) { PMR_SEL_EVENT | (code), code, code, counters }
#define ANY_COUNTER PMR_GENERAL_MASK
/* This constrains an event only when it counts cycles, through a counter mask. */
#define CODE_MASKED(code, counters) \
	ROWS({ PMR_SEL_CODE | PMR_SEL_CMASK, code, code, ANY_COUNTER }, CODE(code, counters))
#define UOP_CYCLES \
	ROWS(CODE_MASKED(0x010e, 0xf), CODE_MASKED(0x01c2, 0xf), CODE_MASKED(0x01b1, 0xf))

/* On big cores with more than four counters, many events count only on the first four. */
static const struct pmr_constraint unknown_constraints[] = {
	CODE(0x003c, ANY_COUNTER), CODE(0x00c0, ANY_COUNTER), CODE(0x013c, ANY_COUNTER),
	CODE(0x4f2e, ANY_COUNTER), CODE(0x412e, ANY_COUNTER), CODE(0x00c4, ANY_COUNTER),
	CODE(0x00c5, ANY_COUNTER), CODE(0x01a4, ANY_COUNTER), EVENTS(0x00, 0xff, 0xf), {},
};

static const struct pmr_constraint core2_constraints[] = {
	EVENT(0x10, 0x1), EVENTS(0x11, 0x13, 0x2), EVENT(0x14, 0x1), EVENT(0x18, 0x1),
	EVENT(0x19, 0x2), EVENT(0xa1, 0x1), EVENT(0xc9, 0x1), EVENT(0xcb, 0x1), {},
};

static const struct pmr_constraint nehalem_constraints[] = {
	EVENTS(0x40, 0x43, 0x3), EVENT(0x48, 0x3), EVENT(0x4c, 0x3), EVENT(0x4e, 0x3),
	EVENTS(0x51, 0x53, 0x3), EVENT(0x63, 0x3), EVENT(0xb7, 0x4), {},
};

#define WESTMERE \
	ROWS(EVENT(0x4c, 0x3), EVENT(0x4e, 0x3), EVENTS(0x51, 0x52, 0x3), EVENT(0x60, 0x1), \
	     EVENT(0x63, 0x3), EVENT(0xb3, 0x1))

static const struct pmr_constraint westmere_constraints[] = { WESTMERE, {} };
static const struct pmr_constraint westmere_ex_constraints[] = { WESTMERE, EVENT(0xb7, 0x4), {} };

/* From here to Skylake, counters 4 to 7 appear when Hyper-Threading is off. */
#define SANDY_BRIDGE_ON \
	ROWS(CODE(0x01c0, 0x2), EVENT(0xcd, 0x8), CODE(0x023c, 0xf), CODE(0x0279, 0xf), \
	     EVENT(0x9c, 0xf), EVENT(0xb7, 0xf), EVENT(0xbb, 0xf), CODE(0x04c4, 0xf), \
	     CODE(0x04c5, 0xf), CODE(0x1eca, 0xf), EVENTS(0xd0, 0xd3, 0xf))

static const struct pmr_constraint sandy_bridge_constraints[] = {
	SANDY_BRIDGE_ON, EVENT(0x48, 0x4), CODE(0x02a3, 0x4), CODE(0x06a3, 0x4),
	CODE(0x04a3, 0xf), CODE(0x05a3, 0xf), EVENT(0xd4, 0xf), UOP_CYCLES, {},
};

#define IVY_BRIDGE_ON \
	ROWS(SANDY_BRIDGE_ON, CODE(0x0148, 0x4), CODE_BITS(0x08a3, 0x4), CODE(0x02a3, 0xf), \
	     CODE_BITS(0x04a3, 0xf), EVENT(0xbc, 0xf), EVENT(0xc9, 0xf))

static const struct pmr_constraint ivy_bridge_constraints[] = { IVY_BRIDGE_ON, UOP_CYCLES, {} };

/* Broadwell's upper counters are reported to stay at zero when they count user mode alone. */
static const struct pmr_constraint broadwell_constraints[] = {
	IVY_BRIDGE_ON, EVENT(0xa0, 0xf), EVENT(0xc7, 0xf),
	{ PMR_SEL_RINGS, PMR_SEL_USR, PMR_SEL_USR, 0xf }, UOP_CYCLES, {},
};

static const struct pmr_constraint skylake_constraints[] = {
	CODE(0x01c0, 0x2), CODE(0x14a3, 0xf), EVENT(0xb7, 0xf), EVENT(0xbb, 0xf),
	CODE(0x04c4, 0xf), CODE(0x04c5, 0xf), EVENT(0xc6, 0xf), EVENT(0xcd, 0xf),
	EVENTS(0xd0, 0xd4, 0xf), {},
};

static const struct pmr_constraint ice_lake_constraints[] = {
	EVENTS(0x03, 0x0a, 0xf), EVENTS(0x1f, 0x28, 0xf), EVENT(0x32, 0xf),
	EVENTS(0x48, 0x56, 0xf), EVENTS(0x60, 0x8b, 0xf),
	CODE(0x04a3, ANY_COUNTER), CODE(0x10a3, ANY_COUNTER), CODE(0x14a3, ANY_COUNTER),
	EVENT(0xa3, 0xf), EVENTS(0xa8, 0xb0, 0xf), EVENTS(0xb7, 0xbd, 0xf),
	EVENTS(0xd0, 0xe6, 0xf), EVENTS(0xef, 0xf4, 0xf), {},
};

static const struct pmr_constraint golden_cove_constraints[] = {
	EVENT(0x2e, ANY_COUNTER), EVENT(0x3c, ANY_COUNTER), EVENTS(0x01, 0x8f, 0xf),
	CODE_BITS(0x01a3, 0xf), CODE_BITS(0x02a3, 0xf), CODE_BITS(0x08a3, 0xf),
	CODE(0x04a4, 0x1), CODE(0x08a4, 0x1), CODE(0x02cd, 0x1), EVENT(0xce, 0x1),
	EVENTS(0xd0, 0xdf, 0xf), {},
};

#define LION_COVE_ON \
	ROWS(CODE(0x04a4, 0x1), CODE(0x08a4, 0x1), CODE(0x10a4, 0x8), CODE(0x01b1, 0x8), \
	     CODE(0x02cd, 0x3), EVENT(0x20, 0xf), EVENTS(0xd0, 0xdf, 0xf))

static const struct pmr_constraint lion_cove_constraints[] = {
	CODE(0x87d0, ANY_COUNTER), LION_COVE_ON, EVENTS(0x2a, 0x2b, 0xf), EVENT(0x48, 0x4),
	EVENT(0x75, 0x4), CODE(0x08a3, 0x4), CODE(0x0ca3, 0x4), CODE(0x00e0, 0xf), {},
};

/* These count only what an off-module response register chooses, and we program none. */
#define OFF_MODULE(event) \
	ROWS(CODE(0x0100 | (event), 0), CODE(0x0200 | (event), 0), CODE(0x0400 | (event), 0), \
	     CODE(0x0800 | (event), 0))

static const struct pmr_constraint coyote_cove_constraints[] = {
	OFF_MODULE(0x2a), OFF_MODULE(0x4f), OFF_MODULE(0xd6), LION_COVE_ON, CODE(0x0446, 0xf),
	CODE(0x0846, 0xf), CODE(0x0847, 0xf), EVENT(0x48, 0xf), EVENT(0x75, 0xf), CODE(0x0176, 0xf),
	EVENT(0x79, 0xf), CODE(0x01b2, 0xf), CODE(0x02b2, 0xf), EVENT(0xce, 0x1), {},
};

static const struct pmr_constraint arctic_wolf_constraints[] = {
	OFF_MODULE(0xb7), CODE(0x0175, 0x1), CODE(0x0275, 0x2), CODE(0x21d3, 0x1),
	CODE(0x22d3, 0x1), {},
};

#define OFFCORE0(code, valid) { code, PMR_EXTRA_OFFCORE0, valid }
#define OFFCORE1(code, valid) { code, PMR_EXTRA_OFFCORE1, valid }
#define FRONTEND(code, valid) { code, PMR_EXTRA_FRONTEND, valid }
#define OFFCORE_B7(valid) ROWS(OFFCORE0(0x01b7, valid), OFFCORE1(0x01bb, valid))
#define OFFCORE_2A(valid) ROWS(OFFCORE0(0x012a, valid), OFFCORE1(0x012b, valid))
#define OFFCORE_ATOM(valid0, valid1) ROWS(OFFCORE0(0x01b7, valid0), OFFCORE1(0x02b7, valid1))
#define FRONTEND_REDWOOD_ON \
	ROWS(FRONTEND(0x02c6, 0x9), FRONTEND(0x03c6, 0x7fff1f), FRONTEND(0x04c2, 0x8))

static const struct pmr_extra_rule nehalem_extras[] = { OFFCORE0(0x01b7, 0xffff), {} };
static const struct pmr_extra_rule westmere_extras[] = { OFFCORE_B7(0xffff), {} };
static const struct pmr_extra_rule client_extras[] = { OFFCORE_B7(0x3f807f8fff), {} };
static const struct pmr_extra_rule server_extras[] = { OFFCORE_B7(0x3fffff8fff), {} };
static const struct pmr_extra_rule skylake_extras[] = {
	OFFCORE_B7(0x3fffff8fff), FRONTEND(0x01c6, 0x7fff17), {},
};

static const struct pmr_extra_rule ice_lake_extras[] = {
	OFFCORE_B7(0x3fffffbfff), FRONTEND(0x01c6, 0x7fff17), {},
};

static const struct pmr_extra_rule golden_cove_extras[] = {
	OFFCORE_2A(0x3fffffffff), FRONTEND(0x01c6, 0x7fff1f), FRONTEND(0x40ad, 0x7),
	FRONTEND(0x04c2, 0x8), {},
};

static const struct pmr_extra_rule redwood_cove_extras[] = {
	OFFCORE_2A(0x3fffffffff), FRONTEND_REDWOOD_ON, FRONTEND(0x40ad, 0x7), {},
};

static const struct pmr_extra_rule lion_cove_extras[] = {
	OFFCORE_2A(0xfffffffffff), FRONTEND_REDWOOD_ON, FRONTEND(0x40ad, 0xf), {},
};

static const struct pmr_extra_rule coyote_cove_extras[] = {
	FRONTEND_REDWOOD_ON, FRONTEND(0x40ad, 0xf), {},
};

static const struct pmr_extra_rule silvermont_extras[] = {
	OFFCORE_ATOM(0x768005ffff, 0x368005ffff), {},
};

static const struct pmr_extra_rule knights_extras[] = {
	OFFCORE_ATOM(0x799ffbb6e7, 0x399ffbffe7), {},
};

static const struct pmr_extra_rule goldmont_extras[] = {
	OFFCORE_ATOM(0x760005ffbf, 0x360005ffbf), {},
};

static const struct pmr_extra_rule tremont_extras[] = {
	OFFCORE_ATOM(0x800ff0ffffff9fff, 0xff0ffffff9fff), {},
};

static const struct pmr_extra_rule gracemont_extras[] = {
	OFFCORE_ATOM(0x8003f03fffffffff, 0x3f03fffffffff), {},
};

static const struct pmr_extra_rule crestmont_extras[] = {
	OFFCORE_ATOM(0x800ff3ffffffffff, 0xff3ffffffffff),
	{ 0x0127, PMR_EXTRA_SNOOP0, ~0ULL }, { 0x0227, PMR_EXTRA_SNOOP1, ~0ULL }, {},
};

/* A unit has those of these fields whose bits lie within its masks. */
static const struct pmr_field fields[] = {
	{ "event", PMR_SEL_EVENT }, { "umask", PMR_SEL_UMASK | PMR_SEL_UMASK2 },
	{ "edge", PMR_SEL_EDGE }, { "any", PMR_SEL_ANY }, { "inv", PMR_SEL_INV },
	{ "cmask", PMR_SEL_CMASK }, { "in_tx", PMR_SEL_IN_TX }, { "in_tx_cp", PMR_SEL_IN_TX_CP },
	{ "eq", PMR_SEL_EQ }, { "umask2", PMR_SEL_UMASK2 }, { "offcore_rsp", ~0ULL, true },
	{ "frontend", GENMASK_ULL(23, 0), true }, { "snoop_rsp", ~0ULL, true }, {},
};

/*
 * Instructions and cycles have twins everywhere. Reference cycles have one on later cores,
 * where event 0x3c with umask 1 runs at the TSC's rate.
 * Slots need their twin in a guest, since KVM offers only three fixed counters.
 */
#define TWINS { 0x00c0, 0x003c }
#define TWINS_REF { 0x00c0, 0x003c, 0x013c }
#define TWINS_SLOTS { 0x00c0, 0x003c, 0, 0x01a4 }
#define TWINS_REF_SLOTS { 0x00c0, 0x003c, 0x013c, 0x01a4 }
#define TWINS_TOPDOWN { 0x00c0, 0x003c, 0x013c, 0, 0x0073, 0x019c, 0x02c2 }

#define ANY PMR_SEL_ANY
#define TSX (PMR_SEL_IN_TX | PMR_SEL_IN_TX_CP)
#define V6 (PMR_SEL_EQ | PMR_SEL_UMASK2)
#define COUNTERS(general, fixed) ((u64)(fixed) << PMURING_FIXED | (general))

/* A core's quirks, if it has any, come last. */
#define CORE(id, generation, extra_rules, twin_codes, latency, ...) \
	static const struct pmr_core id = \
		{ PMR_UARCH_##generation, extra_rules, twin_codes, latency, __VA_ARGS__ }

CORE(unknown, INTEL, NULL, TWINS, 0);
CORE(nehalem, NEHALEM, nehalem_extras, TWINS, 0x100b, PMR_QUIRK_STALE_EVENT);
CORE(westmere, WESTMERE, westmere_extras, TWINS, 0x100b, PMR_QUIRK_STALE_EVENT);
CORE(snb, SANDY_BRIDGE, client_extras, TWINS, 0x01cd, PMR_QUIRK_HT_LEAK);
CORE(snb_ep, SANDY_BRIDGE, server_extras, TWINS, 0x01cd, PMR_QUIRK_HT_LEAK);
CORE(ivb, IVY_BRIDGE, client_extras, TWINS, 0x01cd, PMR_QUIRK_HT_LEAK);
CORE(ivb_ep, IVY_BRIDGE, server_extras, TWINS, 0x01cd, PMR_QUIRK_HT_LEAK);
CORE(haswell, HASWELL, server_extras, TWINS, 0x01cd, PMR_QUIRK_HT_LEAK);
CORE(broadwell, BROADWELL, server_extras, TWINS, 0x01cd);
CORE(skylake, SKYLAKE, skylake_extras, TWINS, 0x01cd);
CORE(skylake_512, SKYLAKE_512, skylake_extras, TWINS, 0x01cd);
CORE(ice_lake, ICE_LAKE, ice_lake_extras, TWINS_SLOTS, 0x01cd);
CORE(golden, GOLDEN_COVE, golden_cove_extras, TWINS_REF_SLOTS, 0x01cd, PMR_QUIRK_HIDDEN_COUNTERS);
CORE(golden_512, GOLDEN_COVE_512, golden_cove_extras, TWINS_REF_SLOTS, 0x01cd);
CORE(redwood, REDWOOD_COVE, redwood_cove_extras, TWINS_REF_SLOTS, 0x01cd);
CORE(redwood_512, REDWOOD_COVE_512, redwood_cove_extras, TWINS_REF_SLOTS, 0x01cd);
CORE(lion, LION_COVE, lion_cove_extras, TWINS_REF_SLOTS, 0x01cd);
CORE(coyote, COYOTE_COVE, coyote_cove_extras, TWINS_REF_SLOTS, 0x01cd);
CORE(panther, PANTHER_COVE, coyote_cove_extras, TWINS_REF_SLOTS, 0x01cd);
CORE(silvermont, SILVERMONT, silvermont_extras, TWINS, 0);
CORE(knl, KNIGHTS_LANDING, knights_extras, TWINS, 0);
CORE(knm, KNIGHTS_MILL, knights_extras, TWINS, 0);
CORE(goldmont, GOLDMONT, goldmont_extras, TWINS, 0);
CORE(goldmont_plus, GOLDMONT_PLUS, goldmont_extras, TWINS, 0);
CORE(tremont, TREMONT, tremont_extras, TWINS_REF, 0);
CORE(gracemont, GRACEMONT, gracemont_extras, TWINS_REF, 0x05d0, PMR_QUIRK_STORE_ALONE);
CORE(crestmont, CRESTMONT, crestmont_extras, TWINS_REF, 0x05d0, PMR_QUIRK_STORE_ALONE);
CORE(skymont, SKYMONT, crestmont_extras, TWINS_TOPDOWN, 0x05d0, PMR_QUIRK_STORE_ALONE);
CORE(wolf, ARCTIC_WOLF, NULL, TWINS_TOPDOWN, 0x05d0);

/* config1 is checked against each event's own register, so its mask here allows every bit. */
#define RULES(id, unit, kind, general, fixed, bits, table) \
	const struct pmr_rules pmr_##id##_core = { \
		.name = unit, .scope = PMURING_SCOPE_THREAD, .flags = PMURING_UNIT_CORE_PMU, \
		.counters = COUNTERS(general, fixed), .enable = PMR_SEL_ENABLE, \
		.config_mask = PMR_SEL_COMMON | (bits), .config1_mask = ~0ULL, \
		.constraints = (table), .core = &(kind), .fields = fields, \
	}

RULES(unknown, "cpu", unknown, 0xf, 0x7, ANY | V6, unknown_constraints);
RULES(unknown_p, "cpu_core", unknown, 0xff, 0xf, V6, unknown_constraints);
RULES(unknown_e, "cpu_atom", unknown, 0xff, 0x7, V6, unknown_constraints);
RULES(core2, "cpu", unknown, 0x3, 0x7, 0, core2_constraints);
RULES(bonnell, "cpu", unknown, 0x3, 0x7, ANY, NULL);
RULES(nehalem, "cpu", nehalem, 0xf, 0x7, ANY, nehalem_constraints);
RULES(westmere, "cpu", westmere, 0xf, 0x7, ANY, westmere_constraints);
RULES(westmere_ex, "cpu", westmere, 0xf, 0x7, ANY, westmere_ex_constraints);
RULES(snb, "cpu", snb, 0xf, 0x7, ANY, sandy_bridge_constraints);
RULES(snb_ep, "cpu", snb_ep, 0xf, 0x7, ANY, sandy_bridge_constraints);
RULES(ivb, "cpu", ivb, 0xf, 0x7, ANY, ivy_bridge_constraints);
RULES(ivb_ep, "cpu", ivb_ep, 0xf, 0x7, ANY, ivy_bridge_constraints);
RULES(haswell, "cpu", haswell, 0xf, 0x7, ANY | TSX, ivy_bridge_constraints);
RULES(broadwell, "cpu", broadwell, 0xf, 0x7, ANY | TSX, broadwell_constraints);
RULES(skylake, "cpu", skylake, 0xf, 0x7, ANY | TSX, skylake_constraints);
RULES(skylake_512, "cpu", skylake_512, 0xf, 0x7, ANY | TSX, skylake_constraints);
RULES(ice_lake, "cpu", ice_lake, 0xff, 0xf, TSX, ice_lake_constraints);
RULES(golden, "cpu", golden, 0xff, 0xf, TSX, golden_cove_constraints);
RULES(golden_p, "cpu_core", golden, 0xff, 0xf, TSX, golden_cove_constraints);
RULES(golden_512, "cpu", golden_512, 0xff, 0xf, TSX, golden_cove_constraints);
RULES(redwood_512, "cpu", redwood_512, 0xff, 0xf, TSX, golden_cove_constraints);
RULES(redwood_p, "cpu_core", redwood, 0xff, 0xf, TSX, golden_cove_constraints);
RULES(lion_p, "cpu_core", lion, 0x3ff, 0xf, V6, lion_cove_constraints);
RULES(panther, "cpu", panther, 0xff, 0xf, TSX | V6, coyote_cove_constraints);
RULES(coyote_p, "cpu_core", coyote, 0xff, 0xf, V6, coyote_cove_constraints);
RULES(silvermont, "cpu", silvermont, 0x3, 0x7, ANY, NULL);
RULES(knl, "cpu", knl, 0x3, 0x7, ANY, NULL);
RULES(knm, "cpu", knm, 0x3, 0x7, ANY, NULL);
RULES(goldmont, "cpu", goldmont, 0xf, 0x7, ANY, NULL);
RULES(goldmont_plus, "cpu", goldmont_plus, 0xf, 0x7, ANY, NULL);
RULES(tremont, "cpu", tremont, 0xf, 0x7, 0, NULL);
RULES(gracemont, "cpu", gracemont, 0x3f, 0x7, 0, NULL);
RULES(gracemont_e, "cpu_atom", gracemont, 0x3f, 0x7, 0, NULL);
RULES(crestmont, "cpu", crestmont, 0xff, 0x7, 0, NULL);
RULES(crestmont_e, "cpu_atom", crestmont, 0xff, 0x7, 0, NULL);
RULES(crestmont_lp, "cpu_lowpower", crestmont, 0xff, 0x7, 0, NULL);
RULES(skymont, "cpu", skymont, 0xff, 0x77, V6, NULL);
RULES(skymont_e, "cpu_atom", skymont, 0xff, 0x77, V6, NULL);
RULES(wolf_e, "cpu_atom", wolf, 0xff, 0x77, V6, arctic_wolf_constraints);

/* clang-format on */
