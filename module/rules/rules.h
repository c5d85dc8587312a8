/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * What each unit can count, and on which counter. This folder knows no address
 * and touches no hardware. It is compiled into both the module and the library,
 * so that "pmuring explain" needs no module and still cannot disagree with it.
 */
#ifndef PMURING_RULES_H
#define PMURING_RULES_H

#include "port.h"

#define PMR_MAX_COUNTERS 64
/* The most events that one box can be asked to count. */
#define PMR_MAX_BOX_EVENTS 32
#define PMR_GENERAL_MASK 0xffffffffULL

struct pmr_model {
	u32 vendor; /* enum pmuring_vendor */
	u32 family;
	u32 model;
	u32 stepping;
};

/*
 * Events whose (config & mask) lies in [first, last] may use only these counters.
 * The first entry that matches decides.
 */
struct pmr_constraint {
	u64 mask;
	u64 first;
	u64 last;
	u64 counters;
};

/* Events whose (config & mask) equals match depend on these bits of their box's filters. */
struct pmr_filter {
	u64 mask;
	u64 match;
	u64 bits;
	u64 needs; /* if not zero, the event counts nothing unless one of these is set */
};

/* A field as perf spells it. A value's bits fill the set bits of the mask, lowest first. */
struct pmr_field {
	const char *name;
	u64 mask;
	bool config1;
};

/* A core PMU's second registers. Only the module knows their addresses. */
enum pmr_extra {
	PMR_EXTRA_NONE,
	PMR_EXTRA_OFFCORE0,
	PMR_EXTRA_OFFCORE1,
	PMR_EXTRA_FRONTEND,
	PMR_EXTRA_SNOOP0, /* Crestmont and later */
	PMR_EXTRA_SNOOP1,
	PMR_NR_EXTRAS,
};

struct pmr_core; /* core.h */

/* Arrays end with a zeroed entry, and may be NULL. */
struct pmr_rules {
	const char *name;
	enum pmuring_scope scope;
	u32 flags; /* PMURING_UNIT_* */
	u64 counters; /* as the model usually has them; the module asks the hardware */
	u64 enable; /* the select's enable bit */
	u64 config_mask; /* without the enable bit */
	u64 config1_mask;
	const struct pmr_constraint *constraints;
	const struct pmr_filter *filters; /* every entry that matches counts */
	const struct pmr_core *core; /* NULL unless it is a core PMU */
	const struct pmr_field *fields;
	const char *const *sources; /* a free-running unit's counters by number, then NULL */
};

/* What this machine's instance of a unit offers. */
struct pmr_offer {
	const struct pmr_rules *rules;
	u64 counters;
	u64 config_mask;
	/*
	 * Those of a core PMU's counters that someone else has running, and for each
	 * of them its select as a placement gives it. They serve only an equal event.
	 */
	u64 foreign;
	const u64 *selects;
};

struct pmr_placement {
	u64 select; /* to program, with the enable bit; for a fixed counter, its mode bits */
	u8 counter;
	u8 extra; /* enum pmr_extra: the register that takes the event's config1 */
	bool paired; /* AMD: the next counter must hold the merge event */
	bool foreign; /* the counter is someone else's: read it, and leave it as it is */
};

/*
 * The rules of a core PMU, never NULL for Intel and AMD: an unknown model gets
 * the architectural ones. @core_type is CPUID leaf 0x1a's EAX on a hybrid, else 0.
 * Their config_mask includes bits that only CPUID can grant: see core.h.
 */
const struct pmr_rules *pmr_core_rules(const struct pmr_model *model, u32 core_type);

/*
 * Checks one event against its unit. Returns 0, or a negative errno after setting
 * the reason and value in @why.
 */
int pmr_event_check(const struct pmr_offer *offer, const struct pmuring_event *event,
		    struct pmuring_refusal *why);

/* The counters that an event may use. For an AMD pair, those that may be its first. */
u64 pmr_event_counters(const struct pmr_offer *offer, const struct pmuring_event *event);

/*
 * The bits of its box's filters that an uncore event depends on, and so may set:
 * all of them if the rules list no filters. Events conflict if they differ in a bit
 * that both depend on. Otherwise a box's filters are the OR of theirs.
 */
u64 pmr_filter_bits(const struct pmr_rules *rules, u64 config);

/*
 * Places checked events on the counters of one box, if any placement exists.
 * @which lists @nr indices into @events, and @out is parallel to it. Events that
 * are equal may be given the same counter. Returns 0, or a negative errno after
 * setting the reason, event, other and value in @why.
 *
 * It runs with interrupts off: no allocation, no recursion, little stack.
 */
int pmr_assign(const struct pmr_offer *offer, const struct pmuring_event *events, const u16 *which,
	       unsigned int nr, struct pmr_placement *out, struct pmuring_refusal *why);

/* Read-only sources, numbered as their units' counters. */
enum {
	PMR_SOURCE_TSC,
	PMR_SOURCE_APERF,
	PMR_SOURCE_MPERF,
	PMR_SOURCE_SMI
};
enum {
	PMR_CORE_C1,
	PMR_CORE_C3,
	PMR_CORE_C6,
	PMR_CORE_C7
};
enum {
	PMR_PKG_C2,
	PMR_PKG_C3,
	PMR_PKG_C6,
	PMR_PKG_C7,
	PMR_PKG_C8,
	PMR_PKG_C9,
	PMR_PKG_C10
};

extern const struct pmr_rules pmr_msr_rules; /* "msr" */
extern const struct pmr_rules pmr_cstate_core_rules; /* "cstate_core" */
extern const struct pmr_rules pmr_cstate_pkg_rules; /* "cstate_pkg" */

/* The @index'th uncore or energy unit of a model, or NULL past the last. */
const struct pmr_rules *pmr_uncore_rules(const struct pmr_model *model, unsigned int index);

#endif /* PMURING_RULES_H */
