/* SPDX-License-Identifier: GPL-2.0 */
/* Sets up the read-only sources: the TSC, APERF, C-state residency and so on. */
#ifndef PMURING_PMU_SOURCES_H
#define PMURING_PMU_SOURCES_H

/* Adds a bank for each kind of source that this machine lets us read. */
int pmr_sources_add(void);

#endif /* PMURING_PMU_SOURCES_H */
