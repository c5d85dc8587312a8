/* SPDX-License-Identifier: MIT */
/* These describe a machine from the rules alone, and find the rules of any machine's units. */
#ifndef PMURING_EVENTS_MODEL_H
#define PMURING_EVENTS_MODEL_H

#include "run/machine.h"

#define PMR_MODEL_ID_SIZE 48

/* Reads an ID such as GenuineIntel-6-55-7. */
int pmr_model_parse(const char *id, struct pmr_model *model, struct pmr_error *error);

/* Writes the ID, with its stepping, and returns @id. */
const char *pmr_model_id(const struct pmr_model *model, char id[PMR_MODEL_ID_SIZE]);

/*
 * Describes the model that @id names or, if that is NULL, the CPU that runs this. It needs no
 * module, and the machine has no CPUs. Release it with pmr_machine_free().
 */
int pmr_machine_for_model(struct pmr_machine *machine, const char *id, struct pmr_error *error);

/* Returns the index of the unit of this name, in any case, or PMURING_NONE. */
u32 pmr_machine_unit(const struct pmr_machine *machine, const char *name);

/* Returns what a unit offers. Its rules are NULL if this library does not know the unit. */
struct pmr_offer pmr_machine_offer(const struct pmr_machine *machine, u32 unit);

static inline const struct pmr_rules *pmr_unit_rules(const struct pmr_machine *machine, u32 unit)
{
	return pmr_machine_offer(machine, unit).rules;
}

static inline bool pmr_unit_is_core(const struct pmr_machine *machine, u32 unit)
{
	return unit < machine->nr_units && (machine->units[unit].flags & PMURING_UNIT_CORE_PMU);
}

#endif /* PMURING_EVENTS_MODEL_H */
