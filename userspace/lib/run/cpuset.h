/* SPDX-License-Identifier: MIT */
/* A set of CPUs is as large as the kernel's can be. */
#ifndef PMURING_CPUSET_H
#define PMURING_CPUSET_H

#include <sched.h>

#include "run.h"

#define PMR_MAX_CPUS 8192

/* Both sched_setaffinity() and the module take this layout. */
struct pmr_cpuset {
	cpu_set_t bits[PMR_MAX_CPUS / CPU_SETSIZE];
};

static inline void pmr_cpuset_add(struct pmr_cpuset *cpus, unsigned int cpu)
{
	CPU_SET_S(cpu, sizeof(*cpus), cpus->bits);
}

static inline bool pmr_cpuset_has(const struct pmr_cpuset *cpus, unsigned int cpu)
{
	return CPU_ISSET_S(cpu, sizeof(*cpus), cpus->bits);
}

static inline unsigned int pmr_cpuset_count(const struct pmr_cpuset *cpus)
{
	return CPU_COUNT_S(sizeof(*cpus), cpus->bits);
}

/* Reads a list such as "0-3,8" or "0-14:2", all of whose CPUs must be online. */
int pmr_cpuset_parse(struct pmr_cpuset *cpus, const char *list, const struct pmr_machine *machine,
		     struct pmr_error *error);

/*
 * On a hybrid, this drops the encodings for types of core that are not among @cpus (NULL for all).
 * A column that is shown, and that only such a type has, is kept so that it is refused.
 */
void pmr_selection_confine(struct pmr_selection *selection, const struct pmr_machine *machine,
			   const struct pmr_cpuset *cpus);

#endif /* PMURING_CPUSET_H */
