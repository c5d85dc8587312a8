// SPDX-License-Identifier: GPL-2.0 OR MIT
/* Works out what a core event's config implies: its other codes, its registers, its quirks. */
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

/* Some registers have a partner that does the same job under another event code. */
static const u8 partners[PMR_NR_EXTRAS] = {
	[PMR_EXTRA_OFFCORE0] = PMR_EXTRA_OFFCORE1,
	[PMR_EXTRA_OFFCORE1] = PMR_EXTRA_OFFCORE0,
	[PMR_EXTRA_SNOOP0] = PMR_EXTRA_SNOOP1,
	[PMR_EXTRA_SNOOP1] = PMR_EXTRA_SNOOP0,
};

u64 pmr_core_extras(const struct pmr_core *core, const struct pmuring_event *event)
{
	const struct pmr_extra_rule *own = pmr_core_extra(core, event->config);
	u64 extras = 0;

	if (!own)
		return 0;
	for (const struct pmr_extra_rule *rule = core->extras; rule->code; rule++)
		if ((rule == own || rule->extra == partners[own->extra]) &&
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

bool pmr_core_is_paired(const struct pmr_core *core, u64 config)
{
	return (core->quirks & PMR_QUIRK_PAIRED_FLOPS) &&
	       (config & PMR_SEL_AMD_EVENT) == AMD_RETIRED_FLOPS;
}

bool pmr_core_is_alone(const struct pmr_core *core, const struct pmuring_event *event)
{
	if ((core->quirks & PMR_QUIRK_STORE_ALONE) &&
	    (event->config & PMR_SEL_CODE) == ATOM_STORE_LATENCY)
		return true;
	return (event->flags & PMURING_EVENT_ALONE) ||
	       pmr_core_extras(core, event) == BIT_ULL(PMR_EXTRA_FRONTEND);
}
