/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Describes what Intel's server and client uncores have in common. */
#ifndef PMURING_RULES_UNCORE_INTEL_H
#define PMURING_RULES_UNCORE_INTEL_H

#include "rules.h"

/* These number the free-running counters of a memory controller and of an I/O stack. */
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

/* These are the bits of a select. */
#define PMR_UNCORE_EVENT GENMASK_ULL(7, 0)
#define PMR_UNCORE_UMASK GENMASK_ULL(15, 8)
#define PMR_UNCORE_RESET BIT_ULL(17)
#define PMR_UNCORE_EDGE BIT_ULL(18)
#define PMR_UNCORE_OVERFLOW BIT_ULL(20)
#define PMR_UNCORE_EXT_SEL BIT_ULL(21)
#define PMR_UNCORE_ENABLE BIT_ULL(22)
#define PMR_UNCORE_INVERT BIT_ULL(23)
/* This config names a box's fixed counter. */
#define PMR_UNCORE_FIXED 0xff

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

#endif /* PMURING_RULES_UNCORE_INTEL_H */
