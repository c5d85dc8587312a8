// SPDX-License-Identifier: MIT
/* Adding events to a selection, and whether they fit. */
#include <stdlib.h>

#include "meaning.h"
#include "base/text.h"

/* The column of this name, or the number of columns. */
static unsigned int column_find(const struct pmr_selection *selection, const char *name)
{
	unsigned int column = 0;

	while (column < selection->nr_columns && strcmp(selection->columns[column].name, name) != 0)
		column++;
	return column;
}

static bool column_means(const struct pmr_selection *selection, unsigned int column,
			 const struct pmr_meaning *meaning)
{
	unsigned int part = 0;

	for (unsigned int i = 0; i < selection->nr_events; i++)
		if (selection->event_column[i] == column &&
		    (part == meaning->nr_parts ||
		     memcmp(&selection->events[i], &meaning->parts[part++].event,
			    sizeof(*selection->events)) != 0))
			return false;
	return part == meaning->nr_parts;
}

static int room_make(struct pmr_selection *selection, unsigned int more)
{
	size_t events = selection->nr_events + more;
	void *array;

	array = reallocarray(selection->columns, selection->nr_columns + 1,
			     sizeof(*selection->columns));
	if (!array)
		return -ENOMEM;
	selection->columns = array;
	array = reallocarray(selection->events, events, sizeof(*selection->events));
	if (!array)
		return -ENOMEM;
	selection->events = array;
	array = reallocarray(selection->event_column, events, sizeof(*selection->event_column));
	if (!array)
		return -ENOMEM;
	selection->event_column = array;
	return 0;
}

static char *source_text(const struct pmr_resolver *resolver, const struct pmr_meaning *meaning)
{
	char *text = NULL;
	size_t size;
	FILE *stream = open_memstream(&text, &size);

	if (!stream)
		return NULL;
	for (unsigned int i = 0; i < meaning->nr_parts; i++) {
		if (i && !strcmp(meaning->parts[i].source, meaning->parts[i - 1].source))
			continue;
		fputs(i ? ", " : "", stream);
		pmr_part_source_print(stream, resolver, &meaning->parts[i]);
	}
	return pmr_text_close(stream, &text);
}

static int column_add(const struct pmr_resolver *resolver, struct pmr_selection *selection,
		      const struct pmr_meaning *meaning, bool hidden, struct pmr_error *error)
{
	struct pmr_column column = { .hidden = hidden, .all_types = meaning->all_cores };

	if (selection->nr_events + meaning->nr_parts > PMURING_MAX_EVENTS)
		return pmr_fail(error, E2BIG,
				"one run counts at most %d events: count the rest in another",
				PMURING_MAX_EVENTS);
	column.name = strdup(meaning->label);
	column.source = source_text(resolver, meaning);
	if (!column.name || !column.source || room_make(selection, meaning->nr_parts)) {
		free(column.name);
		free(column.source);
		return pmr_no_memory(error);
	}
	for (unsigned int i = 0; i < meaning->nr_parts; i++) {
		selection->events[selection->nr_events] = meaning->parts[i].event;
		selection->event_column[selection->nr_events++] = selection->nr_columns;
	}
	selection->columns[selection->nr_columns] = column;
	return (int)selection->nr_columns++;
}

int pmr_event_add(struct pmr_resolver *resolver, struct pmr_selection *selection, const char *text,
		  bool hidden, struct pmr_error *error)
{
	struct pmr_meaning meaning;
	unsigned int column;
	int err;

	err = pmr_event_resolve(resolver, text, &meaning, error);
	if (err)
		return err;
	column = column_find(selection, meaning.label);
	if (column == selection->nr_columns) {
		pmr_meaning_notices(resolver, text, &meaning, hidden, error);
		return column_add(resolver, selection, &meaning, hidden, error);
	}
	if (!column_means(selection, column, &meaning))
		return pmr_fail(error, EEXIST,
				"two different events are called %s: give one another name=",
				meaning.label);
	selection->columns[column].hidden &= hidden;
	return (int)column;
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
	pmr_selection_truncate(selection, before);
	for (unsigned int i = 0; i < before; i++)
		selection->columns[i].hidden = hidden[i];
	return err;
}

void pmr_selection_truncate(struct pmr_selection *selection, unsigned int nr_columns)
{
	while (selection->nr_columns > nr_columns) {
		struct pmr_column *column = &selection->columns[--selection->nr_columns];

		free(column->name);
		free(column->source);
	}
	while (selection->nr_events &&
	       selection->event_column[selection->nr_events - 1] >= nr_columns)
		selection->nr_events--;
}

static bool share_box(const struct pmuring_event *event, const struct pmuring_event *place)
{
	return event->unit == place->unit &&
	       (event->box == PMURING_NONE || event->box == place->box);
}

/* Whether the box that event @first names can count all that is asked of it. */
static int box_fit(const struct pmr_machine *machine, const struct pmr_selection *selection,
		   unsigned int first, struct pmuring_refusal *why)
{
	const struct pmuring_event *events = selection->events, *place = &events[first];
	struct pmr_offer offer = pmr_machine_offer(machine, place->unit);
	struct pmr_placement placements[PMR_MAX_BOX_EVENTS];
	u16 which[PMURING_MAX_EVENTS];
	unsigned int count = 0;

	for (unsigned int i = 0; i < selection->nr_events; i++) {
		if (i < first && share_box(&events[i], place) && events[i].box == place->box)
			return 0;
		if (share_box(&events[i], place))
			which[count++] = i;
	}
	why->unit = place->unit;
	why->box = place->box;
	if (offer.rules)
		return pmr_assign(&offer, events, which, count, placements, why);
	why->reason = PMURING_REASON_NO_UNIT;
	why->event = first;
	return -ENODEV;
}

int pmr_selection_fit(const struct pmr_machine *machine, const struct pmr_selection *selection,
		      struct pmuring_refusal *why)
{
	int err = 0;

	*why = (struct pmuring_refusal){ .event = PMURING_NONE,
					 .other = PMURING_NONE,
					 .cpu = PMURING_NONE };
	for (unsigned int i = 0; !err && i < selection->nr_events; i++)
		err = box_fit(machine, selection, i, why);
	return err;
}
