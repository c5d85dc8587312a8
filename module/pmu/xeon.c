// SPDX-License-Identifier: GPL-2.0
/*
 * Locates the boxes of the Xeon uncore from Sandy Bridge-EP to Ice Lake, where each model has
 * fixed addresses. The table at the end lists them; the code before it finds how many exist.
 */
#include <linux/bitops.h>
#include <linux/io.h>
#include <linux/sizes.h>

#include "pci.h"
#include "rules/describe.h"
#include "rules/uncore_server.h"
#include "xeon.h"
#include "hw/topology.h"

static const struct pmr_ubox snbep_socket = { 0x3ce0, 0x40, 0x54 };
static const struct pmr_ubox ivbep_socket = { 0x0e1e, 0x40, 0x54 };
static const struct pmr_ubox hsx_socket = { 0x2f1e, 0x40, 0x54 };
static const struct pmr_ubox bdx_socket = { 0x6f1e, 0x40, 0x54 };
static const struct pmr_ubox skx_socket = { 0x2014, 0xc0, 0xd4, .on_first_bus = true };
static const struct pmr_ubox icx_socket = { 0x3450, 0xc0, 0xd4 };

#define CBO_SETS 2048

/*
 * Linux and PCM assume a CBo for each core. Some parts keep the cache slices of
 * disabled cores, such as the E5-2667 v2 with 8 cores and 10 slices, and a total
 * that left those out would be too low. The L3's size tells how many to try.
 */
static int cbo_find(struct pmr_bank *bank)
{
	u32 last_set = pmr_cpuid_here(4, 3).ecx;
	int err = pmr_bank_find_msrs(bank);
	unsigned int slices;

	slices = min((last_set + 1) / CBO_SETS, bank->type.max_boxes);
	for (unsigned int id = pmr_bank_count_cores(bank); id < slices && !err; id++)
		err = pmr_bank_add_box(bank, id, pmr_bank_base(bank, id), PMR_BOX_OPTIONAL);
	return err;
}

/* From Skylake on, the PCU's CAPID registers have a bit for each CHA. */
struct cha_capid {
	const struct pmr_ubox *ubox;
	u16 device;
	u64 mask;
};

#define CAPID6 0x9c
#define CAPID7 0xa0
#define MSR_NCU_PMON_CONFIG 0x702

static unsigned int cha_count(const struct pmr_bank *bank)
{
	const struct cha_capid *capid = bank->type.data;
	struct pci_dev *dev = pmr_pci_find(capid->device, 0, capid->ubox, bank->cpu);
	unsigned int nr = 0;
	u64 bits;

	if (dev) {
		bits = pmr_pci_read(dev, CAPID6) | (u64)pmr_pci_read(dev, CAPID7) << 32;
		nr = hweight64(bits & capid->mask);
		pci_dev_put(dev);
	} else if (!pmr_msr_read(MSR_NCU_PMON_CONFIG, &bits)) {
		/* Firmware may hide the function. PCM counts by this MSR. */
		nr = bits & GENMASK(5, 0);
	}
	return min(nr, bank->type.max_boxes);
}

static const struct cha_capid skx_capid = { &skx_socket, 0x2083, GENMASK_ULL(27, 0) };
static const struct cha_capid icx_capid = { &icx_socket, 0x345b, U64_MAX };

static u32 icx_cha_base(unsigned int box)
{
	if (box >= 34)
		return 0xb60 + 0xe * (box - 34);
	return 0xe00 + 0xe * (box >= 18 ? box + 1 : box);
}

static u32 icx_iio_base(unsigned int box)
{
	return 0x20 * box + (box >= 3 ? 0x30 : 0);
}

static u32 skx_iio_offset(unsigned int box, unsigned int source)
{
	if (source == PMR_IIO_CLOCK)
		return 0xa45 + 0x20 * box;
	if (source >= PMR_IIO_OUT)
		return 0xb04 + 0x10 * box + source - PMR_IIO_OUT;
	return 0xb00 + 0x10 * box + source - PMR_IIO_IN;
}

static u32 icx_iio_offset(unsigned int box, unsigned int source)
{
	if (source == PMR_IIO_CLOCK)
		return 0xa55 + icx_iio_base(box);
	return 0xaa0 + 0x10 * box + (box >= 3 ? 0x60 : 0) + source - PMR_IIO_IN;
}

/* Up to Cascade Lake, the memory channels lie in PCI configuration space. */
struct imc_functions {
	const struct pmr_ubox *ubox;
	u16 devices[8]; /* by box */
	u8 devfns[8]; /* if channels share a device ID */
};

static int imc_find_functions(struct pmr_bank *bank)
{
	const struct imc_functions *imc = bank->type.data;
	int err = 0;

	for (unsigned int id = 0; id < ARRAY_SIZE(imc->devices) && imc->devices[id] && !err; id++) {
		struct pci_dev *dev = pmr_pci_find(imc->devices[id], imc->devfns[id], imc->ubox,
						   bank->cpu);
		u64 ecam;

		if (!dev)
			continue;
		ecam = pmr_pci_ecam(dev);
		if (!ecam)
			pr_warn_once(KBUILD_MODNAME ": no ECAM window reaches memory channel %s\n",
				     pci_name(dev));
		pci_dev_put(dev);
		err = pmr_bank_add_box(bank, id, ecam, ecam ? 0 : PMR_BOX_UNREACHABLE);
	}
	return err;
}

static const struct imc_functions snbep_channels = {
	&snbep_socket,
	{ 0x3cb0, 0x3cb1, 0x3cb4, 0x3cb5 },
};

static const struct imc_functions ivbep_channels = {
	&ivbep_socket,
	{ 0x0eb4, 0x0eb5, 0x0eb0, 0x0eb1, 0x0ef4, 0x0ef5, 0x0ef0, 0x0ef1 },
};

static const struct imc_functions hsx_channels = {
	&hsx_socket,
	{ 0x2fb0, 0x2fb1, 0x2fb4, 0x2fb5, 0x2fd0, 0x2fd1, 0x2fd4, 0x2fd5 },
};

static const struct imc_functions bdx_channels = {
	&bdx_socket,
	{ 0x6fb0, 0x6fb1, 0x6fb4, 0x6fb5, 0x6fd0, 0x6fd1, 0x6fd4, 0x6fd5 },
};

static const struct imc_functions skx_channels = {
	&skx_socket,
	{ 0x2042, 0x2046, 0x204a, 0x2042, 0x2046, 0x204a },
	{ PCI_DEVFN(10, 2), PCI_DEVFN(10, 6), PCI_DEVFN(11, 2), PCI_DEVFN(12, 2), PCI_DEVFN(12, 6),
	  PCI_DEVFN(13, 2) },
};

/* Ice Lake's four memory controllers each have a window of their own. */

#define ICX_MC_DEVICE 0x3451
#define ICX_MMIO_BASE 0xd0
#define ICX_MEM_BAR(mc) (0xd8 + 4 * (mc))
#define ICX_NR_MCS 4
#define ICX_MC_CHANNELS 3
#define ICX_MCMTR(channel) (0x20ef8 + 0x4000 * (channel))
#define ICX_MCMTR_DISABLED BIT(18)

/*
 * Most parts use two of a controller's three channels, and some lack whole controllers. The
 * memory technology register of such a channel reads as zeros or ones, or says so.
 */
static bool icx_channel_exists(u64 window, unsigned int channel)
{
	void __iomem *map = ioremap(window + ICX_MCMTR(channel), sizeof(u32));
	u32 mcmtr;

	if (!map)
		return true;
	mcmtr = readl(map);
	iounmap(map);
	return mcmtr && !(mcmtr & ICX_MCMTR_DISABLED);
}

/* A box that fails its probe is named if any of the channels that it serves exists. */
static int icx_mc_find(struct pmr_bank *bank, unsigned int mc, u64 window)
{
	unsigned int nr = bank->type.max_boxes / ICX_NR_MCS, each = ICX_MC_CHANNELS / nr;
	int err = 0;

	for (unsigned int box = 0; box < nr && !err; box++) {
		unsigned int flags = window ? PMR_BOX_OPTIONAL : PMR_BOX_UNREACHABLE;

		for (unsigned int i = 0; window && i < each; i++) {
			if (icx_channel_exists(window, box * each + i))
				flags = 0;
		}
		err = pmr_bank_add_box(bank, mc * nr + box, window + pmr_bank_base(bank, box),
				       flags);
	}
	return err;
}

static int icx_imc_find(struct pmr_bank *bank)
{
	struct pci_dev *dev = pmr_pci_find(ICX_MC_DEVICE, 0, &icx_socket, bank->cpu);
	int err = 0;
	u32 base;

	if (!dev)
		return 0;

	base = pmr_pci_read(dev, ICX_MMIO_BASE);
	for (unsigned int mc = 0; mc < ICX_NR_MCS && !err; mc++) {
		u32 bar = pmr_pci_read(dev, ICX_MEM_BAR(mc));
		u64 window = (base & GENMASK_ULL(28, 0)) << 23 | (bar & GENMASK(10, 0)) << 12;
		bool valid = base && base != U32_MAX && bar != U32_MAX;

		err = icx_mc_find(bank, mc, valid ? window : 0);
	}
	pci_dev_put(dev);
	return err;
}

static const u32 icx_imc_offsets[PMR_NR_IMC_SOURCES] = {
	[PMR_IMC_READ] = 0x2290,
	[PMR_IMC_WRITE] = 0x2298,
	[PMR_IMC_DCLK] = 0x22b0,
};

#define NR_IIO_STACKS 6

/* clang-format off */
#define CONTROL(at) .control = { .offset = (at), .freeze = BIT(8), .resets = GENMASK(1, 0) }

#define CBOS(most) .find = cbo_find, .count = pmr_bank_count_cores, .max_boxes = (most)
#define CHAS(most, capid) .count = cha_count, .data = (capid), .max_boxes = (most)
#define SNBEP_CACHE \
	.box_stride = 0x20, CONTROL(0xd04), .test_freeze = true, .select = 0xd10, \
	.counter = 0xd16, .width = 44
#define HSX_CACHE \
	.box_stride = 0x10, CONTROL(0xe00), .select = 0xe01, .counter = 0xe08, \
	.filter = { 0xe05, 0xe06 }

#define SNBEP_PCU \
	CONTROL(0xc24), .test_freeze = true, .select = 0xc30, .counter = 0xc36, .filter = { 0xc34 }
#define HSX_PCU CONTROL(0x710), .select = 0x711, .counter = 0x717, .filter = { 0x715 }

#define SNBEP_UBOX .select = 0xc10, .counter = 0xc16, .fixed_select = 0xc08, .fixed_counter = 0xc09
#define HSX_UBOX .select = 0x705, .counter = 0x709, .fixed_select = 0x703, .fixed_counter = 0x704

#define IIO(at) \
	.max_boxes = NR_IIO_STACKS, CONTROL(at), .select = (at) + 8, .counter = (at) + 1, \
	.max_per_us = PMR_RATE_WIDE
#define IIO_FREE .max_boxes = NR_IIO_STACKS, .max_per_us = PMR_RATE_TRANSFERS

#define PCI_IMC(channels) \
	.find = imc_find_functions, .data = (channels), .map_bytes = PMR_ECAM_BYTES, \
	.access = PMR_ACCESS_HALVES, CONTROL(0xf4), .select = 0xd8, .counter = 0xa0, \
	.fixed_select = 0xf0, .fixed_counter = 0xd0

const struct pmr_box_type pmr_xeon_boxes[] = {
	{ &pmr_snbep_cbox, CBOS(8), SNBEP_CACHE, .filter = { 0xd14 } },
	{ &pmr_snbep_pcu, SNBEP_PCU },
	{ &pmr_snbep_ubox, SNBEP_UBOX, .width = 44 },
	{ &pmr_snbep_imc, PCI_IMC(&snbep_channels), .test_freeze = true },

	{ &pmr_ivbep_cbox, CBOS(15), SNBEP_CACHE, .filter = { 0xd14, 0xd1a } },
	{ &pmr_ivbep_pcu, SNBEP_PCU },
	{ &pmr_ivbep_ubox, SNBEP_UBOX, .width = 44 },
	{ &pmr_ivbep_imc, PCI_IMC(&ivbep_channels), .test_freeze = true },

	{ &pmr_hsx_cbox, CBOS(18), HSX_CACHE },
	{ &pmr_hsx_pcu, HSX_PCU },
	{ &pmr_hsx_ubox, HSX_UBOX, .width = 44, .filter = { 0x707 } },
	{ &pmr_hsx_imc, PCI_IMC(&hsx_channels) },

	{ &pmr_bdx_cbox, CBOS(24), HSX_CACHE },
	{ &pmr_bdx_pcu, HSX_PCU },
	{ &pmr_bdx_ubox, HSX_UBOX },
	{ &pmr_bdx_imc, PCI_IMC(&bdx_channels) },

	{ &pmr_skx_cha, CHAS(28, &skx_capid), HSX_CACHE },
	{ &pmr_skx_pcu, HSX_PCU },
	{ &pmr_skx_iio, IIO(0xa40), .box_stride = 0x20 },
	{ &pmr_skx_imc, PCI_IMC(&skx_channels) },
	{ &pmr_skx_iio_free, IIO_FREE, .offset = skx_iio_offset, .width = 36 },

	{ &pmr_icx_cha, CHAS(40, &icx_capid), .base = icx_cha_base,
	  CONTROL(0), .select = 1, .counter = 8, .filter = { 5 } },
	{ &pmr_icx_iio, IIO(0xa50), .base = icx_iio_base },
	{ &pmr_icx_imc, .find = icx_imc_find, .max_boxes = ICX_NR_MCS * ICX_MC_CHANNELS,
	  .first_box = 0x22800, .box_stride = 0x4000,
	  .map_bytes = SZ_256, .access = PMR_ACCESS_MMIO64,
	  CONTROL(0), .select = 0x40, .counter = 0x08,
	  .fixed_select = 0x54, .fixed_counter = 0x38 },
	{ &pmr_icx_iio_free, IIO_FREE, .offset = icx_iio_offset },
	{ &pmr_icx_imc_free, .find = icx_imc_find, .max_boxes = ICX_NR_MCS,
	  .map_bytes = SZ_16K, .access = PMR_ACCESS_MMIO64,
	  .offsets = icx_imc_offsets, .max_per_us = PMR_RATE_TRANSFERS },
	{}
};
/* clang-format on */
