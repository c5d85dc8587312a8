// SPDX-License-Identifier: GPL-2.0
/*
 * Locates the boxes of the Xeon uncore from Sapphire Rapids on. Firmware lists them in
 * discovery tables, to which a PCI capability points. Each entry gives one box's kind, its ID,
 * the address of its control register, and the layout of its other registers.
 */
#include <linux/bitfield.h>
#include <linux/io.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "discovery.h"
#include "pci.h"
#include "rules/uncore_server.h"
#include "hw/topology.h"

#define DISCOVERY_DEVICE 0x09a7
#define DVSEC_ENTRY_PMON 1
#define DVSEC_BAR 0xc

/* A table begins with a header of the same shape as its entries. */
struct entry {
	u64 layout;
	u64 control;
	u64 identity;

	/* These two are ours. The die is numbered as by pmr_cpu_die_id(). */
	unsigned int table;
	u32 die;
};

#define ENTRY_BYTES 24

#define HEADER_STRIDE GENMASK_ULL(15, 8) /* in 64-bit words */
#define HEADER_ENTRIES GENMASK_ULL(25, 16)
#define LAYOUT_COUNTERS GENMASK_ULL(7, 0)
#define LAYOUT_SELECT GENMASK_ULL(15, 8)
#define LAYOUT_WIDTH GENMASK_ULL(23, 16)
#define LAYOUT_COUNTER GENMASK_ULL(31, 24)
#define LAYOUT_ACCESS GENMASK_ULL(63, 62)
#define LAYOUT_USED (GENMASK_ULL(31, 0) | LAYOUT_ACCESS)
#define IDENTITY_KIND GENMASK_ULL(15, 0)
#define IDENTITY_ID GENMASK_ULL(31, 16)
#define IDENTITY_USED GENMASK_ULL(31, 0)
#define IDENTITY_REPEAT BIT_ULL(32) /* We count a socket's boxes with one ID here. */
#define IDENTITY_KEY GENMASK_ULL(47, 16)

enum {
	ACCESS_MSR,
	ACCESS_MMIO
};
enum {
	KIND_CHA = 0,
	KIND_IIO = 1,
	KIND_PCU = 4,
	KIND_IMC = 6,
	KIND_SPR_HBM = 14
};

/* These parts keep their boxes between these MSRs. A table cannot send us elsewhere. */
#define FIRST_BOX_MSR 0x2000
#define LAST_BOX_MSR 0x3fff

#define SPR_CHA_CONFIG 0x2ffe
#define SPR_CHA_BASE(box) (0x2000 + 0x10 * (box))

/* What the tables have shown so far of one kind of box. */
struct kind {
	u16 code;
	u64 layout; /* of its first entry, or 0 until that is seen */
	/* Boxes are numbered as in perf: by the order in which their IDs first appear. */
	u32 ids[PMURING_MAX_BOXES];
	unsigned int nr_ids;
};

/* These are the entries of all tables, in the order in which they were read. */
static struct entry *entries;
static unsigned int nr_entries, nr_tables;

static struct pmr_global_control global = { .freeze = BIT_ULL(0) };
static const struct pmr_ubox spr_socket = { 0x3250, 0xc0, 0xd4 };

static bool is_spr(void)
{
	return pmr_uncore_family(&pmr_model) == PMR_UNCORE_SPR;
}

static bool is_box_msr(u64 address)
{
	return address >= FIRST_BOX_MSR && address <= LAST_BOX_MSR;
}

static bool entry_read(const void __iomem *from, struct entry *entry)
{
	entry->layout = readq(from);
	entry->control = readq(from + 8);
	entry->identity = readq(from + 16);
	return entry->layout && entry->control && entry->layout != U64_MAX &&
	       entry->control != U64_MAX && entry->identity != U64_MAX;
}

static int table_copy(u64 address, const struct entry *header, u32 die)
{
	unsigned int stride = FIELD_GET(HEADER_STRIDE, header->layout) * sizeof(u64);
	unsigned int nr = FIELD_GET(HEADER_ENTRIES, header->layout);
	struct entry *grown;
	void __iomem *map;

	if (stride < ENTRY_BYTES)
		return 0;
	grown = krealloc(entries, (nr_entries + nr) * sizeof(*entries), GFP_KERNEL);
	if (!grown)
		return -ENOMEM;
	entries = grown;

	map = ioremap(address, (nr + 1) * stride);
	if (!map)
		return -ENOMEM;
	for (unsigned int i = 1; i <= nr; i++) {
		entries[nr_entries] = (struct entry){ .table = nr_tables, .die = die };
		nr_entries += entry_read(map + i * stride, &entries[nr_entries]);
	}
	iounmap(map);
	nr_tables++;
	return 0;
}

static int table_read(u64 address, u32 die)
{
	void __iomem *map = ioremap(address, ENTRY_BYTES);
	struct entry header;
	bool valid;

	if (!map)
		return 0;
	valid = entry_read(map, &header);
	iounmap(map);
	if (!valid)
		return 0;

	if (FIELD_GET(LAYOUT_ACCESS, header.layout) == ACCESS_MSR && is_box_msr(header.control))
		global.msr = header.control;
	return table_copy(address, &header, die);
}

static u64 bar_address(struct pci_dev *dev, u32 index)
{
	unsigned int offset = PCI_BASE_ADDRESS_0 + 4 * index;
	u64 bar;

	if (index >= PCI_STD_NUM_BARS)
		return 0;
	bar = pmr_pci_read(dev, offset);
	if (bar & PCI_BASE_ADDRESS_SPACE_IO)
		return 0;
	if (bar & PCI_BASE_ADDRESS_MEM_TYPE_64)
		bar |= (u64)pmr_pci_read(dev, offset + 4) << 32;
	return bar & PCI_BASE_ADDRESS_MEM_MASK;
}

static int device_read_tables(struct pci_dev *dev)
{
	int at = 0, err = 0;

	while (!err && (at = pmr_pci_next_dvsec(dev, at, DVSEC_ENTRY_PMON))) {
		u64 address = bar_address(dev, pmr_pci_read(dev, at + DVSEC_BAR));

		if (address)
			err = table_read(address, pmr_pci_die(dev, is_spr() ? &spr_socket : NULL));
	}
	return err;
}

static int tables_read(unsigned int device)
{
	struct pci_dev *dev = NULL;
	int err = 0;

	while ((dev = pmr_pci_next(device, dev))) {
		err = device_read_tables(dev);
		if (err)
			break;
	}
	pci_dev_put(dev);
	return err;
}

/* With neither a UBox nor NUMA to ask, buses and dies are numbered in the same order. */
static void tables_place_in_order(void)
{
	unsigned int nr_dies = 1;

	for (unsigned int i = 0; i < nr_entries; i++) {
		if (entries[i].die != PMURING_NONE)
			return;
	}
	while (pmr_nth_die_id(nr_dies) != PMURING_NONE)
		nr_dies++;
	if (nr_tables % nr_dies)
		return;

	for (unsigned int i = 0; i < nr_entries; i++)
		entries[i].die = pmr_nth_die_id(entries[i].table * nr_dies / nr_tables);
}

/*
 * A socket of several chips has a table for each, and IDs need not differ between them. This
 * compares an entry with those before it in its socket, and clears its address if it adds no box.
 */
static void entry_make_unique(struct entry *entry)
{
	u64 identity = entry->identity & IDENTITY_USED;

	entry->identity = identity;
	for (const struct entry *other = entries; other < entry; other++) {
		if (other->die != entry->die || !other->control)
			continue;
		if (other->control == entry->control)
			entry->control = 0;
		else if ((other->identity & IDENTITY_USED) == identity)
			entry->identity += IDENTITY_REPEAT;
	}
}

void pmr_discovery_uninit(void)
{
	kfree(entries);
	entries = NULL;
	nr_entries = 0;
	nr_tables = 0;
}

/* Reads all tables, unless @die has one already. A socket that is plugged in brings its own. */
static int tables_load(u32 die)
{
	int err;

	for (unsigned int i = 0; i < nr_entries; i++) {
		if (entries[i].die == die)
			return 0;
	}
	pmr_discovery_uninit();
	err = tables_read(DISCOVERY_DEVICE);
	/* Some parts carry the capability on another function. */
	if (!err && !nr_tables)
		err = tables_read(PCI_ANY_ID);
	if (err) {
		pmr_discovery_uninit();
		return err;
	}
	tables_place_in_order();
	for (unsigned int i = 0; i < nr_entries; i++)
		entry_make_unique(&entries[i]);
	return 0;
}

bool pmr_discovery_has_hbm(void)
{
	for (unsigned int i = 0; i < nr_entries; i++) {
		if (FIELD_GET(IDENTITY_KIND, entries[i].identity) == KIND_SPR_HBM)
			return is_spr();
	}
	return false;
}

static unsigned int kind_number(struct kind *kind, u32 id)
{
	unsigned int number = 0;

	while (number < kind->nr_ids && kind->ids[number] != id)
		number++;
	if (number == kind->nr_ids && number < ARRAY_SIZE(kind->ids))
		kind->ids[kind->nr_ids++] = id;
	return number;
}

/* The first valid entry gives the layout of all boxes of its kind. */
static bool bank_takes_layout(struct pmr_bank *bank, struct kind *kind, const struct entry *entry)
{
	bool msr = !bank->type.map_bytes;
	u64 layout = entry->layout & LAYOUT_USED;
	u32 counters = FIELD_GET(LAYOUT_COUNTERS, layout);
	u32 width = FIELD_GET(LAYOUT_WIDTH, layout);

	if (FIELD_GET(LAYOUT_ACCESS, layout) != (msr ? ACCESS_MSR : ACCESS_MMIO))
		return false;
	if (msr ? !is_box_msr(entry->control) : !IS_ALIGNED(entry->control, sizeof(u64)))
		return false;
	if (kind->layout)
		return layout == kind->layout;
	if (!counters || counters > PMURING_FIXED || width < 32 || width > 64 ||
	    !(layout & LAYOUT_SELECT) || !(layout & LAYOUT_COUNTER))
		return false;

	kind->layout = layout;
	bank->type.select = FIELD_GET(LAYOUT_SELECT, layout);
	bank->type.counter = FIELD_GET(LAYOUT_COUNTER, layout);
	bank->unit.width = width;
	bank->unit.offer.counters &= ~PMR_GENERAL_MASK;
	bank->unit.offer.counters |= BIT_ULL(counters) - 1;
	return true;
}

/* The free-running counters have no entries. Each stack has some, listed or not. */
static int bank_add_stacks(struct pmr_bank *bank, unsigned int last)
{
	int err = 0;

	for (unsigned int stack = 0; stack <= last && stack < PMURING_MAX_BOXES && !err; stack++)
		err = pmr_bank_add_box(bank, stack, 0, PMR_BOX_OPTIONAL);
	return err;
}

static int bank_add_entry(struct pmr_bank *bank, const struct entry *entry, unsigned int limit)
{
	struct kind *kind = bank->type.state;
	unsigned int number;

	if (!entry->control || entry->die == PMURING_NONE ||
	    FIELD_GET(IDENTITY_KIND, entry->identity) != kind->code)
		return 0;
	/* Other dies' boxes are numbered too, so it does not matter which came online first. */
	number = kind_number(kind, FIELD_GET(IDENTITY_KEY, entry->identity));
	if (number >= limit || entry->die != pmr_cpu_die_id(bank->cpu))
		return 0;

	if (bank->type.offset)
		return bank_add_stacks(bank,
				       max_t(u32, number, FIELD_GET(IDENTITY_ID, entry->identity)));
	return pmr_bank_add_box(bank, number, entry->control,
				bank_takes_layout(bank, kind, entry) ? 0 : PMR_BOX_UNREACHABLE);
}

static int bank_add_listed(struct pmr_bank *bank, unsigned int limit)
{
	int err = tables_load(pmr_cpu_die_id(bank->cpu));

	bank->global = &global;
	for (unsigned int i = 0; i < nr_entries && !err; i++)
		err = bank_add_entry(bank, &entries[i], limit);
	return err;
}

static int listed_find(struct pmr_bank *bank)
{
	return bank_add_listed(bank, PMURING_MAX_BOXES);
}

/*
 * Some Sapphire Rapids tables list the wrong number of CHAs, and an MSR has the right
 * one. It reads 0 on Emerald Rapids XCC, whose table is right.
 */
static int cha_find(struct pmr_bank *bank)
{
	const struct kind *kind = bank->type.state;
	u64 nr;
	int err;

	if (!is_spr() || pmr_msr_read(SPR_CHA_CONFIG, &nr) || !nr || nr > PMURING_MAX_BOXES)
		return listed_find(bank);

	err = bank_add_listed(bank, nr);
	/* Those that the table listed are not added again. */
	for (unsigned int id = 0; id < nr && kind->layout && !err; id++)
		err = pmr_bank_add_box(bank, id, SPR_CHA_BASE(id), 0);
	return err;
}

static u32 spr_iio_offset(unsigned int box, unsigned int source)
{
	if (source == PMR_IIO_CLOCK)
		return 0x340e + 0x10 * box;
	return 0x3800 + 0x10 * box + source - PMR_IIO_IN;
}

static u32 gnr_iio_offset(unsigned int box, unsigned int source)
{
	if (source == PMR_IIO_CLOCK)
		return 0x290e + 0x10 * box;
	return 0x360e + 0x80 * box + 0x10 * (source - PMR_IIO_IN);
}

static struct kind cha_kind = { KIND_CHA }, pcu_kind = { KIND_PCU };
static struct kind iio_kind = { KIND_IIO }, imc_kind = { KIND_IMC };

/* clang-format off */
/* The box control's bits are not where earlier Xeons have them. */
#define LISTED(kind, finder) \
	.find = (finder), .state = (kind), .no_enable = true, \
	.control = { .freeze = BIT(0), .resets = GENMASK(9, 8) }
#define IIO_FREE .find = listed_find, .state = &iio_kind, .max_per_us = PMR_RATE_TRANSFERS

const struct pmr_box_type pmr_discovery_boxes[] = {
	{ &pmr_spr_cha, LISTED(&cha_kind, cha_find), .filter = { 0xe } },
	{ &pmr_spr_pcu, LISTED(&pcu_kind, listed_find) },
	{ &pmr_spr_iio, LISTED(&iio_kind, listed_find), .max_per_us = PMR_RATE_WIDE },
	{ &pmr_gnr_iio, LISTED(&iio_kind, listed_find), .max_per_us = PMR_RATE_WIDE },
	{ &pmr_spr_imc, LISTED(&imc_kind, listed_find),
	  .map_bytes = SZ_512, .access = PMR_ACCESS_MMIO64,
	  .fixed_select = 0x54, .fixed_counter = 0x38 },
	{ &pmr_spr_iio_free, IIO_FREE, .offset = spr_iio_offset },
	{ &pmr_gnr_iio_free, IIO_FREE, .offset = gnr_iio_offset },
	{}
};
/* clang-format on */
