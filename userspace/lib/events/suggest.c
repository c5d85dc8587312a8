// SPDX-License-Identifier: MIT
/* What to say about a name that nobody knows. */
#include <ctype.h>
#include <strings.h>

#include "names.h"
#include "syntax.h"

#define NR_SUGGESTIONS 3
#define FAR 0xffff

struct search {
	const struct pmr_machine *machine;
	char typed[PMR_NAME_SIZE]; /* folded */
	unsigned int limit;
	struct {
		unsigned int distance;
		char name[PMR_NAME_SIZE];
	} best[NR_SUGGESTIONS];
};

/* Tools disagree about case and about where the dots go. */
static void fold(char folded[PMR_NAME_SIZE], const char *name)
{
	size_t i;

	for (i = 0; name[i] && i < PMR_NAME_SIZE - 1; i++)
		folded[i] = strchr(".:- ", name[i]) ? '_' : (char)tolower((unsigned char)name[i]);
	folded[i] = '\0';
}

static unsigned int smaller(unsigned int a, unsigned int b)
{
	return a < b ? a : b;
}

/* Insertions, deletions and changes from @a to @b, or FAR once it is sure to pass @limit. */
static unsigned int edit_distance(const char *a, const char *b, unsigned int limit)
{
	unsigned int row[PMR_NAME_SIZE], length = strlen(b);

	if (length > strlen(a) + limit || strlen(a) > length + limit)
		return FAR;
	for (unsigned int j = 0; j <= length; j++)
		row[j] = j;
	for (unsigned int i = 0; a[i]; i++) {
		unsigned int diagonal = row[0]++, least = row[0];

		for (unsigned int j = 1; j <= length; j++) {
			unsigned int changed = diagonal + (a[i] != b[j - 1]);

			diagonal = row[j];
			row[j] = smaller(changed, smaller(row[j], row[j - 1]) + 1);
			least = smaller(least, row[j]);
		}
		if (least > limit)
			return FAR;
	}
	return row[length] > limit ? FAR : row[length];
}

static int consider(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	struct search *search = context;
	char folded[PMR_NAME_SIZE], spelling[PMR_NAME_SIZE];
	unsigned int distance, at;

	fold(folded, name->name);
	distance = edit_distance(search->typed, folded, search->limit);
	/* A part of a name ranks after the slips of the finger, and a large part first. */
	if (distance == FAR && strlen(search->typed) > 3 && strstr(folded, search->typed))
		distance = search->limit + strlen(folded) - strlen(search->typed);
	if (distance >= search->best[NR_SUGGESTIONS - 1].distance)
		return 0;

	if (name->qualified)
		snprintf(spelling, sizeof(spelling), "%s/%s/",
			 search->machine->units[name->unit].name, name->name);
	else
		snprintf(spelling, sizeof(spelling), "%s", name->name);
	for (at = 0; search->best[at].distance <= distance; at++)
		if (!strcasecmp(search->best[at].name, spelling))
			return 0;
	memmove(&search->best[at + 1], &search->best[at],
		(NR_SUGGESTIONS - 1 - at) * sizeof(*search->best));
	search->best[at].distance = distance;
	memcpy(search->best[at].name, spelling, sizeof(spelling));
	return 0;
}

/* LIKWID writes NAME:COUNTER, with counters such as PMC0, FIXC1 and MBOX0C0. */
static bool is_likwid_counter(const char *text)
{
	size_t letters = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");

	return isdigit((unsigned char)text[letters]) &&
	       ((letters == 3 && (!strncmp(text, "PMC", 3) || !strncmp(text, "PWR", 3))) ||
		(letters == 4 && (!strncmp(text, "FIXC", 4) || !strncmp(text + 1, "BOX", 3))));
}

/* Writes the modifiers that mean what LIKWID's counter and options do. */
static void likwid_modifiers_print(FILE *stream, const char *options)
{
	const char *threshold = strstr(options, ":THRESHOLD=");

	if (strncmp(options, ":PMC", 4) != 0 && strncmp(options, ":FIXC", 5) != 0)
		return;
	if (threshold) {
		threshold = strchr(threshold, '=') + 1;
		fprintf(stream, ":c=%.*s", (int)strcspn(threshold, ":"), threshold);
	}
	if (strstr(options, ":INVERT"))
		fputs(":i=1", stream);
	if (strstr(options, ":EDGEDETECT"))
		fputs(":e=1", stream);
	/* LIKWID counts only user mode unless it is told otherwise. */
	if (!strstr(options, ":KERNEL"))
		fputs(":u", stream);
}

static void suggestions_print(FILE *stream, const struct search *search, const char *likwid)
{
	for (unsigned int i = 0; i < NR_SUGGESTIONS && search->best[i].distance != FAR; i++) {
		/* Beside a match in all but punctuation, the others are noise. */
		if (search->best[i].distance && !search->best[0].distance)
			break;
		fprintf(stream, "%s%s", i ? " or " : "did you mean ", search->best[i].name);
		if (likwid)
			likwid_modifiers_print(stream, likwid);
	}
	fputs(search->best[0].distance == FAR ? "'pmuring list PATTERN' searches the names." : "?",
	      stream);
}

void pmr_list_advice_print(FILE *stream, const struct pmr_resolver *resolver)
{
	const struct pmr_model *model = pmr_resolver_model(resolver);
	char id[PMR_MODEL_ID_SIZE];

	if (resolver->events_dir && model->vendor == PMURING_VENDOR_AMD)
		fprintf(stream,
			"%s has no list for %s: AMD's are in tools/perf/pmu-events of a recent Linux source",
			resolver->events_dir, pmr_model_id(model, id));
	else if (resolver->events_dir)
		fprintf(stream,
			"%s has no list for %s: update it, or borrow a model's names with --cpu-model",
			resolver->events_dir, pmr_model_id(model, id));
	else if (model->vendor == PMURING_VENDOR_AMD)
		fprintf(stream,
			"No event list for %s is installed: sudo git clone --depth 1 --filter=blob:none --sparse https://github.com/torvalds/linux %s/linux && sudo git -C %s/linux sparse-checkout set tools/perf/pmu-events",
			pmr_model_id(model, id), PMR_LIST_HOME, PMR_LIST_HOME);
	else
		fprintf(stream,
			"No event list for %s is installed: sudo git clone --depth 1 https://github.com/intel/perfmon %s/perfmon",
			pmr_model_id(model, id), PMR_LIST_HOME);
}

static bool has_core_pmu(const struct pmr_machine *machine)
{
	for (u32 unit = 0; unit < machine->nr_units; unit++)
		if (machine->units[unit].flags & PMURING_UNIT_CORE_PMU)
			return true;
	return false;
}

int pmr_name_unknown(struct pmr_resolver *resolver, const char *name, struct pmr_error *error)
{
	const char *colon = strchr(name, ':'), *excuse = pmr_builtin_excuse(name);
	const char *likwid = colon && is_likwid_counter(colon + 1) ? colon : NULL;
	struct search search = { resolver->machine };
	FILE *stream;
	int err;

	if (!has_core_pmu(resolver->machine))
		return pmr_fail(error, ENOENT, PMR_NO_PMU);
	if (excuse)
		return pmr_fail(error, ENOENT, "%s", excuse);
	fold(search.typed, name);
	if (likwid && likwid - name < PMR_NAME_SIZE)
		search.typed[likwid - name] = '\0';
	search.limit = smaller(strlen(search.typed) / 4 + 1, 5);
	for (unsigned int i = 0; i < NR_SUGGESTIONS; i++)
		search.best[i].distance = FAR;
	err = pmr_names_walk_all(&(struct pmr_walk){ resolver, NULL, consider, &search, error });
	if (err)
		return err;

	pmr_fail(error, ENOENT, "%s", likwid ? "that is LIKWID's spelling; " : "no such event; ");
	stream = pmr_error_append(error);
	if (!stream)
		return -ENOENT;
	suggestions_print(stream, &search, likwid);
	if (!resolver->catalogs[0].list.folder) {
		fputc(' ', stream);
		pmr_list_advice_print(stream, resolver);
	}
	fclose(stream);
	return -ENOENT;
}
