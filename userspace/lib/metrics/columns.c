// SPDX-License-Identifier: MIT
#include <strings.h>

#include "columns.h"
#include "core.h"
#include "events/names.h"
#include "run/formula.h"
#include "base/text.h"

/* One recipe, tried on one core PMU. */
struct attempt {
	struct pmr_binder *binder;
	u32 unit;
	bool any_thread;
};

static const struct pmr_machine *binder_machine(const struct pmr_binder *binder)
{
	return pmr_resolver_machine(binder->resolver);
}

static bool events_equal(const struct pmr_machine *machine, const struct pmuring_event *a,
			 const struct pmuring_event *b)
{
	return pmr_event_same(machine, a, b) && a->box == b->box &&
	       !((a->config ^ b->config) & PMR_SEL_RINGS);
}

/* Whether a column is the sum of just the events that @wanted has. */
static bool column_counts(const struct pmr_binder *binder, unsigned int column,
			  const struct pmr_selection *wanted)
{
	const struct pmr_selection *selection = binder->selection;
	unsigned int matched = 0;

	for (unsigned int i = 0, j; i < selection->nr_events; i++) {
		if (selection->event_column[i] != column)
			continue;
		for (j = 0; j < wanted->nr_events; j++)
			if (events_equal(binder_machine(binder), &selection->events[i],
					 &wanted->events[j]))
				break;
		if (j == wanted->nr_events)
			return false;
		matched++;
	}
	return matched == wanted->nr_events;
}

/* A stored formula finds its columns by name, so the name must survive being put in braces. */
static bool name_spellable(const char *name)
{
	return *name && !strchr(name, '}') && !strchr(PMR_BLANKS, *name) &&
	       !strchr(PMR_BLANKS, name[strlen(name) - 1]);
}

/* A label may have taken the event's own name. */
static char *name_unused(const struct pmr_selection *selection, const char *name)
{
	char *unused = strdup(name);

	for (unsigned int i = 2; unused && pmr_column_find(selection, unused) >= 0; i++) {
		free(unused);
		if (asprintf(&unused, "%s#%u", name, i) < 0)
			return NULL;
	}
	return unused;
}

static int column_append(struct pmr_selection *selection, const struct pmr_selection *wanted,
			 struct pmr_error *error)
{
	struct pmr_column column = *wanted->columns;
	int ret;

	column.hidden = true;
	column.name = name_unused(selection, name_spellable(column.name) ? column.name : "input");
	if (!column.name)
		return pmr_no_memory(error);
	ret = pmr_column_append(selection, column, wanted->events, wanted->nr_events, error);
	free(column.name);
	if (ret == -E2BIG)
		pmr_fail(error, E2BIG, "a run can count at most %d events", PMURING_MAX_EVENTS);
	return ret;
}

static int fail_not_recorded(const struct pmr_selection *selection, const char *name,
			     struct pmr_error *error)
{
	pmr_fail(error, ENOENT, "the capture does not have '%s'; it has", name);
	for (unsigned int i = 0; i < selection->nr_columns; i++)
		pmr_fail(error, ENOENT, "%s%s %s", error->text, i ? "," : "",
			 selection->columns[i].name);
	return -ENOENT;
}

/* The column that counts what @wanted's one column does. */
static int column_for(struct pmr_binder *binder, const struct pmr_selection *wanted,
		      struct pmr_error *error)
{
	struct pmr_selection *selection = binder->selection;

	for (unsigned int i = 0; i < selection->nr_columns; i++) {
		const char *name = selection->columns[i].name;

		if (column_counts(binder, i, wanted) && name_spellable(name) &&
		    pmr_column_find(selection, name) == (int)i) {
			selection->columns[i].all_types |= wanted->columns->all_types;
			return i;
		}
	}
	if (binder->recorded)
		return fail_not_recorded(selection, wanted->columns->name, error);
	return column_append(selection, wanted, error);
}

static int column_resolve(struct pmr_binder *binder, const char *name, struct pmr_error *error)
{
	struct pmr_selection wanted = {};
	int column = pmr_event_add(binder->resolver, &wanted, name, true, error);

	if (column >= 0)
		column = column_for(binder, &wanted, error);
	else if (binder->recorded && column != -ENOMEM)
		column = fail_not_recorded(binder->selection, name, error);
	pmr_selection_free(&wanted);
	return column;
}

/* What perf's metrics, pmuring's columns and plain English call a row's length. */
static bool means_length(const char *name)
{
	static const char *const words[] = { "time",	"duration_time", "duration", "elapsed",
					     "seconds", "interval",	 "time_ns",  "dt_ns" };

	for (unsigned int i = 0; i < ARRAY_SIZE(words); i++)
		if (!strcasecmp(name, words[i]))
			return true;
	return false;
}

/*
 * In a live run a hidden column is not taken by its name: a built-in may count that event on
 * only some types of core.
 */
int pmr_bind_event(void *context, const char *name, struct pmr_error *error)
{
	struct pmr_binder *binder = context;
	const struct pmr_selection *selection = binder->selection;
	int found = -ENOENT, other = -ENOENT;

	for (unsigned int i = 0; i < selection->nr_columns; i++) {
		const struct pmr_column *column = &selection->columns[i];

		if ((column->hidden && !binder->recorded) || strcasecmp(column->name, name))
			continue;
		if (!strcmp(column->name, name))
			return i;
		other = found;
		found = i;
	}
	if (other >= 0 && strcmp(selection->columns[other].name, selection->columns[found].name))
		return pmr_fail(error, EINVAL, "'%s' could be '%s' or '%s'; match the letter case",
				name, selection->columns[other].name,
				selection->columns[found].name);
	if (found >= 0)
		return found;
	if (means_length(name))
		return pmr_fail(
			error, ENOENT,
			"no event is named '%s'; did you mean dt, the row's length in seconds?",
			name);
	/* The resolver would take "read", or the "ref" of ref-cycles, for perf's rNNN. */
	if (strspn(name, "rR") == 1 && name[1] && !name[1 + strspn(name + 1, "abcdefABCDEF")])
		return pmr_fail(error, ENOENT, "no event is named '%s'; for a raw event write r0%s",
				name, name + 1);
	return column_resolve(binder, name, error);
}

/* Only a CPU that we do not know borrows: Cannon Lake has Skylake's names, but wider vectors. */
static u64 binder_design(const struct pmr_binder *binder, u32 unit)
{
	const struct pmr_machine *machine = binder_machine(binder);
	u32 core_type = unit == PMURING_NONE ? 0 : machine->units[unit].core_type;
	u64 design = pmr_design_of(&machine->model, core_type);

	if (pmr_design_is_known(design))
		return design;
	return pmr_design_of(pmr_resolver_model(binder->resolver), core_type);
}

static const struct pmr_ingredient *ingredient_find(const char *name, u64 designs)
{
	for (const struct pmr_ingredient *found = pmr_ingredients; found->name; found++)
		if (found->designs & designs && !strcmp(found->name, name))
			return found;
	return NULL;
}

static bool ingredient_encode(const struct attempt *attempt, const char *name, u32 unit,
			      struct pmuring_event *event)
{
	struct pmr_offer offer = pmr_machine_offer(binder_machine(attempt->binder), unit);
	const struct pmr_ingredient *ingredient;
	struct pmuring_refusal why;

	if (!offer.rules || !offer.rules->core)
		return false;
	ingredient = ingredient_find(name, binder_design(attempt->binder, unit));
	if (!ingredient)
		return false;
	*event = (struct pmuring_event){
		.unit = unit,
		.box = PMURING_NONE,
		.config = ingredient->config | PMR_SEL_RINGS |
			  (attempt->any_thread ? PMR_SEL_ANY : 0),
	};
	return !pmr_event_check(&offer, event, &why);
}

/* As with a name that the user types, one column counts it on each type of core that has it. */
static int column_of_ingredient(struct attempt *attempt, const char *name, struct pmr_error *error)
{
	const struct pmr_machine *machine = binder_machine(attempt->binder);
	struct pmuring_event events[PMR_MAX_CORE_TYPES];
	char label[PMR_MAX_EVENT_TEXT];
	struct pmr_column column = { .name = label,
				     .source = "built-in metric",
				     .all_types = true };
	struct pmr_selection wanted = { .columns = &column, .nr_columns = 1, .events = events };

	if (attempt->any_thread)
		snprintf(label, sizeof(label), "cpu/%s,any/", name);
	else
		snprintf(label, sizeof(label), "%s", name);
	for (u32 unit = 0; unit < machine->nr_units && wanted.nr_events < ARRAY_SIZE(events);
	     unit++)
		wanted.nr_events += ingredient_encode(attempt, name, unit,
						      &events[wanted.nr_events]);
	return wanted.nr_events ? column_for(attempt->binder, &wanted, error) : -ENOENT;
}

static bool column_serves(const struct attempt *attempt, unsigned int column)
{
	const struct pmr_selection *selection = attempt->binder->selection;
	const struct pmuring_unit *units = binder_machine(attempt->binder)->units;

	for (unsigned int i = 0; i < selection->nr_events; i++) {
		u32 unit = selection->events[i].unit;

		if (selection->event_column[i] == column &&
		    (unit == attempt->unit || !(units[unit].flags & PMURING_UNIT_CORE_PMU)))
			return true;
	}
	return false;
}

static int name_found(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	return 1;
}

/* Asked for a name that is not built in, the resolver would read every list to find it. */
static bool needs_no_list(struct pmr_binder *binder, const char *name, struct pmr_error *error)
{
	struct pmr_walk walk = { binder->resolver, name, name_found, NULL, error };

	return strpbrk(name, "/:") || pmr_names_walk(&walk, PMR_ORIGIN_BUILT_IN) > 0;
}

/* A recipe's names are never labels, which could stand for any event. */
static int bind_input(void *context, const char *name, struct pmr_error *error)
{
	struct attempt *attempt = context;
	int column = -ENOENT;

	/* The next recipe then uses MPERF. A capture has whichever was counted. */
	if (!attempt->binder->recorded && !strcmp(name, "ref-cycles") &&
	    (binder_machine(attempt->binder)->flags & PMR_MACHINE_PREFER_MPERF))
		return -ENOENT;
	if (ingredient_find(name, ~0ULL))
		column = column_of_ingredient(attempt, name, error);
	else if (needs_no_list(attempt->binder, name, error))
		column = column_resolve(attempt->binder, name, error);
	return column < 0 || column_serves(attempt, column) ? column : -ENOENT;
}

/* A model alone is taken to have siblings, as its rules are. */
static bool machine_has_siblings(const struct pmr_machine *machine)
{
	for (unsigned int i = 0; i < machine->nr_cpus; i++)
		for (unsigned int j = 0; machine->cpus[i].online && j < i; j++)
			if (machine->cpus[j].online &&
			    machine->cpus[i].domain[PMURING_SCOPE_CORE] ==
				    machine->cpus[j].domain[PMURING_SCOPE_CORE])
				return true;
	return !machine->nr_cpus;
}

/* Takes the first recipe that can be counted: if @must_fit, beside all that is selected so far. */
static int recipes_try(struct pmr_binder *binder, const struct pmr_builtin *builtin, u32 unit,
		       bool must_fit, char **formula, struct pmr_error *error)
{
	const struct pmr_machine *machine = binder_machine(binder);
	unsigned int nr_columns = binder->selection->nr_columns;
	struct pmr_error quiet = {};

	for (const struct pmr_recipe *recipe = builtin->recipes; recipe->formula; recipe++) {
		struct attempt attempt = { binder, unit };
		struct pmr_formula *compiled;
		struct pmuring_refusal why;
		int err;

		if (!(recipe->designs & binder_design(binder, unit)))
			continue;
		attempt.any_thread = recipe->whole_core && machine_has_siblings(machine);
		err = pmr_formula_compile(recipe->formula, machine, bind_input, &attempt, &compiled,
					  &quiet);
		if (!err && (!must_fit || !pmr_selection_fit(machine, binder->selection, &why))) {
			*formula = pmr_formula_respell(compiled, recipe->formula,
						       binder->selection);
			pmr_formula_free(compiled);
			return *formula ? 0 : pmr_no_memory(error);
		}
		pmr_formula_free(compiled);
		pmr_selection_truncate(binder->selection, nr_columns,
				       binder->selection->nr_metrics);
		if (err == -ENOMEM || err == -E2BIG)
			return pmr_fail(error, -err, "%s", quiet.text);
	}
	return -ENOENT;
}

int pmr_bind_builtin(struct pmr_binder *binder, const struct pmr_builtin *builtin, u32 unit,
		     char **formula, struct pmr_error *error)
{
	int err = recipes_try(binder, builtin, unit, true, formula, error);

	/* A selection that does not fit is refused later, with the passes that would. */
	return err == -ENOENT ? recipes_try(binder, builtin, unit, false, formula, error) : err;
}
