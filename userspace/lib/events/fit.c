// SPDX-License-Identifier: MIT
/* This file gathers the events of each box, and has the rules assign them to its counters. */
#include "assign.h"
#include "fit.h"

/* Tries the box that event @first names, unless an earlier event has named it too. */
static int box_fit(const struct pmr_machine *machine, const struct pmr_selection *selection,
		   unsigned int first, struct pmuring_refusal *why)
{
	const struct pmuring_event *events = selection->events, *place = &events[first];
	struct pmr_offer offer = pmr_machine_offer(machine, place->unit);
	struct pmr_placement placements[PMR_MAX_BOX_EVENTS];
	u16 which[PMURING_MAX_EVENTS];
	unsigned int count = 0;

	for (unsigned int i = 0; i < selection->nr_events; i++) {
		if (events[i].unit != place->unit)
			continue;
		if (i < first && events[i].box == place->box)
			return 0;
		if (events[i].box == place->box || events[i].box == PMURING_NONE)
			which[count++] = i;
	}
	why->unit = place->unit;
	why->box = place->box;
	if (offer.rules)
		return pmr_assign(&offer, events, which, count, placements, why);
	why->reason = PMURING_REASON_NO_UNIT;
	why->event = first;
	return -ENODEV;
}

int pmr_selection_fit(const struct pmr_machine *machine, const struct pmr_selection *selection,
		      struct pmuring_refusal *why)
{
	int err = 0;

	*why = (struct pmuring_refusal){ .event = PMURING_NONE,
					 .other = PMURING_NONE,
					 .cpu = PMURING_NONE };
	for (unsigned int i = 0; !err && i < selection->nr_events; i++)
		err = box_fit(machine, selection, i, why);
	return err;
}
