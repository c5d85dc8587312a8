/* SPDX-License-Identifier: MIT */
/*
 * From what a user types to what the module is given. Functions that take a
 * pmr_error return a negative errno after setting its text.
 */
#ifndef PMURING_EVENTS_H
#define PMURING_EVENTS_H

#include "describe.h"
#include "run/run.h"

#define PMR_MAX_EVENT_TEXT 1024 /* bytes in one event */
#define PMR_MAX_EVENT_FILE (1 << 20) /* bytes in an @FILE, or in one list of events */
#define PMR_MODEL_ID_SIZE 48

/* Reads an ID such as GenuineIntel-6-55-7. */
int pmr_model_parse(const char *id, struct pmr_model *model, struct pmr_error *error);
/* Writes the ID, with its stepping, and returns @id. */
const char *pmr_model_id(const struct pmr_model *model, char id[PMR_MODEL_ID_SIZE]);

/*
 * Describes a model from the rules alone, with no module and no CPUs: the one
 * that @id names or, if that is NULL, the CPU that runs this. Release it with
 * pmr_machine_free().
 */
int pmr_machine_for_model(struct pmr_machine *machine, const char *id, struct pmr_error *error);

/* Sets the nominal frequency and the reference clock's, given the model and the TSC's rate. */
void pmr_machine_describe_clocks(struct pmr_machine *machine, pmr_cpuid_fn *ask);

/* For a live machine: sets nominal_hz and xclk_hz from its model, its tsc_hz and CPUID. */
void pmr_machine_find_clocks(struct pmr_machine *machine);

/* The index of the unit of this name, or PMURING_NONE. */
u32 pmr_machine_unit(const struct pmr_machine *machine, const char *name);

/* What a unit offers. Its rules are NULL if this library does not know the unit. */
struct pmr_offer pmr_machine_offer(const struct pmr_machine *machine, u32 unit);

/* Turns names into encodings. It opens no list until a name needs one. */
struct pmr_resolver;

/*
 * @machine must outlive the resolver. @cpu_model (the model whose names are to be
 * borrowed) and @events_dir may be NULL.
 */
int pmr_resolver_new(struct pmr_resolver **resolver, const struct pmr_machine *machine,
		     const char *cpu_model, const char *events_dir, struct pmr_error *error);
void pmr_resolver_free(struct pmr_resolver *resolver);
const struct pmr_machine *pmr_resolver_machine(const struct pmr_resolver *resolver);
/* The model whose names are used: the machine's, --cpu-model's, or Skylake for Cannon Lake. */
const struct pmr_model *pmr_resolver_model(const struct pmr_resolver *resolver);

/*
 * Adds what -e takes: events and @FILEs with commas between them. Each event has
 * passed pmr_event_check(). On failure the selection is as it was.
 */
int pmr_events_add(struct pmr_resolver *resolver, struct pmr_selection *selection, const char *list,
		   struct pmr_error *error);

/*
 * Adds one event and returns its column, or -ENOENT if the name is unknown. If a
 * column has that name already, it is returned, and shown unless both are hidden.
 * Events with equal encodings keep their own columns and share a counter. A hidden
 * event gives no notice about core types that lack it.
 */
int pmr_event_add(struct pmr_resolver *resolver, struct pmr_selection *selection, const char *text,
		  bool hidden, struct pmr_error *error);

/* Returns 0 if every unit can count its events at once, or a negative errno after setting @why. */
int pmr_selection_fit(const struct pmr_machine *machine, const struct pmr_selection *selection,
		      struct pmuring_refusal *why);

/*
 * If @why is about events (NO_UNIT, NO_BOX, and CONFIG_BITS to PRESET), puts its
 * cause and cure into @error and returns a negative errno. Otherwise returns 0.
 */
int pmr_refusal_describe(const struct pmr_machine *machine, const struct pmr_selection *selection,
			 const struct pmuring_refusal *why, struct pmr_error *error);

/*
 * Gives the notices that belong to a run as a whole, such as the Hyper-Threading
 * erratum and the counter that TSX takes. Call it once, when the selection is complete.
 */
void pmr_selection_notices(const struct pmr_machine *machine, const struct pmr_selection *selection,
			   struct pmr_error *error);

#endif /* PMURING_EVENTS_H */
