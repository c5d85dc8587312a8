/* SPDX-License-Identifier: GPL-2.0 */
/* The uncore and energy units of this machine. */
#ifndef PMURING_PMU_UNCORE_H
#define PMURING_PMU_UNCORE_H

/*
 * Init prepares the uncore and energy units of this model; having none is no error. Then
 * add_cpu runs on each CPU that is or comes online, and finds the boxes of its domains if
 * they are new. Uninit also follows a failed init.
 */
int pmr_uncore_init(void);
int pmr_uncore_add_cpu(unsigned int cpu);
void pmr_uncore_uninit(void);

#endif /* PMURING_PMU_UNCORE_H */
