// SPDX-License-Identifier: GPL-2.0
/*
 * Finds a Xeon's uncore PCI functions, works out which die each belongs to, and locates its
 * configuration space in memory, where a tick can read it without taking the kernel's lock.
 */
#include <linux/acpi.h>
#include <linux/io.h>
#include <linux/topology.h>

#include "pci.h"
#include "hw/topology.h"

#define DVSEC_CAPABILITY 0x23

/* The UBox's node map holds a 3-bit node ID for each of eight sockets. */
#define NODE_ID_BITS 3
#define NODE_ID_MASK 0x7
#define MAX_MAPPED_SOCKETS 8

u32 pmr_pci_read(struct pci_dev *dev, unsigned int offset)
{
	u32 value;

	return pci_read_config_dword(dev, offset, &value) ? U32_MAX : value;
}

int pmr_pci_next_dvsec(struct pci_dev *dev, int from, u16 id)
{
	do
		from = pci_find_next_ext_capability(dev, from, DVSEC_CAPABILITY);
	while (from && (u16)pmr_pci_read(dev, from + PMR_DVSEC_ID) != id);
	return from;
}

/* Cascade Lake-AP has two dies in a package, and its node map then lists dies. */
static bool packages_have_dies(void)
{
	unsigned int cpu, first = cpumask_first(cpu_present_mask);

	for_each_present_cpu(cpu) {
		if (pmr_cpu_socket(cpu) == pmr_cpu_socket(first) &&
		    pmr_cpu_die_id(cpu) != pmr_cpu_die_id(first))
			return true;
	}
	return false;
}

static u32 ubox_die(struct pci_dev *dev, const struct pmr_ubox *ubox)
{
	u32 node = pmr_pci_read(dev, ubox->node_id) & NODE_ID_MASK;
	u32 map = pmr_pci_read(dev, ubox->node_map);
	unsigned int cpu, place = 0;

	while (place < MAX_MAPPED_SOCKETS && ((map >> NODE_ID_BITS * place) & NODE_ID_MASK) != node)
		place++;
	if (place == MAX_MAPPED_SOCKETS)
		return PMURING_NONE;
	if (packages_have_dies())
		return pmr_nth_die_id(place);

	for_each_present_cpu(cpu) {
		if (pmr_cpu_socket(cpu) == place)
			return pmr_cpu_die_id(cpu);
	}
	return PMURING_NONE;
}

/* Asks the nearest UBox on the proper side of @dev's bus, if there is one. */
static bool die_by_ubox(struct pci_dev *dev, const struct pmr_ubox *ubox, u32 *die)
{
	unsigned int nr_uboxes = 0;
	int nearest = INT_MAX;
	struct pci_dev *other = NULL;

	while ((other = pmr_pci_next(ubox->device, other))) {
		int distance = other->bus->number - dev->bus->number;

		nr_uboxes++;
		if (ubox->on_first_bus)
			distance = -distance;
		if (pci_domain_nr(other->bus) != pci_domain_nr(dev->bus) || distance < 0 ||
		    distance >= nearest)
			continue;
		nearest = distance;
		*die = ubox_die(other, ubox);
	}
	return nearest != INT_MAX && nr_uboxes <= MAX_MAPPED_SOCKETS;
}

/* A node tells nothing if it spans dies, as the single node of interleaved memory does. */
static u32 die_by_node(struct pci_dev *dev)
{
	int node = dev_to_node(&dev->dev);
	u32 die = PMURING_NONE;
	unsigned int cpu;

	for_each_present_cpu(cpu) {
		u32 here = pmr_cpu_die_id(cpu);

		if (cpu_to_node(cpu) != node)
			continue;
		if (die != PMURING_NONE && die != here)
			return PMURING_NONE;
		die = here;
	}
	return die;
}

/* The UBox comes first, because its answer does not depend on the NUMA mode. */
u32 pmr_pci_die(struct pci_dev *dev, const struct pmr_ubox *ubox)
{
	u32 die = PMURING_NONE;

	return ubox && die_by_ubox(dev, ubox, &die) ? die : die_by_node(dev);
}

struct pci_dev *pmr_pci_find(u16 device, u8 devfn, const struct pmr_ubox *ubox, unsigned int cpu)
{
	struct pci_dev *dev = NULL;

	while ((dev = pmr_pci_next(device, dev))) {
		if ((!devfn || devfn == dev->devfn) &&
		    pmr_pci_die(dev, ubox) == pmr_cpu_die_id(cpu))
			break;
	}
	return dev;
}

/* The kernel exports no look-up of its ECAM windows, so this reads ACPI's table of them. */
static u64 mcfg_lookup(struct pci_dev *dev)
{
	const struct acpi_mcfg_allocation *window;
	unsigned int bus = dev->bus->number;
	struct acpi_table_header *table;
	u64 address = 0;

	if (acpi_disabled || ACPI_FAILURE(acpi_get_table(ACPI_SIG_MCFG, 0, &table)))
		return 0;

	for (window = (void *)table + sizeof(struct acpi_table_mcfg);
	     (void *)(window + 1) <= (void *)table + table->length; window++) {
		if (window->pci_segment == pci_domain_nr(dev->bus) &&
		    bus >= window->start_bus_number && bus <= window->end_bus_number)
			address = window->address + (bus << 20 | dev->devfn << 12);
	}
	acpi_put_table(table);
	return address;
}

u64 pmr_pci_ecam(struct pci_dev *dev)
{
	u64 address = mcfg_lookup(dev);
	void __iomem *config = address ? ioremap(address, PMR_ECAM_BYTES) : NULL;
	bool same;

	if (!config)
		return 0;
	/* Tables can be wrong. Nothing is written until the device's IDs have been read there. */
	same = readl(config + PCI_VENDOR_ID) == ((u32)dev->device << 16 | dev->vendor);
	iounmap(config);
	return same ? address : 0;
}
