/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Assigns events to the counters of one box. */
#ifndef PMURING_RULES_ASSIGN_H
#define PMURING_RULES_ASSIGN_H

#include "event_check.h"

/* This is the most events that one box can be asked to count. */
#define PMR_MAX_BOX_EVENTS 32

struct pmr_placement {
	u64 select; /* to program, with the enable bit; for a fixed counter, its mode bits */
	u8 counter;
	u8 extra; /* enum pmr_extra: the register that takes the event's config1 */
	bool paired; /* On AMD, the next counter must hold the merge event. */
	bool foreign; /* The counter is someone else's: read it, and leave it as it is. */
};

/*
 * Places checked events on the counters of one box, if any placement exists.
 * @which lists @nr indices into @events, and @out is parallel to it. Events that
 * are equal may be given the same counter. Returns 0, or a negative errno after
 * setting the reason, event, other and value in @why.
 *
 * It runs with interrupts off, so it neither allocates nor recurses, and uses little stack.
 */
int pmr_assign(const struct pmr_offer *offer, const struct pmuring_event *events, const u16 *which,
	       unsigned int nr, struct pmr_placement *out, struct pmuring_refusal *why);

#endif /* PMURING_RULES_ASSIGN_H */
