/* SPDX-License-Identifier: MIT */
/* A vendor's event lists for one model: an intel/perfmon checkout or perf's pmu-events. */
#ifndef PMURING_EVENTS_VENDOR_H
#define PMURING_EVENTS_VENDOR_H

#include "entry.h"

#define PMR_MAX_LIST_FILE (32 << 20) /* bytes in one JSON file */
#define PMR_MAX_LIST_DEPTH 16
#define PMR_MAX_LIST_FILES 64 /* for one model */
#define PMR_MAX_MAPFILE (1 << 20)

#define PMR_LIST_HOME "/usr/local/share/pmuring"

struct json_object;

struct pmr_list_file {
	char *path;
	bool from_perf;
	bool uncore; /* known to hold no core event */
	bool experimental;
	const char *role; /* the hybrid core PMU that it is for, or NULL */

	char *text; /* once read, until parsed */
	struct json_object *root;
	struct pmr_entry *entries;
	size_t nr_entries;
};

struct pmr_vendor_list {
	char *folder; /* where the mapfile is, or NULL if none names the model */
	struct pmr_list_file files[PMR_MAX_LIST_FILES];
	unsigned int nr_files;
};

/* Fails unless @folder holds a mapfile, at its top or where perf's lies. */
int pmr_vendor_check(const char *folder, struct pmr_error *error);

/* Finds a model's files under @folder or, if that is NULL, in the standard places. */
int pmr_vendor_find(struct pmr_vendor_list *list, const char *folder, const struct pmr_model *model,
		    struct pmr_error *error);
void pmr_vendor_free(struct pmr_vendor_list *list);

/* Fills in the file's entries, unless @wanted is a name that its text does not contain. */
int pmr_list_file_load(struct pmr_list_file *file, const char *wanted, struct pmr_error *error);

/* The same from text, which stays the caller's. */
int pmr_list_file_parse(struct pmr_list_file *file, const char *text, struct pmr_error *error);
void pmr_list_file_free(struct pmr_list_file *file);

/* Encodes an entry for a core PMU, to count in both user and kernel mode. */
int pmr_entry_encode(const struct pmr_offer *offer, const struct pmr_entry *entry,
		     struct pmuring_event *event, struct pmr_error *error);

#endif /* PMURING_EVENTS_VENDOR_H */
