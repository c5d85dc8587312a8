// SPDX-License-Identifier: MIT
/*
 * This file splits a selection that does not fit. Everything is resolved once, into one selection,
 * and a pass is a subset of its columns. Each metric, and then each event, joins the first pass
 * that has room for it.
 */
#include <stdio.h>

#include "builtins.h"
#include "libpmuring.h"
#include "metrics.h"
#include "passes.h"
#include "run/formula.h"

/* A column has at least one event. */
#define MAX_COLUMNS PMURING_MAX_EVENTS

struct pass {
	bool columns[MAX_COLUMNS];
	char *metrics; /* This is the argument of its -M, or NULL. */
};

struct packer {
	struct pmr_run whole;
	struct pmr_binder binder;
	char *typed[MAX_COLUMNS]; /* A column that -e asked for has its event string here. */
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

/* Returns whether two sets of columns fit together. If not, an @error that is not NULL says why. */
static bool columns_fit(const struct packer *packer, const bool *these, const bool *those,
			struct pmr_error *error)
{
	const struct pmr_selection *whole = &packer->whole.selection;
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
	if (!pmr_selection_fit(&packer->whole.machine, &part, &why))
		return true;
	if (error)
		pmr_refusal_describe(&packer->whole.machine, &part, &why, error);
	return false;
}

/* Puts columns, which fit by themselves, into a pass, with the metric that needs them if any. */
static int place(struct packer *packer, const bool *columns, const char *metric,
		 struct pmr_error *error)
{
	struct pass *pass;
	unsigned int i = 0;

	while (i < packer->nr_passes &&
	       !columns_fit(packer, columns, packer->passes[i].columns, NULL))
		i++;
	if (i == packer->nr_passes) {
		if (!pmr_resize(&packer->passes, packer->nr_passes + 1))
			return pmr_no_memory(error);
		packer->passes[packer->nr_passes++] = (struct pass){};
	}
	pass = &packer->passes[i];
	for (unsigned int column = 0; column < MAX_COLUMNS; column++)
		pass->columns[column] |= columns[column];
	return metric ? list_append(&pass->metrics, metric, error) : 0;
}

static int note_event(void *context, const char *text, struct pmr_error *error)
{
	struct packer *packer = context;
	int column = pmr_event_add(packer->binder.resolver, &packer->whole.selection, text, false,
				   error);

	if (column < 0)
		return column;
	if (!packer->typed[column])
		packer->typed[column] = strdup(text);
	return packer->typed[column] ? 0 : pmr_no_memory(error);
}

static int item_columns(struct packer *packer, const char *item, bool *columns,
			struct pmr_error *error)
{
	int err = pmr_metric_add(&packer->binder, item, error);

	for (unsigned int i = 0; i < packer->whole.selection.nr_metrics && !err; i++) {
		const unsigned int *inputs;
		struct pmr_formula *formula;

		err = pmr_formula_of_metric(&packer->whole, i, &formula, error);
		if (err)
			break;
		for (unsigned int n = pmr_formula_inputs(formula, &inputs); n--;)
			columns[inputs[n]] = true;
		pmr_formula_free(formula);
	}
	pmr_selection_truncate(&packer->whole.selection, packer->whole.selection.nr_columns, 0);
	return err;
}

static int place_metric(void *context, const char *item, struct pmr_error *error);

/* A group that is too large is measured member by member, and a sum part by part. */
static int place_pieces(struct packer *packer, const char *item, const bool *columns,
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
			err = place_metric(packer, builtin->name, error);
		else if (pmr_builtin_is(builtin, item) && builtin->parts)
			err = pmr_metrics_split(builtin->parts, place_metric, packer, error);
		else
			continue;
		if (err && err != -ENODEV)
			return err;
		placed |= !err;
	}
	if (placed)
		return 0;
	columns_fit(packer, columns, columns, &why);
	return pmr_fail(error, ENOSPC, "the metric '%.*s' does not fit even alone: %s",
			(int)strcspn(item, "="), item, why.text);
}

static int place_metric(void *context, const char *item, struct pmr_error *error)
{
	bool columns[MAX_COLUMNS] = {};
	struct packer *packer = context;
	int err = item_columns(packer, item, columns, error);

	if (err)
		return err;
	if (!columns_fit(packer, columns, columns, NULL))
		return place_pieces(packer, item, columns, error);
	return place(packer, columns, item, error);
}

static int place_event(struct packer *packer, unsigned int column, struct pmr_error *error)
{
	bool columns[MAX_COLUMNS] = {};

	for (unsigned int i = 0; i < packer->nr_passes; i++)
		if (packer->passes[i].columns[column])
			return 0;
	columns[column] = true;
	return columns_fit(packer, columns, columns, error) ? place(packer, columns, NULL, error) :
							      -ENOSPC;
}

static int pass_spell(const struct packer *packer, const struct pass *pass, char **text,
		      struct pmr_error *error)
{
	char *words[5] = {}, **word = words, *events = NULL;
	int err = 0;

	for (unsigned int column = 0; column < MAX_COLUMNS && !err; column++)
		if (pass->columns[column] && packer->typed[column])
			err = list_append(&events, packer->typed[column], error);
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

static int passes_spell(const struct packer *packer, char ***passes, struct pmr_error *error)
{
	int err = 0;

	*passes = calloc(packer->nr_passes + 1, sizeof(**passes));
	if (!*passes)
		return pmr_no_memory(error);
	for (unsigned int i = 0; i < packer->nr_passes && !err; i++)
		err = pass_spell(packer, &packer->passes[i], &(*passes)[i], error);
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
	struct packer packer = { .whole.machine = *resolver->machine,
				 .binder = { resolver, &packer.whole.selection } };
	struct pmr_error quiet = {};
	int err = 0;

	*passes = NULL;
	for (unsigned int i = 0; i < nr_events && !err; i++)
		err = pmr_events_split(events[i], note_event, &packer, &quiet);
	for (unsigned int i = 0; i < nr_metrics && !err; i++)
		err = pmr_metrics_split(metrics[i], place_metric, &packer, &quiet);
	for (unsigned int column = 0; column < MAX_COLUMNS && !err; column++)
		if (packer.typed[column])
			err = place_event(&packer, column, &quiet);
	err = err ?: passes_spell(&packer, passes, &quiet);

	for (unsigned int column = 0; column < MAX_COLUMNS; column++)
		free(packer.typed[column]);
	for (unsigned int i = 0; i < packer.nr_passes; i++)
		free(packer.passes[i].metrics);
	free(packer.passes);
	pmr_selection_free(&packer.whole.selection);
	return err ? pmr_fail(error, -err, "%s", quiet.text) : (int)packer.nr_passes;
}

void pmr_passes_free(char **passes)
{
	for (char **pass = passes; pass && *pass; pass++)
		free(*pass);
	free(passes);
}
