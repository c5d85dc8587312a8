/* SPDX-License-Identifier: MIT */
/* One event of a vendor's list, in intel/perfmon's layout or in perf's. */
#ifndef PMURING_EVENTS_ENTRY_H
#define PMURING_EVENTS_ENTRY_H

#include "run/run.h"

struct pmr_list_file;

struct pmr_entry {
	const char *name;
	const char *unit; /* its "Unit" as the list spells it; "" if it has none */
	bool from_perf; /* zero fields are omitted, UMaskExt is part of UMask, ExtSel is lost */
	const struct pmr_list_file *file;
	const void *object;
};

/* A field's text; "" if it is absent, "na" or "null". */
const char *pmr_entry_text(const struct pmr_entry *entry, const char *key);

/* A field's first number; 0 if it is absent. Fails if the field holds something else. */
int pmr_entry_number(const struct pmr_entry *entry, const char *key, u64 *value,
		     struct pmr_error *error);

/* A field such as "0,1,3" as a mask of general counters; 0 if it is anything else. */
u64 pmr_entry_counters(const struct pmr_entry *entry, const char *key);

/*
 * Sets the field that perf calls @name, from the rules' fields. Fails with -ENOENT
 * if the unit has no such field, and with -ERANGE if the value is too wide for it.
 */
int pmr_field_set(const struct pmr_rules *rules, struct pmuring_event *event, const char *name,
		  u64 value, struct pmr_error *error);

/* Applies terms such as "filter_opc=0x182,edge", as in the "Filter" of perf's lists. */
int pmr_terms_apply(const struct pmr_rules *rules, struct pmuring_event *event, const char *terms,
		    struct pmr_error *error);

#endif /* PMURING_EVENTS_ENTRY_H */
