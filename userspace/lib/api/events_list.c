// SPDX-License-Identifier: MIT
/* This file searches a catalog's events and built-in metrics by name and description. */
#include <fnmatch.h>
#include <search.h>
#include <stdio.h>

#include "events.h"
#include "events/names.h"
#include "metrics/builtins.h"
#include "metrics/metrics.h"

struct listing {
	struct pmuring_catalog *catalog;
	const char *pattern;
	u32 unit; /* This is the unit that the pattern names, or PMURING_NONE. */
	void *seen; /* This tree holds the unit and name of each event so far. */
	pmuring_event_fn *each;
	void *context;
};

/* A pattern with wildcards must match a whole name. Any other may lie anywhere. */
static bool matches(const char *pattern, const char *name, const char *description)
{
	if (!pattern)
		return true;
	if (strpbrk(pattern, "*?["))
		return !fnmatch(pattern, name, FNM_CASEFOLD);
	return strcasestr(name, pattern) || (description && strcasestr(description, pattern));
}

static int key_compare(const void *a, const void *b)
{
	return strcasecmp(a, b);
}

/* Returns 1 the first time, since only the first origin to know a name is ever used. */
static int is_first(struct listing *listing, const struct pmr_name *name, struct pmr_error *error)
{
	char *key, **node;

	if (asprintf(&key, "%u %s", name->unit, name->name) < 0)
		return pmr_no_memory(error);
	node = tsearch(key, &listing->seen, key_compare);
	if (node && *node == key)
		return 1;
	free(key);
	return node ? 0 : pmr_no_memory(error);
}

static int event_list(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	struct listing *listing = context;
	const struct pmr_machine *machine = &listing->catalog->machine;
	bool found = matches(listing->pattern, name->name, name->description) ||
		     (name->entry && matches(listing->pattern, "",
					     pmr_entry_text(name->entry, "PublicDescription")));
	struct pmuring_event parts[PMR_MAX_PARTS];
	char spelling[PMR_SPELLING_SIZE];
	struct pmr_error refusal;
	bool refused;
	int first;
	u32 unit;

	if (!found && listing->unit == PMURING_NONE)
		return 0;
	first = is_first(listing, name, error);
	if (first <= 0)
		return first;
	refusal.notice = NULL;
	refused = pmr_name_encode_alone(listing->catalog->resolver, name, parts, &refusal) < 0 ||
		  pmr_event_verify(machine, parts, &refusal);
	unit = refused ? name->unit : parts[0].unit;
	if (!found && (refused || unit != listing->unit))
		return 0;
	return listing->each(listing->context,
			     &(struct pmuring_event_info){
				     .name = pmr_name_spell(machine, name, spelling),
				     .unit = unit == PMURING_NONE ? NULL :
								    machine->units[unit].name,
				     .description = name->description ?: "",
				     .refusal = refused ? refusal.text : NULL,
				     .experimental = name->entry && name->entry->file->experimental,
				     .deprecated = pmr_entry_is_deprecated(name->entry),
			     });
}

int pmuring_list_events(struct pmuring_catalog *catalog, const char *pattern,
			pmuring_event_fn *each, void *context)
{
	struct listing listing = { catalog, pattern, .each = each, .context = context };
	int ret;

	if (!pmr_catalog_is_open(catalog))
		return -EBADF;
	listing.unit = pmr_machine_unit(&catalog->machine, pattern ?: "");
	ret = pmr_names_walk_all(&(struct pmr_walk){ catalog->resolver, NULL, event_list, &listing,
						     &catalog->error });
	tdestroy(listing.seen, free);
	return ret;
}

/* Gives one member of a group, as asking for the whole group would select it. */
static int builtin_list(struct pmuring_catalog *catalog, const struct pmr_builtin *builtin,
			pmuring_metric_fn *each, void *context)
{
	struct pmuring_metric_info info = { builtin->name, builtin->group, builtin->description };
	const struct pmr_machine *machine = &catalog->machine;
	struct pmr_selection selection = {};
	struct pmuring_refusal why;
	int ret = pmr_metrics_add(catalog->resolver, &selection, builtin->group, &catalog->error);

	if (ret == -ENODEV)
		ret = 0;
	for (unsigned int i = 0; !ret && i < selection.nr_metrics; i++) {
		const struct pmr_metric *metric = &selection.metrics[i];

		if (strcmp(metric->name, builtin->name) != 0)
			continue;
		info.unit = metric->unit == PMURING_NONE ? NULL : machine->units[metric->unit].name;
		info.formula = metric->formula;
		info.fits = !pmr_selection_fit(machine, &selection, &why);
		ret = each(context, &info);
	}
	pmr_selection_free(&selection);
	return ret || info.formula ? ret : each(context, &info);
}

int pmuring_list_metrics(struct pmuring_catalog *catalog, const char *pattern,
			 pmuring_metric_fn *each, void *context)
{
	int ret = pmr_catalog_is_open(catalog) ? 0 : -EBADF;

	for (const struct pmr_builtin *builtin = pmr_builtins; !ret && builtin->name; builtin++)
		if (matches(pattern, builtin->name, builtin->description) ||
		    matches(pattern, builtin->group, NULL))
			ret = builtin_list(catalog, builtin, each, context);
	return ret;
}
