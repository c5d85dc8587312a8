// SPDX-License-Identifier: MIT
/* This file passes each walk, and each name that is to be encoded, to its origin. */
#include <stdio.h>

#include "aliases.h"
#include "generic.h"
#include "list.h"
#include "names.h"
#include "pfm.h"
#include "uncore_finish.h"

int pmr_names_walk(struct pmr_walk *walk, enum pmr_origin origin)
{
	if (origin == PMR_ORIGIN_BUILT_IN || origin == PMR_ORIGIN_ARCHITECTURAL)
		pmr_generic_walk(walk, origin);
	if (origin == PMR_ORIGIN_BUILT_IN && !walk->result)
		pmr_alias_walk(walk);
	for (unsigned int i = 0; !walk->result && i < walk->resolver->nr_sets; i++) {
		struct pmr_name_set *set = &walk->resolver->sets[i];

		if (walk->wanted && !pmr_has_prefix(walk->wanted, set->prefix))
			continue;
		if (origin == PMR_ORIGIN_LIST)
			pmr_list_walk(walk, set);
		else if (origin == PMR_ORIGIN_LIBPFM)
			pmr_pfm_walk(walk, set);
	}
	return walk->result;
}

int pmr_names_walk_all(struct pmr_walk *walk)
{
	for (enum pmr_origin origin = 0; origin < PMR_NR_ORIGINS; origin++)
		if (origin <= PMR_ORIGIN_LIST || !walk->resolver->sets[0].list.folder)
			pmr_names_walk(walk, origin);
	return walk->result;
}

int pmr_name_encode(const struct pmr_resolver *resolver, const struct pmr_name *name,
		    struct pmuring_event parts[PMR_MAX_PARTS], struct pmr_error *error)
{
	if (name->parts) {
		memcpy(parts, name->parts, name->nr_parts * sizeof(*parts));
		return (int)name->nr_parts;
	}
	/* A core's codes often carry over to the next model. Those of an uncore do not. */
	if (name->unit == PMURING_NONE && resolver->borrowed)
		return pmr_fail(
			error, EOPNOTSUPP,
			"uncore names cannot be borrowed from another model: give its fields, as in uncore_cha/event=0x35/");
	*parts = (struct pmuring_event){ .unit = name->unit, .box = PMURING_NONE };
	if (name->entry)
		return pmr_list_encode(resolver->machine, name, parts, error) ?: 1;
	return pmr_pfm_encode(resolver->machine, name, parts, error) ?: 1;
}

int pmr_name_encode_alone(const struct pmr_resolver *resolver, const struct pmr_name *name,
			  struct pmuring_event parts[PMR_MAX_PARTS], struct pmr_error *error)
{
	int count = pmr_name_encode(resolver, name, parts, error);

	if (count < 0 || name->unit != PMURING_NONE)
		return count;
	return pmr_uncore_finish(resolver->machine, name->entry, parts, error) ?: count;
}

const char *pmr_name_spell(const struct pmr_machine *machine, const struct pmr_name *name,
			   char text[PMR_SPELLING_SIZE])
{
	if (!name->qualified)
		return name->name;
	snprintf(text, PMR_SPELLING_SIZE, "%s/%s/", machine->units[name->unit].name, name->name);
	return text;
}
