// SPDX-License-Identifier: GPL-2.0
/*
 * Turns a set's events into a plan: chooses a counter for each event, has each box's family add
 * its registers, and describes the slots that result.
 */
#include <linux/time64.h>

#include "backend/program.h"
#include "pmu/core_pmu.h"

/* This is too large for the stack. Only one set is compiled at a time, under pmr_lock(). */
static struct pmr_placement pmr_placements[PMR_MAX_BOX_EVENTS];

static int pmr_program_refuse(u32 unit, u32 box, struct pmuring_refusal *why, int err)
{
	why->unit = unit;
	why->box = box;
	why->cpu = smp_processor_id();
	return err;
}

/* A legacy counter takes 32 bits and extends their sign. */
static bool pmr_preset_fits(const struct pmr_unit *unit, unsigned int counter, u64 preset)
{
	u64 mask = GENMASK_ULL(pmr_unit_width(unit, counter) - 1, 0);

	if (counter < PMURING_FIXED && !(pmr_unit_flags(unit) & PMURING_UNIT_FULL_WRITE))
		return preset == (sign_extend64(preset, 31) & mask);
	return preset <= mask;
}

/*
 * Others' counters are avoided if the events fit without them, since their owner may
 * reset them. Next, one that already counts an event is read as it is. Only then are
 * abandoned ones taken over.
 */
static int pmr_part_assign(const struct pmr_part *part, const struct pmr_usage *usage,
			   const struct pmuring_event *events, struct pmuring_refusal *why)
{
	const struct pmr_unit *unit = part->unit;
	struct pmr_offer offer = unit->offer;
	struct pmuring_refusal ignored = {};
	u64 selects[PMR_MAX_CORE_COUNTERS];

	if (!usage->enabled)
		return pmr_assign(&offer, events, part->which, part->nr, pmr_placements, why);

	offer.counters &= ~usage->enabled;
	if (!pmr_assign(&offer, events, part->which, part->nr, pmr_placements, &ignored))
		return 0;
	if (offer.rules->core) {
		pmr_core_read_selects(pmr_core_of(unit), usage->enabled, selects);
		offer.counters = unit->offer.counters;
		offer.foreign = usage->enabled;
		offer.selects = selects;
	}
	if (usage->abandoned &&
	    pmr_assign(&offer, events, part->which, part->nr, pmr_placements, &ignored))
		offer = unit->offer;
	if (!pmr_assign(&offer, events, part->which, part->nr, pmr_placements, why))
		return 0;
	why->value = usage->enabled;
	return pmr_refuse(why, PMURING_REASON_BUSY, -EBUSY);
}

static int pmr_part_place(const struct pmr_part *part, const struct pmuring_event *events,
			  bool avoid_others, struct pmuring_refusal *why)
{
	const struct pmr_unit *unit = part->unit;
	struct pmr_usage usage = {};
	int err;

	if (avoid_others && unit->ops->usage(unit, part->box, &usage))
		return pmr_refuse(why, PMURING_REASON_HARDWARE, -EIO);
	if (usage.refuse)
		return pmr_refuse(why, usage.refuse, -EBUSY);

	err = pmr_part_assign(part, &usage, events, why);
	for (unsigned int i = 0; !err && i < part->nr; i++) {
		const struct pmuring_event *event = &events[part->which[i]];

		if ((event->flags & PMURING_EVENT_PRESET) &&
		    !pmr_preset_fits(unit, pmr_placements[i].counter, event->preset)) {
			why->event = part->which[i];
			err = pmr_refuse(why, PMURING_REASON_PRESET, -EINVAL);
		}
	}
	return err;
}

/* Describes the slot of the request's @i'th event, and lowers the set's limits to suit it. */
static void pmr_program_slot(struct pmr_counters *counters, struct pmuring_slot *slot,
			     const struct pmr_read *read, const struct pmr_request *request,
			     unsigned int i)
{
	u64 wrap_us;

	*slot = (struct pmuring_slot){
		.event = request->which[i],
		.box = request->box ? request->box->id : 0,
		.counter = request->placements[i].counter,
		.bits = read->width,
		.kind = read->kind,
		.scale_num = read->scale_num ?: 1,
		.scale_den = read->scale_den ?: 1,
		.select = request->placements[i].select,
	};
	if (pmr_unit_flags(request->unit) & PMURING_UNIT_UNRESERVED)
		counters->unreserved = true;
	if (!pmr_slot_accumulates(read->kind))
		return;

	/* A saturating counter is zeroed only from half way on. */
	wrap_us = min_t(u64, div_u64(read->mask >> read->saturates, read->max_per_us),
			PMURING_MAX_INTERVAL_NS / NSEC_PER_USEC);
	counters->wrap_ns = min_t(u64, counters->wrap_ns, wrap_us * NSEC_PER_USEC);
	counters->max_per_us = max_t(u64, counters->max_per_us, read->max_per_us);
	counters->slack_ns = max_t(u64, counters->slack_ns,
				   request->unit->refresh_ns + NSEC_PER_USEC);
}

static int pmr_program_compile(struct pmr_counters *counters, bool avoid_others,
			       struct pmuring_refusal *why)
{
	struct pmr_plan *plan = counters->state;
	unsigned int slot = 0;

	pmr_plan_clear(plan);
	counters->wrap_ns = U64_MAX;

	for (unsigned int p = 0; p < counters->nr_parts; p++) {
		const struct pmr_part *part = &counters->parts[p];
		const struct pmr_request request = {
			.unit = part->unit,
			.box = part->box,
			.events = counters->job->events,
			.which = part->which,
			.placements = pmr_placements,
			.nr = part->nr,
			.offline = !pmr_counters_reachable(counters),
		};
		int err = pmr_part_place(part, request.events, avoid_others, why);

		if (!err && pmr_plan_add(plan, &request))
			err = pmr_refuse(why, PMURING_REASON_HARDWARE, -EIO);
		if (err)
			return pmr_program_refuse(part->unit->index,
						  part->box ? part->box->id : PMURING_NONE, why,
						  err);
		for (unsigned int i = 0; i < part->nr; i++, slot++)
			pmr_program_slot(counters, &counters->slots[slot], &plan->reads[slot],
					 &request, i);
	}
	return 0;
}

int pmr_program(struct pmr_counters *counters, enum pmr_program_step step,
		struct pmuring_refusal *why)
{
	int err = pmr_program_compile(counters, step != PMR_PROGRAM_DESCRIBE, why);
	const struct pmr_setting *failed;

	if (err || step != PMR_PROGRAM_APPLY)
		return err;
	failed = pmr_plan_apply(counters->state);
	if (!failed)
		return 0;
	why->reason = PMURING_REASON_HARDWARE;
	return pmr_program_refuse(failed->unit, failed->box, why, -EIO);
}
