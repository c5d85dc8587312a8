// SPDX-License-Identifier: MIT
/* This file tries the recipes of a built-in metric in turn, and adds the columns of one. */
#include <stdio.h>

#include "core.h"
#include "event_check.h"
#include "events/names.h"
#include "recipes.h"
#include "run/formula.h"

/* An attempt is one recipe, tried on one core PMU. */
struct attempt {
	struct pmr_binder *binder;
	u32 unit;
	bool any_thread;
};

/* Only an unknown CPU borrows recipes: Cannon Lake has Skylake's names, but wider vectors. */
static u64 binder_design(const struct pmr_binder *binder, u32 unit)
{
	const struct pmr_machine *machine = binder->resolver->machine;
	u32 core_type = unit == PMURING_NONE ? 0 : machine->units[unit].core_type;
	u64 design = pmr_design_of(&machine->model, core_type);

	if (pmr_design_is_known(design))
		return design;
	return pmr_design_of(&binder->resolver->sets[0].model, core_type);
}

static const struct pmr_metric_event *metric_event_find(const char *name, u64 designs)
{
	for (const struct pmr_metric_event *found = pmr_metric_events; found->name; found++)
		if (found->designs & designs && !strcmp(found->name, name))
			return found;
	return NULL;
}

static bool metric_event_encode(const struct attempt *attempt, const char *name, u32 unit,
				struct pmuring_event *event)
{
	struct pmr_offer offer = pmr_machine_offer(attempt->binder->resolver->machine, unit);
	const struct pmr_metric_event *listed;
	struct pmuring_refusal why;

	if (!offer.rules || !offer.rules->core)
		return false;
	listed = metric_event_find(name, binder_design(attempt->binder, unit));
	if (!listed)
		return false;
	*event = (struct pmuring_event){
		.unit = unit,
		.box = PMURING_NONE,
		.config = listed->config | PMR_SEL_RINGS | (attempt->any_thread ? PMR_SEL_ANY : 0),
	};
	return !pmr_event_check(&offer, event, &why);
}

/* As with a name that the user types, one column counts it on each type of core that has it. */
static int metric_event_column(struct attempt *attempt, const char *name, struct pmr_error *error)
{
	const struct pmr_machine *machine = attempt->binder->resolver->machine;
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
		wanted.nr_events += metric_event_encode(attempt, name, unit,
							&events[wanted.nr_events]);
	return wanted.nr_events ? pmr_input_column(attempt->binder, &wanted, error) : -ENOENT;
}

static bool column_serves(const struct attempt *attempt, unsigned int column)
{
	const struct pmr_selection *selection = attempt->binder->selection;

	for (unsigned int i = 0; i < selection->nr_events; i++) {
		u32 unit = selection->events[i].unit;

		if (selection->event_column[i] == column &&
		    (unit == attempt->unit ||
		     !pmr_unit_is_core(attempt->binder->resolver->machine, unit)))
			return true;
	}
	return false;
}

/* Asked for a name that is not built in, the resolver would read every list to find it. */
static bool needs_no_list(struct pmr_binder *binder, const char *name, struct pmr_error *error)
{
	struct pmr_walk walk = { binder->resolver, name, .error = error };

	return strpbrk(name, "/:") || pmr_names_walk(&walk, PMR_ORIGIN_BUILT_IN) > 0;
}

/* A recipe's names are never matched with labels, since a label could stand for any event. */
static int bind_input(void *context, const char *name, struct pmr_error *error)
{
	struct attempt *attempt = context;
	int column = -ENOENT;

	/* Without ref-cycles, the next recipe uses MPERF. A capture has whichever was counted. */
	if (!attempt->binder->recorded && !strcmp(name, "ref-cycles") &&
	    (attempt->binder->resolver->machine->flags & PMR_MACHINE_PREFER_MPERF))
		return -ENOENT;
	if (metric_event_find(name, ~0ULL))
		column = metric_event_column(attempt, name, error);
	else if (needs_no_list(attempt->binder, name, error))
		column = pmr_input_resolve(attempt->binder, name, error);
	return column < 0 || column_serves(attempt, column) ? column : -ENOENT;
}

/* A model with no CPUs is taken to have Hyper-Threading on, as its rules assume too. */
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

/* Takes the first recipe that can be counted, and with @must_fit that also fits beside the rest. */
static int recipes_try(struct pmr_binder *binder, const struct pmr_builtin *builtin, u32 unit,
		       bool must_fit, char **formula, struct pmr_error *error)
{
	const struct pmr_machine *machine = binder->resolver->machine;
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

int pmr_recipe_choose(struct pmr_binder *binder, const struct pmr_builtin *builtin, u32 unit,
		      char **formula, struct pmr_error *error)
{
	int err = recipes_try(binder, builtin, unit, true, formula, error);

	/* A selection that does not fit is refused later, with the passes that would. */
	return err == -ENOENT ? recipes_try(binder, builtin, unit, false, formula, error) : err;
}
