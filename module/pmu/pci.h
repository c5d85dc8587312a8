/* SPDX-License-Identifier: GPL-2.0 */
/* Where a Xeon's uncore PCI functions lie: in which die, and at which physical address. */
#ifndef PMURING_PCI_H
#define PMURING_PCI_H

#include <linux/pci.h>

#define PMR_ECAM_BYTES 4096

/* In a designated vendor-specific capability (DVSEC). */
#define PMR_DVSEC_VENDOR 0x4
#define PMR_DVSEC_ID 0x8

/* The function whose registers say which socket a range of buses belongs to. */
struct pmr_ubox {
	u16 device;
	u16 node_id;
	u16 node_map;
	bool on_first_bus; /* of its socket's range; otherwise it ends the range */
};

/* Takes over the reference to @from, which is NULL at first, and returns one. */
static inline struct pci_dev *pmr_pci_next(unsigned int device, struct pci_dev *from)
{
	return pci_get_device(PCI_VENDOR_ID_INTEL, device, from);
}

/* A register of @dev's configuration space; all ones if it cannot be read. */
u32 pmr_pci_read(struct pci_dev *dev, unsigned int offset);

/* The offset of the next DVSEC with this ID after @from, which is 0 at first; 0 if there is none. */
int pmr_pci_next_dvsec(struct pci_dev *dev, int from, u16 id);

/*
 * The die that @dev belongs to, as pmr_cpu_die_id() numbers it, or PMURING_NONE if that is
 * unknown. The answer does not depend on which CPUs are online. @ubox may be NULL.
 */
u32 pmr_pci_die(struct pci_dev *dev, const struct pmr_ubox *ubox);

/* A reference to the function with this device ID in @cpu's die, or NULL. */
struct pci_dev *pmr_pci_find(u16 device, const struct pmr_ubox *ubox, unsigned int cpu);

/* The physical address of @dev's configuration space, or 0 if ECAM does not reach it. */
u64 pmr_pci_ecam(struct pci_dev *dev);

#endif /* PMURING_PCI_H */
