/* SPDX-License-Identifier: GPL-2.0 */
/* Sets up RAPL's energy counters. */
#ifndef PMURING_PMU_RAPL_H
#define PMURING_PMU_RAPL_H

#include "bank.h"

/* Adds a bank for one of the model's energy units, unless the CPU lacks the registers. */
int pmr_rapl_add(const struct pmr_rules *rules);

#endif /* PMURING_PMU_RAPL_H */
