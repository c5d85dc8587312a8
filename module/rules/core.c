// SPDX-License-Identifier: GPL-2.0 OR MIT
/* What a core event's config implies. */
#include "core.h"

#define AMD_RETIRED_FLOPS 0x003
#define ATOM_STORE_LATENCY 0x06d0

u64 pmr_core_general(const struct pmr_core *core, u64 config)
{
	for (unsigned int n = 0; n < ARRAY_SIZE(core->twins); n++)
		if (core->twins[n] && (config & PMR_SEL_CODE) == PMR_FIXED_CODE(n))
			return (config & ~PMR_SEL_CODE) | core->twins[n];
	return config;
}

const struct pmr_extra_rule *pmr_core_extra(const struct pmr_core *core, u64 config)
{
	for (const struct pmr_extra_rule *rule = core->extras; rule && rule->code; rule++)
		if (rule->code == (config & (PMR_SEL_CODE | PMR_SEL_UMASK2)))
			return rule;
	return NULL;
}

/* The register that does the same job under another event code, if there is one. */
static enum pmr_extra extra_alternate(enum pmr_extra extra)
{
	switch (extra) {
	case PMR_EXTRA_OFFCORE0:
		return PMR_EXTRA_OFFCORE1;
	case PMR_EXTRA_OFFCORE1:
		return PMR_EXTRA_OFFCORE0;
	case PMR_EXTRA_SNOOP0:
		return PMR_EXTRA_SNOOP1;
	case PMR_EXTRA_SNOOP1:
		return PMR_EXTRA_SNOOP0;
	default:
		return PMR_EXTRA_NONE;
	}
}

u64 pmr_core_extras(const struct pmr_core *core, const struct pmuring_event *event)
{
	const struct pmr_extra_rule *own = pmr_core_extra(core, event->config);
	u64 extras = 0;

	if (!own)
		return 0;
	for (const struct pmr_extra_rule *rule = core->extras; rule->code; rule++)
		if ((rule == own || rule->extra == extra_alternate(own->extra)) &&
		    !(event->config1 & ~rule->valid))
			extras |= BIT_ULL(rule->extra);
	return extras;
}

u64 pmr_core_recode(const struct pmr_core *core, u64 config, enum pmr_extra extra)
{
	const struct pmr_extra_rule *own = pmr_core_extra(core, config);

	if (!own || own->extra == extra)
		return config;
	for (const struct pmr_extra_rule *rule = core->extras; rule->code; rule++)
		if (rule->extra == extra)
			return (config & ~PMR_SEL_CODE) | rule->code;
	return config;
}

/* It can add more than 15 in a cycle, which takes the adders of two counters. */
bool pmr_core_is_paired(const struct pmr_core *core, u64 config)
{
	return (core->quirks & PMR_QUIRK_PAIRED_FLOPS) &&
	       (config & PMR_SEL_AMD_EVENT) == AMD_RETIRED_FLOPS;
}

/* Intel's lists mark these as TakenAlone, with every user of the frontend register. */
bool pmr_core_is_alone(const struct pmr_core *core, const struct pmuring_event *event)
{
	if ((core->quirks & PMR_QUIRK_STORE_ALONE) &&
	    (event->config & PMR_SEL_CODE) == ATOM_STORE_LATENCY)
		return true;
	return (event->flags & PMURING_EVENT_ALONE) ||
	       pmr_core_extras(core, event) == BIT_ULL(PMR_EXTRA_FRONTEND);
}
