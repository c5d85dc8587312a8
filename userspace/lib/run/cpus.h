/* SPDX-License-Identifier: MIT */
/* Sets of CPUs, as large as the kernel's can be. */
#ifndef PMURING_CPUS_H
#define PMURING_CPUS_H

#include <sched.h>

#include "run.h"

#define PMR_MAX_CPUS 8192

/* Both sched_setaffinity() and the module take this layout. */
struct pmr_cpus {
	cpu_set_t bits[PMR_MAX_CPUS / CPU_SETSIZE];
};

static inline void pmr_cpus_add(struct pmr_cpus *cpus, unsigned int cpu)
{
	CPU_SET_S(cpu, sizeof(*cpus), cpus->bits);
}

static inline bool pmr_cpus_has(const struct pmr_cpus *cpus, unsigned int cpu)
{
	return CPU_ISSET_S(cpu, sizeof(*cpus), cpus->bits);
}

static inline unsigned int pmr_cpus_count(const struct pmr_cpus *cpus)
{
	return CPU_COUNT_S(sizeof(*cpus), cpus->bits);
}

/* Reads a list such as "0-3,8" or "0-14:2", all of whose CPUs must be online. */
int pmr_cpus_parse(struct pmr_cpus *cpus, const char *list, const struct pmr_machine *machine,
		   struct pmr_error *error);

/*
 * On a hybrid, drops the encodings for types of core that are not among @cpus (NULL for
 * all online). A column that is shown, and that only such a type has, stays to be refused.
 */
void pmr_selection_confine(struct pmr_selection *selection, const struct pmr_machine *machine,
			   const struct pmr_cpus *cpus);

#endif /* PMURING_CPUS_H */
