// SPDX-License-Identifier: GPL-2.0
/*
 * The uncore's PCI functions. No bridge leads to their buses: Linux finds them by trying every
 * bus that ECAM covers, as it does on many real Xeons.
 */
#include <linux/pci_regs.h>
#include <string.h>

#include "uncore_state.h"

#define MAX_FUNCTIONS 64
#define INTEL 0x8086
#define FILLER_ID 0x09a4 /* a function that no driver wants */
#define CLASS_OTHER_PERIPHERAL 0x08800000
#define MULTIFUNCTION 0x80
#define MCHBAR 0x48
#define CXL_DEVICE UNCORE_PCI(0, 0x1c, 0)
#define CXL_CONTROL 0x10c
#define TABLE_BAR PCI_BASE_ADDRESS_2

struct pci_function {
	uint32_t address;
	enum uncore_role role;
	bool has_box;
	uint32_t words[PCI_CFG_SPACE_EXP_SIZE / 4];
};

static struct pci_function functions[MAX_FUNCTIONS];
static size_t function_count;

static struct pci_function *pci_find(uint32_t address)
{
	for (size_t i = 0; i < function_count; i++)
		if (functions[i].address == address)
			return &functions[i];
	return NULL;
}

static void pci_set(struct pci_function *function, unsigned int offset, uint32_t value)
{
	function->words[offset / 4] = value;
}

static void pci_set_wide(struct pci_function *function, unsigned int offset, uint64_t value)
{
	pci_set(function, offset, (uint32_t)value);
	pci_set(function, offset + 4, value >> 32);
}

/* Socket n has node ID 2n, so that taking the one for the other shows. */
static void pci_set_node_ids(struct pci_function *function, int socket, unsigned int own,
			     unsigned int map)
{
	pci_set(function, own, 2 * socket);
	pci_set(function, map, 2 << 3);
}

static void pci_set_express(struct pci_function *function)
{
	pci_set(function, PCI_COMMAND, PCI_STATUS_CAP_LIST << 16 | PCI_COMMAND_MEMORY);
	pci_set(function, PCI_CAPABILITY_LIST, 0x40);
	pci_set(function, 0x40, PCI_CAP_ID_EXP | (2 | PCI_EXP_TYPE_RC_END << 4) << 16);
}

/* A memory expander: its class, and the CXL consortium's capability for a device. */
static void pci_set_cxl(struct pci_function *function)
{
	pci_set_express(function);
	pci_set(function, PCI_CLASS_REVISION, 0x05021000);
	pci_set(function, 0x100, PCI_EXT_CAP_ID_DVSEC | 1 << 16);
	pci_set(function, 0x104, 0x1e98 | 1 << 16 | 0x38 << 20);
	pci_set(function, 0x108, 0x16 << 16); /* it can do I/O and memory, in one range */
}

static void pci_set_discovery(struct pci_function *function, int socket)
{
	pci_set_express(function);
	pci_set_wide(function, TABLE_BAR, UNCORE_TABLE_BASE(socket) | PCI_BASE_ADDRESS_MEM_TYPE_64);
	/* Telemetry has the first of these capabilities, and the counters' table the second. */
	pci_set(function, 0x100, PCI_EXT_CAP_ID_DVSEC | 1 << 16 | 0x110 << 20);
	pci_set(function, 0x104, INTEL | 1 << 16 | 0x10 << 20);
	pci_set(function, 0x108, 2);
	pci_set(function, 0x110, PCI_EXT_CAP_ID_DVSEC | 1 << 16);
	pci_set(function, 0x114, INTEL | 1 << 16 | 0x10 << 20);
	pci_set(function, 0x118, 1);
	pci_set(function, 0x11c, (TABLE_BAR - PCI_BASE_ADDRESS_0) / 4);
}

static void pci_set_role(struct pci_function *function, int socket)
{
	const struct uncore_machine *machine = uncore.machine;

	switch (function->role) {
	case UNCORE_NODE_IDS_SNBEP:
		pci_set_node_ids(function, socket, 0x40, 0x54);
		break;
	case UNCORE_NODE_IDS_SKX:
		pci_set_node_ids(function, socket, 0xc0, 0xd4);
		break;
	case UNCORE_FUSES:
		pci_set(function, 0x94, 3 << 6); /* the large die, with four ring stops */
		pci_set_wide(function, 0x9c, machine->cha_fuses);
		break;
	case UNCORE_MEMORY_BARS:
		pci_set(function, 0xd0, machine->mmio_base[socket] >> 23);
		for (unsigned int n = 0; n < 4; n++)
			pci_set(function, 0xd8 + 4 * n, UNCORE_CONTROLLER(n) >> 12);
		break;
	case UNCORE_DISCOVERY:
		pci_set_discovery(function, socket);
		break;
	case UNCORE_CXL_MEMORY:
		pci_set_cxl(function);
		break;
	case UNCORE_HOST_BRIDGE:
		pci_set_wide(function, MCHBAR, machine->mmio_base[socket] | 1);
		break;
	case UNCORE_PLAIN:
		break;
	}
}

static void pci_add(uint32_t address, uint16_t id, enum uncore_role role, int socket)
{
	struct pci_function *function = pci_find(address) ?: &functions[function_count++];

	memset(function, 0, sizeof(*function));
	function->address = address;
	function->role = role;
	pci_set(function, PCI_VENDOR_ID, (uint32_t)id << 16 | INTEL);
	pci_set(function, PCI_CLASS_REVISION, CLASS_OTHER_PERIPHERAL);
	pci_set(function, PCI_CACHE_LINE_SIZE, MULTIFUNCTION << 16);
	pci_set_role(function, socket);
	for (struct uncore_box *box = uncore.boxes; box < uncore.end; box++)
		if (box->unit->space == UNCORE_CONFIG && box->address == address)
			function->has_box = true;
}

void uncore_pci_add_cxl(bool enabled)
{
	pci_add(CXL_DEVICE, FILLER_ID, UNCORE_CXL_MEMORY, 0);
	pci_set(pci_find(CXL_DEVICE), CXL_CONTROL, BIT(1) | (enabled ? BIT(2) : 0));
}

void uncore_pci_reset(void)
{
	function_count = 0;
	for (int socket = 0; socket < host->sockets; socket++) {
		for (const struct uncore_function *f = uncore.machine->functions; f && f->id; f++) {
			uint32_t address = f->address + socket * UNCORE_PCI_SOCKET;
			uint32_t first = address & ~UNCORE_PCI(0, 0, 7);

			/* Nobody looks at a device that lacks function 0. */
			if (!pci_find(first))
				pci_add(first, FILLER_ID, UNCORE_PLAIN, socket);
			pci_add(address, f->id, f->role, socket);
		}
	}
}

/* The firmware expects QEMU's own chipset, so it is shown none of this. */
static struct pci_function *pci_claim(unsigned int bdf, unsigned int offset)
{
	struct pci_function *function = uncore.booted ? pci_find(bdf << 12) : NULL;

	if (function && function->role == UNCORE_HOST_BRIDGE && offset >= PCI_COMMAND &&
	    (offset & ~7U) != MCHBAR)
		return NULL;
	return function;
}

uint32_t uncore_pci_read(unsigned int bdf, unsigned int offset, unsigned int size, uint32_t value)
{
	const struct pci_function *function = pci_claim(bdf, offset);

	if (!function)
		return value;
	if (function->has_box && offset >= PCI_STD_HEADER_SIZEOF)
		return uncore_bus_read(UNCORE_CONFIG, function->address + offset, size);
	return function->words[offset / 4] >> 8 * (offset & 3) & LOW_BITS(8 * size);
}

bool uncore_pci_write(unsigned int bdf, unsigned int offset, unsigned int size, uint32_t value)
{
	struct pci_function *function = pci_claim(bdf, offset);

	if (!function)
		return false;
	if (function->has_box && offset >= PCI_STD_HEADER_SIZEOF)
		uncore_bus_write(UNCORE_CONFIG, function->address + offset, size, value);
	/* Linux sizes the table's BAR and puts it back. The table itself does not move. */
	if (function->role == UNCORE_DISCOVERY && offset == TABLE_BAR)
		pci_set(function, offset,
			(value & -UNCORE_TABLE_SIZE) | PCI_BASE_ADDRESS_MEM_TYPE_64);
	if (function->role == UNCORE_DISCOVERY && offset == TABLE_BAR + 4)
		pci_set(function, offset, value);
	return true;
}
