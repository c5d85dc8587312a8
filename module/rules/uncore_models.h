/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Which uncore and which energy counters each model has. */
#ifndef PMURING_RULES_UNCORE_MODELS_H
#define PMURING_RULES_UNCORE_MODELS_H

#include "rules.h"

/* Models whose uncores are programmed alike. Each group is in order of age. */
enum pmr_uncore_family {
	PMR_UNCORE_NONE,

	PMR_UNCORE_SNBEP,
	PMR_UNCORE_IVBEP,
	PMR_UNCORE_HSX,
	PMR_UNCORE_BDX,
	PMR_UNCORE_SKX,
	PMR_UNCORE_ICX,
	PMR_UNCORE_SPR,
	PMR_UNCORE_GNR,

	PMR_UNCORE_SNB,
	PMR_UNCORE_SKL,
	PMR_UNCORE_ICL,
	PMR_UNCORE_RKL,
	PMR_UNCORE_TGL_L,
	PMR_UNCORE_TGL,
	PMR_UNCORE_ADL,

	PMR_UNCORE_ZEN1,
	PMR_UNCORE_ZEN2,
	PMR_UNCORE_ZEN3,
	PMR_UNCORE_ZEN4,

	PMR_NR_UNCORE_FAMILIES,
};

/* The counters of the free-running units. Where perf has event numbers, these are the same. */
enum {
	PMR_ENERGY_CORES = 1,
	PMR_ENERGY_PKG,
	PMR_ENERGY_RAM,
	PMR_ENERGY_GPU,
	PMR_ENERGY_PSYS,
	PMR_NR_ENERGIES,
};

enum {
	PMR_IMC_TOTAL,
	PMR_IMC_READ,
	PMR_IMC_WRITE,
	PMR_IMC_GT,
	PMR_IMC_IA,
	PMR_IMC_IO,
	PMR_IMC_DCLK,
	PMR_NR_IMC_SOURCES,
};

#define PMR_IIO_PORTS 8
enum {
	PMR_IIO_CLOCK,
	PMR_IIO_IN,
	PMR_IIO_OUT = PMR_IIO_IN + PMR_IIO_PORTS
};

/* How a model departs from the energy unit that its unit register gives. */
enum pmr_energy_unit {
	PMR_ENERGY_UNIT_PLAIN,
	PMR_ENERGY_UNIT_FIXED_RAM, /* DRAM counts 2^-16 J */
	PMR_ENERGY_UNIT_FIXED_PSYS, /* the platform counts whole joules */
	PMR_ENERGY_UNIT_MICRO, /* the register means 2^n microjoules, not 2^-n joules */
};

/* Bits of an Intel select. */
#define PMR_UNCORE_EVENT GENMASK_ULL(7, 0)
#define PMR_UNCORE_UMASK GENMASK_ULL(15, 8)
#define PMR_UNCORE_RESET BIT_ULL(17)
#define PMR_UNCORE_EDGE BIT_ULL(18)
#define PMR_UNCORE_OVERFLOW BIT_ULL(20)
#define PMR_UNCORE_EXT_SEL BIT_ULL(21)
#define PMR_UNCORE_ENABLE BIT_ULL(22)
#define PMR_UNCORE_INVERT BIT_ULL(23)
/* The config that names a box's fixed counter. */
#define PMR_UNCORE_FIXED 0xff

enum pmr_uncore_family pmr_uncore_family(const struct pmr_model *model);
enum pmr_energy_unit pmr_energy_unit(const struct pmr_model *model);

/* Before Zen 4, the memory channels on one of AMD's fabrics; 0 if their events are not known. */
unsigned int pmr_zen_channels(const struct pmr_model *model);

/* The model's unit of this name, or NULL. */
const struct pmr_rules *pmr_uncore_rules_named(const struct pmr_model *model, const char *name);

/* For the tables in uncore_*.c. */
#define PMR_MAX_FAMILY_UNITS 8
extern const struct pmr_rules *const pmr_server_units[][PMR_MAX_FAMILY_UNITS];
extern const struct pmr_rules *const pmr_client_units[][PMR_MAX_FAMILY_UNITS];
extern const struct pmr_rules *const pmr_zen_units[][PMR_MAX_FAMILY_UNITS];
extern const char *const pmr_imc_sources[];
extern const struct pmr_field pmr_free_running_fields[];

/* clang-format off */
/* Event codes @first to @last need one of these counters. */
#define PMR_EVENTS_ON(first, last, counters) { PMR_UNCORE_EVENT, first, last, counters }
/* clang-format on */
#define PMR_EVENT_ON(code, counters) PMR_EVENTS_ON(code, code, counters)

#define PMR_INTEL_BOX(unit, mask) \
	.name = unit, .scope = PMURING_SCOPE_DIE, .enable = PMR_UNCORE_ENABLE, .counters = (mask)

#define PMR_FREE_RUNNING_BOX(unit, names, mask)                                       \
	.name = unit, .scope = PMURING_SCOPE_DIE, .flags = PMURING_UNIT_FREE_RUNNING, \
	.sources = names, .counters = (mask), .fields = pmr_free_running_fields

#endif /* PMURING_RULES_UNCORE_MODELS_H */
