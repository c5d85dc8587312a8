/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Checks one event against the rules of its unit. */
#ifndef PMURING_RULES_EVENT_CHECK_H
#define PMURING_RULES_EVENT_CHECK_H

#include "rules.h"

/* Returns 0 if the unit can count the event, or a negative errno after setting @why. */
int pmr_event_check(const struct pmr_offer *offer, const struct pmuring_event *event,
		    struct pmuring_refusal *why);

/* Returns the counters that an event may use. For an AMD pair, those may be its first. */
u64 pmr_event_counters(const struct pmr_offer *offer, const struct pmuring_event *event);

/*
 * Returns the bits of its box's filters that an uncore event depends on, and so may set:
 * all of them if the rules list no filters. Events conflict if they differ in a bit
 * that both depend on. Otherwise a box's filters are the OR of theirs.
 */
u64 pmr_filter_bits(const struct pmr_rules *rules, u64 config);

#endif /* PMURING_RULES_EVENT_CHECK_H */
