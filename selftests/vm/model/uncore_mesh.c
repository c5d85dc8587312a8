// SPDX-License-Identifier: GPL-2.0
/* The Xeons with a mesh: Skylake-SP, Ice Lake-SP and Sapphire Rapids. */
#include "uncore_xeon.h"

/* One window lies below 4 GiB and one above, so that an address cut to 32 bits shows. */
#define MESH_MMIO .mmio_base = { 0xc8000000, 0x9000000000 }, .mmio_size = 0x400000
#define MESH_CHANNEL(controller, n) (UNCORE_CONTROLLER(controller) + 0x22800 + 0x4000 * (n))

#define MESH_GLOBAL                                                         \
	{                                                                   \
		0x700, .freeze = BIT(63), .thaw = BIT(61), .other = BIT(62) \
	}

static const struct uncore_limit mesh_cha_limits[] = {
	{ 0x11, 0x11, 0x1 },
	{ 0x36, 0x36, 0x1 },
	{ 0 },
};

static const struct uncore_law mesh_iio_laws[] = {
	{ 0x01, 1000 * UNCORE_MHZ },
	{ 0x10ff, 1000 * UNCORE_MHZ },
	{ 0 },
};

#define SKX_OPCODE (0x3bULL << 32 | BITS(60, 41) | BITS(63, 62))

static const struct uncore_unit skx_cha = {
	.name = "cha",
	XEON_MSR_BOX,
	.boxes = 24,
	.base = 0xe00,
	.stride = 0x10,
	.regs = xeon_cha_regs,
	.width = 48,
	.event_bits = XEON_EVENT | XEON_TID,
	.filter_bits = 0x7fe1fff | SKX_OPCODE | BIT(61),
	/* A request is local or remote, and near or not: a filter for neither matches none. */
	.filters = UNCORE_FILTERS(
		{ XEON_TID, XEON_TID, 0x1ff }, { 0xff, 0x34, 0x7fe0000, 0x7fe0000 },
		{ 0xff, 0x35, SKX_OPCODE, BITS(33, 32) }, { 0xff, 0x36, SKX_OPCODE, BITS(33, 32) },
		{ 0xff, 0x35, SKX_OPCODE, BITS(37, 36) }, { 0xff, 0x36, SKX_OPCODE, BITS(37, 36) }),
	.limits = mesh_cha_limits,
	.laws = xeon_ring_laws,
};

static const struct uncore_unit skx_pcu = {
	.name = "pcu",
	XEON_MSR_BOX,
	.boxes = 1,
	.regs = xeon_pcu_regs,
	.width = 48,
	.event_bits = XEON_PCU_EVENT | 0xff00,
	.filter_bits = 0xffffffff,
	.filters = xeon_band_filters,
	.laws = xeon_pcu_laws,
};

static const struct uncore_unit skx_ubox = {
	.name = "ubox",
	.boxes = 1,
	.regs = UNCORE_REGS({ UNCORE_CLOCK_SELECT, 0x703, 1 }, { UNCORE_CLOCK_COUNTER, 0x704, 1 },
			    { UNCORE_SELECT, 0x705, 2, 1 }, { UNCORE_STATUS, 0x708, 1 },
			    { UNCORE_COUNTER, 0x709, 2, 1 }),
	.width = 48,
	.event_bits = XEON_EVENT_SHORT,
	XEON_SELECT,
	.laws = xeon_ring_laws,
};

static const struct uncore_reg mesh_iio_regs[] = {
	{ UNCORE_BOX_CONTROL, 0, 1 },
	{ UNCORE_COUNTER, 1, 4, 1 },
	{ UNCORE_STATUS, 7, 1 },
	{ UNCORE_SELECT, 8, 4, 1 },
	{ 0 },
};

static const struct uncore_unit skx_iio = {
	.name = "iio",
	XEON_MSR_BOX,
	.boxes = 6,
	.base = 0xa40,
	.stride = 0x20,
	.regs = mesh_iio_regs,
	.width = 48,
	.event_bits = XEON_EVENT | BITS(46, 32),
	.limits = UNCORE_LIMITS({ 0x83, 0x83, 0x3 }, { 0x88, 0x88, 0xc }, { 0x95, 0x95, 0xc },
				{ 0xc0, 0xc0, 0xc }, { 0xc5, 0xc5, 0xc }, { 0xd4, 0xd5, 0xc }),
	.laws = mesh_iio_laws,
};

/* A stack's free clock and its free bandwidth counters have strides of their own. */
#define MESH_IIO_CLOCK(address)                            \
	.name = "iio_free_running", .laws = mesh_iio_laws, \
	.regs = UNCORE_REGS({ UNCORE_FREE, address, 1, 0, 0x10ff })
#define MESH_IIO_FLOW(address, ports) \
	.name = "iio_free_running", .regs = UNCORE_REGS({ UNCORE_FREE, address, ports, 1, 0x20ff })

static const struct uncore_unit skx_iio_clock = {
	MESH_IIO_CLOCK(0xa45),
	.boxes = 6,
	.stride = 0x20,
	.width = 36,
};

static const struct uncore_unit skx_iio_flow = {
	MESH_IIO_FLOW(0xb00, 8),
	.boxes = 6,
	.stride = 0x10,
	.width = 36,
};

/* Linux resets the IRP and M2PCIe boxes when it loads, so they have to be there. */
static const struct uncore_reg mesh_irp_regs[] = {
	{ UNCORE_BOX_CONTROL, 0, 1 },
	{ UNCORE_COUNTER, 1, 2, 1 },
	{ UNCORE_SELECT, 3, 2, 1 },
	{ UNCORE_STATUS, 5, 1 },
	{ 0 },
};

#define MESH_IRP                                                                     \
	.name = "irp", XEON_MSR_BOX, .boxes = 6, .regs = mesh_irp_regs, .width = 48, \
	.event_bits = XEON_EVENT

static const struct uncore_unit skx_irp = { MESH_IRP, .base = 0xa58, .stride = 0x20 };

static const struct uncore_unit skx_imc = {
	XEON_CHANNEL,
	.box_bits = &xeon_box_bits,
	.boxes = 6,
	.bases = UNCORE_BASES(UNCORE_PCI(0x3a, 10, 2), UNCORE_PCI(0x3a, 10, 6),
			      UNCORE_PCI(0x3a, 11, 2), UNCORE_PCI(0x3a, 12, 2),
			      UNCORE_PCI(0x3a, 12, 6), UNCORE_PCI(0x3a, 13, 2)),
};

const struct uncore_machine uncore_skx = {
	.name = "skx",
	.units = UNCORE_UNITS(&skx_cha, &skx_pcu, &skx_ubox, &skx_iio, &skx_iio_clock,
			      &skx_iio_flow, &skx_irp, &skx_imc, &xeon_rapl),
	.functions = UNCORE_LIST(
		uncore_function, { UNCORE_PCI(0x00, 8, 0), 0x2014, UNCORE_NODE_IDS_SKX },
		{ UNCORE_PCI(0x17, 30, 3), 0x2083, UNCORE_FUSES },
		{ UNCORE_PCI(0x3a, 10, 2), 0x2042 }, { UNCORE_PCI(0x3a, 10, 6), 0x2046 },
		{ UNCORE_PCI(0x3a, 11, 2), 0x204a }, { UNCORE_PCI(0x3a, 12, 2), 0x2042 },
		{ UNCORE_PCI(0x3a, 12, 6), 0x2046 }, { UNCORE_PCI(0x3a, 13, 2), 0x204a }),
	.constants = UNCORE_LIST(uncore_constant, { 0x606, 0xa0e03 }, { 0x639 }, { 0x701 },
				 { 0x702, 24 }, { 0x300, BIT(63) | 0x5d3a1700, 0x80808080 }),
	.global = MESH_GLOBAL,
	.cha_fuses = 0xf7dfbfe,
};

static const struct uncore_unit icx_cha = {
	.name = "cha",
	XEON_MSR_BOX,
	.boxes = 36,
	.bases = UNCORE_BASES(0xe00, 0xe0e, 0xe1c, 0xe2a, 0xe38, 0xe46, 0xe54, 0xe62, 0xe70, 0xe7e,
			      0xe8c, 0xe9a, 0xea8, 0xeb6, 0xec4, 0xed2, 0xee0, 0xeee, 0xf0a, 0xf18,
			      0xf26, 0xf34, 0xf42, 0xf50, 0xf5e, 0xf6c, 0xf7a, 0xf88, 0xf96, 0xfa4,
			      0xfb2, 0xfc0, 0xfce, 0xfdc, 0xb60, 0xb6e),
	.regs = UNCORE_REGS({ UNCORE_BOX_CONTROL, 0, 1 }, { UNCORE_SELECT, 1, 4, 1 },
			    { UNCORE_FILTER, 5, 1 }, { UNCORE_STATUS, 7, 1 },
			    { UNCORE_COUNTER, 8, 4, 1 }),
	.width = 48,
	.event_bits = XEON_EVENT | XEON_TID | BITS(57, 32),
	.filter_bits = 0x3ff,
	.filters = UNCORE_FILTERS({ XEON_TID, XEON_TID, 0x3ff }),
	.limits = mesh_cha_limits,
	.laws = xeon_ring_laws,
};

static const uint32_t icx_stacks[] = { 0x00, 0x20, 0x40, 0x90, 0xb0, 0xd0 };

static const struct uncore_limit icx_iio_limits[] = {
	{ 0x02, 0x03, 0x3 },
	{ 0x83, 0x83, 0x3 },
	{ 0x88, 0x88, 0xc },
	{ 0xc0, 0xc0, 0xc },
	{ 0xc5, 0xc5, 0xc },
	{ 0xd5, 0xd5, 0xc },
	{ 0 },
};

static const struct uncore_unit icx_iio = {
	.name = "iio",
	XEON_MSR_BOX,
	.boxes = 6,
	.base = 0xa50,
	.bases = icx_stacks,
	.regs = mesh_iio_regs,
	.width = 48,
	.event_bits = XEON_EVENT | BITS(50, 32),
	.limits = icx_iio_limits,
	.laws = mesh_iio_laws,
};

static const struct uncore_unit icx_iio_clock = {
	MESH_IIO_CLOCK(0xa55),
	.boxes = 6,
	.bases = icx_stacks,
	.width = 48,
};

static const struct uncore_unit icx_iio_flow = {
	MESH_IIO_FLOW(0xaa0, 8),
	.boxes = 6,
	.bases = UNCORE_BASES(0x00, 0x10, 0x20, 0x90, 0xa0, 0xb0),
	.width = 48,
};

static const struct uncore_unit icx_irp = { MESH_IRP, .base = 0xa4a, .bases = icx_stacks };

static const struct uncore_unit icx_m2pcie = {
	.name = "m2pcie",
	XEON_MSR_BOX,
	.boxes = 6,
	.base = 0xa40,
	.bases = icx_stacks,
	.regs = UNCORE_REGS({ UNCORE_BOX_CONTROL, 0, 1 }, { UNCORE_COUNTER, 1, 4, 1 },
			    { UNCORE_STATUS, 5, 1 }, { UNCORE_SELECT, 6, 4, 1 }),
	.width = 48,
	.event_bits = XEON_EVENT,
};

static const struct uncore_reg mesh_channel_regs[] = {
	{ UNCORE_BOX_CONTROL, 0, 1 },
	{ UNCORE_COUNTER, 0x08, 4, 8 },
	{ UNCORE_CLOCK_COUNTER, 0x38, 1 },
	{ UNCORE_SELECT, 0x40, 4, 4 },
	{ UNCORE_CLOCK_SELECT, 0x54, 1 },
	{ UNCORE_STATUS, 0x5c, 1 },
	{ 0 },
};

/* Linux numbers three channels to a controller, for Ice Lake-D. The -SP has two. */
static const struct uncore_unit icx_imc = {
	.name = "imc",
	.space = UNCORE_MMIO,
	.boxes = 12,
	.unwired = 0x924,
	.wiring_below = 0x22800 - 0x20ef8,
	.bases = UNCORE_BASES(MESH_CHANNEL(0, 0), MESH_CHANNEL(0, 1), MESH_CHANNEL(0, 2),
			      MESH_CHANNEL(1, 0), MESH_CHANNEL(1, 1), MESH_CHANNEL(1, 2),
			      MESH_CHANNEL(2, 0), MESH_CHANNEL(2, 1), MESH_CHANNEL(2, 2),
			      MESH_CHANNEL(3, 0), MESH_CHANNEL(3, 1), MESH_CHANNEL(3, 2)),
	.regs = mesh_channel_regs,
	.box_bits = &xeon_box_bits,
	.width = 48,
	.event_bits = XEON_EVENT,
	XEON_SELECT,
	.laws = UNCORE_LAWS({ 0x0000, XEON_MEMORY_CLOCK },
			    { UNCORE_CLOCK_EVENT, XEON_MEMORY_CLOCK }, { 0x0f04, XEON_CAS_READ },
			    { 0x3004, XEON_CAS_WRITE }, { 0x3f04, XEON_CAS_ALL }),
};

#define MESH_CONTROLLERS                                                           \
	.name = "imc_free_running", .space = UNCORE_MMIO, .boxes = 4, .width = 48, \
	.base = UNCORE_CONTROLLER(0), .stride = UNCORE_CONTROLLER(1) - UNCORE_CONTROLLER(0)

/* A controller's flow is the sum of its two channels'. */
static const struct uncore_unit icx_imc_free = {
	MESH_CONTROLLERS,
	.regs = UNCORE_REGS({ UNCORE_FREE, 0x22b0, 1, 0, 0x10ff },
			    { UNCORE_FREE, 0x2290, 2, 8, 0x20ff }),
	.laws = UNCORE_LAWS({ 0x10ff, XEON_MEMORY_CLOCK },
			    { 0x20ff, 81 * UNCORE_MHZ, 6 * UNCORE_MHZ, 16 * UNCORE_MHZ },
			    { 0x21ff, 61 * UNCORE_MHZ / 2, 3 * UNCORE_MHZ, 4 * UNCORE_MHZ }),
};

const struct uncore_machine uncore_icx = {
	.name = "icx",
	.units = UNCORE_UNITS(&icx_cha, &skx_pcu, &skx_ubox, &icx_iio, &icx_iio_clock,
			      &icx_iio_flow, &icx_irp, &icx_m2pcie, &icx_imc, &icx_imc_free,
			      &xeon_rapl),
	.functions = UNCORE_LIST(uncore_function,
				 { UNCORE_PCI(0x7e, 0, 0), 0x3450, UNCORE_NODE_IDS_SKX },
				 { UNCORE_PCI(0x7e, 0, 1), 0x3451, UNCORE_MEMORY_BARS },
				 { UNCORE_PCI(0x7f, 30, 3), 0x345b, UNCORE_FUSES }),
	.constants = UNCORE_LIST(uncore_constant, { 0x606, 0xa0e03 }, { 0x639 }, { 0x701 },
				 { 0x702, 36 }),
	.global = MESH_GLOBAL,
	.cha_fuses = 0xfdffbfeffe,
	MESH_MMIO,
};

/* The control bits move, and a select needs no enable bit: bit 22 is taken and ignored. */
static const struct uncore_box_bits spr_box_bits = { 0x100, 0x200, 0x1, 0 };

#define SPR_BOX \
	.box_bits = &spr_box_bits, .width = 48, .reset = BIT(17), .idle_bits = BIT(20) | BIT(22)
#define SPR_REGS(counters, ...)                                                            \
	UNCORE_REGS({ UNCORE_BOX_CONTROL, 0, 1 }, { UNCORE_STATUS, 1, 1 },                 \
		    { UNCORE_SELECT, 2, counters, 1 }, { UNCORE_COUNTER, 8, counters, 1 }, \
		    __VA_ARGS__)
#define SPR_TID BIT(16)

/* Some firmware lists more CHAs than the die has. MSR 0x2ffe has the true number. */
static const struct uncore_unit spr_cha = {
	.name = "cha",
	SPR_BOX,
	.boxes = 56,
	.base = 0x2000,
	.stride = 0x10,
	.regs = SPR_REGS(4, { UNCORE_FILTER, 0xe, 1 }),
	.event_bits = XEON_EVENT | SPR_TID | BITS(63, 32),
	.filter_bits = 0x3ff,
	.filters = UNCORE_FILTERS({ SPR_TID, SPR_TID, 0x3ff }),
	.limits = mesh_cha_limits,
	.laws = UNCORE_LAWS({ 0x01, XEON_UNCORE_CLOCK }),
	.discovery_type = 1 + 0,
	.discovery_phantoms = 4,
};

static const struct uncore_unit spr_iio = {
	.name = "iio",
	SPR_BOX,
	.boxes = 12,
	.base = 0x3000,
	.stride = 0x10,
	.regs = SPR_REGS(4, { 0 }),
	.event_bits = XEON_EVENT | BITS(50, 32),
	.limits = icx_iio_limits,
	.laws = mesh_iio_laws,
	.discovery_type = 1 + 1,
};

static const struct uncore_unit spr_iio_clock = {
	MESH_IIO_CLOCK(0x340e),
	.boxes = 12,
	.stride = 0x10,
	.width = 48,
};

static const struct uncore_unit spr_iio_flow = {
	MESH_IIO_FLOW(0x3800, 8),
	.boxes = 12,
	.stride = 0x10,
	.width = 48,
};

static const struct uncore_unit spr_pcu = {
	.name = "pcu",
	SPR_BOX,
	.boxes = 1,
	.base = 0x2fc0,
	.regs = SPR_REGS(4, { UNCORE_FILTER, 0xe, 1 }),
	.event_bits = XEON_EVENT,
	.filter_bits = 0xffffffff,
	.laws = UNCORE_LAWS({ 0x01, XEON_PCU_CLOCK }, { 0x74, XEON_TRANSITIONS }),
	.discovery_type = 1 + 4,
};

/* Linux has no name for the UBox of this generation, and leaves its clock out. */
static const struct uncore_unit spr_ubox = {
	.name = "type_5",
	SPR_BOX,
	.boxes = 1,
	.base = 0x2fd0,
	.regs = SPR_REGS(2, { UNCORE_CLOCK_SELECT, 0xe, 1 }, { UNCORE_CLOCK_COUNTER, 0xf, 1 }),
	.event_bits = XEON_EVENT,
	.laws = xeon_ring_laws,
	.discovery_type = 1 + 5,
};

static const struct uncore_unit spr_imc = {
	.name = "imc",
	.space = UNCORE_MMIO,
	SPR_BOX,
	.boxes = 8,
	.bases = UNCORE_BASES(MESH_CHANNEL(0, 0), MESH_CHANNEL(0, 2), MESH_CHANNEL(1, 0),
			      MESH_CHANNEL(1, 2), MESH_CHANNEL(2, 0), MESH_CHANNEL(2, 2),
			      MESH_CHANNEL(3, 0), MESH_CHANNEL(3, 2)),
	.regs = mesh_channel_regs,
	.event_bits = XEON_EVENT,
	.laws = UNCORE_LAWS({ 0x0001, XEON_MEMORY_CLOCK }, { 0x0101, XEON_MEMORY_CLOCK },
			    { UNCORE_CLOCK_EVENT, XEON_MEMORY_CLOCK }, { 0xcf05, XEON_CAS_READ },
			    { 0xf005, XEON_CAS_WRITE }, { 0xff05, XEON_CAS_ALL }),
	.discovery_type = 1 + 6,
};

static const struct uncore_unit spr_imc_free = {
	MESH_CONTROLLERS,
	.regs = UNCORE_REGS({ UNCORE_FREE, 0x22b0, 1, 0, 0x10ff },
			    { UNCORE_FREE, 0x2318, 2, 8, 0x20ff }),
	.laws = UNCORE_LAWS({ 0x10ff, XEON_MEMORY_CLOCK }),
};

/* DRAM is back on the common unit, the platform counts whole joules, and a time lies above. */
static const struct uncore_unit spr_rapl = {
	XEON_RAPL,
	.high_noise = BITS(63, 32),
	.regs = UNCORE_REGS({ UNCORE_FREE, 0x611, 1, 0, UNCORE_PACKAGE, 14 },
			    { UNCORE_FREE, 0x619, 1, 0, UNCORE_DRAM, 14 },
			    { UNCORE_FREE, 0x64d, 1, 0, UNCORE_PLATFORM, 0 }),
};

const struct uncore_machine uncore_spr = {
	.name = "spr",
	.units = UNCORE_UNITS(&spr_cha, &spr_iio, &spr_iio_clock, &spr_iio_flow, &spr_pcu,
			      &spr_ubox, &spr_imc, &spr_imc_free, &spr_rapl),
	.functions = UNCORE_LIST(uncore_function,
				 { UNCORE_PCI(0x6a, 3, 1), 0x09a7, UNCORE_DISCOVERY },
				 { UNCORE_PCI(0x7e, 0, 0), 0x3250, UNCORE_NODE_IDS_SKX },
				 { UNCORE_PCI(0x7e, 0, 1), 0x3251, UNCORE_MEMORY_BARS },
				 { UNCORE_PCI(0x7f, 30, 3), 0x325b, UNCORE_FUSES }),
	.constants = UNCORE_LIST(uncore_constant, { 0x606, 0xa0e03 }, { 0x639 }, { 0x2ffe, 56 }),
	.global = { 0x2ff0, .hold = BIT(0) },
	.cha_fuses = 0xfeffffdffbffffe,
	MESH_MMIO,
};
