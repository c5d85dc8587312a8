// SPDX-License-Identifier: MIT
/* This file reads and writes a model's ID, and joins a machine's units to their rules. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "clocks.h"
#include "core.h"
#include "model.h"

static const char *const vendors[] = {
	[PMURING_VENDOR_OTHER] = "Unknown",
	[PMURING_VENDOR_INTEL] = "GenuineIntel",
	[PMURING_VENDOR_AMD] = "AuthenticAMD",
};

static u32 vendor_find(const char *name, size_t length)
{
	for (u32 vendor = PMURING_VENDOR_INTEL; vendor < ARRAY_SIZE(vendors); vendor++)
		if (strlen(vendors[vendor]) == length &&
		    !strncasecmp(name, vendors[vendor], length))
			return vendor;
	return PMURING_VENDOR_OTHER;
}

/* Reads "-NUMBER" and steps over it. */
static bool part_parse(const char **text, int base, u32 max, u32 *part)
{
	unsigned long value;
	char *end;

	if (**text != '-' || !isxdigit((unsigned char)(*text)[1]))
		return false;
	value = strtoul(*text + 1, &end, base);
	if (end == *text + 1 || value > max)
		return false;
	*text = end;
	*part = value;
	return true;
}

int pmr_model_parse(const char *id, struct pmr_model *model, struct pmr_error *error)
{
	const char *rest = strchrnul(id, '-');

	*model = (struct pmr_model){ .vendor = vendor_find(id, rest - id) };
	if (model->vendor != PMURING_VENDOR_OTHER && part_parse(&rest, 10, 0x10e, &model->family) &&
	    part_parse(&rest, 16, 0xff, &model->model) &&
	    (!*rest || (part_parse(&rest, 16, 0xf, &model->stepping) && !*rest)))
		return 0;
	return pmr_fail(
		error, EINVAL,
		"'%.64s' is no CPU model: give the vendor, the family in decimal, and the model and stepping in hex, as in GenuineIntel-6-55-7 or AuthenticAMD-25-11",
		id);
}

const char *pmr_model_id(const struct pmr_model *model, char id[PMR_MODEL_ID_SIZE])
{
	snprintf(id, PMR_MODEL_ID_SIZE, "%s-%u-%X-%X",
		 vendors[model->vendor < ARRAY_SIZE(vendors) ? model->vendor : 0], model->family,
		 model->model, model->stepping);
	return id;
}

static int unit_add(struct pmr_machine *machine, const struct pmr_rules *rules, u32 core_type)
{
	struct pmuring_unit *unit;

	unit = reallocarray(machine->units, machine->nr_units + 1, sizeof(*unit));
	if (!unit)
		return -ENOMEM;
	machine->units = unit;
	unit += machine->nr_units;
	*unit = (struct pmuring_unit){
		.index = machine->nr_units++,
		.flags = rules->flags,
		.scope = rules->scope,
		.core_type = core_type,
		.counters = rules->counters,
		.config_mask = rules->config_mask,
		.config1_mask = rules->config1_mask,
	};
	snprintf(unit->name, sizeof(unit->name), "%s", rules->name);
	return 0;
}

static int units_add(struct pmr_machine *machine)
{
	const struct pmr_model *model = &machine->model;
	const struct pmr_rules *rules;
	unsigned int i = 0;
	int err;

	do {
		u32 type = pmr_hybrid_type(model, i);

		err = unit_add(machine, pmr_core_rules(model, type), type);
	} while (!err && pmr_hybrid_type(model, ++i));

	err = err ?: unit_add(machine, &pmr_msr_rules, 0);
	if (model->vendor == PMURING_VENDOR_INTEL) {
		err = err ?: unit_add(machine, &pmr_cstate_core_rules, 0);
		err = err ?: unit_add(machine, &pmr_cstate_pkg_rules, 0);
	} else if (!err) {
		machine->units[machine->nr_units - 1].counters &= ~BIT_ULL(PMR_SOURCE_SMI);
	}
	for (i = 0; !err && (rules = pmr_uncore_rules(model, i)); i++)
		err = unit_add(machine, rules, 0);
	return err;
}

int pmr_machine_for_model(struct pmr_machine *machine, const char *id, struct pmr_error *error)
{
	*machine = (struct pmr_machine){};
	if (!id)
		machine->model = pmr_cpuid_model(pmr_cpuid_here);
	else if (pmr_model_parse(id, &machine->model, error))
		return -EINVAL;
	if (machine->model.vendor == PMURING_VENDOR_OTHER)
		return pmr_fail(error, ENODEV,
				"this CPU is neither Intel's nor AMD's: name one with --cpu-model");
	if (units_add(machine)) {
		pmr_machine_free(machine);
		return pmr_no_memory(error);
	}
	pmr_machine_describe_clocks(machine, NULL);
	return 0;
}

u32 pmr_machine_unit(const struct pmr_machine *machine, const char *name)
{
	for (u32 unit = 0; unit < machine->nr_units; unit++)
		if (!strcasecmp(machine->units[unit].name, name))
			return unit;
	return PMURING_NONE;
}

static const struct pmr_rules *rules_find(const struct pmr_model *model,
					  const struct pmuring_unit *unit)
{
	static const struct pmr_rules *const sources[] = { &pmr_msr_rules, &pmr_cstate_core_rules,
							   &pmr_cstate_pkg_rules };

	if (unit->flags & PMURING_UNIT_CORE_PMU)
		return pmr_core_rules(model, unit->core_type);
	for (unsigned int i = 0; i < ARRAY_SIZE(sources); i++)
		if (!strcmp(sources[i]->name, unit->name))
			return sources[i];
	return pmr_uncore_rules_named(model, unit->name);
}

struct pmr_offer pmr_machine_offer(const struct pmr_machine *machine, u32 unit)
{
	if (unit >= machine->nr_units)
		return (struct pmr_offer){};
	return (struct pmr_offer){
		.rules = rules_find(&machine->model, &machine->units[unit]),
		.counters = machine->units[unit].counters,
		.config_mask = machine->units[unit].config_mask,
	};
}
