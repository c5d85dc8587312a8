// SPDX-License-Identifier: MIT
/* Adding events to a selection, and whether they fit. */
#include <stdlib.h>

#include "meaning.h"
#include "base/text.h"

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
		      struct pmr_meaning *meaning, bool hidden, struct pmr_error *error)
{
	struct pmr_column column = { meaning->label, source_text(resolver, meaning), hidden,
				     meaning->all_cores };
	struct pmuring_event events[PMR_MAX_PARTS];
	int ret;

	if (!column.source)
		return pmr_no_memory(error);
	for (unsigned int i = 0; i < meaning->nr_parts; i++)
		events[i] = meaning->parts[i].event;
	ret = pmr_column_append(selection, column, events, meaning->nr_parts, error);
	free(column.source);
	return ret;
}

int pmr_event_add(struct pmr_resolver *resolver, struct pmr_selection *selection, const char *text,
		  bool hidden, struct pmr_error *error)
{
	struct pmr_meaning meaning;
	int column, err;

	err = pmr_event_resolve(resolver, text, &meaning, error);
	if (err)
		return err;
	column = pmr_column_find(selection, meaning.label);
	if (column < 0) {
		pmr_meaning_notices(resolver, text, &meaning, hidden, error);
		return column_add(resolver, selection, &meaning, hidden, error);
	}
	if (!column_means(selection, column, &meaning))
		return pmr_fail(error, EEXIST,
				"two different events are called %s: give one another name=",
				meaning.label);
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
