// SPDX-License-Identifier: MIT
/* This file asks the origins for a name in turn, and takes the answer of the first that has it. */
#include <stdio.h>

#include "core.h"
#include "generic.h"
#include "lookup.h"
#include "message.h"
#include "modifiers.h"
#include "names.h"
#include "suggest.h"

/* perf's uncore_imc/data_reads/ lies on a unit whose name only begins with imc. */
static bool target_covers(const struct pmr_lookup *lookup, u32 unit)
{
	const struct pmuring_unit *units = lookup->machine->units;
	const struct pmr_target *target = &lookup->target;

	if (target->kind != PMR_TARGET_UNIT)
		return target->kind == PMR_TARGET_ANY || pmr_unit_is_core(lookup->machine, unit);
	if (unit == PMURING_NONE)
		return !pmr_unit_is_core(lookup->machine, target->unit);
	return unit == target->unit || (!pmr_unit_is_core(lookup->machine, unit) &&
					!strncmp(units[unit].name, units[target->unit].name,
						 strlen(units[target->unit].name)));
}

/* The first origin to know a name on a unit decides. Only a hybrid's core PMUs add up. */
static bool is_settled(const struct pmr_lookup *lookup, u32 unit)
{
	for (unsigned int i = 0; i < lookup->resolved->nr_parts; i++) {
		u32 earlier = lookup->resolved->parts[i].event.unit;

		if (earlier == unit || !pmr_unit_is_core(lookup->machine, earlier) ||
		    !pmr_unit_is_core(lookup->machine, unit))
			return true;
	}
	return false;
}

static bool is_complete(const struct pmr_lookup *lookup)
{
	for (u32 unit = 0; unit < lookup->machine->nr_units; unit++)
		if (target_covers(lookup, unit) && !is_settled(lookup, unit))
			return false;
	return true;
}

static int name_take(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	struct pmr_lookup *lookup = context;
	struct pmr_resolved *resolved = lookup->resolved;
	struct pmuring_event events[PMR_MAX_PARTS];
	int count;

	if (!target_covers(lookup, name->unit) || is_settled(lookup, name->unit) ||
	    (name->qualified && lookup->target.kind != PMR_TARGET_UNIT))
		return 0;
	count = pmr_name_encode(lookup->resolver, name, events, error);
	if (count < 0)
		return count;
	if (!target_covers(lookup, events[0].unit))
		return pmr_fail(error, EINVAL, "%s is an event of %s: give its name alone",
				name->name, lookup->machine->units[events[0].unit].name);

	for (int i = 0; i < count && resolved->nr_parts < PMR_MAX_PARTS; i++) {
		struct pmr_event_part *part = &resolved->parts[resolved->nr_parts++];

		*part = (struct pmr_event_part){ events[i], "", name->description, name->set,
						 name->entry };
		snprintf(part->name, sizeof(part->name), "%s", name->name);
		if (lookup->target.box != PMURING_NONE)
			part->event.box = lookup->target.box;
	}
	return is_complete(lookup);
}

static int origins_ask(struct pmr_lookup *lookup, const char *name, enum pmr_origin first,
		       enum pmr_origin last)
{
	struct pmr_walk walk = { lookup->resolver, name, name_take, lookup, lookup->error };

	lookup->resolved->nr_parts = 0;
	for (enum pmr_origin origin = first; origin <= last; origin++) {
		int err = pmr_names_walk(&walk, origin);

		if (err || lookup->resolved->nr_parts)
			return err < 0 ? err : 0;
	}
	return -ENOENT;
}

/* To perf, LLC-misses is LLC-load-misses. Returns the full name of one such, or else @name. */
static const char *cache_name(const char *name, char full[PMR_NAME_SIZE])
{
	const char *last = strrchr(name, '-');

	if (!last || strcasecmp(last, "-misses") != 0 || pmr_perf_name_refusal(name))
		return name;
	snprintf(full, PMR_NAME_SIZE, "%.*s-load-misses", (int)(last - name), name);
	return pmr_perf_name_refusal(full) ? full : name;
}

int pmr_lookup_find(struct pmr_lookup *lookup, const char *name)
{
	char respelt[PMR_NAME_SIZE], *colon;
	int err;

	if (!*name || strlen(name) >= sizeof(respelt))
		return -ENOENT;
	name = cache_name(name, respelt);
	/* No list has perf's own names, and a metric may try one that this CPU lacks. */
	if (pmr_perf_name_refusal(name))
		return origins_ask(lookup, name, PMR_ORIGIN_BUILT_IN, PMR_ORIGIN_BUILT_IN);
	err = origins_ask(lookup, name, PMR_ORIGIN_BUILT_IN, PMR_ORIGIN_LIST);
	colon = strchr(name, ':');
	if (err == -ENOENT && colon && !strchr(colon + 1, ':')) {
		/* libpfm4's EVENT:UMASK is the vendor's EVENT.UMASK. */
		snprintf(respelt, sizeof(respelt), "%.*s.%s", (int)(colon - name), name, colon + 1);
		err = origins_ask(lookup, respelt, PMR_ORIGIN_LIST, PMR_ORIGIN_ARCHITECTURAL);
	}
	if (err == -ENOENT)
		err = origins_ask(lookup, name, PMR_ORIGIN_LIBPFM, PMR_ORIGIN_ARCHITECTURAL);
	return err;
}

/*
 * If @name is an event with a colon and more after it, the fault lies in what follows. Returns an
 * errno that says so, or else 0.
 */
static int suffix_refuse(struct pmr_lookup *lookup, const char *name)
{
	struct pmr_lookup quiet = *lookup;
	char stem[PMR_MAX_EVENT_TEXT + 1], *colon;
	struct pmr_error ignored = {};
	u64 word;

	quiet.error = &ignored;
	snprintf(stem, sizeof(stem), "%s", name);
	while ((colon = strrchr(stem, ':'))) {
		*colon = '\0';
		if (pmr_raw_parse(stem, &word) || !pmr_lookup_find(&quiet, stem))
			return pmr_modifier_refuse(strrchr(name, ':') + 1, lookup->error);
		if (pmr_perf_name_refusal(stem))
			return pmr_name_unknown(lookup->resolver, stem, lookup->error);
	}
	return 0;
}

int pmr_lookup_name(struct pmr_lookup *lookup, const char *name)
{
	const char *colon = pmr_likwid_counter(name) ? NULL : strrchr(name, ':');
	struct pmr_lookup anywhere = PMR_LOOKUP(lookup->resolver, lookup->text, lookup->resolved,
						lookup->error);
	int err = pmr_lookup_find(lookup, name), refused = 0;

	/* libpfm4 refuses what it takes for a umask. Its message stands, unless the word is perf's. */
	if (colon && (err == -ENOENT || (err == -EINVAL && pmr_modifier_is_perfs(colon + 1))))
		refused = suffix_refuse(lookup, name);
	if (refused)
		return refused;
	if (err != -ENOENT)
		return err;
	if (lookup->target.kind != PMR_TARGET_ANY && !pmr_lookup_find(&anywhere, name))
		return pmr_fail(lookup->error, ENOENT, "only %s has %s: give the name alone",
				lookup->machine->units[lookup->resolved->parts[0].event.unit].name,
				name);
	return pmr_name_unknown(lookup->resolver, name, lookup->error);
}

int pmr_lookup_raw(struct pmr_lookup *lookup, u64 word, bool whole)
{
	const struct pmr_target *target = &lookup->target;
	struct pmr_resolved *resolved = lookup->resolved;
	u64 core_word = word & ~(PMR_SEL_INT | PMR_SEL_PIN | PMR_SEL_ENABLE);

	if (!whole && !(word & PMR_SEL_RINGS))
		core_word |= PMR_SEL_RINGS;
	resolved->nr_parts = 0;
	for (u32 unit = 0; unit < lookup->machine->nr_units; unit++) {
		bool core = pmr_unit_is_core(lookup->machine, unit);

		if ((target->kind == PMR_TARGET_UNIT ? unit == target->unit : core) &&
		    resolved->nr_parts < PMR_MAX_PARTS && pmr_unit_rules(lookup->machine, unit))
			resolved->parts[resolved->nr_parts++] = (struct pmr_event_part){
				{ unit, target->box, .config = core ? core_word : word },
			};
	}
	return resolved->nr_parts ? 0 : pmr_fail(lookup->error, ENODEV, PMR_NO_PMU);
}

const char *pmr_part_source(const struct pmr_event_part *part)
{
	if (part->set)
		return part->entry ? part->entry->file->path : "libpfm4";
	return *part->name ? "built in" : "raw";
}

void pmr_part_source_append(char *text, const struct pmr_resolver *resolver,
			    const struct pmr_event_part *part)
{
	char id[PMR_MODEL_ID_SIZE];

	pmr_append(text, "%s", pmr_part_source(part));
	if (part->entry && part->entry->file->experimental)
		pmr_append(text, " (experimental: Intel has not verified it)");
	if (resolver->borrowed && part->set)
		pmr_append(text, " (borrowed from %s)", pmr_model_id(&part->set->model, id));
}
