// SPDX-License-Identifier: GPL-2.0
/* Intel's client uncore, Sandy Bridge to Raptor Lake. */
#include <linux/sizes.h>

#include "box.h"
#include "pci.h"

/* Only the enable bit is ours. perf also sets the low bits, which route interrupts. */
static const struct pmr_global_control snb_global = { .msr = 0x391, .enable = BIT_ULL(29) };
static const struct pmr_global_control skl_global = { .msr = 0xe01, .enable = BIT_ULL(29) };
static const struct pmr_global_control adl_global = { .msr = 0x2ff0, .enable = BIT_ULL(29) };

#define MSR_BOX(unit, enabler)                                                                 \
	.name = unit, .find = pmr_bank_find_msrs, .access = PMR_ACCESS_MSR, .global = enabler, \
	.max_per_us = PMR_RATE_QUEUE

#define MSR_UNC_CBO_CONFIG 0x396
#define MAX_CBOS 15

static unsigned int icl_cbo_count(void)
{
	u64 config;

	return pmr_msr_read(MSR_UNC_CBO_CONFIG, &config) ? 0 : config & MAX_CBOS;
}

/* The eighth CBo of Coffee Lake is out of step. */
static u32 skl_cbo_base(unsigned int box)
{
	return box == 7 ? 0xf70 : 0x700 + 0x10 * box;
}

#define SNB_CBO(enabler, most)                                                                    \
	MSR_BOX("cbox", enabler), .width = 44, .count = pmr_cores_per_package, .max_boxes = most, \
				  .base = skl_cbo_base, .select = 0, .counter = 6
#define ICL_CBO(enabler, at)                                                                  \
	MSR_BOX("cbox", enabler), .width = 44, .count = icl_cbo_count, .max_boxes = MAX_CBOS, \
				  .box_stride = 8, .select = (at), .counter = (at) + 2

static const struct pmr_box_type snb_cbox = { SNB_CBO(&snb_global, 4) };
static const struct pmr_box_type skl_cbox = { SNB_CBO(&skl_global, 8) };
static const struct pmr_box_type icl_cbox = { ICL_CBO(NULL, 0x700) };
static const struct pmr_box_type tgl_cbox = { ICL_CBO(&skl_global, 0x700) };
static const struct pmr_box_type adl_cbox = { ICL_CBO(&adl_global, 0x2000) };

#define ARB(enabler, first_select, first_counter) \
	MSR_BOX("arb", enabler), .width = 44, .select = first_select, .counter = first_counter

static const struct pmr_box_type snb_arb = { ARB(&snb_global, 0x3b2, 0x3b0) };
static const struct pmr_box_type skl_arb = { ARB(&skl_global, 0x3b2, 0x3b0) };
static const struct pmr_box_type icl_arb = { ARB(NULL, 0x3b3, 0x3b1) };

static const struct pmr_box_type adl_arb = {
	ARB(&adl_global, 0x2fd0, 0x2fd2),
	.max_boxes = 2,
	.box_stride = 8,
};

#define CLOCK(enabler, at)                                                                       \
	MSR_BOX("clock", enabler), .fixed_select = (at), .fixed_counter = (at) + 1, .width = 48, \
				   .fixed_width = 48

static const struct pmr_box_type snb_clock = { CLOCK(&snb_global, 0x394) };
static const struct pmr_box_type skl_clock = { CLOCK(&skl_global, 0x394) };
static const struct pmr_box_type icl_clock = { CLOCK(NULL, 0x394) };
static const struct pmr_box_type adl_clock = { CLOCK(&adl_global, 0x2fde) };

/* The memory controllers lie in the host bridge's MCHBAR window. */

#define MCHBAR 0x48
#define MCHBAR_ENABLE BIT(0)

/*
 * Before Tiger Lake, Linux looks for the host bridge in a list of device IDs that
 * lacks many parts. Like PCM, we take function 00:00.0 on any listed CPU model.
 */
static u64 mchbar_read(void)
{
	struct pci_dev *dev = pci_get_domain_bus_and_slot(0, 0, PCI_DEVFN(0, 0));
	u64 bar = 0;

	if (dev && dev->vendor == PCI_VENDOR_ID_INTEL)
		bar = pmr_pci_read(dev, MCHBAR) | (u64)pmr_pci_read(dev, MCHBAR + 4) << 32;
	pci_dev_put(dev);
	return bar != U64_MAX && (bar & MCHBAR_ENABLE) ? bar & PAGE_MASK : 0;
}

static int imc_find(struct pmr_bank *bank)
{
	u64 window = mchbar_read();
	int err = 0;

	for (unsigned int id = 0; id < pmr_bank_count(bank) && !err; id++)
		err = pmr_bank_add_box(bank, id, window + pmr_bank_base(bank, id),
				       window ? 0 : PMR_BOX_UNREACHABLE);
	return err;
}

static u32 snb_imc_source(unsigned int box, unsigned int source, struct pmr_read *read)
{
	static const u8 offsets[PMR_NR_IMC_SOURCES] = {
		[PMR_IMC_GT] = 0x40,   [PMR_IMC_IA] = 0x44,    [PMR_IMC_IO] = 0x48,
		[PMR_IMC_READ] = 0x50, [PMR_IMC_WRITE] = 0x54,
	};

	return offsets[source];
}

static u32 tgl_imc_source(unsigned int box, unsigned int source, struct pmr_read *read)
{
	static const u8 offsets[PMR_NR_IMC_SOURCES] = {
		[PMR_IMC_TOTAL] = 0x40,
		[PMR_IMC_READ] = 0x58,
		[PMR_IMC_WRITE] = 0xa0,
	};

	return offsets[source];
}

static u32 snb_imc_base(unsigned int box)
{
	return 0x5000 + 0x10000 * box;
}

static u32 tgl_imc_base(unsigned int box)
{
	return 0xd800 + 0x10000 * box;
}

#define IMC .name = "imc_free_running", .find = imc_find, .map_bytes = SZ_256

static const struct pmr_box_type snb_imc = {
	IMC,
	.base = snb_imc_base,
	.source = snb_imc_source,
	.access = PMR_ACCESS_MMIO32,
	.width = 32,
	/* 256 GB/s, four times what two channels carry: 32 bits then last a second. */
	.max_per_us = 4000,
};

#define TGL_IMC                                                                                  \
	IMC, .max_boxes = 2, .source = tgl_imc_source, .access = PMR_ACCESS_MMIO64, .width = 64, \
	     .max_per_us = PMR_RATE_TRANSFERS

static const struct pmr_box_type tgl_l_imc = { TGL_IMC, .base = snb_imc_base };
static const struct pmr_box_type tgl_imc = { TGL_IMC, .base = tgl_imc_base };

static const struct pmr_box_type *const families[][PMR_MAX_FAMILY_UNITS] = {
	[PMR_UNCORE_SNB] = { &snb_cbox, &snb_arb, &snb_clock, &snb_imc },
	[PMR_UNCORE_SKL] = { &skl_cbox, &skl_arb, &skl_clock, &snb_imc },
	[PMR_UNCORE_ICL] = { &icl_cbox, &icl_arb, &icl_clock, &snb_imc },
	[PMR_UNCORE_RKL] = { &tgl_cbox, &skl_arb, &skl_clock, &snb_imc },
	[PMR_UNCORE_TGL_L] = { &tgl_cbox, &skl_arb, &skl_clock, &tgl_l_imc },
	[PMR_UNCORE_TGL] = { &tgl_cbox, &skl_arb, &skl_clock, &tgl_imc },
	[PMR_UNCORE_ADL] = { &adl_cbox, &adl_arb, &adl_clock, &tgl_imc },
};

int pmr_client_init(enum pmr_uncore_family family)
{
	return pmr_banks_add(families[family]);
}
