// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Describes what AMD Zen's L3, Data Fabric and memory controllers can count. */
#include "uncore_zen.h"

#define EVENT GENMASK_ULL(7, 0)
#define UMASK GENMASK_ULL(15, 8)
#define ENABLE BIT_ULL(22)

static const struct pmr_field zen1_l3_fields[] = {
	{ "event", EVENT },
	{ "umask", UMASK },
	{ "slicemask", GENMASK_ULL(51, 48) },
	{ "threadmask", GENMASK_ULL(63, 56) },
	{},
};

static const struct pmr_field zen3_l3_fields[] = {
	{ "event", EVENT },
	{ "umask", UMASK },
	{ "coreid", GENMASK_ULL(44, 42) },
	{ "enallslices", BIT_ULL(46) },
	{ "enallcores", BIT_ULL(47) },
	{ "sliceid", GENMASK_ULL(50, 48) },
	{ "threadmask", GENMASK_ULL(57, 56) },
	{},
};

/* clang-format off */
#define L3(extra, names) \
	{ .name = "amd_l3", .scope = PMURING_SCOPE_L3, .counters = 0x3f, .enable = ENABLE, \
	  .config_mask = EVENT | UMASK | (extra), .fields = names }
/* clang-format on */

const struct pmr_rules pmr_zen1_l3 = L3(GENMASK_ULL(51, 48) | GENMASK_ULL(63, 56), zen1_l3_fields);
const struct pmr_rules pmr_zen3_l3 =
	L3(GENMASK_ULL(44, 42) | GENMASK_ULL(50, 46) | GENMASK_ULL(57, 56), zen3_l3_fields);

/* Linux announces bits 60:59 as part of the event, and then masks them off. */
#define ZEN1_DF_EVENT (EVENT | GENMASK_ULL(35, 32) | GENMASK_ULL(60, 59))
#define ZEN4_DF_EVENT (EVENT | GENMASK_ULL(37, 32))
#define ZEN4_DF_UMASK (UMASK | GENMASK_ULL(27, 24))

static const struct pmr_field zen1_df_fields[] = {
	{ "event", ZEN1_DF_EVENT },
	{ "umask", UMASK },
	{},
};

static const struct pmr_field zen4_df_fields[] = {
	{ "event", ZEN4_DF_EVENT },
	{ "umask", ZEN4_DF_UMASK },
	{},
};

/* clang-format off */
#define DF(where, mask, bits, names) \
	{ .name = "amd_df", .scope = where, .counters = (mask), .enable = ENABLE, \
	  .config_mask = (bits), .fields = names }
/* clang-format on */

/* Zen 1 has a fabric on each die. Since Zen 2 the socket's one is on its I/O die. */
const struct pmr_rules pmr_zen1_df = DF(PMURING_SCOPE_DIE, 0xf, ZEN1_DF_EVENT | UMASK,
					zen1_df_fields);
const struct pmr_rules pmr_zen2_df = DF(PMURING_SCOPE_SOCKET, 0xf, ZEN1_DF_EVENT | UMASK,
					zen1_df_fields);
const struct pmr_rules pmr_zen4_df = DF(PMURING_SCOPE_SOCKET, 0xffff, ZEN4_DF_EVENT | ZEN4_DF_UMASK,
					zen4_df_fields);

static const struct pmr_field umc_fields[] = {
	{ "event", EVENT },
	{ "rdwrmask", GENMASK_ULL(9, 8) },
	{},
};

const struct pmr_rules pmr_zen4_umc = {
	.name = "amd_umc",
	.scope = PMURING_SCOPE_SOCKET,
	.flags = PMURING_UNIT_SATURATES,
	.counters = 0xf,
	.enable = BIT_ULL(31),
	.config_mask = GENMASK_ULL(9, 0),
	.fields = umc_fields,
};
