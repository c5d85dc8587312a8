// SPDX-License-Identifier: GPL-2.0
/*
 * Locates RAPL's energy counters. They are read-only and have 32 bits, and each domain counts
 * in its own fraction of a joule.
 */
#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/math64.h>
#include <linux/nodemask.h>
#include <linux/smp.h>
#include <linux/time64.h>
#include <linux/topology.h>
#include <asm/msr-index.h>

#include "rapl.h"
#include "rules/describe.h"

#define ENERGY_UNIT GENMASK(12, 8)
#define AMD_CORE_ENERGY_STATUS 0xc001029a /* Linux 5.10 has no name for it. */

/* This is eight times the hottest socket, since a late refresh brings more with it. */
#define MAX_WATTS 4000
#define MICRO_PER_JOULE 1000000
/* Counters refresh about every millisecond, but a server's platform counts whole joules. */
#define ADVANCE_WAIT_MS 100

struct rapl_msrs {
	u32 unit;
	u32 energy[PMR_NR_ENERGIES];
};

static const struct rapl_msrs intel_msrs = {
	.unit = MSR_RAPL_POWER_UNIT,
	.energy = {
		[PMR_ENERGY_CORES] = MSR_PP0_ENERGY_STATUS,
		[PMR_ENERGY_PKG] = MSR_PKG_ENERGY_STATUS,
		[PMR_ENERGY_RAM] = MSR_DRAM_ENERGY_STATUS,
		[PMR_ENERGY_GPU] = MSR_PP1_ENERGY_STATUS,
		[PMR_ENERGY_PSYS] = MSR_PLATFORM_ENERGY_STATUS,
	},
};

static const struct rapl_msrs amd_msrs = {
	.unit = MSR_AMD_RAPL_POWER_UNIT,
	.energy = {
		[PMR_ENERGY_CORES] = AMD_CORE_ENERGY_STATUS, /* for the unit power_core */
		[PMR_ENERGY_PKG] = MSR_AMD_PKG_ENERGY_STATUS,
	},
};

static const struct rapl_msrs *msrs;
static unsigned int unit_shift;

static void rapl_scale(unsigned int source, struct pmr_read *read)
{
	enum pmr_energy_unit quirk = pmr_model_info(&pmr_model)->energy->unit;

	read->scale_num = 1;
	read->scale_den = BIT(unit_shift);
	if (quirk == PMR_ENERGY_UNIT_FIXED_RAM && source == PMR_ENERGY_RAM) {
		read->scale_den = BIT(16);
	} else if (quirk == PMR_ENERGY_UNIT_FIXED_PSYS && source == PMR_ENERGY_PSYS) {
		read->scale_den = 1;
	} else if (quirk == PMR_ENERGY_UNIT_MICRO) {
		read->scale_num = BIT(unit_shift);
		read->scale_den = MICRO_PER_JOULE;
	}
}

/* Returns 0 if the read faults, as it may for a domain that the part lacks. */
static u32 energy_read_here(unsigned int source)
{
	u64 energy;

	return pmr_msr_read(msrs->energy[source], &energy) ? 0 : energy;
}

static void platform_energy_add(void *sum)
{
	atomic_add(energy_read_here(PMR_ENERGY_PSYS), sum);
}

/* Only one socket of a server meters the platform, and it may be another. */
static u32 energy_read(unsigned int source)
{
	atomic_t sum = ATOMIC_INIT(0);

	if (source != PMR_ENERGY_PSYS)
		return energy_read_here(source);
	on_each_cpu(platform_energy_add, &sum, true);
	return atomic_read(&sum);
}

/* A domain that is not metered faults, reads zero, or stays at some other value. */
static bool domain_advances(unsigned int source)
{
	u32 first = energy_read(source);

	/* The graphics use nothing while they sleep, so it is enough that they once did. */
	if (!first || source == PMR_ENERGY_GPU)
		return first;
	for (unsigned int ms = 0; ms < ADVANCE_WAIT_MS; ms++) {
		usleep_range(USEC_PER_MSEC, 2 * USEC_PER_MSEC);
		if (energy_read(source) != first)
			return true;
	}
	return false;
}

static u64 domains_advancing(u64 domains)
{
	unsigned int source;

	pmr_for_each_counter(source, domains) {
		if (!domain_advances(source))
			domains &= ~BIT_ULL(source);
	}
	return domains;
}

static u32 domains_max_per_us(u64 domains)
{
	unsigned int source;
	u64 most = 0;

	pmr_for_each_counter(source, domains) {
		struct pmr_read read;

		rapl_scale(source, &read);
		most = max(most, div64_u64((u64)MAX_WATTS * read.scale_den,
					   read.scale_num * USEC_PER_SEC));
	}
	return most + 1;
}

/* The first die decides which domains there are. Another that lacks one gets no box. */
static int rapl_find(struct pmr_bank *bank)
{
	struct pmr_offer *offer = &bank->unit.offer;
	u64 needed = offer->counters & ~(BIT_ULL(PMR_ENERGY_GPU) | BIT_ULL(PMR_ENERGY_PSYS));

	if (!node_state(cpu_to_node(bank->cpu), N_MEMORY))
		needed &= ~BIT_ULL(PMR_ENERGY_RAM);

	if (!bank->unit.nr_boxes) {
		offer->counters = domains_advancing(offer->counters);
		bank->unit.max_per_us = domains_max_per_us(offer->counters);
	} else if (domains_advancing(needed) != needed) {
		return 0;
	}
	return pmr_bank_find_msrs(bank);
}

int pmr_rapl_add(const struct pmr_rules *rules)
{
	struct pmr_box_type type = {
		.rules = rules,
		.find = rapl_find,
		.adjust = rapl_scale,
		.width = 32,
		.refresh_ns = NSEC_PER_MSEC,
	};
	u64 unit;

	msrs = pmr_model.vendor == PMURING_VENDOR_AMD ? &amd_msrs : &intel_msrs;
	if (!pmr_cpuid_has_energy(pmr_cpuid_here) || pmr_msr_read(msrs->unit, &unit))
		return 0;
	unit_shift = FIELD_GET(ENERGY_UNIT, unit);
	type.offsets = msrs->energy;
	return pmr_bank_add(&type, rules->counters, NULL);
}
