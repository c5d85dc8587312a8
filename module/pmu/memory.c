// SPDX-License-Identifier: GPL-2.0
/* Looks for HBM and CXL memory, whose traffic is missing from the DRAM controllers' counts. */
#include "discovery.h"
#include "memory.h"
#include "pci.h"

#define CLASS_CXL_MEMORY 0x0502
#define CXL_VENDOR 0x1e98
#define CXL_DVSEC_DEVICE 0
#define CXL_CONTROL 0xc
#define CXL_MEM_ENABLE BIT(2)

static bool cxl_device_serves_memory(struct pci_dev *dev)
{
	int at = 0;

	while ((at = pmr_pci_next_dvsec(dev, at, CXL_DVSEC_DEVICE))) {
		if ((u16)pmr_pci_read(dev, at + PMR_DVSEC_VENDOR) == CXL_VENDOR)
			return pmr_pci_read(dev, at + CXL_CONTROL) & CXL_MEM_ENABLE;
	}
	return false;
}

/* A CPU lists the boxes of its CXL ports even when they are empty, so only a device can tell. */
static bool cxl_memory_exists(void)
{
	struct pci_dev *dev = NULL;

	for_each_pci_dev(dev) {
		if (dev->class >> 8 == CLASS_CXL_MEMORY && cxl_device_serves_memory(dev)) {
			pci_dev_put(dev);
			return true;
		}
	}
	return false;
}

bool pmr_unit_misses_memory(const struct pmr_unit *unit)
{
	const char *name = unit->offer.rules->name;

	if (strcmp(name, "imc") && strcmp(name, "amd_umc"))
		return false;
	return pmr_discovery_has_hbm() || cxl_memory_exists();
}
