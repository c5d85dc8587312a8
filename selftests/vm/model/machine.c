// SPDX-License-Identifier: GPL-2.0
/* The machines that the model can be. */
#include <string.h>

#include "core.h"

#define COUNTERS(general, fixed) (LOW_BITS(general) | (uint64_t)(fixed) << CORE_FIXED)
#define EVENTS(first, last, counters)         \
	{                                     \
		first, last, 0x00ff, counters \
	}
#define EVENT(code, counters) EVENTS(code, code, counters)
#define UMASK(code, counters)                \
	{                                    \
		code, code, 0xffff, counters \
	}

#define SELECT_V3 LOW_BITS(32)
#define SELECT_V5 (SELECT_V3 & ~SELECT_ANY_THREAD)
#define SELECT_V6 (SELECT_V5 | BIT(36) | BITS(47, 40))
#define SELECT_AMD ((LOW_BITS(36) & ~BIT(19) & ~BIT(21)) | BITS(41, 40))

/* clang-format off */
static const struct constraint sandy_bridge_constraints[] = {
	EVENT(0x48, 0x4), UMASK(0x02a3, 0x4), UMASK(0x06a3, 0x4), UMASK(0x01c0, 0x2),
	EVENT(0xcd, 0x8), {}
};

static const struct constraint haswell_constraints[] = {
	UMASK(0x0148, 0x4), UMASK(0x08a3, 0x4), UMASK(0x0ca3, 0x4), UMASK(0x01c0, 0x2),
	EVENT(0xcd, 0x8), {}
};

static const struct constraint skylake_constraints[] = { UMASK(0x01c0, 0x2), {} };

static const struct constraint ice_lake_constraints[] = {
	UMASK(0x04a3, 0xff), UMASK(0x10a3, 0xff), UMASK(0x14a3, 0xff), EVENT(0xa3, 0xf),
	EVENTS(0x03, 0x0a, 0xf), EVENTS(0x1f, 0x28, 0xf), EVENT(0x32, 0xf), EVENTS(0x48, 0x56, 0xf),
	EVENTS(0x60, 0x8b, 0xf), EVENTS(0xa8, 0xb0, 0xf), EVENTS(0xb7, 0xbd, 0xf),
	EVENTS(0xd0, 0xe6, 0xf), EVENTS(0xef, 0xf4, 0xf), {}
};

static const struct constraint golden_cove_constraints[] = {
	EVENT(0x2e, 0xff), EVENT(0x3c, 0xff), EVENTS(0x01, 0x8f, 0xf), EVENTS(0xd0, 0xdf, 0xf),
	UMASK(0x01a3, 0xf), UMASK(0x02a3, 0xf), UMASK(0x08a3, 0xf),
	UMASK(0x04a4, 0x1), UMASK(0x08a4, 0x1), UMASK(0x02cd, 0x1), EVENT(0xce, 0x1), {}
};

static const struct constraint lion_cove_constraints[] = {
	UMASK(0x87d0, 0x3ff), EVENTS(0xd0, 0xdf, 0xf), UMASK(0x00e0, 0xf), EVENT(0x20, 0xf),
	UMASK(0x012a, 0xf), UMASK(0x012b, 0xf), UMASK(0x01cd, 0x3fc), UMASK(0x02cd, 0x3),
	UMASK(0x0148, 0x4), UMASK(0x0175, 0x4), UMASK(0x08a3, 0x4), UMASK(0x0ca3, 0x4),
	UMASK(0x04a4, 0x1), UMASK(0x08a4, 0x1), UMASK(0x10a4, 0x8), UMASK(0x01b1, 0x8), {}
};

/* clang-format on */

static const struct core_type sandy_bridge_ep = {
	.counters = COUNTERS(4, 0x7),
	.select_bits = SELECT_V3,
	.constraints = sandy_bridge_constraints,
	.extra_bits = { 0x3fffff8fff, 0x3fffff8fff, 0xffff },
	.offcore_events = { 0x01b7, 0x01bb },
	.xclk_rate = LAW_SPAN / 10,
};

static const struct core_type haswell = {
	.counters = COUNTERS(4, 0x7),
	.select_bits = SELECT_V3,
	.constraints = haswell_constraints,
	.extra_bits = { 0x3fffff8fff, 0x3fffff8fff, 0xffff },
	.offcore_events = { 0x01b7, 0x01bb },
	.xclk_rate = LAW_SPAN / 10,
};

static const struct core_type skylake = {
	.counters = COUNTERS(4, 0x7),
	.select_bits = SELECT_V3,
	.constraints = skylake_constraints,
	.extra_bits = { 0x3fffff8fff, 0x3fffff8fff, 0xffff, 0x7fff17 },
	.offcore_events = { 0x01b7, 0x01bb },
	.frontend_events = { 0x01c6 },
	.xclk_rate = LAW_SPAN / 40,
};

static const struct core_type ice_lake = {
	.counters = COUNTERS(8, 0xf),
	.select_bits = SELECT_V5,
	.constraints = ice_lake_constraints,
	.extra_bits = { 0x3fffffbfff, 0x3fffffbfff, 0xffff, 0x7fff17 },
	.offcore_events = { 0x01b7, 0x01bb },
	.frontend_events = { 0x01c6 },
	.xclk_rate = LAW_SPAN / 40,
	.slots = 5,
	.metrics = true,
};

static const struct core_type golden_cove = {
	.counters = COUNTERS(8, 0xf),
	.select_bits = SELECT_V5,
	.constraints = golden_cove_constraints,
	.extra_bits = { 0x3fffffffff, 0x3fffffffff, 0xffff, 0x7fff1f },
	.offcore_events = { 0x012a, 0x012b },
	.frontend_events = { 0x01c6, 0x40ad, 0x04c2 },
	.xclk_rate = LAW_SPAN,
	.slots = 6,
	.hybrid_id = 0x40,
	.metrics = true,
};

static const struct core_type lion_cove = {
	.counters = COUNTERS(10, 0xf),
	.select_bits = SELECT_V6,
	.constraints = lion_cove_constraints,
	.extra_bits = { 0xfffffffffff, 0xfffffffffff, 0xffff, 0x7fff1f },
	.offcore_events = { 0x012a, 0x012b },
	.frontend_events = { 0x02c6, 0x03c6, 0x40ad, 0x04c2 },
	.xclk_rate = LAW_SPAN,
	.slots = 8,
	.hybrid_id = 0x40,
	.metrics = true,
};

static const struct core_type silvermont = {
	.counters = COUNTERS(2, 0x7),
	.select_bits = SELECT_V3,
	.extra_bits = { 0x768005ffff, 0x368005ffff },
	.offcore_events = { 0x01b7, 0x02b7 },
	.xclk_rate = LAW_SPAN,
};

static const struct core_type gracemont = {
	.counters = COUNTERS(6, 0x7),
	.select_bits = SELECT_V5,
	.extra_bits = { 0x3fffffffff, 0x3fffffffff, 0xffff },
	.offcore_events = { 0x01b7, 0x02b7 },
	.xclk_rate = LAW_SPAN,
	.hybrid_id = 0x20,
};

static const struct core_type skymont = {
	.counters = COUNTERS(8, 0x77),
	.select_bits = SELECT_V6,
	.extra_bits = { 0x800ff3ffffffffff, 0xff3ffffffffff, 0xffff },
	.offcore_events = { 0x01b7, 0x02b7 },
	.xclk_rate = LAW_SPAN,
	.hybrid_id = 0x20,
};

static const struct core_type cloud = {
	.counters = COUNTERS(4, 0x1),
	.select_bits = SELECT_V5,
	.xclk_rate = LAW_SPAN / 10,
};

static const struct core_type tremont = {
	.counters = COUNTERS(4, 0x7),
	.select_bits = SELECT_V5,
	.extra_bits = { 0x800ff0ffffff9fff, 0xff0ffffff9fff },
	.offcore_events = { 0x01b7, 0x02b7 },
	.xclk_rate = LAW_SPAN,
};

static const struct core_type version1 = {
	.counters = COUNTERS(4, 0),
	.select_bits = SELECT_V5,
};

/* KVM offers three fixed counters at most, no metrics, and no offcore or frontend register. */
static const struct core_type ice_lake_under_kvm = {
	.counters = COUNTERS(8, 0x7),
	.select_bits = SELECT_V5,
	.xclk_rate = LAW_SPAN / 40,
	.slots = 5,
};

static const struct core_type golden_cove_under_kvm = {
	.counters = COUNTERS(8, 0x7),
	.select_bits = SELECT_V5,
	.xclk_rate = LAW_SPAN,
	.slots = 6,
};

static const struct core_type zen = {
	.counters = COUNTERS(6, 0),
	.select_bits = SELECT_AMD,
};

#define SNB_STATES (BITS(CORE_C7, CORE_C3) | BITS(PKG_C7, PKG_C2))
#define SKL_STATES (SNB_STATES | BITS(PKG_C10, PKG_C8))
#define CNL_STATES (SKL_STATES | BIT(CORE_C1))
#define ICX_STATES (BIT(CORE_C1) | BIT(CORE_C6) | BIT(PKG_C2) | BIT(PKG_C6))
#define ADL_STATES (CNL_STATES & ~BIT(CORE_C3))
#define LNL_STATES (ICX_STATES | BIT(CORE_C7) | BIT(PKG_C10))
#define TNT_STATES (ICX_STATES | BIT(CORE_C3) | BIT(PKG_C3) | BIT(PKG_C10))
/* Silvermont keeps its package C6 time where the others keep C7. */
#define SLM_STATES (BIT(CORE_C1) | BIT(CORE_C6) | BIT(PKG_C7))

/* clang-format off */
static const struct machine machines[] = {
	/* name, brand, family, model, stepping, last CPUID leaf, version, width, C-states */
	{ "snbep", "Sandy Bridge-EP", 6, 0x2d, 7, 0x0d, 3, 48, SNB_STATES,
	  .big = &sandy_bridge_ep },
	{ "hsx", "Haswell-EP", 6, 0x3f, 2, 0x0f, 3, 48, SNB_STATES, .big = &haswell },
	{ "skx", "Skylake-SP", 6, 0x55, 4, 0x16, 4, 48, SNB_STATES, .big = &skylake,
	  .force_abort = true },
	{ "icx", "Ice Lake-SP", 6, 0x6a, 6, 0x1b, 5, 48, ICX_STATES, .big = &ice_lake },
	{ "spr", "Sapphire Rapids", 6, 0x8f, 8, 0x1e, 5, 48, ICX_STATES, .big = &golden_cove },
	{ "skl", "Skylake", 6, 0x5e, 3, 0x16, 4, 48, SKL_STATES, .big = &skylake },
	{ "cnl", "Cannon Lake", 6, 0x66, 3, 0x16, 4, 48, CNL_STATES, .big = &skylake },
	{ "adl", "Alder Lake", 6, 0x97, 2, 0x1e, 5, 48, ADL_STATES, .big = &golden_cove,
	  .small = &gracemont },
	{ "lnl", "Lunar Lake", 6, 0xbd, 1, 0x23, 6, 48, LNL_STATES, .big = &lion_cove,
	  .small = &skymont },
	{ "btl", "Bartlett Lake", 6, 0xd7, 0, 0x1e, 5, 48, ADL_STATES, .big = &golden_cove,
	  .uncore = "adl" },
	{ "unlisted", "Unlisted Core", 6, 0xf0, 0, 0x1e, 5, 48, ADL_STATES, .big = &golden_cove,
	  .uncore = "adl" },
	{ "ehl", "Elkhart Lake", 6, 0x96, 1, 0x1b, 5, 48, TNT_STATES, .big = &tremont,
	  .uncore = "skl" },
	{ "slm", "Silvermont", 6, 0x4d, 8, 0x0d, 3, 40, SLM_STATES, .big = &silvermont },
	{ "zen2", "Zen 2", 0x17, 0x31, 0, 0x0d, 0, 48, .amd = true, .big = &zen },
	{ "zen4", "Zen 4", 0x19, 0x11, 1, 0x0d, 2, 48, .amd = true, .big = &zen },
	{ "zen3-rembrandt", "Rembrandt", 0x19, 0x44, 1, 0x0d, 0, 48, .amd = true, .big = &zen },
	{ "zen5-halo", "Strix Halo", 0x1a, 0x70, 0, 0x0d, 2, 48, .amd = true, .big = &zen },
	{ "zen6", "Zen 6", 0x1a, 0x50, 0, 0x0d, 2, 48, .amd = true, .big = &zen, .uncore = "zen4" },
	{ "guest", "Intel guest", 6, 0x2d, 7, 0x0d, 2, 48, .guest = true, .big = &cloud },
	{ "guest-icx", "Ice Lake-SP guest", 6, 0x6a, 6, 0x1b, 2, 48, .guest = true,
	  .big = &ice_lake_under_kvm },
	{ "guest-spr", "Sapphire Rapids guest", 6, 0x8f, 8, 0x1e, 2, 48, .guest = true,
	  .big = &golden_cove_under_kvm },
	{ "nopmu", "Intel guest", 6, 0x2d, 7, 0x0d, .guest = true },
	{ "nopmu-vmware", "VMware guest", 6, 0x55, 4, 0x16, 1, 48, .guest = true, .hollow = true,
	  .big = &version1 },
	{ "nopmu-amd", "AMD guest", 0x17, 0x31, 0, 0x0d, .amd = true, .guest = true },
};

/* clang-format on */

const struct machine *machine_find(const char *name)
{
	for (size_t i = 0; name && i < ARRAY_SIZE(machines); i++)
		if (!strcmp(machines[i].name, name))
			return &machines[i];
	return NULL;
}
