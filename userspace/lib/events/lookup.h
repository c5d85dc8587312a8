/* SPDX-License-Identifier: MIT */
/* A lookup fills in the events that a name or a raw word means, on the units asked for. */
#ifndef PMURING_EVENTS_LOOKUP_H
#define PMURING_EVENTS_LOOKUP_H

#include "syntax.h"
#include "walk.h"

struct pmr_event_part {
	struct pmuring_event event;
	char name[PMR_NAME_SIZE]; /* It has its origin's spelling, and is empty if raw. */
	const char *description;
	const struct pmr_name_set *set; /* This is NULL unless a list or libpfm4 gave it. */
	const struct pmr_entry *entry; /* This is NULL unless a list gave it. */
};

/* This is what one event string means. Its strings last as long as the resolver. */
struct pmr_resolved {
	/* The parts are added up. On a hybrid, each type of core has its own. */
	struct pmr_event_part parts[PMR_MAX_PARTS];
	unsigned int nr_parts;
	char label[PMR_MAX_EVENT_TEXT + 1]; /* This is its name=, or else the event as typed. */
	bool all_cores; /* It named no type of core. */
};

/* This says which units an event string speaks of. */
struct pmr_target {
	enum {
		PMR_TARGET_ANY,
		PMR_TARGET_CORES,
		PMR_TARGET_UNIT
	} kind;
	u32 unit;
	u32 box;
};

struct pmr_lookup {
	struct pmr_resolver *resolver;
	const struct pmr_machine *machine;
	const char *text; /* Notices quote this, which is the whole event string. */
	struct pmr_target target;
	struct pmr_resolved *resolved;
	struct pmr_error *error;
};

/* Starts a lookup on any unit. */
#define PMR_LOOKUP(resolver, text, resolved, error) \
	((struct pmr_lookup){                       \
		resolver, (resolver)->machine, text, { .box = PMURING_NONE }, resolved, error })

/* Fills in the parts for a name. If it is unknown, this returns -ENOENT and sets no text. */
int pmr_lookup_find(struct pmr_lookup *lookup, const char *name);

/* Does the same, but says why a name is unknown. */
int pmr_lookup_name(struct pmr_lookup *lookup, const char *name);

/*
 * Makes a part from a raw word for each unit of the target. Unless the word is a @whole control
 * word or has a privilege bit, a core's part counts in user and kernel mode.
 */
int pmr_lookup_raw(struct pmr_lookup *lookup, u64 word, bool whole);

/* Returns where a part came from: a file, "libpfm4", "built in" or "raw". */
const char *pmr_part_source(const struct pmr_event_part *part);

/* Appends that, and whether the part is borrowed or unverified. */
void pmr_part_source_append(char *text, const struct pmr_resolver *resolver,
			    const struct pmr_event_part *part);

#endif /* PMURING_EVENTS_LOOKUP_H */
