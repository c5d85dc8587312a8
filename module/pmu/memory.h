/* SPDX-License-Identifier: GPL-2.0 */
/* Finds memory whose traffic the memory channels do not count. */
#ifndef PMURING_PMU_MEMORY_H
#define PMURING_PMU_MEMORY_H

#include "hw/unit.h"

/*
 * Returns whether @unit counts the memory channels of a machine that also has HBM or CXL
 * memory. CXL devices come and go, so it looks each time. The caller holds off CPU hotplug.
 */
bool pmr_unit_misses_memory(const struct pmr_unit *unit);

#endif /* PMURING_PMU_MEMORY_H */
