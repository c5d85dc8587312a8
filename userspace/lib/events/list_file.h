/* SPDX-License-Identifier: MIT */
/*
 * A list file is one JSON file of a vendor's events, in intel/perfmon's layout or in that of
 * perf's pmu-events. Each of its entries describes one event by keys such as "UMask".
 */
#ifndef PMURING_EVENTS_LIST_FILE_H
#define PMURING_EVENTS_LIST_FILE_H

#include "base/error.h"
#include "rules.h"

struct pmr_list_file {
	char *path;
	bool from_perf; /* Zero keys are omitted, UMaskExt is part of UMask, and ExtSel is lost. */
	bool uncore; /* It is known to hold no core event. */
	bool experimental;
	const char *role; /* This names the hybrid core PMU that it is for, or is NULL. */

	char *text; /* It is kept from the first read until it has been parsed. */
	struct json_object *root;
	struct pmr_entry *entries;
	size_t nr_entries;
};

struct pmr_entry {
	const char *name;
	const char *unit; /* This is its "Unit" as the list spells it, and may be empty. */
	const struct pmr_list_file *file;
	const struct json_object *object;
	const char *bad_key; /* This is the first key that pmr_entry_number() could not read. */
};

/* Fills in the file's entries, unless @wanted is a name that its text does not contain. */
int pmr_list_file_load(struct pmr_list_file *file, const char *wanted, struct pmr_error *error);
void pmr_list_file_free(struct pmr_list_file *file);

/* Returns a key's text, which is "" if @entry is NULL or the key is absent, "na" or "null". */
const char *pmr_entry_text(const struct pmr_entry *entry, const char *key);

/* Returns a key's first number, or 0. If the key holds something else, this sets bad_key. */
u64 pmr_entry_number(struct pmr_entry *entry, const char *key);

/* Returns a key such as "0,1,3" as a mask of general counters, or 0 if it is anything else. */
u64 pmr_entry_counters(const struct pmr_entry *entry, const char *key);

struct pmr_key_field {
	const char *key;
	const char *field;
};

/* Copies each key of @pairs into its field of the event. The last pair is zeroed. */
int pmr_entry_fields(struct pmr_entry *entry, const struct pmr_key_field *pairs,
		     const struct pmr_rules *rules, struct pmuring_event *event,
		     struct pmr_error *error);

static inline bool pmr_entry_is_deprecated(const struct pmr_entry *entry)
{
	return !strcmp(pmr_entry_text(entry, "Deprecated"), "1");
}

#endif /* PMURING_EVENTS_LIST_FILE_H */
