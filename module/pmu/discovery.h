/* SPDX-License-Identifier: GPL-2.0 */
/* Lists the boxes of the Xeon uncore from Sapphire Rapids on. */
#ifndef PMURING_PMU_DISCOVERY_H
#define PMURING_PMU_DISCOVERY_H

#include "bank.h"

/* The list ends with a zeroed entry. */
extern const struct pmr_box_type pmr_discovery_boxes[];

/* Returns whether the tables that have been read list a controller of HBM. */
bool pmr_discovery_has_hbm(void);
void pmr_discovery_uninit(void);

#endif /* PMURING_PMU_DISCOVERY_H */
