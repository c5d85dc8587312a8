/* SPDX-License-Identifier: GPL-2.0 */
/* Sets up the uncore, energy and other read-only units of this machine. */
#ifndef PMURING_PMU_UNCORE_H
#define PMURING_PMU_UNCORE_H

#include "bank.h"

/*
 * Init prepares the units of this model, and pmr_banks_add_cpu() then finds their boxes.
 * Uninit also follows a failed init.
 */
int pmr_uncore_init(void);
void pmr_uncore_uninit(void);

#endif /* PMURING_PMU_UNCORE_H */
