/* SPDX-License-Identifier: GPL-2.0 */
/* Lists the boxes of the Xeon uncore from Sandy Bridge-EP to Ice Lake. */
#ifndef PMURING_PMU_XEON_H
#define PMURING_PMU_XEON_H

#include "bank.h"

/* The list ends with a zeroed entry. */
extern const struct pmr_box_type pmr_xeon_boxes[];

#endif /* PMURING_PMU_XEON_H */
