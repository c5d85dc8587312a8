// SPDX-License-Identifier: MIT
/* This file reads the items of a -M argument, and appends a metric to the selection for each. */
#include "base/text.h"
#include "events/message.h"
#include "libpmuring.h"
#include "metrics.h"
#include "recipes.h"
#include "run/formula.h"

static const char *const row_fields[] = { PMURING_ROW_FIELDS };

static bool metric_exists(const struct pmr_selection *selection, const char *name)
{
	for (unsigned int i = 0; i < selection->nr_metrics; i++)
		if (!strcmp(selection->metrics[i].name, name))
			return true;
	return false;
}

static bool column_exists(const struct pmr_selection *selection, const char *name)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(row_fields); i++)
		if (!strcmp(row_fields[i], name))
			return true;
	for (unsigned int i = 0; i < selection->nr_columns; i++)
		if (!selection->columns[i].hidden && !strcmp(selection->columns[i].name, name))
			return true;
	return false;
}

static int metric_append(struct pmr_selection *selection, const char *name, const char *formula,
			 u32 unit, struct pmr_error *error)
{
	struct pmr_metric *metric;

	if (column_exists(selection, name))
		return pmr_fail(error, EEXIST, "a column is already named '%s'; rename one of them",
				name);
	if (strlen(formula) > PMR_FORMULA_MAX_BYTES)
		return pmr_fail(error, E2BIG, "with its events spelled out, '%s' is over %d bytes",
				name, PMR_FORMULA_MAX_BYTES);
	for (unsigned int i = 0; i < selection->nr_metrics; i++) {
		metric = &selection->metrics[i];
		if (strcmp(metric->name, name))
			continue;
		if (metric->unit == unit && !strcmp(metric->formula, formula))
			return 0;
		if (metric->unit == unit || metric->unit == PMURING_NONE || unit == PMURING_NONE)
			return pmr_fail(error, EEXIST,
					"a different metric is already named '%s'; rename yours",
					name);
	}
	if (selection->nr_metrics >= PMR_MAX_METRICS)
		return pmr_fail(error, E2BIG, "a run can have at most %d metrics", PMR_MAX_METRICS);
	if (!pmr_resize(&selection->metrics, selection->nr_metrics + 1))
		return pmr_no_memory(error);
	metric = &selection->metrics[selection->nr_metrics++];
	*metric = (struct pmr_metric){ strdup(name), strdup(formula), unit };
	return metric->name && metric->formula ? 0 : pmr_no_memory(error);
}

/* Lists the core PMUs. A machine that has none gets PMURING_NONE, for its uncore metrics. */
static unsigned int core_units(const struct pmr_machine *machine, u32 units[PMR_MAX_CORE_TYPES])
{
	unsigned int nr = 0;

	units[0] = PMURING_NONE;
	for (u32 unit = 0; unit < machine->nr_units && nr < PMR_MAX_CORE_TYPES; unit++)
		if (pmr_unit_is_core(machine, unit))
			units[nr++] = unit;
	return nr ?: 1;
}

/* Returns -ENOENT, with no text, if no type of core has a recipe. */
static int add_builtin(struct pmr_binder *binder, const struct pmr_builtin *builtin,
		       struct pmr_error *error)
{
	char *formulas[PMR_MAX_CORE_TYPES] = {};
	u32 units[PMR_MAX_CORE_TYPES];
	unsigned int nr = core_units(binder->resolver->machine, units);
	bool any = false, same = true;
	int err = 0;

	for (unsigned int i = 0; i < nr && !err; i++) {
		err = pmr_recipe_choose(binder, builtin, units[i], &formulas[i], error);
		if (err == -ENOENT)
			err = 0;
		any |= !!formulas[i];
		same = same && formulas[i] && !strcmp(formulas[i], formulas[0]);
	}
	for (unsigned int i = 0; i < nr; i++) {
		if (!err && formulas[i])
			err = metric_append(binder->selection, builtin->name, formulas[i],
					    same ? PMURING_NONE : units[i], error);
		free(formulas[i]);
	}
	if (err || any)
		return err;
	/* A run that borrowed another model's events has the metric, but not by these recipes. */
	return binder->recorded && metric_exists(binder->selection, builtin->name) ? 0 : -ENOENT;
}

static int fail_unknown(const char *name, struct pmr_error *error)
{
	pmr_fail(error, ENOENT, "no metric is named '%.200s'; give NAME=FORMULA, or one of", name);
	for (const struct pmr_builtin *builtin = pmr_builtins; builtin->name; builtin++)
		if (builtin == pmr_builtins || strcmp(builtin->group, builtin[-1].group))
			pmr_append(error->text, " %s", builtin->group);
	return -ENOENT;
}

/* A group gives those of its members that the machine has the events for. */
static int add_named(struct pmr_binder *binder, const char *name, struct pmr_error *error)
{
	bool known = false, added = false;
	char id[PMR_MODEL_ID_SIZE];

	for (const struct pmr_builtin *builtin = pmr_builtins; builtin->name; builtin++) {
		int err;

		if (!pmr_builtin_is(builtin, name))
			continue;
		err = add_builtin(binder, builtin, error);
		if (err && err != -ENOENT)
			return err;
		known = true;
		added |= !err;
	}
	if (added)
		return 0;
	if (!known)
		return fail_unknown(name, error);
	if (binder->recorded)
		return pmr_fail(error, ENODEV,
				"the capture lacks the events that '%s' needs; record with -M %s",
				name, name);
	return pmr_fail(
		error, ENODEV,
		"this machine (%s) lacks the counters that '%s' needs; see 'pmuring list --metrics'",
		pmr_model_id(&binder->resolver->machine->model, id), name);
}

static int name_check(const char *name, struct pmr_error *error)
{
	if (!*name)
		return pmr_fail(error, EINVAL, "a formula needs a name: NAME=FORMULA");
	if (strlen(name) > PMR_MAX_METRIC_NAME)
		return pmr_fail(error, E2BIG, "a metric's name can have at most %d bytes",
				PMR_MAX_METRIC_NAME);
	for (const unsigned char *c = (const unsigned char *)name; *c; c++)
		if (*c < ' ' || *c == 0x7f)
			return pmr_fail(error, EINVAL,
					"a metric's name cannot hold control characters");
	return 0;
}

static int add_formula(struct pmr_binder *binder, const char *name, const char *text,
		       struct pmr_error *error)
{
	const unsigned int *inputs;
	struct pmr_formula *formula;
	char *spelled;
	int err;

	err = name_check(name, error) ?:
		      pmr_formula_compile(text, binder->resolver->machine, pmr_input_bind, binder,
					  &formula, error);
	if (err)
		return err;
	spelled = pmr_formula_respell(formula, text, binder->selection);
	if (!pmr_formula_inputs(formula, &inputs))
		err = pmr_fail(error, EINVAL, "the formula of '%s' uses no event", name);
	else if (!spelled)
		err = pmr_no_memory(error);
	else
		err = metric_append(binder->selection, name, spelled, PMURING_NONE, error);
	pmr_formula_free(formula);
	free(spelled);
	return err;
}

int pmr_metric_add(void *context, const char *item, struct pmr_error *error)
{
	struct pmr_binder *binder = context;
	size_t length = strcspn(item, "={");
	char *name;
	int err;

	if (item[length] != '=')
		return add_named(binder, item, error);
	name = pmr_text_trim(item, length);
	if (!name)
		return pmr_no_memory(error);
	item += length + 1;
	err = add_formula(binder, name, item + strspn(item, PMR_BLANKS), error);
	free(name);
	return err;
}

/* An item ends at the first comma outside braces and parentheses. */
static size_t item_length(const char *text)
{
	bool braced = false;
	const char *end;
	long depth = 0;

	for (end = text; *end && (*end != ',' || braced || depth > 0); end++) {
		if (*end == '{' || *end == '}')
			braced = *end == '{';
		else if (!braced)
			depth += (*end == '(') - (*end == ')');
	}
	return end - text;
}

int pmr_metrics_split(const char *text, pmr_item_fn *each, void *context, struct pmr_error *error)
{
	if (!text[strspn(text, PMR_BLANKS ",")])
		return pmr_fail(error, EINVAL, "no metric is given; see 'pmuring list --metrics'");
	while (*(text += strspn(text, PMR_BLANKS ","))) {
		size_t length = item_length(text);
		char *item = pmr_text_trim(text, length);
		int err = item ? each(context, item, error) : pmr_no_memory(error);

		free(item);
		if (err)
			return err;
		text += length;
	}
	return 0;
}

static int add_list(struct pmr_binder *binder, const char *text, struct pmr_error *error)
{
	struct pmr_selection before = *binder->selection;
	int err = pmr_metrics_split(text, pmr_metric_add, binder, error);

	if (err)
		pmr_selection_truncate(binder->selection, before.nr_columns, before.nr_metrics);
	return err;
}

int pmr_metrics_add(struct pmr_resolver *resolver, struct pmr_selection *selection,
		    const char *text, struct pmr_error *error)
{
	return add_list(&(struct pmr_binder){ resolver, selection }, text, error);
}

int pmr_metrics_add_recorded(struct pmr_run *run, const char *text, struct pmr_error *error)
{
	struct pmr_binder binder = { .selection = &run->selection, .recorded = true };
	int err = pmr_resolver_new(&binder.resolver, &run->machine, NULL, NULL, error);

	if (err)
		return err;
	err = add_list(&binder, text, error);
	pmr_resolver_free(binder.resolver);
	return err;
}

int pmr_metrics_add_default(struct pmr_resolver *resolver, struct pmr_selection *selection,
			    struct pmr_error *error)
{
	static const struct {
		const char *name;
		int (*add)(struct pmr_resolver *resolver, struct pmr_selection *selection,
			   const char *text, struct pmr_error *error);
	} defaults[] = {
		{ "cycles", pmr_events_add }, { "instructions", pmr_events_add },
		{ "ipc", pmr_metrics_add },   { "ghz", pmr_metrics_add },
		{ "busy", pmr_metrics_add },
	};

	/* APERF and MPERF alone would give a table that hides what is missing. */
	if (!pmr_machine_has_core_pmu(resolver->machine))
		return pmr_machine_no_pmu(resolver->machine, error);
	for (unsigned int i = 0; i < ARRAY_SIZE(defaults); i++) {
		struct pmr_selection before = *selection;
		struct pmuring_refusal why;
		int err = defaults[i].add(resolver, selection, defaults[i].name, error);

		if (err == -ENOMEM)
			return err;
		if (!err && pmr_selection_fit(resolver->machine, selection, &why))
			pmr_selection_truncate(selection, before.nr_columns, before.nr_metrics);
	}
	if (!selection->nr_events)
		return pmr_fail(error, ENODEV,
				"this machine has no core counters; 'pmuring doctor' says why");
	return 0;
}
