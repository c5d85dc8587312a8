/* SPDX-License-Identifier: MIT */
/* A vendor's list for one model lies in an intel/perfmon checkout or in perf's pmu-events. */
#ifndef PMURING_EVENTS_MAPFILE_H
#define PMURING_EVENTS_MAPFILE_H

#include "list_file.h"
#include "model.h"

#define PMR_MAX_LIST_FILES 64 /* One model may have this many. */
#define PMR_LIST_HOME "/usr/local/share/pmuring"

struct pmr_vendor_list {
	char *folder; /* It holds the mapfile, and is NULL if none names the model. */
	struct pmr_list_file files[PMR_MAX_LIST_FILES];
	unsigned int nr_files;
};

/* Fails unless @folder holds a mapfile, at its top or where perf's lies. */
int pmr_vendor_check(const char *folder, struct pmr_error *error);

/* Finds a model's files under @folder or, if that is NULL, in the standard places. */
int pmr_vendor_find(struct pmr_vendor_list *list, const char *folder, const struct pmr_model *model,
		    struct pmr_error *error);
void pmr_vendor_free(struct pmr_vendor_list *list);

#endif /* PMURING_EVENTS_MAPFILE_H */
