/* SPDX-License-Identifier: GPL-2.0 */
/* Lists the boxes of AMD Zen's uncore. */
#ifndef PMURING_PMU_ZEN_H
#define PMURING_PMU_ZEN_H

#include "bank.h"

/* The list ends with a zeroed entry. */
extern const struct pmr_box_type pmr_zen_boxes[];

#endif /* PMURING_PMU_ZEN_H */
