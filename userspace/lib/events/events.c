// SPDX-License-Identifier: MIT
/* This file makes a column of a selection for each event that the user names. */
#include "events.h"
#include "message.h"
#include "resolve.h"
#include "split.h"

static bool column_means(const struct pmr_selection *selection, unsigned int column,
			 const struct pmr_resolved *resolved)
{
	unsigned int part = 0;

	for (unsigned int i = 0; i < selection->nr_events; i++)
		if (selection->event_column[i] == column &&
		    (part == resolved->nr_parts ||
		     memcmp(&selection->events[i], &resolved->parts[part++].event,
			    sizeof(*selection->events)) != 0))
			return false;
	return part == resolved->nr_parts;
}

static int column_add(const struct pmr_resolver *resolver, struct pmr_selection *selection,
		      struct pmr_resolved *resolved, bool hidden, struct pmr_error *error)
{
	char source[PMR_TEXT_SIZE] = "";
	const struct pmr_column column = { resolved->label, source, hidden, resolved->all_cores };
	struct pmuring_event events[PMR_MAX_PARTS];

	for (unsigned int i = 0; i < resolved->nr_parts; i++) {
		const struct pmr_event_part *part = &resolved->parts[i];

		events[i] = part->event;
		if (i && !strcmp(pmr_part_source(part), pmr_part_source(part - 1)))
			continue;
		pmr_append(source, "%s", i ? ", " : "");
		pmr_part_source_append(source, resolver, part);
	}
	return pmr_column_append(selection, column, events, resolved->nr_parts, error);
}

int pmr_event_add(struct pmr_resolver *resolver, struct pmr_selection *selection, const char *text,
		  bool hidden, struct pmr_error *error)
{
	struct pmr_resolved resolved;
	int column, err = pmr_event_resolve(resolver, text, &resolved, error);

	if (err)
		return err;
	column = pmr_column_find(selection, resolved.label);
	if (column < 0) {
		pmr_event_notices(resolver, text, &resolved, hidden, error);
		return column_add(resolver, selection, &resolved, hidden, error);
	}
	if (!column_means(selection, column, &resolved))
		return pmr_fail(error, EEXIST,
				"two different events are called %s: give one another name=",
				resolved.label);
	selection->columns[column].hidden &= hidden;
	return column;
}

struct addition {
	struct pmr_resolver *resolver;
	struct pmr_selection *selection;
	unsigned int count;
};

static int one_add(void *context, const char *event, struct pmr_error *error)
{
	struct addition *addition = context;
	int column;

	/* Repeats add no column, but each takes time. */
	if (++addition->count > 4 * PMURING_MAX_EVENTS)
		return pmr_fail(error, E2BIG, "the list has more than the limit of %d events",
				4 * PMURING_MAX_EVENTS);
	column = pmr_event_add(addition->resolver, addition->selection, event, false, error);
	return column < 0 ? column : 0;
}

int pmr_events_add(struct pmr_resolver *resolver, struct pmr_selection *selection, const char *list,
		   struct pmr_error *error)
{
	struct addition addition = { resolver, selection };
	unsigned int before = selection->nr_columns;
	bool hidden[PMURING_MAX_EVENTS];
	int err;

	for (unsigned int i = 0; i < before; i++)
		hidden[i] = selection->columns[i].hidden;
	err = pmr_events_split(list, one_add, &addition, error);
	if (!err)
		return 0;
	pmr_selection_truncate(selection, before, selection->nr_metrics);
	for (unsigned int i = 0; i < before; i++)
		selection->columns[i].hidden = hidden[i];
	return err;
}
