// SPDX-License-Identifier: GPL-2.0
/* RAPL: read-only 32-bit energy counters, each domain in its own fraction of a joule. */
#include <linux/bitfield.h>
#include <linux/delay.h>
#include <linux/math64.h>
#include <linux/nodemask.h>
#include <linux/smp.h>
#include <linux/time64.h>
#include <linux/topology.h>

#include "box.h"
#include "rules/describe.h"

#define ENERGY_UNIT GENMASK(12, 8)

/* Eight times the hottest socket, since a refresh may come late and bring more with it. */
#define MAX_WATTS 4000
#define MICRO_PER_JOULE 1000000
/* Counters refresh about every millisecond, but a server's platform counts whole joules. */
#define ADVANCE_WAIT_MS 100

struct rapl_msrs {
	u32 unit;
	u32 energy[PMR_NR_ENERGIES];
};

static const struct rapl_msrs intel_msrs = {
	.unit = 0x606,
	.energy = {
		[PMR_ENERGY_CORES] = 0x639,
		[PMR_ENERGY_PKG] = 0x611,
		[PMR_ENERGY_RAM] = 0x619,
		[PMR_ENERGY_GPU] = 0x641,
		[PMR_ENERGY_PSYS] = 0x64d,
	},
};

static const struct rapl_msrs amd_msrs = {
	.unit = 0xc0010299,
	.energy = {
		[PMR_ENERGY_CORES] = 0xc001029a, /* one core's, as the unit power_core */
		[PMR_ENERGY_PKG] = 0xc001029b,
	},
};

static const struct rapl_msrs *msrs;
static unsigned int unit_shift;

static u32 rapl_source(unsigned int box, unsigned int source, struct pmr_read *read)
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
	return msrs->energy[source];
}

/* A domain that a part lacks may fault. */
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
	for (unsigned int source = 0; source < PMR_NR_ENERGIES; source++) {
		if ((domains & BIT_ULL(source)) && !domain_advances(source))
			domains &= ~BIT_ULL(source);
	}
	return domains;
}

static u32 domains_max_per_us(u64 domains)
{
	u64 most = 0;

	for (unsigned int source = 0; source < PMR_NR_ENERGIES; source++) {
		struct pmr_read read;

		if (!(domains & BIT_ULL(source)))
			continue;
		rapl_source(0, source, &read);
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
		bank->type.max_per_us = domains_max_per_us(offer->counters);
	} else if (domains_advancing(needed) != needed) {
		return 0;
	}
	return offer->rules->scope == PMURING_SCOPE_CORE ? 0 : pmr_bank_find_msrs(bank);
}

#define RAPL(unit)                                                                        \
	.name = unit, .find = rapl_find, .access = PMR_ACCESS_MSR, .source = rapl_source, \
	.width = 32, .refresh_ns = NSEC_PER_MSEC

static const struct pmr_box_type package = { RAPL("power") };
static const struct pmr_box_type core = { RAPL("power_core") };

int pmr_rapl_init(void)
{
	static const struct pmr_box_type *const types[] = { &package, &core, NULL };
	bool amd = pmr_model.vendor == PMURING_VENDOR_AMD;
	u64 unit;

	if (!pmr_cpuid_has_energy(pmr_cpuid_here))
		return 0;

	msrs = amd ? &amd_msrs : &intel_msrs;
	if (pmr_msr_read(msrs->unit, &unit))
		return 0;
	unit_shift = FIELD_GET(ENERGY_UNIT, unit);
	return pmr_banks_add(types);
}
