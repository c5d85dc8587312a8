// SPDX-License-Identifier: GPL-2.0 OR MIT
/*
 * Assigns events to counters. Giving each event the first free counter fails on sets
 * that fit, depending on their order, so this finds a maximum bipartite matching. The
 * offcore registers are handed out by the same means.
 */
#include "assign.h"
#include "core.h"

#define NOBODY 0xff

/* Each event, as a claimant, wants one resource out of a mask: a counter or an extra register. */
struct matching {
	u64 wants[PMR_MAX_BOX_EVENTS];
	u8 holds[PMR_MAX_BOX_EVENTS];
	u8 holder[PMR_MAX_COUNTERS];
	u64 taken;
	bool from_top;
};

struct problem {
	const struct pmr_offer *offer;
	const struct pmr_core *core;
	const struct pmuring_event *events;
	const u16 *which;
	unsigned int nr;
	struct pmr_placement *out;
	struct pmuring_refusal *why;

	/* Equal events share the counter of the first, their leader, and have none of their own. */
	u64 counters[PMR_MAX_BOX_EVENTS];
	u8 leader[PMR_MAX_BOX_EVENTS];
	struct matching matching;
};

static const struct pmuring_event *event_at(const struct problem *p, unsigned int i)
{
	return &p->events[p->which[i]];
}

static int refuse(struct problem *p, enum pmuring_reason reason, unsigned int event,
		  unsigned int other, u64 value)
{
	p->why->reason = reason;
	p->why->event = p->which[event];
	p->why->other = other == NOBODY ? PMURING_NONE : p->which[other];
	p->why->value = value;
	return reason == PMURING_REASON_NO_COUNTER ? -EINVAL : -ENOSPC;
}

/* A fixed counter is of use to no other event, so it is taken first. */
static unsigned int best_of(const struct matching *m, u64 resources)
{
	resources = (resources & ~PMR_GENERAL_MASK) ?: resources;
	return m->from_top ? __fls(resources) : __ffs64(resources);
}

static void take(struct matching *m, unsigned int claimant, unsigned int resource)
{
	m->holds[claimant] = resource;
	m->holder[resource] = claimant;
	m->taken |= BIT_ULL(resource);
}

/*
 * Finds @claimant a resource, by a breadth-first search for a chain of holders who
 * can each move aside. Returns 0, or the resources that too many events want.
 */
static u64 claim(struct matching *m, unsigned int claimant)
{
	u8 queue[PMR_MAX_BOX_EVENTS], wanted_by[PMR_MAX_COUNTERS];
	unsigned int head = 0, tail = 0;
	u64 seen = 0;

	queue[tail++] = claimant;
	while (head < tail) {
		unsigned int mover = queue[head++];
		u64 fresh = m->wants[mover] & ~seen;

		if (fresh & ~m->taken) {
			unsigned int resource = best_of(m, fresh & ~m->taken);

			while (mover != claimant) {
				unsigned int left = m->holds[mover];

				take(m, mover, resource);
				resource = left;
				mover = wanted_by[left];
			}
			take(m, claimant, resource);
			return 0;
		}
		for (seen |= fresh; fresh; fresh &= fresh - 1) {
			wanted_by[__ffs64(fresh)] = mover;
			queue[tail++] = m->holder[__ffs64(fresh)];
		}
	}
	return seen;
}

/* Of the events that hold the @contested resources, returns the one with the least choice. */
static unsigned int most_constrained(const struct matching *m, u64 contested)
{
	unsigned int found = m->holder[__ffs64(contested)];

	for (; contested; contested &= contested - 1) {
		unsigned int holder = m->holder[__ffs64(contested)];

		if (hweight64(m->wants[holder]) < hweight64(m->wants[found]))
			found = holder;
	}
	return found;
}

static int check_filters(struct problem *p)
{
	const struct pmr_rules *rules = p->offer->rules;

	for (unsigned int i = 1; i < p->nr; i++) {
		const struct pmuring_event *a = event_at(p, i);
		u64 bits = pmr_filter_bits(rules, a->config);

		for (unsigned int j = 0; bits && j < i; j++) {
			const struct pmuring_event *b = event_at(p, j);
			u64 differ = (a->config1 ^ b->config1) & bits;

			if (differ)
				differ &= pmr_filter_bits(rules, b->config);
			if (differ)
				return refuse(p, PMURING_REASON_CONFLICT, i, j, differ);
		}
	}
	return 0;
}

/* Returns the first event that needs the same value in the same kind of register as event @i. */
static unsigned int first_with_extra(const struct problem *p, unsigned int i, u64 extras)
{
	for (unsigned int j = 0; j < i; j++)
		if (event_at(p, j)->config1 == event_at(p, i)->config1 &&
		    pmr_core_extras(p->core, event_at(p, j)) == extras)
			return j;
	return i;
}

static int assign_extras(struct problem *p)
{
	struct matching *m = &p->matching;

	m->taken = 0;
	for (unsigned int i = 0; i < p->nr; i++) {
		const struct pmuring_event *event = event_at(p, i);
		unsigned int named;
		u64 contested;

		m->wants[i] = pmr_core_extras(p->core, event);
		if (!m->wants[i] || first_with_extra(p, i, m->wants[i]) != i)
			continue;
		named = pmr_core_extra(p->core, event->config)->extra;
		if (m->wants[i] & ~m->taken & BIT_ULL(named)) {
			take(m, i, named);
			continue;
		}
		contested = claim(m, i);
		if (contested)
			return refuse(p, PMURING_REASON_CONFLICT, i, most_constrained(m, contested),
				      0);
	}

	for (unsigned int i = 0; i < p->nr; i++) {
		if (!m->wants[i])
			continue;
		p->out[i].extra = m->holds[first_with_extra(p, i, m->wants[i])];
		p->out[i].select = pmr_core_recode(p->core, p->out[i].select, p->out[i].extra);
	}
	return 0;
}

/*
 * Sharing costs nothing only if the counters of one lie within those of the other:
 * otherwise the few that they have in common might be needed by a third event.
 */
static bool can_share(const struct problem *p, unsigned int i, unsigned int leader)
{
	const struct pmuring_event *a = event_at(p, i), *b = event_at(p, leader);
	u64 common = p->counters[i] & p->counters[leader];

	return p->out[i].select == p->out[leader].select && a->config1 == b->config1 &&
	       !((a->flags | b->flags) & PMURING_EVENT_PRESET) && common &&
	       (common == p->counters[i] || common == p->counters[leader]);
}

static void merge_equals(struct problem *p)
{
	for (unsigned int i = 0; i < p->nr; i++) {
		unsigned int leader = 0;

		while (leader < i && !can_share(p, i, leader))
			leader++;
		p->leader[i] = leader;
		if (leader != i) {
			p->counters[leader] &= p->counters[i];
			p->counters[i] = 0;
		}
	}
}

/* Returns the event that leaves only the fixed counters to the others, or NOBODY. */
static unsigned int find_alone(struct problem *p)
{
	for (unsigned int i = 0; p->core && i < p->nr; i++)
		if (pmr_core_is_alone(p->core, event_at(p, i)) &&
		    (p->counters[p->leader[i]] & PMR_GENERAL_MASK))
			return p->leader[i];
	return NOBODY;
}

/* Makes one attempt, with AMD's paired events on exactly the even counters in @pairs. */
static int match_counters(struct problem *p, unsigned int alone, u64 pairs)
{
	struct matching *m = &p->matching;

	m->taken = 0;
	for (unsigned int i = 0; i < p->nr; i++) {
		unsigned int other = NOBODY;
		u64 contested = p->counters[i];

		if (p->leader[i] != i)
			continue;
		m->wants[i] = p->counters[i] & (p->out[i].paired ? pairs : ~(pairs | pairs << 1));
		if (alone != NOBODY && alone != i)
			m->wants[i] &= ~PMR_GENERAL_MASK;
		if (m->wants[i]) {
			contested = claim(m, i);
			if (!contested)
				continue;
			other = most_constrained(m, contested);
		}
		if (alone != NOBODY && alone != i && (p->counters[i] & PMR_GENERAL_MASK))
			return refuse(p, PMURING_REASON_ALONE, alone, i, 0);
		return refuse(p, PMURING_REASON_TOO_MANY, i, other, contested);
	}
	return 0;
}

static int assign_counters(struct problem *p)
{
	unsigned int alone = find_alone(p), nr_paired = 0, first = 0, last = 0;
	u64 candidates = 0;

	for (unsigned int i = 0; i < p->nr; i++) {
		if (p->leader[i] != i || !p->out[i].paired)
			continue;
		if (!nr_paired++)
			first = i;
		last = i;
		candidates |= p->counters[i];
	}
	if (!nr_paired)
		return match_counters(p, alone, 0);

	/* A pair takes two counters, which no matching can express. There are few ways to try. */
	refuse(p, PMURING_REASON_TOO_MANY, last, first == last ? NOBODY : first, 0);
	for (u64 pairs = candidates & -candidates; pairs; pairs = (pairs - candidates) & candidates)
		if (hweight64(pairs) == nr_paired && !match_counters(p, alone, pairs))
			return 0;
	if (p->why->reason == PMURING_REASON_TOO_MANY)
		p->why->value = p->offer->counters;
	return -ENOSPC;
}

static u64 general_select(const struct pmr_rules *rules, u64 config)
{
	if (rules->flags & PMURING_UNIT_FREE_RUNNING)
		return 0;
	return (rules->core ? pmr_core_general(rules->core, config) : config) | rules->enable;
}

static u64 fixed_select(const struct pmr_rules *rules, u64 select)
{
	return select & (rules->core ? PMR_SEL_MODE : rules->enable);
}

/* Returns the foreign counters that do not already count event @i. */
static u64 unusable_foreign(const struct problem *p, unsigned int i)
{
	const struct pmuring_event *event = event_at(p, i);
	u64 unusable = p->offer->foreign, select = p->out[i].select;

	/* These events need a register written beside the select. */
	if (event->config1 || (event->flags & PMURING_EVENT_PRESET) || p->out[i].paired)
		return unusable;
	for (u64 left = unusable; left; left &= left - 1) {
		unsigned int counter = __ffs64(left);

		if (p->offer->selects[counter] ==
		    (counter < PMURING_FIXED ? select : fixed_select(p->offer->rules, select)))
			unusable &= ~BIT_ULL(counter);
	}
	return unusable;
}

int pmr_assign(const struct pmr_offer *offer, const struct pmuring_event *events, const u16 *which,
	       unsigned int nr, struct pmr_placement *out, struct pmuring_refusal *why)
{
	const struct pmr_rules *rules = offer->rules;
	/* Failed attempts at placing pairs must leave no trace in @why. */
	struct pmuring_refusal refusal = *why;
	struct problem p = { offer, rules->core, events, which, nr, out, &refusal };
	int err = 0;

	/* perf fills an uncore box from counter 0, and must not come to rely on our selects. */
	p.matching.from_top = !rules->core;
	if (nr > PMR_MAX_BOX_EVENTS)
		err = refuse(&p, PMURING_REASON_TOO_MANY, PMR_MAX_BOX_EVENTS, NOBODY,
			     offer->counters);
	for (unsigned int i = 0; !err && i < nr; i++) {
		u64 config = event_at(&p, i)->config;

		out[i] = (struct pmr_placement){
			.select = general_select(rules, config),
			.paired = p.core && pmr_core_is_paired(p.core, config),
		};
		p.counters[i] = pmr_event_counters(offer, event_at(&p, i)) &
				~unusable_foreign(&p, i);
		if (!p.counters[i])
			err = refuse(&p, PMURING_REASON_NO_COUNTER, i, NOBODY, 0);
	}
	if (!err)
		err = p.core ? assign_extras(&p) : check_filters(&p);
	if (!err) {
		merge_equals(&p);
		err = assign_counters(&p);
	}
	if (err) {
		*why = refusal;
		return err;
	}

	for (unsigned int i = 0; i < nr; i++) {
		out[i].counter = p.matching.holds[p.leader[i]];
		if (out[i].counter >= PMURING_FIXED)
			out[i].select = fixed_select(rules, out[i].select);
		out[i].foreign = offer->foreign & BIT_ULL(out[i].counter);
	}
	return 0;
}
