/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/*
 * The rules say what each unit can count, and on which counter. This folder knows no
 * address and touches no hardware. It is compiled into both the module and the library,
 * so that "pmuring explain" needs no module and still cannot disagree with it.
 */
#ifndef PMURING_RULES_H
#define PMURING_RULES_H

#include "port.h"

#define PMR_MAX_COUNTERS 64
#define PMR_GENERAL_MASK 0xffffffffULL

#define pmr_for_each_counter(counter, mask) \
	for (u64 left = (mask); left && ((counter) = __ffs64(left), true); left &= left - 1)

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
	u64 needs; /* Unless this is 0, the event counts nothing without one of these bits. */
};

/* A field as perf spells it. A value's bits fill the set bits of the mask, lowest first. */
struct pmr_field {
	const char *name;
	u64 mask;
	bool config1;
};

struct pmr_core;

/*
 * What one kind of unit may count. Each array ends with a zeroed entry, and may be NULL.
 * The module finds an uncore unit's addresses by the pointer to its rules, so units with
 * different addresses have an object each, even if they count alike.
 */
struct pmr_rules {
	const char *name;
	enum pmuring_scope scope;
	u32 flags; /* PMURING_UNIT_* */
	u64 counters; /* The model usually has these. The module asks the hardware. */
	u64 enable; /* the select's enable bit */
	u64 config_mask; /* without the enable bit */
	u64 config1_mask;
	const struct pmr_constraint *constraints;
	const struct pmr_filter *filters; /* Every entry that matches applies. */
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
	 * Someone else has these counters of a core PMU running, with these selects, in the form
	 * that a placement gives. Such a counter can serve only an equal event.
	 */
	u64 foreign;
	const u64 *selects;
};

#endif /* PMURING_RULES_H */
