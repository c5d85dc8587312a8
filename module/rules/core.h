/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Describes what sets a core PMU apart from other units: its select's layout and its quirks. */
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
/* These are the only bits that a fixed counter takes. */
#define PMR_SEL_MODE (PMR_SEL_RINGS | PMR_SEL_ANY)
/* Every core PMU has these bits. */
#define PMR_SEL_COMMON (PMR_SEL_CODE | PMR_SEL_RINGS | PMR_SEL_EDGE | PMR_SEL_INV | PMR_SEL_CMASK)

/* Intel's control register has room for eight fixed counters. Its upper half is for other uses. */
#define PMR_MAX_FIXED 8
#define PMR_MAX_CORE_COUNTERS (PMURING_FIXED + PMR_MAX_FIXED)

/* This config names Intel's fixed counter @n. */
#define PMR_FIXED_CODE(n) ((u64)((n) + 1) << 8)

/*
 * The microarchitectures, as far as their events differ. Tables select ranges of these,
 * so each group is in order of age. A suffix of 512 marks the variant with AVX-512.
 */
enum pmr_uarch {
	PMR_UARCH_INTEL, /* unknown, or before Nehalem: architectural and raw events only */
	PMR_UARCH_NEHALEM,
	PMR_UARCH_WESTMERE,
	PMR_UARCH_SANDY_BRIDGE,
	PMR_UARCH_IVY_BRIDGE,
	PMR_UARCH_HASWELL,
	PMR_UARCH_BROADWELL,
	PMR_UARCH_SKYLAKE,
	PMR_UARCH_SKYLAKE_512,
	PMR_UARCH_ICE_LAKE,
	PMR_UARCH_GOLDEN_COVE,
	PMR_UARCH_GOLDEN_COVE_512,
	PMR_UARCH_REDWOOD_COVE,
	PMR_UARCH_REDWOOD_COVE_512,
	PMR_UARCH_LION_COVE, /* and Cougar Cove */
	PMR_UARCH_COYOTE_COVE,
	PMR_UARCH_PANTHER_COVE,

	PMR_UARCH_SILVERMONT,
	PMR_UARCH_KNIGHTS_LANDING,
	PMR_UARCH_KNIGHTS_MILL,
	PMR_UARCH_GOLDMONT,
	PMR_UARCH_GOLDMONT_PLUS,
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
	PMR_UARCH_ZEN5,
	PMR_UARCH_ZEN6, /* and later */
};

enum pmr_core_quirk {
	/* A counter may miscount after its event changes (errata AAK100, AAP53 and BD53). */
	PMR_QUIRK_STALE_EVENT = 1 << 0,
	/* Memory events leak between sibling threads (errata BJ122, BV98 and HSD29). */
	PMR_QUIRK_HT_LEAK = 1 << 1,
	/* On a hybrid, the core has more counters than CPUID leaf 0xa admits. */
	PMR_QUIRK_HIDDEN_COUNTERS = 1 << 2,
	/* The store latency event must have the general counters to itself. */
	PMR_QUIRK_STORE_ALONE = 1 << 3,
	/* The event for retired FLOPs takes a pair of counters. */
	PMR_QUIRK_PAIRED_FLOPS = 1 << 4,
};

/* A core PMU has these extra registers for config1. Only the module knows their addresses. */
enum pmr_extra {
	PMR_EXTRA_NONE,
	PMR_EXTRA_OFFCORE0,
	PMR_EXTRA_OFFCORE1,
	PMR_EXTRA_FRONTEND,
	PMR_EXTRA_SNOOP0, /* Crestmont and later */
	PMR_EXTRA_SNOOP1,
	PMR_NR_EXTRAS,
};

/* The event with this code takes its config1 from this register. */
struct pmr_extra_rule {
	u16 code;
	u8 extra; /* enum pmr_extra */
	u64 valid; /* Any other bit faults. */
};

/* The part of a core PMU's rules that other units lack. */
struct pmr_core {
	enum pmr_uarch uarch;
	const struct pmr_extra_rule *extras; /* The list ends with a zeroed entry, or is NULL. */
	/* A fixed counter's twin is the general code that counts the same, or 0. */
	u16 twins[PMR_MAX_FIXED];
	u16 latency_code; /* the load latency event, which needs PEBS */
	u32 quirks; /* enum pmr_core_quirk */
};

static inline bool pmr_core_is_amd(const struct pmr_core *core)
{
	return core->uarch >= PMR_UARCH_AMD;
}

/* Returns the config for a general counter, which has the twin of a fixed counter's code. */
u64 pmr_core_general(const struct pmr_core *core, u64 config);

/* Returns the rule of the register that an event's code names, or NULL. */
const struct pmr_extra_rule *pmr_core_extra(const struct pmr_core *core, u64 config);

/* Returns the registers that could serve an event, as a mask of enum pmr_extra. */
u64 pmr_core_extras(const struct pmr_core *core, const struct pmuring_event *event);

/* Returns the config under which an event uses the register @extra. */
u64 pmr_core_recode(const struct pmr_core *core, u64 config, enum pmr_extra extra);

/* Returns whether an event can add over 15 in a cycle, which takes the adders of two counters. */
bool pmr_core_is_paired(const struct pmr_core *core, u64 config);

/*
 * Returns whether an event must have the general counters to itself. Intel's lists mark such
 * events as TakenAlone, and every user of the frontend register is one.
 */
bool pmr_core_is_alone(const struct pmr_core *core, const struct pmuring_event *event);

#endif /* PMURING_RULES_CORE_H */
