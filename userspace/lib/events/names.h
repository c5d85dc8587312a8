/* SPDX-License-Identifier: MIT */
/* Every name that a machine's events go by, wherever it comes from. */
#ifndef PMURING_EVENTS_NAMES_H
#define PMURING_EVENTS_NAMES_H

#include <stdio.h>

#include "events.h"
#include "uncore.h"
#include "vendor.h"

#define PMR_NAME_SIZE 256
#define PMR_NO_PMU "this machine has no PMU to count it: 'pmuring doctor' says why"
#define PMR_NEEDS_PEBS \
	"it counts only with PEBS, which pmuring does not use: sample it with perf record"

/* In the order in which they are asked. */
enum pmr_origin {
	PMR_ORIGIN_BUILT_IN,
	PMR_ORIGIN_LIST,
	PMR_ORIGIN_LIBPFM,
	PMR_ORIGIN_ARCHITECTURAL, /* Intel's names for what all its CPUs count */
	PMR_NR_ORIGINS,
};

/* The names of one model. */
struct pmr_catalog {
	struct pmr_model model;
	const char *prefix; /* if not NULL, only names that begin so */
	bool searched; /* for its lists */
	struct pmr_vendor_list list;
};

struct pmr_resolver {
	const struct pmr_machine *machine;
	char *events_dir;
	struct pmr_catalog catalogs[2]; /* the second is Cannon Lake's AVX-512 */
	unsigned int nr_catalogs;
	bool borrowed;
	bool told_borrowed;
};

/* One name on one unit. A hybrid has it once for each type of core. */
struct pmr_name {
	const char *name;
	const char *description;
	const char *source; /* a file, "libpfm4" or "built in" */
	enum pmr_origin origin;
	const struct pmr_catalog *catalog; /* NULL for one that is built in */
	u32 unit; /* PMURING_NONE for an uncore name, whose unit is found when it is encoded */
	bool qualified; /* is typed as unit/name/ */

	/* One of these says what it is. */
	const struct pmr_entry *entry;
	const char *pfm_pmu;
	const struct pmuring_event *parts;
	unsigned int nr_parts;
};

/* Returns 0 to go on. The name lasts only for the call, but its entry and source stay. */
typedef int pmr_visit_fn(void *context, const struct pmr_name *name, struct pmr_error *error);

struct pmr_walk {
	struct pmr_resolver *resolver;
	const char *wanted; /* the one name to visit, in any case; NULL for all */
	pmr_visit_fn *visit;
	void *context;
	struct pmr_error *error;
	bool cores_only; /* the uncore's files, which are the large ones, may be left unread */
};

/* Visits the names of one origin, and returns what the visit that ended the walk did. */
int pmr_names_walk(const struct pmr_walk *walk, enum pmr_origin origin);

/* Visits all names, less those of libpfm4 where a list takes its place. */
int pmr_names_walk_all(const struct pmr_walk *walk);

/* Returns how many events a name is the sum of. They are not yet finished or checked. */
int pmr_name_encode(const struct pmr_resolver *resolver, const struct pmr_name *name,
		    struct pmuring_event parts[PMR_MAX_PARTS], struct pmr_error *error);

/* The model's lists, found at the first call; NULL with @error set. */
const struct pmr_vendor_list *pmr_resolver_list(struct pmr_resolver *resolver,
						struct pmr_error *error);

/* The rules under which a core PMU goes in a catalog's model; NULL if the unit is none. */
const struct pmr_rules *pmr_catalog_rules(const struct pmr_resolver *resolver,
					  const struct pmr_catalog *catalog, u32 unit);

/* For the origins: visits @name if the walk wants it. */
int pmr_walk_offer(const struct pmr_walk *walk, const struct pmr_name *name);
int pmr_builtin_walk(const struct pmr_walk *walk, enum pmr_origin origin);
int pmr_pfm_walk(const struct pmr_walk *walk, const struct pmr_catalog *catalog);
int pmr_pfm_encode(const struct pmr_machine *machine, const struct pmr_name *name,
		   struct pmuring_event *event, struct pmr_error *error);

/* Where libpfm4 is known to differ from Intel's list, gives the list's encoding or refusal. */
int pmr_pfm_correct(const struct pmr_name *name, struct pmuring_event *event,
		    struct pmr_error *error);

/* Whether @pmu is what libpfm4 calls one of this model's PMUs. */
bool pmr_pfm_has_pmu(const struct pmr_resolver *resolver, const char *pmu);

/* Why a name that perf knows cannot be counted here, or NULL if it is no such name. */
const char *pmr_builtin_excuse(const char *name);

/* If @name is LIKWID's NAME:COUNTER, where its colon is; or else NULL. */
const char *pmr_likwid_counter(const char *name);

/* Fails with -ENOENT, offering a name that is surely meant and, if no list is there, how to get one. */
int pmr_name_unknown(struct pmr_resolver *resolver, const char *name, struct pmr_error *error);

/* Writes where to get the list that would name this machine's events. */
void pmr_list_advice_print(FILE *stream, const struct pmr_resolver *resolver);

/* Visits the names that count what @event does, in whatever privilege mode. */
int pmr_event_decode(struct pmr_resolver *resolver, const struct pmuring_event *event,
		     pmr_visit_fn *visit, void *context, struct pmr_error *error);

/* Whether two events count the same, in whatever privilege mode and box. */
bool pmr_event_same(const struct pmr_machine *machine, const struct pmuring_event *a,
		    const struct pmuring_event *b);

#endif /* PMURING_EVENTS_NAMES_H */
