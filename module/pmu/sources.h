/* SPDX-License-Identifier: GPL-2.0 */
/* The read-only sources: the TSC, APERF, C-state residency and so on. */
#ifndef PMURING_PMU_SOURCES_H
#define PMURING_PMU_SOURCES_H

/* These are called in the same way as those of uncore.h. */
int pmr_sources_init(void);
int pmr_sources_add_cpu(unsigned int cpu);
void pmr_sources_uninit(void);

#endif /* PMURING_PMU_SOURCES_H */
