/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Where each CPU is: in which core, L3 cache, die and socket. Each of those is called a domain.
 * A CPU's place is learnt when it is first seen online, and is kept while it is offline.
 */
#ifndef PMURING_TOPOLOGY_H
#define PMURING_TOPOLOGY_H

#include <linux/percpu.h>

#include "hw/unit.h"

struct pmr_cpu {
	bool known;
	u32 domain[PMURING_NR_SCOPES];
	u64 key[PMURING_NR_SCOPES]; /* These are the hardware's names for the domains. */
	u32 core_id;
	struct pmr_unit *core; /* This is its core PMU, or NULL if it has none. */
};

DECLARE_PER_CPU(struct pmr_cpu, pmr_cpus);

/* These CPUs may run a timer: they are online, and not on their way out. */
extern struct cpumask pmr_usable_cpus;

static inline struct pmr_cpu *pmr_cpu(unsigned int cpu)
{
	return per_cpu_ptr(&pmr_cpus, cpu);
}

/* Returns the domain that a CPU lies in, or PMURING_NONE if it has never been seen online. */
u32 pmr_cpu_domain(unsigned int cpu, enum pmuring_scope scope);
/* Returns the first CPU of @mask after @cpu that lies in a domain, or at least nr_cpu_ids. */
unsigned int pmr_next_cpu_in(int cpu, const struct cpumask *mask, enum pmuring_scope scope,
			     u32 domain);

#define pmr_for_each_cpu_in(cpu, mask, scope, domain) \
	for ((cpu) = -1; ((cpu) = pmr_next_cpu_in(cpu, mask, scope, domain)) < nr_cpu_ids;)

/* The next three go by the APIC ID for a present CPU that has never been online. */
u32 pmr_cpu_socket(unsigned int cpu);
/* Returns the hardware's number for an Intel CPU's die. It is unique, but is not the domain. */
u32 pmr_cpu_die_id(unsigned int cpu);
/* Returns the @n-th smallest of those numbers among the present CPUs, from 0, or PMURING_NONE. */
u32 pmr_nth_die_id(unsigned int n);

void pmr_topology_init(void);
/* Learns where @cpu is. It must run on that CPU, once. */
void pmr_topology_learn(unsigned int cpu);

#endif /* PMURING_TOPOLOGY_H */
