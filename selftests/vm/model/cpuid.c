// SPDX-License-Identifier: GPL-2.0
/* Turns QEMU's Sandy Bridge into the machine: its identity and PMU, not its instruction set. */
#include <stdio.h>
#include <string.h>

#include "core.h"

#define QEMU_MAX_LEAF 0x0d
#define QEMU_MAX_EXTENDED_LEAF 0x80000008

static uint32_t cpuid_signature(void)
{
	uint32_t base = machine->family < 0xf ? machine->family : 0xf;

	return (machine->family - base) << 20 | (machine->model >> 4) << 16 | base << 8 |
	       (machine->model & 0xf) << 4 | machine->stepping;
}

static void cpuid_brand(size_t part, struct model_cpuid *regs)
{
	char brand[3 * sizeof(*regs)] = "";

	snprintf(brand, sizeof(brand), "Emulated %s CPU @ 1.00GHz", machine->brand);
	memcpy(regs, brand + part * sizeof(*regs), sizeof(*regs));
}

/* A hybrid tells here only what both of its core types have. */
static void cpuid_perfmon(struct model_cpuid *regs)
{
	uint64_t common = machine->big->counters & (machine->small ?: machine->big)->counters;
	uint32_t events = machine->big->slots && !machine->small ? 8 : 7;
	uint32_t fixed = common >> CORE_FIXED;

	regs->eax = machine->version | __builtin_popcount((uint32_t)common) << 8 |
		    counter_width() << 16 | events << 24;
	regs->ebx = machine->hollow ? (1U << events) - 1 : 0;
	regs->ecx = machine->version >= 5 ? fixed : 0;
	regs->edx = __builtin_popcount(fixed) | counter_width() << 5;
	if (!(machine->big->select_bits & SELECT_ANY_THREAD))
		regs->edx |= BIT(15);
}

static void cpuid_intel(int cpu, uint32_t leaf, uint32_t subleaf, struct model_cpuid *regs)
{
	const struct core_type *type = cores[cpu].type;

	switch (leaf) {
	case 0x1:
		regs->ecx |= BIT(15); /* PERF_CAPABILITIES */
		break;
	case 0x7:
		if (subleaf == 0) {
			regs->eax = machine->version >= 6;
			regs->edx |= machine->force_abort << 13 | !!machine->small << 15;
		} else if (subleaf == 1 && machine->version >= 6) {
			regs->eax = BIT(8); /* leaf 0x23 */
		}
		break;
	case 0xa:
		cpuid_perfmon(regs);
		break;
	case 0x15:
		*regs = (struct model_cpuid){ 2, 80, 25000000 };
		break;
	case 0x16:
		*regs = (struct model_cpuid){ 1000, 1000 * LAW_CYCLES_PER_NS, 100 };
		break;
	case 0x1a:
		if (machine->small)
			regs->eax = type->hybrid_id << 24 | (machine->version >= 6 ? 3 : 1);
		break;
	case 0x23:
		if (subleaf == 0)
			*regs = (struct model_cpuid){ 0x3, 0x3 }; /* subleaf 1; umask2 and eq */
		else if (subleaf == 1)
			*regs = (struct model_cpuid){ type->counters,
						      type->counters >> CORE_FIXED };
		break;
	}
}

static void cpuid_amd_cache(uint32_t index, struct model_cpuid *regs)
{
	static const struct {
		uint32_t type, level, ways, sets;
	} caches[] = { { 1, 1, 8, 64 }, { 2, 1, 8, 64 }, { 3, 2, 8, 1024 }, { 3, 3, 16, 16384 } };
	uint32_t sharers = host->threads;

	if (index >= ARRAY_SIZE(caches))
		return;
	if (caches[index].level == 3)
		sharers *= model_cores_per_l3;
	regs->eax = caches[index].type | caches[index].level << 5 | BIT(8) | (sharers - 1) << 14;
	regs->ebx = (caches[index].ways - 1) << 22 | 63;
	regs->ecx = caches[index].sets - 1;
}

static void cpuid_amd(int cpu, uint32_t leaf, uint32_t subleaf, struct model_cpuid *regs)
{
	const struct model_cpu *where = &model_cpus[cpu];

	switch (leaf) {
	case 0x80000000:
		regs->eax = machine->version >= 2 ? 0x80000022 : 0x8000001e;
		break;
	case 0x80000001:
		regs->eax = cpuid_signature();
		regs->ecx |= BIT(22) | (machine->big ? BIT(23) : 0); /* topology; six counters */
		break;
	case 0x8000001d:
		cpuid_amd_cache(subleaf, regs);
		break;
	case 0x8000001e:
		regs->eax = where->apic_id;
		regs->ebx = where->core | (host->threads - 1) << 8;
		regs->ecx = where->socket;
		break;
	case 0x80000022:
		if (machine->version >= 2)
			*regs = (struct model_cpuid){ 1, 6 };
		break;
	}
}

void cpuid_amend(int cpu, uint32_t leaf, uint32_t subleaf, struct model_cpuid *regs)
{
	if ((leaf > QEMU_MAX_LEAF && leaf < 0x80000000) || leaf > QEMU_MAX_EXTENDED_LEAF)
		*regs = (struct model_cpuid){};
	if (leaf > machine->max_leaf && leaf < 0x80000000)
		return;

	switch (leaf) {
	case 0x0:
		regs->eax = machine->max_leaf;
		break;
	case 0x1:
		regs->eax = cpuid_signature();
		regs->ecx |= BIT(24) |
			     (machine->guest ? BIT(31) : 0); /* TSC deadline; hypervisor */
		break;
	case 0x6:
		regs->ecx |= !!machine->big; /* APERF and MPERF */
		break;
	case 0x80000002 ... 0x80000004:
		cpuid_brand(leaf - 0x80000002, regs);
		break;
	case 0x80000007:
		regs->edx |= BIT(8); /* invariant TSC */
		break;
	}
	if (machine->amd)
		cpuid_amd(cpu, leaf, subleaf, regs);
	else if (machine->big)
		cpuid_intel(cpu, leaf, subleaf, regs);
}
