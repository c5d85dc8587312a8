// SPDX-License-Identifier: GPL-2.0
/* Intel's client parts: Skylake and Alder Lake. */
#include "uncore_table.h"

#define CLIENT_EVENT 0x1f84ffffULL
#define CLIENT_BOX .width = 44, .enable = BIT(22), .idle_bits = BIT(20)
#define CLIENT_RAPL \
	.name = "power", .boxes = 1, .width = 32, .refresh_ns = UNCORE_RAPL_NS, .laws = client_watts
#define CLIENT_ENERGY(msr, domain)                 \
	{                                          \
		UNCORE_FREE, msr, 1, 0, domain, 14 \
	}

static const struct uncore_law client_watts[] = {
	{ UNCORE_CORES, 30 }, { UNCORE_PACKAGE, 45 },  { UNCORE_DRAM, 4 },
	{ UNCORE_GPU, 6 },    { UNCORE_PLATFORM, 70 }, { 0 },
};

static const struct uncore_law client_clock_laws[] = {
	{ UNCORE_CLOCK_EVENT, 3200 * UNCORE_MHZ },
	{ 0 },
};

static const struct uncore_limit client_arb_limits[] = {
	{ 0x80, 0x80, 0x1 },
	{ 0x83, 0x83, 0x1 },
	{ 0 },
};

/* Linux allows four counters. Intel's event list knows two, and the rest is not there. */
static const struct uncore_unit skl_cbox = {
	.name = "cbox",
	CLIENT_BOX,
	.boxes = 8,
	.box_per_core = true,
	.bases = UNCORE_BASES(0x700, 0x710, 0x720, 0x730, 0x740, 0x750, 0x760, 0xf70),
	.regs = UNCORE_REGS({ UNCORE_SELECT, 0, 2, 1 }, { UNCORE_COUNTER, 6, 2, 1 }),
	.event_bits = CLIENT_EVENT,
};

static const struct uncore_unit skl_arb = {
	.name = "arb",
	CLIENT_BOX,
	.boxes = 1,
	.regs = UNCORE_REGS({ UNCORE_COUNTER, 0x3b0, 2, 1 }, { UNCORE_SELECT, 0x3b2, 2, 1 }),
	.event_bits = CLIENT_EVENT,
	.limits = client_arb_limits,
};

/* Linux files this one under the first CBo. */
static const struct uncore_unit skl_clock = {
	.name = "clock",
	CLIENT_BOX,
	.boxes = 1,
	.regs = UNCORE_REGS({ UNCORE_CLOCK_SELECT, 0x394, 1 }, { UNCORE_CLOCK_COUNTER, 0x395, 1 }),
	.laws = client_clock_laws,
};

/* Reads flow at 20 GB/s, so that their 32 bits wrap every 13.7 s. */
static const struct uncore_unit skl_imc = {
	.name = "imc",
	.space = UNCORE_MMIO,
	.boxes = 1,
	.regs = UNCORE_REGS({ UNCORE_FREE, 0x5050, 1, 0, 1 }, { UNCORE_FREE, 0x5054, 1, 0, 2 },
			    { UNCORE_FREE, 0x5040, 1, 0, 3 }, { UNCORE_FREE, 0x5044, 1, 0, 4 },
			    { UNCORE_FREE, 0x5048, 1, 0, 5 }),
	.width = 32,
	.laws = UNCORE_LAWS({ 1, 312500000 }, { 2, 100 * UNCORE_MHZ }),
};

static const struct uncore_unit skl_rapl = {
	CLIENT_RAPL,
	.regs = UNCORE_REGS(CLIENT_ENERGY(0x639, UNCORE_CORES),
			    CLIENT_ENERGY(0x611, UNCORE_PACKAGE), CLIENT_ENERGY(0x619, UNCORE_DRAM),
			    CLIENT_ENERGY(0x641, UNCORE_GPU),
			    CLIENT_ENERGY(0x64d, UNCORE_PLATFORM)),
};

const struct uncore_machine uncore_skl = {
	.name = "skl",
	.units = UNCORE_UNITS(&skl_cbox, &skl_arb, &skl_clock, &skl_imc, &skl_rapl),
	.functions = UNCORE_LIST(uncore_function, { 0, 0x191f, UNCORE_HOST_BRIDGE }),
	/* Before Ice Lake, 0x396 reads one more than there are CBos. */
	.constants = UNCORE_LIST(uncore_constant, { 0x606, 0xa0e03 }, { 0xe02 },
				 { 0x396, 1, .per_core = 1 }),
	.global = { 0xe01, .run = BIT(29), .other = 0xc000001f },
	.mmio_base = { 0xfed10000 },
	.mmio_size = 0x8000,
};

static const struct uncore_reg adl_box_regs[] = {
	{ UNCORE_SELECT, 0, 2, 1 },
	{ UNCORE_COUNTER, 2, 2, 1 },
	{ 0 },
};

static const struct uncore_unit adl_cbox = {
	.name = "cbox",
	CLIENT_BOX,
	.boxes = 6,
	.base = 0x2000,
	.stride = 8,
	.regs = adl_box_regs,
	.event_bits = CLIENT_EVENT | BIT(29),
};

static const struct uncore_unit adl_arb = {
	.name = "arb",
	CLIENT_BOX,
	.boxes = 2,
	.base = 0x2fd0,
	.stride = 8,
	.regs = adl_box_regs,
	.event_bits = CLIENT_EVENT,
	.limits = client_arb_limits,
};

static const struct uncore_unit adl_clock = {
	.name = "clock",
	CLIENT_BOX,
	.boxes = 1,
	.regs = UNCORE_REGS({ UNCORE_CLOCK_SELECT, 0x2fde, 1 },
			    { UNCORE_CLOCK_COUNTER, 0x2fdf, 1 }),
	.laws = client_clock_laws,
};

#define ADL_CONTROLLERS .space = UNCORE_MMIO, .boxes = 2, .stride = 0x10000, .width = 64
#define ADL_READS .rate = 150 * UNCORE_MHZ, .per_box = 10 * UNCORE_MHZ
#define ADL_WRITES .rate = 50 * UNCORE_MHZ, .per_box = 5 * UNCORE_MHZ

static const struct uncore_unit adl_imc = {
	.name = "imc",
	ADL_CONTROLLERS,
	.base = 0xd900,
	/* Linux resets both controllers through 0xc0, once. Here that write does nothing. */
	.regs = UNCORE_REGS({ UNCORE_STATUS, 0xc0, 1 }, { UNCORE_BOX_CONTROL, 0xc4, 1 },
			    { UNCORE_SELECT, 0xd0, 5, 4 }, { UNCORE_COUNTER, 0xe8, 5, 8 }),
	.box_bits = &(const struct uncore_box_bits){ 0x2, 0x4, 0x1, 0 },
	.event_bits = 0x40fff,
	.laws = UNCORE_LAWS({ 0x01, 1200 * UNCORE_MHZ }, { 0x22, ADL_READS }, { 0x23, ADL_WRITES }),
};

static const struct uncore_unit adl_imc_free = {
	.name = "imc_free_running",
	ADL_CONTROLLERS,
	.regs = UNCORE_REGS({ UNCORE_FREE, 0xd840, 1, 0, 0x10ff },
			    { UNCORE_FREE, 0xd858, 1, 0, 0x20ff },
			    { UNCORE_FREE, 0xd8a0, 1, 0, 0x30ff }),
	.laws = UNCORE_LAWS({ 0x10ff, 200 * UNCORE_MHZ, 15 * UNCORE_MHZ }, { 0x20ff, ADL_READS },
			    { 0x30ff, ADL_WRITES }),
};

static const struct uncore_unit adl_rapl = {
	CLIENT_RAPL,
	.regs = UNCORE_REGS(CLIENT_ENERGY(0x639, UNCORE_CORES),
			    CLIENT_ENERGY(0x611, UNCORE_PACKAGE), CLIENT_ENERGY(0x641, UNCORE_GPU),
			    CLIENT_ENERGY(0x64d, UNCORE_PLATFORM)),
};

const struct uncore_machine uncore_adl = {
	.name = "adl",
	.units = UNCORE_UNITS(&adl_cbox, &adl_arb, &adl_clock, &adl_imc, &adl_imc_free, &adl_rapl),
	.functions = UNCORE_LIST(uncore_function, { 0, 0x4660, UNCORE_HOST_BRIDGE }),
	.constants = UNCORE_LIST(uncore_constant, { 0x606, 0xa0e03 }, { 0x619 }, { 0x396, 6 }),
	.global = { 0x2ff0, .run = BIT(29), .other = 0xc000001f },
	.mmio_base = { 0xfedc0000 },
	.mmio_size = 0x20000,
};
