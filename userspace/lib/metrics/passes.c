// SPDX-License-Identifier: MIT
/*
 * Splits a selection that does not fit. Everything is resolved once, into one selection, and a
 * pass is a subset of its columns. Each metric, then each event, joins the first pass with room.
 */
#include "events/meaning.h"
#include "run/formula.h"
#include "item.h"
#include "metrics.h"
#include "libpmuring/util.h"
#include "base/text.h"

/* A column has at least one event. */
#define MAX_COLUMNS PMURING_MAX_EVENTS

struct pass {
	bool columns[MAX_COLUMNS];
	char *metrics; /* for -M, or NULL */
};

struct splitter {
	struct pmr_run whole;
	struct pmr_binder binder;
	char *typed[MAX_COLUMNS]; /* for the columns that -e asked for */
	struct pass *passes;
	unsigned int nr_passes;
};

static int list_append(char **list, const char *item, struct pmr_error *error)
{
	char *longer;

	if (asprintf(&longer, "%s%s%s", *list ?: "", *list ? "," : "", item) < 0)
		return pmr_no_memory(error);
	free(*list);
	*list = longer;
	return 0;
}

/* Whether two sets of columns fit together. If not, says why in @error unless it is NULL. */
static bool columns_fit(const struct splitter *s, const bool *these, const bool *those,
			struct pmr_error *error)
{
	const struct pmr_selection *whole = &s->whole.selection;
	struct pmuring_event events[PMURING_MAX_EVENTS];
	u32 event_column[PMURING_MAX_EVENTS];
	struct pmr_selection part = { whole->columns, whole->nr_columns, events, event_column };
	struct pmuring_refusal why;

	for (unsigned int i = 0; i < whole->nr_events; i++) {
		u32 column = whole->event_column[i];

		if (!these[column] && !those[column])
			continue;
		events[part.nr_events] = whole->events[i];
		event_column[part.nr_events++] = column;
	}
	if (!pmr_selection_fit(&s->whole.machine, &part, &why))
		return true;
	if (error)
		pmr_refusal_describe(&s->whole.machine, &part, &why, error);
	return false;
}

/* Puts columns, which fit by themselves, into a pass, with the metric that needs them if any. */
static int place(struct splitter *s, const bool *columns, const char *metric,
		 struct pmr_error *error)
{
	struct pass *pass;
	unsigned int i = 0;

	while (i < s->nr_passes && !columns_fit(s, columns, s->passes[i].columns, NULL))
		i++;
	if (i == s->nr_passes) {
		if (!pmr_resize(&s->passes, s->nr_passes + 1))
			return pmr_no_memory(error);
		s->passes[s->nr_passes++] = (struct pass){};
	}
	pass = &s->passes[i];
	for (unsigned int column = 0; column < MAX_COLUMNS; column++)
		pass->columns[column] |= columns[column];
	return metric ? list_append(&pass->metrics, metric, error) : 0;
}

static int note_event(void *context, const char *text, struct pmr_error *error)
{
	struct splitter *s = context;
	int column = pmr_event_add(s->binder.resolver, &s->whole.selection, text, false, error);

	if (column < 0)
		return column;
	if (!s->typed[column])
		s->typed[column] = strdup(text);
	return s->typed[column] ? 0 : pmr_no_memory(error);
}

static int item_columns(struct splitter *s, const char *item, bool *columns,
			struct pmr_error *error)
{
	int err = pmr_item_add(&s->binder, item, error);

	for (unsigned int i = 0; i < s->whole.selection.nr_metrics && !err; i++) {
		const unsigned int *inputs;
		struct pmr_formula *formula;

		err = pmr_formula_of_metric(&s->whole, i, &formula, error);
		if (err)
			break;
		for (unsigned int n = pmr_formula_inputs(formula, &inputs); n--;)
			columns[inputs[n]] = true;
		pmr_formula_free(formula);
	}
	pmr_selection_truncate(&s->whole.selection, s->whole.selection.nr_columns, 0);
	return err;
}

static int place_metric(void *context, const char *item, struct pmr_error *error);

/* A group that is too large is measured member by member, and a sum part by part. */
static int place_pieces(struct splitter *s, const char *item, const bool *columns,
			struct pmr_error *error)
{
	struct pmr_error why = {};
	bool placed = false;

	for (const struct pmr_builtin *builtin = pmr_builtins; builtin->name; builtin++) {
		bool one_of_several =
			!strcasecmp(item, builtin->group) &&
			((builtin > pmr_builtins && pmr_builtin_is(builtin - 1, item)) ||
			 (builtin[1].name && pmr_builtin_is(builtin + 1, item)));
		int err;

		if (one_of_several)
			err = place_metric(s, builtin->name, error);
		else if (pmr_builtin_is(builtin, item) && builtin->parts)
			err = pmr_items_each(builtin->parts, place_metric, s, error);
		else
			continue;
		if (err && err != -ENODEV)
			return err;
		placed |= !err;
	}
	if (placed)
		return 0;
	columns_fit(s, columns, columns, &why);
	return pmr_fail(error, ENOSPC, "the metric '%.*s' does not fit even alone: %s",
			(int)strcspn(item, "="), item, why.text);
}

static int place_metric(void *context, const char *item, struct pmr_error *error)
{
	bool columns[MAX_COLUMNS] = {};
	struct splitter *s = context;
	int err = item_columns(s, item, columns, error);

	if (err)
		return err;
	if (!columns_fit(s, columns, columns, NULL))
		return place_pieces(s, item, columns, error);
	return place(s, columns, item, error);
}

static int place_event(struct splitter *s, unsigned int column, struct pmr_error *error)
{
	bool columns[MAX_COLUMNS] = {};

	for (unsigned int i = 0; i < s->nr_passes; i++)
		if (s->passes[i].columns[column])
			return 0;
	columns[column] = true;
	return columns_fit(s, columns, columns, error) ? place(s, columns, NULL, error) : -ENOSPC;
}

static int pass_spell(const struct splitter *s, const struct pass *pass, char **text,
		      struct pmr_error *error)
{
	char *words[5] = {}, **word = words, *events = NULL;
	int err = 0;

	for (unsigned int column = 0; column < MAX_COLUMNS && !err; column++)
		if (pass->columns[column] && s->typed[column])
			err = list_append(&events, s->typed[column], error);
	if (events) {
		*word++ = "-e";
		*word++ = events;
	}
	if (pass->metrics) {
		*word++ = "-M";
		*word++ = pass->metrics;
	}
	*text = pmuring_shell_join(words);
	free(events);
	return *text ? err : pmr_no_memory(error);
}

static int passes_spell(const struct splitter *s, char ***passes, struct pmr_error *error)
{
	int err = 0;

	*passes = calloc(s->nr_passes + 1, sizeof(**passes));
	if (!*passes)
		return pmr_no_memory(error);
	for (unsigned int i = 0; i < s->nr_passes && !err; i++)
		err = pass_spell(s, &s->passes[i], &(*passes)[i], error);
	if (err) {
		pmr_passes_free(*passes);
		*passes = NULL;
	}
	return err;
}

int pmr_passes_split(struct pmr_resolver *resolver, const char *const *events,
		     unsigned int nr_events, const char *const *metrics, unsigned int nr_metrics,
		     char ***passes, struct pmr_error *error)
{
	struct splitter s = { .whole.machine = *pmr_resolver_machine(resolver),
			      .binder = { resolver, &s.whole.selection } };
	struct pmr_error quiet = {};
	int err = 0;

	*passes = NULL;
	for (unsigned int i = 0; i < nr_events && !err; i++)
		err = pmr_events_split(events[i], note_event, &s, &quiet);
	for (unsigned int i = 0; i < nr_metrics && !err; i++)
		err = pmr_items_each(metrics[i], place_metric, &s, &quiet);
	for (unsigned int column = 0; column < MAX_COLUMNS && !err; column++)
		if (s.typed[column])
			err = place_event(&s, column, &quiet);
	err = err ?: passes_spell(&s, passes, &quiet);

	for (unsigned int column = 0; column < MAX_COLUMNS; column++)
		free(s.typed[column]);
	for (unsigned int i = 0; i < s.nr_passes; i++)
		free(s.passes[i].metrics);
	free(s.passes);
	pmr_selection_free(&s.whole.selection);
	return err ? pmr_fail(error, -err, "%s", quiet.text) : (int)s.nr_passes;
}

void pmr_passes_free(char **passes)
{
	for (char **pass = passes; pass && *pass; pass++)
		free(*pass);
	free(passes);
}
