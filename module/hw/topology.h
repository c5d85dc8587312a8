/* SPDX-License-Identifier: GPL-2.0 */
/* Where each CPU is. It is learnt when the CPU is first seen online, and kept. */
#ifndef PMURING_TOPOLOGY_H
#define PMURING_TOPOLOGY_H

#include <linux/percpu.h>

#include "hw/unit.h"

struct pmr_cpu {
	bool known;
	u32 domain[PMURING_NR_SCOPES];
	u64 key[PMURING_NR_SCOPES]; /* the hardware's name for each domain */
	u32 core_id;
	struct pmr_unit *core; /* its core PMU, or NULL */
	struct pmr_sampler *owner; /* of that */
};

DECLARE_PER_CPU(struct pmr_cpu, pmr_cpus);

/* The CPUs that may run a timer: online, and not on their way out. */
extern struct cpumask pmr_usable_cpus;

static inline struct pmr_cpu *pmr_cpu(unsigned int cpu)
{
	return per_cpu_ptr(&pmr_cpus, cpu);
}

void pmr_topology_init(void);

/* These also serve a present CPU that has never been online, by way of its APIC ID. */
u32 pmr_cpu_socket(unsigned int cpu);
/* The hardware's number for an Intel CPU's die. It is unique on the machine, and is no domain. */
u32 pmr_cpu_die_id(unsigned int cpu);
/* The @n-th smallest of those numbers among the present CPUs, from 0, or PMURING_NONE. */
u32 pmr_nth_die_id(unsigned int n);

/* Runs on @cpu. */
void pmr_topology_learn(unsigned int cpu);

#endif /* PMURING_TOPOLOGY_H */
