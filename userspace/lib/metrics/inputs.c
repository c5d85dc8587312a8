// SPDX-License-Identifier: MIT
/* This file gives a metric's input a column: one that counts it already, or a new hidden one. */
#include "base/text.h"
#include "core.h"
#include "events/decode.h"
#include "events/message.h"
#include "inputs.h"

static bool events_equal(const struct pmr_machine *machine, const struct pmuring_event *a,
			 const struct pmuring_event *b)
{
	return pmr_event_same(machine, a, b) && a->box == b->box &&
	       !((a->config ^ b->config) & PMR_SEL_RINGS);
}

/* Returns whether a column is the sum of just the events that @wanted has. */
static bool column_counts(const struct pmr_binder *binder, unsigned int column,
			  const struct pmr_selection *wanted)
{
	const struct pmr_selection *selection = binder->selection;
	unsigned int matched = 0;

	for (unsigned int i = 0, j; i < selection->nr_events; i++) {
		if (selection->event_column[i] != column)
			continue;
		for (j = 0; j < wanted->nr_events; j++)
			if (events_equal(binder->resolver->machine, &selection->events[i],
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

/* Another column's label may have taken the name, which then gets a number. */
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
		pmr_append(error->text, "%s %s", i ? "," : "", selection->columns[i].name);
	return -ENOENT;
}

int pmr_input_column(struct pmr_binder *binder, const struct pmr_selection *wanted,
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

int pmr_input_resolve(struct pmr_binder *binder, const char *event, struct pmr_error *error)
{
	struct pmr_selection wanted = {};
	int column = pmr_event_add(binder->resolver, &wanted, event, true, error);

	if (column >= 0)
		column = pmr_input_column(binder, &wanted, error);
	else if (binder->recorded && column != -ENOMEM)
		column = fail_not_recorded(binder->selection, event, error);
	pmr_selection_free(&wanted);
	return column;
}

/* perf's metrics, pmuring's columns and plain English have these words for a row's length. */
#define LENGTH_WORDS "time duration_time duration elapsed seconds interval time_ns dt_ns"

/*
 * In a live run a hidden column is not taken by its name: a built-in may count that event on
 * only some types of core.
 */
int pmr_input_bind(void *context, const char *name, struct pmr_error *error)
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
	if (pmr_is_among(name, LENGTH_WORDS))
		return pmr_fail(
			error, ENOENT,
			"no event is named '%s'; did you mean dt, the row's length in seconds?",
			name);
	/* The resolver would take "read", or the "ref" of ref-cycles, for perf's rNNN. */
	if (strspn(name, "rR") == 1 && name[1] && !name[1 + strspn(name + 1, "abcdefABCDEF")])
		return pmr_fail(error, ENOENT, "no event is named '%s'; for a raw event write r0%s",
				name, name + 1);
	return pmr_input_resolve(binder, name, error);
}
