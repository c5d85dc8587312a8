// SPDX-License-Identifier: MIT
/* This file compares encodings, and finds the names of one by encoding every name. */
#include "core.h"
#include "decode.h"
#include "names.h"

struct decoding {
	struct pmr_resolver *resolver;
	const struct pmuring_event *event;
	pmr_visit_fn *visit;
	void *context;
};

/* Returns the same value for all the configs that count the same thing. */
static u64 canonical(const struct pmr_rules *rules, u64 config)
{
	const struct pmr_extra_rule *rule;

	config &= ~rules->enable;
	if (!rules->core)
		return config;
	rule = pmr_core_extra(rules->core, config);
	if (rule && rule->extra == PMR_EXTRA_OFFCORE1)
		config = pmr_core_recode(rules->core, config, PMR_EXTRA_OFFCORE0);
	return pmr_core_general(rules->core, config) & ~PMR_SEL_RINGS;
}

bool pmr_event_same(const struct pmr_machine *machine, const struct pmuring_event *a,
		    const struct pmuring_event *b)
{
	const struct pmr_rules *rules;

	if (a->unit != b->unit || a->config1 != b->config1)
		return false;
	rules = pmr_unit_rules(machine, a->unit);
	return rules && canonical(rules, a->config) == canonical(rules, b->config);
}

static int compare(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	const struct decoding *decoding = context;
	const struct pmr_machine *machine = decoding->resolver->machine;
	bool core = pmr_unit_is_core(machine, decoding->event->unit);
	struct pmuring_event parts[PMR_MAX_PARTS];
	struct pmr_error ignored;

	if (name->unit != decoding->event->unit && (core || name->unit != PMURING_NONE))
		return 0;
	ignored.notice = NULL;
	if (pmr_name_encode_alone(decoding->resolver, name, parts, &ignored) != 1 ||
	    !pmr_event_same(machine, parts, decoding->event))
		return 0;
	return decoding->visit ? decoding->visit(decoding->context, name, error) : 1;
}

int pmr_event_decode(struct pmr_resolver *resolver, const struct pmuring_event *event,
		     pmr_visit_fn *visit, void *context, struct pmr_error *error)
{
	struct decoding decoding = { resolver, event, visit, context };
	bool core = pmr_unit_is_core(resolver->machine, event->unit);

	return pmr_names_walk_all(
		&(struct pmr_walk){ resolver, NULL, compare, &decoding, error, core });
}

bool pmr_event_is_architectural(struct pmr_resolver *resolver, const struct pmuring_event *event,
				struct pmr_error *error)
{
	struct decoding decoding = { resolver, event };

	return pmr_names_walk(&(struct pmr_walk){ resolver, NULL, compare, &decoding, error },
			      PMR_ORIGIN_ARCHITECTURAL);
}
