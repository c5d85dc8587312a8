// SPDX-License-Identifier: GPL-2.0
/* From a stream's events to its registers, and back to how they were. */
#include "pmu/core_pmu.h"
#include "sampler/sampler.h"

static int pmr_part_refuse(const struct pmr_part *part, struct pmuring_refusal *why, int err)
{
	why->unit = part->unit->index;
	why->box = part->box ? part->box->id : PMURING_NONE;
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
			   const struct pmuring_event *events, struct pmr_placement *placements,
			   struct pmuring_refusal *why)
{
	const struct pmr_unit *unit = part->unit;
	struct pmr_offer offer = unit->offer;
	struct pmuring_refusal ignored = {};
	u64 selects[PMR_MAX_CORE_COUNTERS];

	if (!usage->enabled)
		return pmr_assign(&offer, events, part->which, part->nr, placements, why);

	offer.counters &= ~usage->enabled;
	if (!pmr_assign(&offer, events, part->which, part->nr, placements, &ignored))
		return 0;
	if (offer.rules->core) {
		pmr_core_read_selects(pmr_core_of(unit), usage->enabled, selects);
		offer.counters = unit->offer.counters;
		offer.foreign = usage->enabled;
		offer.selects = selects;
	}
	if (usage->abandoned &&
	    pmr_assign(&offer, events, part->which, part->nr, placements, &ignored))
		offer = unit->offer;
	if (!pmr_assign(&offer, events, part->which, part->nr, placements, why))
		return 0;
	why->value = usage->enabled;
	return pmr_refuse(why, PMURING_REASON_BUSY, -EBUSY);
}

static int pmr_part_place(const struct pmr_part *part, const struct pmuring_event *events,
			  bool for_real, struct pmr_placement *placements,
			  struct pmuring_refusal *why)
{
	const struct pmr_unit *unit = part->unit;
	struct pmr_usage usage = {};
	int err;

	if (for_real && unit->ops->usage && unit->ops->usage(unit, part->box, &usage))
		return pmr_refuse(why, PMURING_REASON_HARDWARE, -EIO);
	if (usage.refuse)
		return pmr_refuse(why, usage.refuse, -EBUSY);

	err = pmr_part_assign(part, &usage, events, placements, why);
	for (unsigned int i = 0; !err && i < part->nr; i++) {
		const struct pmuring_event *event = &events[part->which[i]];

		if ((event->flags & PMURING_EVENT_PRESET) &&
		    !pmr_preset_fits(unit, placements[i].counter, event->preset)) {
			why->event = part->which[i];
			err = pmr_refuse(why, PMURING_REASON_PRESET, -EINVAL);
		}
	}
	return err;
}

/* Describes one planned counter, and lowers the stream's limits to suit it. */
static void pmr_stream_add_slot(struct pmr_stream *stream, unsigned int slot,
				const struct pmr_request *request, unsigned int i)
{
	const struct pmr_read *read = &stream->plan.reads[slot];
	/* A saturating counter is zeroed only from half way on. */
	u64 wrap_us = div_u64(read->mask >> read->saturates, read->max_per_us);

	stream->slots[slot] = (struct pmuring_slot){
		.event = request->which[i],
		.box = request->box ? request->box->id : 0,
		.counter = request->placements[i].counter,
		.width = read->width,
		.scale_num = read->scale_num ?: 1,
		.scale_den = read->scale_den ?: 1,
		.select = request->placements[i].select,
	};
	wrap_us = min_t(u64, wrap_us, PMURING_MAX_INTERVAL_NS / NSEC_PER_USEC);
	stream->wrap_ns = min_t(u64, stream->wrap_ns, wrap_us * NSEC_PER_USEC);
	stream->max_per_us = max_t(u64, stream->max_per_us, read->max_per_us);
	stream->slack_ns = max_t(u64, stream->slack_ns, request->unit->refresh_ns + NSEC_PER_USEC);
	if (pmr_unit_flags(request->unit) & PMURING_UNIT_UNRESERVED)
		stream->unreserved = true;
}

int pmr_stream_compile(struct pmr_stream *stream, bool for_real, struct pmuring_refusal *why)
{
	struct pmr_sampler *sampler = stream->sampler;
	unsigned int slot = 0;

	pmr_plan_clear(&stream->plan);
	stream->wrap_ns = U64_MAX;

	for (unsigned int p = 0; p < stream->nr_parts; p++) {
		const struct pmr_part *part = &stream->parts[p];
		const struct pmr_request request = {
			.unit = part->unit,
			.box = part->box,
			.events = sampler->events,
			.which = part->which,
			.placements = sampler->placements,
			.nr = part->nr,
			.offline = !pmr_stream_reachable(stream),
		};
		int err = pmr_part_place(part, sampler->events, for_real, sampler->placements, why);

		if (!err && pmr_plan_add(&stream->plan, &request))
			err = pmr_refuse(why, PMURING_REASON_HARDWARE, -EIO);
		if (err)
			return pmr_part_refuse(part, why, err);
		for (unsigned int i = 0; i < part->nr; i++)
			pmr_stream_add_slot(stream, slot++, &request, i);
	}
	return 0;
}

int pmr_stream_program(struct pmr_stream *stream, struct pmuring_refusal *why)
{
	const struct pmr_setting *failed = pmr_plan_apply(&stream->plan);

	if (failed) {
		why->unit = failed->unit;
		why->box = failed->box;
		why->cpu = smp_processor_id();
		return pmr_refuse(why, PMURING_REASON_HARDWARE, -EIO);
	}
	return 0;
}
