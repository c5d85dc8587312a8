// SPDX-License-Identifier: GPL-2.0
/* The Xeon uncore from Sandy Bridge-EP to Ice Lake, where each model has fixed addresses. */
#include <linux/bitops.h>
#include <linux/io.h>
#include <linux/sizes.h>

#include "box.h"
#include "compat.h"
#include "pci.h"
#include "hw/topology.h"

/* clang-format off */
#define BOX_CONTROL(at) { .offset = at, .freeze = BIT(8), .resets = GENMASK(1, 0) }
/* clang-format on */

static const struct pmr_global_control ivbep_global = {
	.msr = 0xc00,
	.freeze = BIT_ULL(31),
	.unfreeze = BIT_ULL(29),
	.witness = 0xc08,
};

static const struct pmr_global_control hsx_global = {
	.msr = 0x700,
	.freeze = BIT_ULL(31),
	.unfreeze = BIT_ULL(29),
	.witness = 0x703,
};

static const struct pmr_global_control skx_global = {
	.msr = 0x700,
	.freeze = BIT_ULL(63),
	.unfreeze = BIT_ULL(61),
	.witness = 0x703,
};

static const struct pmr_ubox snbep_socket = { 0x3ce0, 0x40, 0x54 };
static const struct pmr_ubox ivbep_socket = { 0x0e1e, 0x40, 0x54 };
static const struct pmr_ubox hsx_socket = { 0x2f1e, 0x40, 0x54 };
static const struct pmr_ubox bdx_socket = { 0x6f1e, 0x40, 0x54 };
static const struct pmr_ubox skx_socket = { 0x2014, 0xc0, 0xd4, .on_first_bus = true };
static const struct pmr_ubox icx_socket = { 0x3450, 0xc0, 0xd4 };

/* The cache boxes. */

#define CBO_SETS 2048

/*
 * Linux and PCM assume a CBo for each core. Some parts keep the cache slices of
 * disabled cores, such as the E5-2667 v2 with 8 cores and 10 slices, and a total
 * that left those out would be too low. The L3's size tells how many to try.
 */
static int cbo_find(struct pmr_bank *bank)
{
	u32 eax, ebx, last_set, edx;
	int err = pmr_bank_find_msrs(bank);
	unsigned int slices;

	cpuid_count(4, 3, &eax, &ebx, &last_set, &edx);
	slices = min((last_set + 1) / CBO_SETS, bank->type.max_boxes);
	for (unsigned int id = pmr_bank_count(bank); id < slices && !err; id++)
		err = pmr_bank_add_box(bank, id, pmr_bank_base(bank, id), PMR_BOX_OPTIONAL);
	return err;
}

#define SNBEP_CBO                                                                             \
	.name = "cbox", .find = cbo_find, .count = pmr_cores_per_package, .box_stride = 0x20, \
	.access = PMR_ACCESS_MSR, .control = BOX_CONTROL(0xd04), .select = 0xd10,             \
	.counter = 0xd16, .doubt_freeze = true, .width = 44, .max_per_us = PMR_RATE_QUEUE

static const struct pmr_box_type snbep_cbox = { SNBEP_CBO, .max_boxes = 8, .filter = { 0xd14 } };

static const struct pmr_box_type ivbep_cbox = {
	SNBEP_CBO,
	.max_boxes = 15,
	.filter = { 0xd14, 0xd1a },
	.global = &ivbep_global,
};

#define HSX_CACHE_BOX                                                                  \
	.access = PMR_ACCESS_MSR, .control = BOX_CONTROL(0xe00), .select = 0xe01,      \
	.counter = 0xe08, .filter = { 0xe05, 0xe06 }, .box_stride = 0x10, .width = 48, \
	.max_per_us = PMR_RATE_QUEUE

#define HSX_CBO(most)                                                                    \
	HSX_CACHE_BOX, .name = "cbox", .find = cbo_find, .count = pmr_cores_per_package, \
		       .max_boxes = most, .global = &hsx_global

static const struct pmr_box_type hsx_cbox = { HSX_CBO(18) };
static const struct pmr_box_type bdx_cbox = { HSX_CBO(24) };

/* From Skylake on, the PCU's CAPID registers have a bit for each CHA. */
struct cha_census {
	const struct pmr_ubox *ubox;
	u16 device;
	u64 mask;
};

#define CAPID6 0x9c
#define CAPID7 0xa0
#define MSR_NCU_PMON_CONFIG 0x702

static int cha_find(struct pmr_bank *bank)
{
	const struct cha_census *census = bank->type.data;
	struct pci_dev *dev = pmr_pci_find(census->device, census->ubox, bank->cpu);
	unsigned int nr = 0;
	int err = 0;
	u64 bits;

	if (dev) {
		bits = pmr_pci_read(dev, CAPID6) | (u64)pmr_pci_read(dev, CAPID7) << 32;
		nr = hweight64(bits & census->mask);
		pci_dev_put(dev);
	} else if (!pmr_msr_read(MSR_NCU_PMON_CONFIG, &bits)) {
		/* Firmware may hide the function. PCM counts by this MSR. */
		nr = bits & GENMASK(5, 0);
	}

	for (unsigned int id = 0; id < min(nr, bank->type.max_boxes) && !err; id++)
		err = pmr_bank_add_box(bank, id, pmr_bank_base(bank, id), 0);
	return err;
}

static const struct cha_census skx_census = { &skx_socket, 0x2083, GENMASK_ULL(27, 0) };
static const struct cha_census icx_census = { &icx_socket, 0x345b, U64_MAX };

static const struct pmr_box_type skx_cha = {
	HSX_CACHE_BOX,	     .name = "cha",   .find = cha_find,
	.data = &skx_census, .max_boxes = 28, .global = &skx_global,
};

static u32 icx_cha_base(unsigned int box)
{
	if (box >= 34)
		return 0xb60 + 0xe * (box - 34);
	return 0xe00 + 0xe * (box >= 18 ? box + 1 : box);
}

static const struct pmr_box_type icx_cha = {
	.name = "cha",
	.find = cha_find,
	.data = &icx_census,
	.max_boxes = 40,
	.base = icx_cha_base,
	.access = PMR_ACCESS_MSR,
	.control = BOX_CONTROL(0),
	.global = &skx_global,
	.select = 1,
	.counter = 8,
	.filter = { 5 },
	.width = 48,
	.max_per_us = PMR_RATE_QUEUE,
};

/* The power control unit and the UBox. */

#define ONE_MSR_BOX(unit) .name = unit, .find = pmr_bank_find_msrs, .access = PMR_ACCESS_MSR

#define SNBEP_PCU                                                                             \
	ONE_MSR_BOX("pcu"), .control = BOX_CONTROL(0xc24), .select = 0xc30, .counter = 0xc36, \
			    .filter = { 0xc34 }, .doubt_freeze = true, .width = 48,           \
			    .max_per_us = PMR_RATE_QUEUE
#define HSX_PCU                                                                               \
	ONE_MSR_BOX("pcu"), .control = BOX_CONTROL(0x710), .select = 0x711, .counter = 0x717, \
			    .filter = { 0x715 }, .width = 48, .max_per_us = PMR_RATE_QUEUE

static const struct pmr_box_type snbep_pcu = { SNBEP_PCU };
static const struct pmr_box_type ivbep_pcu = { SNBEP_PCU, .global = &ivbep_global };
static const struct pmr_box_type hsx_pcu = { HSX_PCU, .global = &hsx_global };
static const struct pmr_box_type skx_pcu = { HSX_PCU, .global = &skx_global };

#define UBOX ONE_MSR_BOX("ubox"), .fixed_width = 48, .max_per_us = PMR_RATE_QUEUE
#define SNBEP_UBOX \
	UBOX, .select = 0xc10, .counter = 0xc16, .fixed_select = 0xc08, .fixed_counter = 0xc09
#define HSX_UBOX \
	UBOX, .select = 0x705, .counter = 0x709, .fixed_select = 0x703, .fixed_counter = 0x704

static const struct pmr_box_type snbep_ubox = { SNBEP_UBOX, .width = 44 };
static const struct pmr_box_type ivbep_ubox = { SNBEP_UBOX, .width = 44, .global = &ivbep_global };
static const struct pmr_box_type bdx_ubox = { HSX_UBOX, .width = 48, .global = &hsx_global };
static const struct pmr_box_type skx_ubox = { HSX_UBOX, .width = 48, .global = &skx_global };

static const struct pmr_box_type hsx_ubox = {
	HSX_UBOX,
	.width = 44,
	.filter = { 0x707 },
	.global = &hsx_global,
};

/* The I/O stacks. */

#define NR_IIO_STACKS 6

#define IIO(at)                                                                   \
	.name = "iio", .find = pmr_bank_find_msrs, .max_boxes = NR_IIO_STACKS,    \
	.access = PMR_ACCESS_MSR, .control = BOX_CONTROL(at), .select = (at) + 8, \
	.counter = (at) + 1, .global = &skx_global, .width = 48, .max_per_us = PMR_RATE_WIDE

static u32 icx_iio_base(unsigned int box)
{
	return 0x20 * box + (box >= 3 ? 0x30 : 0);
}

static const struct pmr_box_type skx_iio = { IIO(0xa40), .box_stride = 0x20 };
static const struct pmr_box_type icx_iio = { IIO(0xa50), .base = icx_iio_base };

static u32 skx_iio_source(unsigned int box, unsigned int source, struct pmr_read *read)
{
	if (source == PMR_IIO_CLOCK)
		return 0xa45 + 0x20 * box;
	if (source >= PMR_IIO_OUT)
		return 0xb04 + 0x10 * box + source - PMR_IIO_OUT;
	return 0xb00 + 0x10 * box + source - PMR_IIO_IN;
}

static u32 icx_iio_source(unsigned int box, unsigned int source, struct pmr_read *read)
{
	if (source == PMR_IIO_CLOCK)
		return 0xa55 + icx_iio_base(box);
	return 0xaa0 + 0x10 * box + (box >= 3 ? 0x60 : 0) + source - PMR_IIO_IN;
}

#define IIO_FREE                                                                            \
	.name = "iio_free_running", .find = pmr_bank_find_msrs, .max_boxes = NR_IIO_STACKS, \
	.access = PMR_ACCESS_MSR, .max_per_us = PMR_RATE_TRANSFERS

static const struct pmr_box_type skx_iio_free = { IIO_FREE, .source = skx_iio_source, .width = 36 };
static const struct pmr_box_type icx_iio_free = { IIO_FREE, .source = icx_iio_source, .width = 48 };

/* Memory channels in PCI configuration space. */

struct imc_functions {
	const struct pmr_ubox *ubox;
	u16 devices[8]; /* by box */
	u8 devfns[8]; /* if channels share a device ID */
};

static int imc_add_function(struct pmr_bank *bank, unsigned int id, struct pci_dev *dev)
{
	const struct imc_functions *imc = bank->type.data;
	u64 ecam;

	if (imc->devfns[id] && imc->devfns[id] != dev->devfn)
		return 0;
	if (pmr_pci_die(dev, imc->ubox) != pmr_cpu_die_id(bank->cpu))
		return 0;

	ecam = pmr_pci_ecam(dev);
	if (!ecam)
		pr_warn_once(KBUILD_MODNAME ": no ECAM window reaches memory channel %s\n",
			     pci_name(dev));
	return pmr_bank_add_box(bank, id, ecam, ecam ? 0 : PMR_BOX_UNREACHABLE);
}

static int imc_find_functions(struct pmr_bank *bank)
{
	const struct imc_functions *imc = bank->type.data;
	struct pci_dev *dev = NULL;
	int err;

	for (unsigned int id = 0; id < ARRAY_SIZE(imc->devices) && imc->devices[id]; id++) {
		while ((dev = pmr_pci_next(imc->devices[id], dev))) {
			err = imc_add_function(bank, id, dev);
			if (err) {
				pci_dev_put(dev);
				return err;
			}
		}
	}
	return 0;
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

#define PCI_IMC(channels, freezer)                                                                 \
	.name = "imc", .find = imc_find_functions, .data = channels, .global = freezer,            \
	.access = PMR_ACCESS_HALVES, .map_bytes = PMR_ECAM_BYTES, .control = BOX_CONTROL(0xf4),    \
	.select = 0xd8, .counter = 0xa0, .fixed_select = 0xf0, .fixed_counter = 0xd0, .width = 48, \
	.fixed_width = 48, .max_per_us = PMR_RATE_QUEUE

static const struct pmr_box_type snbep_imc = {
	PCI_IMC(&snbep_channels, NULL),
	.doubt_freeze = true,
};
static const struct pmr_box_type ivbep_imc = {
	PCI_IMC(&ivbep_channels, &ivbep_global),
	.doubt_freeze = true,
};
static const struct pmr_box_type hsx_imc = { PCI_IMC(&hsx_channels, &hsx_global) };
static const struct pmr_box_type bdx_imc = { PCI_IMC(&bdx_channels, &hsx_global) };
static const struct pmr_box_type skx_imc = { PCI_IMC(&skx_channels, &skx_global) };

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
	struct pci_dev *dev = pmr_pci_find(ICX_MC_DEVICE, &icx_socket, bank->cpu);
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

static u32 icx_channel_base(unsigned int channel)
{
	return 0x22800 + 0x4000 * channel;
}

static const struct pmr_box_type icx_imc = {
	.name = "imc",
	.find = icx_imc_find,
	.max_boxes = ICX_NR_MCS * ICX_MC_CHANNELS,
	.base = icx_channel_base,
	.access = PMR_ACCESS_MMIO64,
	.map_bytes = SZ_256,
	.control = BOX_CONTROL(0),
	.global = &skx_global,
	.select = 0x40,
	.counter = 0x08,
	.fixed_select = 0x54,
	.fixed_counter = 0x38,
	.width = 48,
	.fixed_width = 48,
	.max_per_us = PMR_RATE_QUEUE,
};

static u32 icx_imc_source(unsigned int box, unsigned int source, struct pmr_read *read)
{
	static const u16 offsets[PMR_NR_IMC_SOURCES] = {
		[PMR_IMC_READ] = 0x2290,
		[PMR_IMC_WRITE] = 0x2298,
		[PMR_IMC_DCLK] = 0x22b0,
	};

	return offsets[source];
}

static const struct pmr_box_type icx_imc_free = {
	.name = "imc_free_running",
	.find = icx_imc_find,
	.max_boxes = ICX_NR_MCS,
	.access = PMR_ACCESS_MMIO64,
	.map_bytes = SZ_16K,
	.source = icx_imc_source,
	.width = 48,
	.max_per_us = PMR_RATE_TRANSFERS,
};

static const struct pmr_box_type *const families[][PMR_MAX_FAMILY_UNITS] = {
	[PMR_UNCORE_SNBEP] = { &snbep_cbox, &snbep_pcu, &snbep_ubox, &snbep_imc },
	[PMR_UNCORE_IVBEP] = { &ivbep_cbox, &ivbep_pcu, &ivbep_ubox, &ivbep_imc },
	[PMR_UNCORE_HSX] = { &hsx_cbox, &hsx_pcu, &hsx_ubox, &hsx_imc },
	[PMR_UNCORE_BDX] = { &bdx_cbox, &hsx_pcu, &bdx_ubox, &bdx_imc },
	[PMR_UNCORE_SKX] = { &skx_cha, &skx_pcu, &skx_ubox, &skx_iio, &skx_imc, &skx_iio_free },
	[PMR_UNCORE_ICX] = { &icx_cha, &skx_pcu, &skx_ubox, &icx_iio, &icx_imc, &icx_iio_free,
			     &icx_imc_free },
};

int pmr_xeon_init(enum pmr_uncore_family family)
{
	return pmr_banks_add(families[family]);
}
