// SPDX-License-Identifier: GPL-2.0
/* Locates the boxes of Intel's client uncore, from Sandy Bridge to Raptor Lake. */
#include <linux/sizes.h>

#include "client.h"
#include "pci.h"
#include "rules/uncore_client.h"

#define MSR_UNC_CBO_CONFIG 0x396
#define MAX_CBOS 15

static unsigned int icl_cbo_count(const struct pmr_bank *bank)
{
	u64 config;

	return pmr_msr_read(MSR_UNC_CBO_CONFIG, &config) ? 0 : config & MAX_CBOS;
}

/* The eighth CBo of Coffee Lake does not follow the others. */
static u32 skl_cbo_base(unsigned int box)
{
	return box == 7 ? 0xf70 : 0x700 + 0x10 * box;
}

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

	for (unsigned int id = 0; id < bank->type.max_boxes && !err; id++)
		err = pmr_bank_add_box(bank, id, window + pmr_bank_base(bank, id),
				       window ? 0 : PMR_BOX_UNREACHABLE);
	return err;
}

static const u32 snb_imc_offsets[PMR_NR_IMC_SOURCES] = {
	[PMR_IMC_GT] = 0x40,   [PMR_IMC_IA] = 0x44,    [PMR_IMC_IO] = 0x48,
	[PMR_IMC_READ] = 0x50, [PMR_IMC_WRITE] = 0x54,
};

static const u32 tgl_imc_offsets[PMR_NR_IMC_SOURCES] = {
	[PMR_IMC_TOTAL] = 0x40,
	[PMR_IMC_READ] = 0x58,
	[PMR_IMC_WRITE] = 0xa0,
};

/* clang-format off */
#define SNB_CBO(most) \
	.count = pmr_bank_count_cores, .max_boxes = (most), .base = skl_cbo_base, \
	.select = 0, .counter = 6, .width = 44
#define ICL_CBO(at) \
	.count = icl_cbo_count, .max_boxes = MAX_CBOS, .box_stride = 8, \
	.select = (at), .counter = (at) + 2, .width = 44
#define ARB(first_select, first_counter) \
	.select = (first_select), .counter = (first_counter), .width = 44
#define CLOCK(at) .fixed_select = (at), .fixed_counter = (at) + 1
#define IMC(at) .find = imc_find, .first_box = (at), .box_stride = 0x10000, .map_bytes = SZ_256
#define TGL_IMC(at) \
	IMC(at), .max_boxes = 2, .access = PMR_ACCESS_MMIO64, .offsets = tgl_imc_offsets, \
	.width = 64, .max_per_us = PMR_RATE_TRANSFERS

const struct pmr_box_type pmr_client_boxes[] = {
	{ &pmr_snb_cbox, SNB_CBO(4) },
	{ &pmr_skl_cbox, SNB_CBO(8) },
	{ &pmr_icl_cbox, ICL_CBO(0x700) },
	{ &pmr_adl_cbox, ICL_CBO(0x2000) },

	{ &pmr_snb_arb, ARB(0x3b2, 0x3b0) },
	{ &pmr_icl_arb, ARB(0x3b3, 0x3b1) },
	{ &pmr_adl_arb, ARB(0x2fd0, 0x2fd2), .max_boxes = 2, .box_stride = 8 },

	{ &pmr_snb_clock, CLOCK(0x394) },
	{ &pmr_adl_clock, CLOCK(0x2fde) },

	/* Its limit is 256 GB/s, four times what two channels carry: 32 bits then last a second. */
	{ &pmr_snb_imc, IMC(0x5000), .access = PMR_ACCESS_MMIO32, .offsets = snb_imc_offsets,
	  .width = 32, .max_per_us = 4000 },
	{ &pmr_tgl_l_imc, TGL_IMC(0x5000) },
	{ &pmr_tgl_imc, TGL_IMC(0xd800) },
	{}
};
/* clang-format on */
