// SPDX-License-Identifier: MIT
/* pmuring list: the events and metrics of a machine, searched by name and description. */
#include <fnmatch.h>
#include <search.h>
#include <stdlib.h>
#include <strings.h>

#include "metrics/metrics.h"
#include "names.h"

#define NAME_WIDTH 44

struct listing {
	struct pmr_resolver *resolver;
	const char *pattern;
	u32 unit; /* the unit that the pattern names, or PMURING_NONE */
	void *seen; /* a tree of "unit name" */
	unsigned int shown;
	unsigned int refused;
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

/* Returns 1 the first time, since only the first source to know a name is ever used. */
static int is_first(struct listing *listing, const struct pmr_name *name)
{
	char *key, **node;

	if (asprintf(&key, "%u %s", name->unit, name->name) < 0)
		return -ENOMEM;
	node = tsearch(key, &listing->seen, key_compare);
	if (node && *node == key)
		return 1;
	free(key);
	return node ? 0 : -ENOMEM;
}

/* Returns the unit that counts a name, or PMURING_NONE if it would be refused as it stands. */
static u32 counting_unit(const struct pmr_resolver *resolver, const struct pmr_name *name,
			 struct pmr_error *error)
{
	struct pmuring_event parts[PMR_MAX_PARTS];
	struct pmuring_refusal why;
	struct pmr_offer offer;

	if (pmr_name_encode(resolver, name, parts, error) < 0 ||
	    (name->unit == PMURING_NONE &&
	     pmr_uncore_finish(resolver->machine, name->entry, parts, error)))
		return PMURING_NONE;
	offer = pmr_machine_offer(resolver->machine, parts[0].unit);
	if (!offer.rules)
		return PMURING_NONE;
	if (!pmr_event_check(&offer, parts, &why))
		return parts[0].unit;
	pmr_event_refuse(resolver->machine, parts, &why, error);
	return PMURING_NONE;
}

static void name_print(const struct listing *listing, const struct pmr_name *name, u32 unit,
		       const char *refusal)
{
	const struct pmuring_unit *units = listing->resolver->machine->units;
	const char *unit_name = unit == PMURING_NONE ? "-" : units[unit].name;
	char spelling[PMR_NAME_SIZE + PMURING_UNIT_NAME_SIZE + 2];

	if (name->qualified)
		snprintf(spelling, sizeof(spelling), "%s/%s/", unit_name, name->name);
	else
		snprintf(spelling, sizeof(spelling), "%s", name->name);
	names_text_print(spelling);
	printf("%*s %-12s ", strlen(spelling) < NAME_WIDTH ? NAME_WIDTH - (int)strlen(spelling) : 0,
	       "", unit_name);
	if (name->entry && name->entry->file->experimental)
		fputs("[experimental] ", stdout);
	if (name->entry && !strcmp(pmr_entry_text(name->entry, "Deprecated"), "1"))
		fputs("[deprecated] ", stdout);
	if (refusal)
		fputs("[refused] ", stdout);
	names_text_print(refusal ?: name->description ?: "");
	putchar('\n');
}

static int event_list(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	struct listing *listing = context;
	struct pmr_error refusal;
	int first;
	u32 unit;
	bool found = matches(listing->pattern, name->name, name->description) ||
		     (name->entry && matches(listing->pattern, "",
					     pmr_entry_text(name->entry, "PublicDescription")));

	if (!found && listing->unit == PMURING_NONE)
		return 0;
	first = is_first(listing, name);
	if (first <= 0)
		return first ? pmr_no_memory(error) : 0;

	refusal.notice = NULL;
	unit = counting_unit(listing->resolver, name, &refusal);
	if (!found && unit != listing->unit)
		return 0;
	/* Whoever searches for an event wants to know why it cannot be had. */
	if (unit == PMURING_NONE && !listing->pattern) {
		listing->refused++;
		return 0;
	}
	listing->shown++;
	if (unit == PMURING_NONE)
		name_print(listing, name, name->unit, refusal.text);
	else
		name_print(listing, name, unit, NULL);
	return 0;
}

static void clocks_print(const struct pmr_machine *machine)
{
	const struct {
		const char *name;
		u64 hz;
	} clocks[] = {
		{ "nominal frequency", machine->nominal_hz },
		{ "TSC and ref-cycles", machine->tsc_hz },
		{ "bus-cycles", machine->xclk_hz },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(clocks); i++)
		if (clocks[i].hz)
			fprintf(stderr, "; %s %.6g MHz", clocks[i].name,
				(double)clocks[i].hz / 1e6);
}

static void summary_print(const struct listing *listing)
{
	const struct pmr_resolver *resolver = listing->resolver;
	const char *folder = resolver->catalogs[0].list.folder;
	char id[PMR_MODEL_ID_SIZE];

	fflush(stdout);
	fprintf(stderr, "%u event%s for %s", listing->shown, listing->shown == 1 ? "" : "s",
		pmr_model_id(&resolver->machine->model, id));
	if (resolver->borrowed)
		fprintf(stderr, ", borrowed from %s",
			pmr_model_id(pmr_resolver_model(resolver), id));
	fprintf(stderr, ", from %s", folder ?: "libpfm4 and those built in");
	clocks_print(resolver->machine);
	fputc('\n', stderr);
	if (listing->refused)
		fprintf(stderr,
			"%u more are refused as they stand: with a pattern, each says why\n",
			listing->refused);
	if (!folder) {
		pmr_list_advice_print(stderr, resolver);
		fputc('\n', stderr);
	}
}

static void metric_list(void *context, const struct pmr_builtin_info *info)
{
	struct listing *listing = context;

	if (!matches(listing->pattern, info->name, info->description) &&
	    !matches(listing->pattern, info->group, NULL))
		return;
	listing->shown++;
	printf("%s (-M %s", info->name, info->group);
	if (info->unit)
		printf(", on %s", info->unit);
	printf("): %s\n", info->description);
	if (!info->formula)
		puts("    not here: this machine lacks its events");
	else
		printf("    = %s\n    %s\n", info->formula,
		       info->fits ? "fits in one run" : "does not fit in one run");
}

static int list(const struct options *options, struct pmr_resolver *resolver,
		struct pmr_error *error)
{
	struct listing listing = { resolver, options->nr_args ? options->args[0] : NULL };
	int err;

	listing.unit = pmr_machine_unit(resolver->machine, listing.pattern ?: "");
	if (options->list_metrics) {
		err = pmr_metrics_list(resolver, metric_list, &listing, error);
	} else {
		err = pmr_names_walk_all(
			&(struct pmr_walk){ resolver, NULL, event_list, &listing, error });
		tdestroy(listing.seen, free);
		if (!err)
			summary_print(&listing);
	}
	if (!err && !listing.shown && listing.pattern)
		return pmr_fail(error, ENOENT, "nothing matches '%s': try a shorter pattern",
				listing.pattern);
	return err;
}

int cmd_list(const struct options *options)
{
	return names_run(options, list);
}
