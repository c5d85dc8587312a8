// SPDX-License-Identifier: GPL-2.0
/* AMD's Zen. */
#include "uncore_table.h"

#define ZEN_PAIRS(count)                                                                      \
	.regs = UNCORE_REGS({ UNCORE_SELECT, 0, count, 2 }, { UNCORE_COUNTER, 1, count, 2 }), \
	.width = 48
#define ZEN_L3                                                                              \
	.name = "l3", .scope = UNCORE_PER_L3, .boxes = 1, .base = 0xc0010230, ZEN_PAIRS(6), \
	.enable = BIT(22)
#define ZEN_DF .name = "df", .boxes = 1, .base = 0xc0010240, .enable = BIT(22)
#define ZEN_EVENT (0xffffULL | BITS(35, 32))
#define ZEN_RAPL .boxes = 1, .width = 32, .refresh_ns = UNCORE_RAPL_NS

static const struct uncore_constant zen_constants[] = { { 0xc0010299, 0xa1003 }, { 0 } };

static const struct uncore_unit zen_package_rapl = {
	.name = "power",
	ZEN_RAPL,
	.regs = UNCORE_REGS({ UNCORE_FREE, 0xc001029b, 1, 0, UNCORE_PACKAGE, 16 }),
	.laws = UNCORE_LAWS({ UNCORE_PACKAGE, 120, 0, 10 }),
};

static const struct uncore_unit zen_core_rapl = {
	.name = "power_core",
	ZEN_RAPL,
	.scope = UNCORE_PER_CORE,
	.regs = UNCORE_REGS({ UNCORE_FREE, 0xc001029a, 1, 0, UNCORE_CORES, 16 }),
	.laws = UNCORE_LAWS({ UNCORE_CORES, 5, 0, 1 }),
};

/* An event with no slice or no thread chosen has nothing to count. */
static const struct uncore_unit zen2_l3 = {
	ZEN_L3,
	.event_bits = ZEN_EVENT | BITS(51, 48) | BITS(63, 56),
	.select_needs = { BITS(51, 48), BITS(63, 56) },
};

/* Requests with data, read or written, at the channel that event bits 8:6 name. */
#define ZEN2_CHANNEL(n)                                                                         \
	{                                                                                       \
		0x3807 | ((n)&3) << 6 | (uint64_t)((n) >> 2) << 32, (55 + (n)) * UNCORE_MHZ, 0, \
			10 * UNCORE_MHZ                                                         \
	}

static const struct uncore_unit zen2_df = {
	ZEN_DF,
	ZEN_PAIRS(4),
	.event_bits = ZEN_EVENT | BITS(60, 59),
	.laws = UNCORE_LAWS(ZEN2_CHANNEL(0), ZEN2_CHANNEL(1), ZEN2_CHANNEL(2), ZEN2_CHANNEL(3),
			    ZEN2_CHANNEL(4), ZEN2_CHANNEL(5), ZEN2_CHANNEL(6), ZEN2_CHANNEL(7)),
};

const struct uncore_machine uncore_zen2 = {
	.name = "zen2",
	.amd = true,
	.units = UNCORE_UNITS(&zen2_l3, &zen2_df, &zen_package_rapl, &zen_core_rapl),
	.constants = zen_constants,
};

static const struct uncore_unit zen3_l3 = {
	ZEN_L3,
	.event_bits = ZEN_EVENT | BITS(44, 42) | BITS(50, 46) | BITS(57, 56),
	.select_needs = { BITS(57, 56) },
};

/* Four memory controllers, each on its own channel of the fabric. */
static const struct uncore_unit rembrandt_df = {
	ZEN_DF,
	ZEN_PAIRS(4),
	.event_bits = ZEN_EVENT | BITS(60, 59),
	.laws = UNCORE_LAWS(ZEN2_CHANNEL(0), ZEN2_CHANNEL(1), ZEN2_CHANNEL(2), ZEN2_CHANNEL(3)),
};

const struct uncore_machine uncore_rembrandt = {
	.name = "zen3-rembrandt",
	.amd = true,
	.units = UNCORE_UNITS(&zen3_l3, &rembrandt_df, &zen_package_rapl, &zen_core_rapl),
	.constants = zen_constants,
};

static const struct uncore_unit zen4_df = {
	ZEN_DF,
	ZEN_PAIRS(16),
	.event_bits = ZEN_EVENT | BITS(27, 24) | BITS(37, 36),
};

#define ZEN_UMC                                                                          \
	.name = "umc", .base = 0xc0010800, .stride = 8, ZEN_PAIRS(4), .saturates = true, \
	.event_bits = 0x3ff, .enable = BIT(31),                                          \
	.laws = UNCORE_LAWS({ 0x000, 2400 * UNCORE_MHZ },                                \
			    { 0x10a, 40 * UNCORE_MHZ, UNCORE_MHZ, 8 * UNCORE_MHZ },      \
			    { 0x20a, 15 * UNCORE_MHZ, UNCORE_MHZ, 2 * UNCORE_MHZ },      \
			    { 0x00a, 55 * UNCORE_MHZ, 2 * UNCORE_MHZ, 10 * UNCORE_MHZ })

static const struct uncore_unit zen4_umc = { ZEN_UMC, .boxes = 8 };

const struct uncore_machine uncore_zen4 = {
	.name = "zen4",
	.amd = true,
	.units = UNCORE_UNITS(&zen3_l3, &zen4_df, &zen4_umc, &zen_package_rapl, &zen_core_rapl),
	.constants = zen_constants,
	.umc_mask = 0x3cf, /* eight of twelve channels hold memory; their registers close up */
	.df_counters = 16,
};

static const struct uncore_unit halo_df = {
	ZEN_DF,
	ZEN_PAIRS(8),
	.event_bits = ZEN_EVENT | BITS(27, 24) | BITS(37, 36),
};

static const struct uncore_unit halo_umc = { ZEN_UMC, .boxes = 16 };

const struct uncore_machine uncore_halo = {
	.name = "zen5-halo",
	.amd = true,
	.units = UNCORE_UNITS(&zen3_l3, &halo_df, &halo_umc, &zen_package_rapl, &zen_core_rapl),
	.constants = zen_constants,
	.umc_mask = 0xffff,
	.df_counters = 8,
};
