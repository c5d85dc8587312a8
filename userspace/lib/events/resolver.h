/* SPDX-License-Identifier: MIT */
/* A resolver knows where the names of one machine's events come from. */
#ifndef PMURING_EVENTS_RESOLVER_H
#define PMURING_EVENTS_RESOLVER_H

#include "mapfile.h"

/* These are the names that a vendor and libpfm4 have for one model. */
struct pmr_name_set {
	struct pmr_model model;
	const char *prefix; /* If it is not NULL, only names that begin so are used. */
	bool searched; /* The list has been looked for, which waits until a name needs it. */
	struct pmr_vendor_list list;
};

struct pmr_resolver {
	const struct pmr_machine *machine;
	char *events_dir;
	/* The first is of the machine's model, or of the one whose names it borrows. */
	struct pmr_name_set sets[2];
	unsigned int nr_sets;
	bool borrowed;
	bool told_borrowed;
};

/*
 * @machine must outlive the resolver. @cpu_model, whose names are to be borrowed, and @events_dir
 * may be NULL.
 */
int pmr_resolver_new(struct pmr_resolver **resolver, const struct pmr_machine *machine,
		     const char *cpu_model, const char *events_dir, struct pmr_error *error);
void pmr_resolver_free(struct pmr_resolver *resolver);

/* Looks for the list of one of the resolver's sets, unless that has been done. */
int pmr_resolver_search(const struct pmr_resolver *resolver, struct pmr_name_set *set,
			struct pmr_error *error);

/* Returns the rules of the set's core PMU whose names @unit takes, or NULL if there is none. */
const struct pmr_rules *pmr_name_set_rules(const struct pmr_resolver *resolver,
					   const struct pmr_name_set *set, u32 unit);

/* Appends where to get the list that would name this machine's events. */
void pmr_list_advice_append(char *text, const struct pmr_resolver *resolver);

#endif /* PMURING_EVENTS_RESOLVER_H */
