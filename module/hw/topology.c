// SPDX-License-Identifier: GPL-2.0
/* Works out from CPUID and from the kernel where each CPU is, and numbers the domains. */
#include <linux/smp.h>
#include <linux/topology.h>

#include "hw/topology.h"
#include "rules/describe.h"

DEFINE_PER_CPU(struct pmr_cpu, pmr_cpus);
struct cpumask pmr_usable_cpus;

u32 pmr_cpu_domain(unsigned int cpu, enum pmuring_scope scope)
{
	return pmr_cpu(cpu)->known ? pmr_cpu(cpu)->domain[scope] : PMURING_NONE;
}

unsigned int pmr_next_cpu_in(int cpu, const struct cpumask *mask, enum pmuring_scope scope,
			     u32 domain)
{
	do
		cpu = cpumask_next(cpu, mask);
	while (cpu < nr_cpu_ids && pmr_cpu_domain(cpu, scope) != domain);
	return cpu;
}

/* This many low bits of an APIC ID tell apart the CPUs of one die, and of one socket. */
static unsigned int pmr_die_bits __ro_after_init;
static unsigned int pmr_socket_bits __ro_after_init;

#define PMR_LEVEL_DIE 5
#define PMR_MAX_LEVELS 8

/* CPUID leaves 0x1f and 0xb list the levels from the thread up. Returns false if there are none. */
static bool __init pmr_topology_read_levels(int leaf)
{
	unsigned int level;

	for (level = 0; level < PMR_MAX_LEVELS; level++) {
		struct pmr_leaf answer = pmr_cpuid_leaf(pmr_cpuid_here, leaf, level);
		u8 kind = answer.ecx >> 8;

		if (!kind || !answer.ebx)
			break;
		pmr_socket_bits = answer.eax & 0x1f;
		if (kind < PMR_LEVEL_DIE)
			pmr_die_bits = pmr_socket_bits;
	}
	return level;
}

void __init pmr_topology_init(void)
{
	if (pmr_topology_read_levels(0x1f) || pmr_topology_read_levels(0xb))
		return;
	if (pmr_model.vendor == PMURING_VENDOR_AMD)
		pmr_socket_bits = pmr_cpuid_here(0x80000008, 0).ecx >> 12 & 0xf;
	if (!pmr_socket_bits)
		pmr_socket_bits = get_count_order((pmr_cpuid_here(1, 0).ebx >> 16 & 0xff) ?: 1);
	pmr_die_bits = pmr_socket_bits;
}

u32 pmr_cpu_socket(unsigned int cpu)
{
	if (pmr_cpu(cpu)->known)
		return pmr_cpu(cpu)->domain[PMURING_SCOPE_SOCKET];
	return cpu_present(cpu) ? cpu_physical_id(cpu) >> pmr_socket_bits : PMURING_NONE;
}

u32 pmr_cpu_die_id(unsigned int cpu)
{
	return cpu_physical_id(cpu) >> pmr_die_bits;
}

u32 pmr_nth_die_id(unsigned int n)
{
	u32 floor = 0, least;
	unsigned int cpu;

	do {
		least = PMURING_NONE;
		for_each_present_cpu(cpu) {
			if (pmr_cpu_die_id(cpu) >= floor)
				least = min(least, pmr_cpu_die_id(cpu));
		}
		floor = least + 1;
	} while (n-- && least != PMURING_NONE);
	return least;
}

/*
 * CPUs that share a cache differ only in the low bits of their APIC IDs. The
 * kernel works this out too, but exports it differently in every few releases.
 */
static u32 pmr_topology_l3(unsigned int cpu)
{
	bool amd = pmr_model.vendor == PMURING_VENDOR_AMD;

	if (pmr_model_has(&pmr_model, PMR_MODEL_L3_SPANS_8_IDS))
		return cpu_physical_id(cpu) >> 3;
	if (amd && !boot_cpu_has(X86_FEATURE_TOPOEXT))
		return 0;

	for (unsigned int cache = 0; cache < 8; cache++) {
		u32 eax = pmr_cpuid_leaf(pmr_cpuid_here, amd ? 0x8000001d : 4, cache).eax;

		if ((eax & 0x1f) && (eax >> 5 & 7) == 3)
			return cpu_physical_id(cpu) >> get_count_order((eax >> 14 & 0xfff) + 1);
	}
	return 0;
}

/* On AMD the kernel's die may be a chiplet, where the uncore belongs to a node. */
static u16 pmr_topology_die(unsigned int cpu)
{
	if (pmr_model.vendor == PMURING_VENDOR_AMD && boot_cpu_has(X86_FEATURE_TOPOEXT))
		return pmr_cpuid_here(0x8000001e, 0).ecx & 0xff;
	return topology_die_id(cpu);
}

/* Numbers domains in the order in which they appear. */
static u32 pmr_topology_number(enum pmuring_scope scope, u64 key)
{
	unsigned int cpu;
	u32 next = 0;

	for_each_possible_cpu(cpu) {
		const struct pmr_cpu *other = pmr_cpu(cpu);

		if (!other->known)
			continue;
		if (other->key[scope] == key)
			return other->domain[scope];
		next = max(next, other->domain[scope] + 1);
	}
	return next;
}

void pmr_topology_learn(unsigned int cpu)
{
	struct pmr_cpu *this = pmr_cpu(cpu);
	u64 socket = (u16)topology_physical_package_id(cpu);

	this->core_id = topology_core_id(cpu);
	this->key[PMURING_SCOPE_DIE] = socket << 48 | (u64)pmr_topology_die(cpu) << 32;
	this->key[PMURING_SCOPE_L3] = socket << 48 | pmr_topology_l3(cpu);
	this->key[PMURING_SCOPE_CORE] = this->key[PMURING_SCOPE_DIE] | this->core_id;

	this->domain[PMURING_SCOPE_THREAD] = cpu;
	for (int scope = PMURING_SCOPE_CORE; scope < PMURING_SCOPE_SOCKET; scope++)
		this->domain[scope] = pmr_topology_number(scope, this->key[scope]);
	this->domain[PMURING_SCOPE_SOCKET] = socket;
	this->known = true;
}
