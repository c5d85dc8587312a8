/* SPDX-License-Identifier: GPL-2.0 */
/* Lists the boxes of Intel's client uncore. */
#ifndef PMURING_PMU_CLIENT_H
#define PMURING_PMU_CLIENT_H

#include "bank.h"

/* The list ends with a zeroed entry. */
extern const struct pmr_box_type pmr_client_boxes[];

#endif /* PMURING_PMU_CLIENT_H */
