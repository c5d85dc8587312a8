/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* What sets a core PMU apart from other units: its select's layout, and its quirks. */
#ifndef PMURING_RULES_CORE_H
#define PMURING_RULES_CORE_H

#include "rules.h"

#define PMR_SEL_EVENT GENMASK_ULL(7, 0)
#define PMR_SEL_UMASK GENMASK_ULL(15, 8)
#define PMR_SEL_USR BIT_ULL(16)
#define PMR_SEL_OS BIT_ULL(17)
#define PMR_SEL_EDGE BIT_ULL(18)
#define PMR_SEL_PIN BIT_ULL(19) /* never allowed */
#define PMR_SEL_INT BIT_ULL(20) /* never allowed */
#define PMR_SEL_ENABLE BIT_ULL(22)
#define PMR_SEL_INV BIT_ULL(23)
#define PMR_SEL_CMASK GENMASK_ULL(31, 24)
#define PMR_SEL_AMD_EVENT (PMR_SEL_EVENT | GENMASK_ULL(35, 32))

/* The module takes these out of its offer where CPUID does not grant them. */
#define PMR_SEL_ANY BIT_ULL(21)
#define PMR_SEL_IN_TX BIT_ULL(32)
#define PMR_SEL_IN_TX_CP BIT_ULL(33)
#define PMR_SEL_EQ BIT_ULL(36)
#define PMR_SEL_UMASK2 GENMASK_ULL(47, 40)

#define PMR_SEL_CODE (PMR_SEL_EVENT | PMR_SEL_UMASK)
#define PMR_SEL_RINGS (PMR_SEL_USR | PMR_SEL_OS)
/* All that a fixed counter can be told. */
#define PMR_SEL_MODE (PMR_SEL_RINGS | PMR_SEL_ANY)
/* What every core PMU has. */
#define PMR_SEL_COMMON (PMR_SEL_CODE | PMR_SEL_RINGS | PMR_SEL_EDGE | PMR_SEL_INV | PMR_SEL_CMASK)

/* Intel's control register has room for so many; its upper half means something else. */
#define PMR_MAX_FIXED 8
#define PMR_MAX_CORE_COUNTERS (PMURING_FIXED + PMR_MAX_FIXED)

/* The config that names Intel's fixed counter @n. */
#define PMR_FIXED_CODE(n) ((u64)((n) + 1) << 8)

enum pmr_uarch {
	PMR_UARCH_INTEL, /* unknown, or before Nehalem: architectural and raw events only */
	PMR_UARCH_NEHALEM,
	PMR_UARCH_WESTMERE,
	PMR_UARCH_SANDY_BRIDGE,
	PMR_UARCH_IVY_BRIDGE,
	PMR_UARCH_HASWELL,
	PMR_UARCH_BROADWELL,
	PMR_UARCH_SKYLAKE, /* and Cannon Lake */
	PMR_UARCH_ICE_LAKE,
	PMR_UARCH_GOLDEN_COVE,
	PMR_UARCH_REDWOOD_COVE,
	PMR_UARCH_LION_COVE, /* and Cougar Cove */
	PMR_UARCH_COYOTE_COVE, /* and Panther Cove */
	PMR_UARCH_SILVERMONT,
	PMR_UARCH_KNIGHTS_LANDING,
	PMR_UARCH_GOLDMONT, /* and Goldmont Plus */
	PMR_UARCH_TREMONT,
	PMR_UARCH_GRACEMONT,
	PMR_UARCH_CRESTMONT,
	PMR_UARCH_SKYMONT, /* and Darkmont */
	PMR_UARCH_ARCTIC_WOLF,
	PMR_UARCH_AMD, /* before Zen */
	PMR_UARCH_ZEN1,
	PMR_UARCH_ZEN2,
	PMR_UARCH_ZEN3,
	PMR_UARCH_ZEN4,
	PMR_UARCH_ZEN5, /* and later */
};

/* The event with this code takes its config1 from this register. */
struct pmr_extra_rule {
	u16 code;
	u8 extra; /* enum pmr_extra */
	u64 valid; /* other bits fault */
};

/* Arrays end with a zero. */
struct pmr_core {
	enum pmr_uarch uarch;
	const struct pmr_extra_rule *extras;
	/* For each of the first fixed counters, a general code that counts the same, or 0. */
	u16 twins[PMR_MAX_FIXED];
	u16 latency_code; /* the load latency event, which needs PEBS */
};

static inline bool pmr_core_is_amd(const struct pmr_core *core)
{
	return core->uarch >= PMR_UARCH_AMD;
}

const struct pmr_rules *pmr_intel_rules(const struct pmr_model *model, u32 core_type);
const struct pmr_rules *pmr_amd_rules(const struct pmr_model *model);

/* The core_type of a hybrid model's @index'th kind of core, or 0 past the last. */
u32 pmr_hybrid_type(const struct pmr_model *model, unsigned int index);

/* The config for a general counter: with its twin in place of a fixed counter's code. */
u64 pmr_core_general(const struct pmr_core *core, u64 config);

/* The rule of the register that an event's code names, or NULL. */
const struct pmr_extra_rule *pmr_core_extra(const struct pmr_core *core, u64 config);

/* The registers that could serve an event, as a mask of enum pmr_extra. */
u64 pmr_core_extras(const struct pmr_core *core, const struct pmuring_event *event);

/* The config under which an event uses the register @extra. */
u64 pmr_core_recode(const struct pmr_core *core, u64 config, enum pmr_extra extra);

bool pmr_core_is_paired(const struct pmr_core *core, u64 config);
bool pmr_core_is_alone(const struct pmr_core *core, const struct pmuring_event *event);

#endif /* PMURING_RULES_CORE_H */
