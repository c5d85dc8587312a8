/* SPDX-License-Identifier: MIT */
/* What one event string means on a machine. */
#ifndef PMURING_EVENTS_MEANING_H
#define PMURING_EVENTS_MEANING_H

#include "names.h"

#define PMR_TSX_COUNTER3 "counter 3 is left out, because TSX would corrupt it on this CPU"

struct pmr_part {
	struct pmuring_event event;
	char name[PMR_NAME_SIZE]; /* as its source spells it; empty for a raw event */
	const char *description;
	const char *source;
	const struct pmr_catalog *catalog; /* NULL unless it is from a list or libpfm4 */
	const struct pmr_entry *entry; /* or NULL */
};

/* Its strings last as long as the resolver. */
struct pmr_meaning {
	struct pmr_part parts[PMR_MAX_PARTS]; /* summed; on a hybrid, one to a type of core */
	unsigned int nr_parts;
	char label[PMR_MAX_EVENT_TEXT + 1]; /* its name=, or else the event as typed */
	bool all_cores; /* it named no type of core */
};

/* Which units an event string speaks of. */
struct pmr_target {
	enum {
		PMR_TARGET_ANY,
		PMR_TARGET_CORES,
		PMR_TARGET_UNIT
	} kind;
	u32 unit;
	u32 box;
};

/* An event string on its way to a meaning. */
struct pmr_reading {
	struct pmr_resolver *resolver;
	const struct pmr_machine *machine;
	const char *text;
	struct pmr_target target;
	struct pmr_meaning *meaning;
	struct pmr_error *error;
};

/* What follows an event: perf's :u and :k, and the :c1:e1 of Intel's metrics and of libpfm4. */
struct pmr_modifiers {
	u64 rings;
	struct {
		const char *field;
		u64 value;
	} fields[6];
	unsigned int nr_fields;
};

static inline bool pmr_is_source(const struct pmr_rules *rules)
{
	return rules == &pmr_msr_rules || rules == &pmr_cstate_core_rules ||
	       rules == &pmr_cstate_pkg_rules;
}

/* Every part has passed pmr_event_check(). The error's text begins with the event. */
int pmr_event_resolve(struct pmr_resolver *resolver, const char *text, struct pmr_meaning *meaning,
		      struct pmr_error *error);

/* Tells of borrowed names, of core types that lack the event, and of a label that misleads. */
void pmr_meaning_notices(struct pmr_resolver *resolver, const char *text,
			 const struct pmr_meaning *meaning, bool hidden, struct pmr_error *error);

/* Says where a part came from, and whether it is borrowed or unverified. */
void pmr_part_source_print(FILE *stream, const struct pmr_resolver *resolver,
			   const struct pmr_part *part);

/* Calls @each for the events of what -e takes, with its @FILEs read and its {groups} opened. */
int pmr_events_split(const char *list,
		     int (*each)(void *context, const char *event, struct pmr_error *error),
		     void *context, struct pmr_error *error);

/* Puts the cause and cure of pmr_event_check()'s refusal into @error, and returns an errno. */
int pmr_event_refuse(const struct pmr_machine *machine, const struct pmuring_event *event,
		     const struct pmuring_refusal *why, struct pmr_error *error);

/* Fills in the parts for a name, or returns -ENOENT with no text. */
int pmr_reading_find(struct pmr_reading *reading, const char *name);
/* The same, with the text. */
int pmr_reading_name(struct pmr_reading *reading, const char *name);
/* Makes an empty part for each unit of the target. */
int pmr_reading_raw(struct pmr_reading *reading);
/* Whether @text is perf's rNNNN. */
bool pmr_raw_parse(const char *text, u64 *word);
/* Puts a whole or partial control word into each part. */
int pmr_reading_word(struct pmr_reading *reading, u64 word, bool whole);
/* Reads PMU/TERMS, which it may change. */
int pmr_reading_terms(struct pmr_reading *reading, char *pmu, char *terms);

/* Cuts the modifiers off the end of @text. */
int pmr_modifiers_cut(char *text, struct pmr_modifiers *modifiers, struct pmr_error *error);
/* Reads all of @text, such as "u" or ":k:c1", as modifiers. */
int pmr_modifiers_read(char *text, struct pmr_modifiers *modifiers, struct pmr_error *error);
/* Whether @word is perf's letters, with one among them that only steers perf's scheduling. */
bool pmr_modifier_is_perfs(const char *word);
/* Fails with why @word, which follows an event, is not taken. */
int pmr_modifier_refuse(const char *word, struct pmr_error *error);
int pmr_modifiers_apply(const struct pmr_modifiers *modifiers, const struct pmr_rules *rules,
			struct pmuring_event *event, struct pmr_error *error);

#endif /* PMURING_EVENTS_MEANING_H */
