// SPDX-License-Identifier: GPL-2.0
/* The Xeons with a ring: Sandy Bridge-EP and Haswell-EP. */
#include "uncore_xeon.h"

/* Later parts ignore the freeze enable in bit 16, and take bit 17 as well. */
const struct uncore_box_bits xeon_box_bits = { 0x1, 0x2, 0x100, 0x30000 };
static const struct uncore_box_bits snbep_box_bits = { 0x1, 0x2, 0x10100, 0 };

const struct uncore_reg xeon_channel_regs[] = {
	{ UNCORE_BOX_CONTROL, 0xf4, 1 },
	{ UNCORE_SELECT, 0xd8, 4, 4 },
	{ UNCORE_COUNTER, 0xa0, 4, 8 },
	{ UNCORE_CLOCK_SELECT, 0xf0, 1 },
	{ UNCORE_CLOCK_COUNTER, 0xd0, 1 },
	{ UNCORE_STATUS, 0xf8, 1 },
	{ 0 },
};

const struct uncore_reg xeon_cha_regs[] = {
	{ UNCORE_BOX_CONTROL, 0, 1 }, { UNCORE_SELECT, 1, 4, 1 },  { UNCORE_FILTER, 5, 2, 1 },
	{ UNCORE_STATUS, 7, 1 },      { UNCORE_COUNTER, 8, 4, 1 }, { 0 },
};

const struct uncore_reg xeon_pcu_regs[] = {
	{ UNCORE_BOX_CONTROL, 0x710, 1 }, { UNCORE_SELECT, 0x711, 4, 1 },
	{ UNCORE_FILTER, 0x715, 1 },	  { UNCORE_STATUS, 0x716, 1 },
	{ UNCORE_COUNTER, 0x717, 4, 1 },  { 0 },
};

const struct uncore_law xeon_channel_laws[] = {
	{ 0x0000, XEON_MEMORY_CLOCK }, { UNCORE_CLOCK_EVENT, XEON_MEMORY_CLOCK },
	{ 0x0304, XEON_CAS_READ },     { 0x0c04, XEON_CAS_WRITE },
	{ 0x0f04, XEON_CAS_ALL },      { 0 },
};

const struct uncore_law xeon_ring_laws[] = {
	{ 0x00, XEON_UNCORE_CLOCK },
	{ UNCORE_CLOCK_EVENT, XEON_UNCORE_CLOCK },
	{ 0 },
};

const struct uncore_law xeon_pcu_laws[] = {
	{ 0x00, XEON_PCU_CLOCK },
	{ 0x74, XEON_TRANSITIONS },
	{ 0 },
};

const struct uncore_law xeon_watts[] = {
	{ UNCORE_CORES, 60, 0, 7 },
	{ UNCORE_PACKAGE, 95, 0, 10 },
	{ UNCORE_DRAM, 18, 0, 3 },
	{ UNCORE_PLATFORM, 400, 0, -400 }, /* only the first package measures the platform */
	{ 0 },
};

const struct uncore_filter xeon_band_filters[] = {
	{ XEON_EXTRA | 0xff, 0x0b, 0x000000ff },
	{ XEON_EXTRA | 0xff, 0x0c, 0x0000ff00 },
	{ XEON_EXTRA | 0xff, 0x0d, 0x00ff0000 },
	{ XEON_EXTRA | 0xff, 0x0e, 0xff000000 },
	{ 0 },
};

static const struct uncore_unit snbep_cbox = {
	.name = "cbox",
	.boxes = 8,
	.box_per_core = true,
	.stride = 0x20,
	.regs = UNCORE_REGS({ UNCORE_BOX_CONTROL, 0xd04, 1 }, { UNCORE_SELECT, 0xd10, 4, 1 },
			    { UNCORE_FILTER, 0xd14, 1 }, { UNCORE_COUNTER, 0xd16, 4, 1 }),
	.box_bits = &snbep_box_bits,
	.width = 44,
	.event_bits = XEON_EVENT | XEON_TID,
	XEON_SELECT,
	.filter_bits = 0xfffffc1f,
	.filters = UNCORE_FILTERS({ XEON_TID, XEON_TID, 0x1f }, { 0xff, 0x34, 0x7c0000, 0x7c0000 },
				  { 0x40fc, 0x4034, 0x3fc00 }, { 0x1ff, 0x135, 0xff800000 },
				  { 0x1ff, 0x136, 0xff800000 }),
	.limits = UNCORE_LIMITS({ 0x01, 0x01, 0x1 }, { 0x02, 0x02, 0x3 }, { 0x04, 0x05, 0x3 },
				{ 0x07, 0x07, 0x3 }, { 0x09, 0x09, 0x3 }, { 0x11, 0x11, 0x1 },
				{ 0x12, 0x13, 0x3 }, { 0x1b, 0x1e, 0xc }, { 0x1f, 0x1f, 0xe },
				{ 0x21, 0x21, 0x3 }, { 0x23, 0x23, 0x3 }, { 0x31, 0x35, 0x3 },
				{ 0x36, 0x36, 0x1 }, { 0x37, 0x39, 0x3 }, { 0x3b, 0x3b, 0x1 }),
	.laws = xeon_ring_laws,
};

static const struct uncore_unit snbep_pcu = {
	.name = "pcu",
	.boxes = 1,
	.regs = UNCORE_REGS({ UNCORE_BOX_CONTROL, 0xc24, 1 }, { UNCORE_SELECT, 0xc30, 4, 1 },
			    { UNCORE_FILTER, 0xc34, 1 }, { UNCORE_COUNTER, 0xc36, 4, 1 }),
	.box_bits = &snbep_box_bits,
	.width = 48,
	.event_bits = XEON_PCU_EVENT | XEON_EXTRA,
	XEON_SELECT,
	.filter_bits = 0xffffffff,
	.filters = xeon_band_filters,
	.laws = UNCORE_LAWS({ 0x00, XEON_PCU_CLOCK }, { XEON_EXTRA, XEON_TRANSITIONS }),
};

static const struct uncore_unit snbep_ubox = {
	.name = "ubox",
	.boxes = 1,
	.regs = UNCORE_REGS({ UNCORE_SELECT, 0xc10, 2, 1 }, { UNCORE_COUNTER, 0xc16, 2, 1 },
			    { UNCORE_CLOCK_SELECT, 0xc08, 1 }, { UNCORE_CLOCK_COUNTER, 0xc09, 1 }),
	.width = 44,
	.event_bits = XEON_EVENT_SHORT | XEON_EXTRA,
	XEON_SELECT,
	.laws = xeon_ring_laws,
};

static const struct uncore_unit snbep_imc = {
	XEON_CHANNEL,
	.box_bits = &snbep_box_bits,
	.boxes = 4,
	.bases = UNCORE_BASES(UNCORE_PCI(0x7f, 16, 0), UNCORE_PCI(0x7f, 16, 1),
			      UNCORE_PCI(0x7f, 16, 4), UNCORE_PCI(0x7f, 16, 5)),
};

static const struct uncore_unit snbep_rapl = {
	XEON_RAPL,
	.regs = UNCORE_REGS({ UNCORE_FREE, 0x639, 1, 0, UNCORE_CORES, 16 },
			    { UNCORE_FREE, 0x611, 1, 0, UNCORE_PACKAGE, 16 },
			    { UNCORE_FREE, 0x619, 1, 0, UNCORE_DRAM, 16 }),
};

const struct uncore_machine uncore_snbep = {
	.name = "snbep",
	.units = UNCORE_UNITS(&snbep_cbox, &snbep_pcu, &snbep_ubox, &snbep_imc, &snbep_rapl),
	.functions = UNCORE_LIST(
		uncore_function, { UNCORE_PCI(0x7f, 11, 0), 0x3ce0, UNCORE_NODE_IDS_SNBEP },
		{ UNCORE_PCI(0x7f, 16, 0), 0x3cb0 }, { UNCORE_PCI(0x7f, 16, 1), 0x3cb1 },
		{ UNCORE_PCI(0x7f, 16, 4), 0x3cb4 }, { UNCORE_PCI(0x7f, 16, 5), 0x3cb5 }),
	.constants = UNCORE_LIST(uncore_constant, { 0x606, 0xa1003 }),
};

#define HSX_OPCODE (BITS(63, 52))

static const struct uncore_unit hsx_cbox = {
	.name = "cbox",
	XEON_MSR_BOX,
	.boxes = 18,
	.box_per_core = true,
	.base = 0xe00,
	.stride = 0x10,
	.regs = xeon_cha_regs,
	.width = 48,
	.event_bits = XEON_EVENT | XEON_TID,
	.filter_bits = 0xfe03ff | BITS(47, 32) | HSX_OPCODE,
	.filters = UNCORE_FILTERS({ XEON_TID, XEON_TID, 0x3f }, { 0xff, 0x34, 0xfe0000, 0xfe0000 },
				  { 0x40fc, 0x4034, BITS(47, 32) }, { 0x1ff, 0x135, HSX_OPCODE },
				  { 0x1ff, 0x136, HSX_OPCODE }),
	.limits = UNCORE_LIMITS({ 0x01, 0x01, 0x1 }, { 0x09, 0x09, 0x1 }, { 0x11, 0x11, 0x1 },
				{ 0x36, 0x36, 0x1 }, { 0x38, 0x38, 0x3 }, { 0x3b, 0x3b, 0x1 },
				{ 0x3e, 0x3e, 0x1 }),
	.laws = xeon_ring_laws,
};

/* Linux resets the ring stops when it loads, so they have to be there. */
static const struct uncore_unit hsx_sbox = {
	.name = "sbox",
	XEON_MSR_BOX,
	.boxes = 4,
	.base = 0x720,
	.stride = 0xa,
	.regs = UNCORE_REGS({ UNCORE_BOX_CONTROL, 0, 1 }, { UNCORE_SELECT, 1, 4, 1 },
			    { UNCORE_STATUS, 5, 1 }, { UNCORE_COUNTER, 6, 4, 1 }),
	.width = 44,
	.event_bits = XEON_EVENT | XEON_TID,
};

static const struct uncore_unit hsx_pcu = {
	.name = "pcu",
	XEON_MSR_BOX,
	.boxes = 1,
	.regs = xeon_pcu_regs,
	.width = 48,
	.event_bits = XEON_PCU_EVENT | XEON_EXTRA,
	.filter_bits = 0xffffffff,
	.filters = xeon_band_filters,
	.laws = xeon_pcu_laws,
};

static const struct uncore_unit hsx_ubox = {
	.name = "ubox",
	.boxes = 1,
	.regs = UNCORE_REGS({ UNCORE_CLOCK_SELECT, 0x703, 1 }, { UNCORE_CLOCK_COUNTER, 0x704, 1 },
			    { UNCORE_SELECT, 0x705, 2, 1 }, { UNCORE_FILTER, 0x707, 1 },
			    { UNCORE_STATUS, 0x708, 1 }, { UNCORE_COUNTER, 0x709, 2, 1 }),
	.width = 44,
	.event_bits = XEON_EVENT_SHORT,
	XEON_SELECT,
	.filter_bits = 0x3f,
	.filters = UNCORE_FILTERS({ 0xff, 0x41, 0x3f }),
	.laws = xeon_ring_laws,
};

static const struct uncore_unit hsx_imc = {
	XEON_CHANNEL,
	.box_bits = &xeon_box_bits,
	.boxes = 8,
	.bases = UNCORE_BASES(UNCORE_PCI(0x7f, 20, 0), UNCORE_PCI(0x7f, 20, 1),
			      UNCORE_PCI(0x7f, 21, 0), UNCORE_PCI(0x7f, 21, 1),
			      UNCORE_PCI(0x7f, 23, 0), UNCORE_PCI(0x7f, 23, 1),
			      UNCORE_PCI(0x7f, 24, 0), UNCORE_PCI(0x7f, 24, 1)),
};

/* From here to Ice Lake, DRAM keeps its own unit and the cores' register reads zero. */
const struct uncore_unit xeon_rapl = {
	XEON_RAPL,
	.regs = UNCORE_REGS({ UNCORE_FREE, 0x611, 1, 0, UNCORE_PACKAGE, 14 },
			    { UNCORE_FREE, 0x619, 1, 0, UNCORE_DRAM, 16 }),
};

const struct uncore_machine uncore_hsx = {
	.name = "hsx",
	.units = UNCORE_UNITS(&hsx_cbox, &hsx_sbox, &hsx_pcu, &hsx_ubox, &hsx_imc, &xeon_rapl),
	.functions = UNCORE_LIST(
		uncore_function, { UNCORE_PCI(0x7f, 16, 5), 0x2f1e, UNCORE_NODE_IDS_SNBEP },
		{ UNCORE_PCI(0x7f, 20, 0), 0x2fb0 }, { UNCORE_PCI(0x7f, 20, 1), 0x2fb1 },
		{ UNCORE_PCI(0x7f, 21, 0), 0x2fb4 }, { UNCORE_PCI(0x7f, 21, 1), 0x2fb5 },
		{ UNCORE_PCI(0x7f, 23, 0), 0x2fd0 }, { UNCORE_PCI(0x7f, 23, 1), 0x2fd1 },
		{ UNCORE_PCI(0x7f, 24, 0), 0x2fd4 }, { UNCORE_PCI(0x7f, 24, 1), 0x2fd5 },
		{ UNCORE_PCI(0x7f, 30, 3), 0x2fc0, UNCORE_FUSES }),
	.constants = UNCORE_LIST(uncore_constant, { 0x606, 0xa0e03 }, { 0x639 }, { 0x701 },
				 { 0x702, .per_core = 1 }),
	.global = { 0x700, .freeze = BIT(31), .thaw = BIT(29), .other = 0x4003ffff },
};
