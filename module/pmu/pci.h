/* SPDX-License-Identifier: GPL-2.0 */
/* Finds in which die a Xeon's uncore PCI functions lie, and at which physical address. */
#ifndef PMURING_PMU_PCI_H
#define PMURING_PMU_PCI_H

#include <linux/pci.h>

#define PMR_ECAM_BYTES 4096

/* These are offsets in a designated vendor-specific capability (DVSEC). */
#define PMR_DVSEC_VENDOR 0x4
#define PMR_DVSEC_ID 0x8

/* The function whose registers say which socket a range of buses belongs to. */
struct pmr_ubox {
	u16 device;
	u16 node_id;
	u16 node_map;
	bool on_first_bus; /* It begins its socket's range of buses, and does not end it. */
};

/* Takes over the reference to @from, which is NULL at first, and returns one. */
static inline struct pci_dev *pmr_pci_next(unsigned int device, struct pci_dev *from)
{
	return pci_get_device(PCI_VENDOR_ID_INTEL, device, from);
}

/* Returns a register of @dev's configuration space, or all ones if it cannot be read. */
u32 pmr_pci_read(struct pci_dev *dev, unsigned int offset);

/* Returns the offset of the next DVSEC with this ID after @from, which is 0 at first, or 0. */
int pmr_pci_next_dvsec(struct pci_dev *dev, int from, u16 id);

/*
 * Returns the die of @dev, as pmr_cpu_die_id() numbers it, or PMURING_NONE if that is
 * unknown. The answer does not depend on which CPUs are online. @ubox may be NULL.
 */
u32 pmr_pci_die(struct pci_dev *dev, const struct pmr_ubox *ubox);

/*
 * Returns a reference to the function with this device ID in @cpu's die, or NULL. Unless
 * @devfn is 0, the function must also lie there on its bus.
 */
struct pci_dev *pmr_pci_find(u16 device, u8 devfn, const struct pmr_ubox *ubox, unsigned int cpu);

/* Returns the physical address of @dev's configuration space, or 0 if ECAM does not reach it. */
u64 pmr_pci_ecam(struct pci_dev *dev);

#endif /* PMURING_PMU_PCI_H */
