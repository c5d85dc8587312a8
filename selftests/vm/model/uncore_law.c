// SPDX-License-Identifier: GPL-2.0
/*
 * How fast an uncore event counts. The rate depends on the unit, the domain, the box, every bit
 * of the encoding and the filter bits that the event looks at, so that any slip changes it.
 */
#include "uncore_state.h"

#define LAW_SLOWEST UNCORE_MHZ
#define LAW_SPREAD (100 * UNCORE_MHZ)

static uint64_t law_stir(uint64_t state, uint64_t word)
{
	for (int round = 0; round < 3; round++) {
		state = (state ^ word) * 0x9e3779b97f4a7c15;
		state ^= state >> 29;
		word = word >> 21 | word << 43;
	}
	return state;
}

static uint64_t law_hash(const struct uncore_box *box, uint64_t event, uint64_t filter)
{
	uint64_t state = law_stir(1, (uint64_t)box->domain << 16 | box->index);

	for (const char *c = box->unit->name; *c; c++)
		state = law_stir(state, (unsigned char)*c);
	return law_stir(law_stir(state, event), filter);
}

/* Keeps the part of @filter that @event looks at. False if that part lets nothing through. */
static bool law_filter(const struct uncore_unit *unit, uint64_t event, uint64_t *filter)
{
	uint64_t seen = 0;

	for (const struct uncore_filter *rule = unit->filters; rule && rule->bits; rule++) {
		if ((event & rule->mask) != rule->match)
			continue;
		if (rule->needs && !(*filter & rule->needs))
			return false;
		seen |= rule->bits;
	}
	*filter &= seen;
	return true;
}

/* Counts a second, or watts. */
uint64_t uncore_law_rate(const struct uncore_box *box, uint64_t event, uint64_t filter)
{
	const struct uncore_unit *unit = box->unit;

	if (!law_filter(unit, event, &filter))
		return 0;
	for (size_t i = 0; i < ARRAY_SIZE(unit->select_needs); i++)
		if (unit->select_needs[i] && !(event & unit->select_needs[i]))
			return 0;
	for (const struct uncore_law *law = unit->laws; law && law->rate; law++)
		if (law->event == event)
			return law->rate + law->per_box * box->index +
			       law->per_domain * box->domain;
	return LAW_SLOWEST + law_hash(box, event, filter) % LAW_SPREAD;
}

bool uncore_law_allows(const struct uncore_unit *unit, uint64_t event, unsigned int slot)
{
	uint8_t code = event & 0xff;

	for (const struct uncore_limit *limit = unit->limits; limit && limit->counters; limit++)
		if (code >= limit->first && code <= limit->last)
			return limit->counters & BIT(slot);
	return true;
}
