/* SPDX-License-Identifier: MIT */
/*
 * What the resolver needs to know about uncore and energy units. Each event comes
 * in zeroed, with its box PMURING_NONE. The resolver puts the event's name before
 * an error's text, applies the user's terms, and calls pmr_event_check() last.
 */
#ifndef PMURING_EVENTS_UNCORE_H
#define PMURING_EVENTS_UNCORE_H

#include "entry.h"
#include "uncore_intel.h"

#define PMR_USE_PERFMON "give --events-dir a checkout of intel/perfmon"

/* The most events that one name can be the sum of. */
#define PMR_MAX_PARTS 4

/*
 * Sets the unit and box for a PMU name such as uncore_imc_0, uncore_cbox, amd_l3,
 * power or pcm-raw's imc, in any case. Fails if this machine has no such unit.
 */
int pmr_uncore_pmu(const struct pmr_machine *machine, const char *name, struct pmuring_event *event,
		   struct pmr_error *error);

/* The same for a unit's own name. */
int pmr_uncore_unit(const struct pmr_machine *machine, const char *name,
		    struct pmuring_event *event, struct pmr_error *error);

/* The bits of the field that perf calls @name, or 0 if the unit has none. */
u64 pmr_uncore_field_mask(const struct pmr_rules *rules, const char *name);

/* A name that needs no list, such as cas_count_read or energy-pkg. */
struct pmr_alias {
	const char *name;
	const char *description;
	bool bare; /* also works with no PMU name before it */
	struct pmuring_event parts[PMR_MAX_PARTS]; /* summed; all on one unit */
	unsigned int nr_parts;
};

/* Fills in this machine's @index'th such name, or returns false past the last. */
bool pmr_uncore_alias(const struct pmr_machine *machine, unsigned int index,
		      struct pmr_alias *alias);

/* Encodes an entry whose unit is no core PMU, or fails with the reason. */
int pmr_uncore_from_entry(const struct pmr_machine *machine, const struct pmr_entry *entry,
			  struct pmuring_event *event, struct pmr_error *error);

/* libpfm4's name for one box of the model's @index'th kind of unit, or NULL past the last. */
const char *pmr_uncore_pfm_pmu(const struct pmr_model *model, unsigned int index);

/* Encodes the words that libpfm4 gave for an event of that PMU, or fails with the reason. */
int pmr_uncore_from_pfm(const struct pmr_machine *machine, const char *pmu, const u64 *codes,
			unsigned int nr_codes, struct pmuring_event *event,
			struct pmr_error *error);

/*
 * The last word on an uncore event, however it was spelt, once the user's terms are
 * in: drops bits such as reset from a whole control word, fills in default masks,
 * and fails if a filter that the event needs is missing. @entry is NULL unless the
 * event came from a list.
 */
int pmr_uncore_finish(const struct pmr_machine *machine, const struct pmr_entry *entry,
		      struct pmuring_event *event, struct pmr_error *error);

#endif /* PMURING_EVENTS_UNCORE_H */
