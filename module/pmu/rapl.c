// SPDX-License-Identifier: GPL-2.0
/* RAPL: read-only 32-bit energy counters, each domain in its own fraction of a joule. */
#include <linux/bitfield.h>
#include <linux/math64.h>
#include <linux/time64.h>

#include "box.h"
#include "compat.h"

#define ENERGY_UNIT GENMASK(12, 8)
#define CPUID_POWER 0x80000007
#define POWER_RAPL BIT(14) /* EDX */

/* Eight times the hottest socket, since a refresh may come late and bring more with it. */
#define MAX_WATTS 4000
#define MICRO_PER_JOULE 1000000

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
	enum pmr_energy_unit quirk = pmr_energy_unit(&pmr_model);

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

/* A domain that a part lacks faults, or has counted nothing since reset. */
static bool domain_exists(unsigned int source)
{
	u64 energy;

	if (pmr_msr_read(msrs->energy[source], &energy))
		return false;
	/* Only one socket of a server meters the platform, and it may be another. */
	if (source == PMR_ENERGY_PSYS && pmr_energy_unit(&pmr_model) == PMR_ENERGY_UNIT_FIXED_PSYS)
		return true;
	return (u32)energy;
}

static void domains_probe(struct pmr_bank *bank)
{
	for (unsigned int source = 0; source < PMR_NR_ENERGIES; source++) {
		struct pmr_read read;
		u64 per_us;

		if (!(bank->unit.offer.counters & BIT_ULL(source)))
			continue;
		if (!domain_exists(source)) {
			bank->unit.offer.counters &= ~BIT_ULL(source);
			continue;
		}
		rapl_source(0, source, &read);
		per_us = div64_u64((u64)MAX_WATTS * read.scale_den, read.scale_num * USEC_PER_SEC);
		bank->type.max_per_us = max_t(u64, bank->type.max_per_us, per_us + 1);
	}
}

static int rapl_find(struct pmr_bank *bank)
{
	if (!bank->unit.nr_boxes)
		domains_probe(bank);
	return bank->unit.offer.rules->scope == PMURING_SCOPE_CORE ? 0 : pmr_bank_find_msrs(bank);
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

	if (!pmr_uncore_rules_named(&pmr_model, package.name))
		return 0;
	if (amd && !(cpuid_edx(CPUID_POWER) & POWER_RAPL))
		return 0;

	msrs = amd ? &amd_msrs : &intel_msrs;
	if (pmr_msr_read(msrs->unit, &unit))
		return 0;
	unit_shift = FIELD_GET(ENERGY_UNIT, unit);
	return pmr_banks_add(types);
}
