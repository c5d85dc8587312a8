// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Decides whether a unit can count one event, and on which counters. */
#include "core.h"
#include "event_check.h"

#define UNCORE_FIXED_CONFIG 0xff
#define AMD_MERGE PMR_SEL_AMD_EVENT
#define EVEN_COUNTERS 0x5555ULL
#define CHECKPOINT_COUNTER BIT_ULL(2)

static u64 constrained_counters(const struct pmr_rules *rules, u64 config)
{
	for (const struct pmr_constraint *c = rules->constraints; c && c->mask; c++)
		if ((config & c->mask) >= c->first && (config & c->mask) <= c->last)
			return c->counters;
	return PMR_GENERAL_MASK;
}

static u64 intel_fixed_counters(const struct pmr_core *core, u64 config)
{
	u64 code = config & ~PMR_SEL_MODE;

	for (unsigned int n = 0; n < PMR_MAX_COUNTERS - PMURING_FIXED; n++)
		if (code == PMR_FIXED_CODE(n) ||
		    (code && n < ARRAY_SIZE(core->twins) && code == core->twins[n]))
			return BIT_ULL(PMURING_FIXED + n);
	return 0;
}

static u64 intel_counters(const struct pmr_rules *rules, u64 config)
{
	u64 general = pmr_core_general(rules->core, config);
	u64 counters = 0;

	/* Event 0 is no event: it only names a fixed counter. */
	if (general & PMR_SEL_EVENT)
		counters = constrained_counters(rules, general);
	if (config & PMR_SEL_IN_TX_CP)
		counters &= CHECKPOINT_COUNTER;
	return counters | intel_fixed_counters(rules->core, config);
}

static u64 amd_counters(const struct pmr_offer *offer, u64 config)
{
	if ((config & PMR_SEL_AMD_EVENT) == AMD_MERGE)
		return 0;
	if (pmr_core_is_paired(offer->rules->core, config))
		return EVEN_COUNTERS & ((offer->counters & ~offer->foreign) >> 1);
	return constrained_counters(offer->rules, config);
}

u64 pmr_event_counters(const struct pmr_offer *offer, const struct pmuring_event *event)
{
	const struct pmr_rules *rules = offer->rules;
	u64 config = event->config & ~rules->enable;
	u64 counters;

	if (rules->flags & PMURING_UNIT_FREE_RUNNING)
		counters = config < PMR_MAX_COUNTERS ? BIT_ULL(config) : 0;
	else if (rules->core && pmr_core_is_amd(rules->core))
		counters = amd_counters(offer, config);
	else if (rules->core)
		counters = intel_counters(rules, config);
	else if (config == UNCORE_FIXED_CONFIG && (rules->counters & BIT_ULL(PMURING_FIXED)))
		counters = BIT_ULL(PMURING_FIXED);
	else
		counters = constrained_counters(rules, config);

	if (event->counters)
		counters &= event->counters;
	return counters & offer->counters;
}

u64 pmr_filter_bits(const struct pmr_rules *rules, u64 config)
{
	u64 bits = 0;

	if (!rules->filters)
		return rules->config1_mask;
	for (const struct pmr_filter *filter = rules->filters; filter->bits; filter++)
		if ((config & filter->mask) == filter->match)
			bits |= filter->bits;
	return bits & rules->config1_mask;
}

static int refuse(struct pmuring_refusal *why, enum pmuring_reason reason, u64 value)
{
	why->reason = reason;
	why->value = value;
	return -EINVAL;
}

static int check_filters(const struct pmr_rules *rules, const struct pmuring_event *event,
			 struct pmuring_refusal *why)
{
	u64 stray = event->config1 & ~pmr_filter_bits(rules, event->config);

	if (stray)
		return refuse(why, PMURING_REASON_CONFIG1_BITS, stray);
	for (const struct pmr_filter *filter = rules->filters; filter && filter->bits; filter++)
		if ((event->config & filter->mask) == filter->match && filter->needs &&
		    !(event->config1 & filter->needs))
			return refuse(why, PMURING_REASON_NEEDS_CONFIG1, filter->needs);
	return 0;
}

/* Under any umask, the offcore event counts nothing while its register is empty. */
static bool is_offcore(const struct pmr_core *core, u64 config)
{
	for (const struct pmr_extra_rule *rule = core->extras; rule && rule->code; rule++)
		if ((rule->extra == PMR_EXTRA_OFFCORE0 || rule->extra == PMR_EXTRA_OFFCORE1) &&
		    !((rule->code ^ config) & PMR_SEL_EVENT))
			return true;
	return false;
}

static int check_core(const struct pmr_core *core, const struct pmuring_event *event,
		      struct pmuring_refusal *why)
{
	const struct pmr_extra_rule *rule = pmr_core_extra(core, event->config);
	u64 config = event->config;

	if (!(config & PMR_SEL_RINGS))
		return refuse(why, PMURING_REASON_NO_PRIVILEGE, 0);
	/* A sibling's transactions cannot be told from its other work. */
	if ((config & PMR_SEL_ANY) && (config & (PMR_SEL_IN_TX | PMR_SEL_IN_TX_CP)))
		return refuse(why, PMURING_REASON_CONFIG_BITS, PMR_SEL_ANY);
	if (core->latency_code && (config & (PMR_SEL_CODE | PMR_SEL_UMASK2)) == core->latency_code)
		return refuse(why, PMURING_REASON_NEEDS_PEBS, 0);
	if (!event->config1 && (rule || is_offcore(core, config)))
		return refuse(why, PMURING_REASON_NEEDS_CONFIG1, rule ? rule->valid : 0);
	if (event->config1 && !pmr_core_extras(core, event))
		return refuse(why, PMURING_REASON_CONFIG1_BITS,
			      event->config1 & ~(rule ? rule->valid : 0));
	return 0;
}

int pmr_event_check(const struct pmr_offer *offer, const struct pmuring_event *event,
		    struct pmuring_refusal *why)
{
	const struct pmr_rules *rules = offer->rules;
	u64 stray = event->config & ~((offer->config_mask & rules->config_mask) | rules->enable);
	int err;

	if (stray && !(rules->flags & PMURING_UNIT_FREE_RUNNING))
		return refuse(why, PMURING_REASON_CONFIG_BITS, stray);
	if ((event->flags & PMURING_EVENT_PRESET) && !rules->core)
		return refuse(why, PMURING_REASON_PRESET, 0);

	err = rules->core ? check_core(rules->core, event, why) : check_filters(rules, event, why);
	if (err)
		return err;
	if (!pmr_event_counters(offer, event))
		return refuse(why, PMURING_REASON_NO_COUNTER, 0);
	return 0;
}
