// SPDX-License-Identifier: MIT
/* This file knows what perf, PCM and the vendors' lists call each uncore unit. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "message.h"
#include "uncore_units.h"

#define PERF_PREFIX "uncore_"

static const struct {
	const char *spelling;
	const char *unit;
} synonyms[] = {
	{ "cbo", "cbox" },     { "ncu", "clock" },    { "imph-u", "arb" },
	{ "l3pmc", "amd_l3" }, { "dfpmc", "amd_df" }, { "umcpmc", "amd_umc" },
};

static const char *unit_for_spelling(const struct pmr_model *model, const char *name)
{
	enum pmr_uncore_family family = pmr_uncore_family(model);

	for (size_t i = 0; i < ARRAY_SIZE(synonyms); i++)
		if (!strcmp(name, synonyms[i].spelling))
			name = synonyms[i].unit;
	/* perf gives these parts' free-running counters the plain name. */
	if (!strcmp(name, "imc") && family >= PMR_UNCORE_SNB && family <= PMR_UNCORE_RKL)
		return "imc_free_running";
	return name;
}

static int fail_no_unit(const struct pmr_machine *machine, const char *name,
			struct pmr_error *error)
{
	char id[PMR_MODEL_ID_SIZE];
	const struct pmr_rules *rules;

	if (machine->flags & PMURING_INFO_HYPERVISOR)
		return pmr_fail(error, ENODEV,
				"no unit %s: a virtual machine has no uncore or energy counters",
				name);
	if (pmr_uncore_rules_named(&machine->model, name))
		return pmr_fail(error, ENODEV,
				"the module found no %s box on this machine; firmware may hide it",
				name);

	pmr_fail(error, ENODEV, "unit %s is not supported on %s, which has %s", name,
		 pmr_model_id(&machine->model, id),
		 pmr_uncore_rules(&machine->model, 0) ? "" : "no known uncore");
	for (unsigned int i = 0; (rules = pmr_uncore_rules(&machine->model, i)); i++)
		pmr_append(error->text, "%s%s", i ? ", " : "", rules->name);
	return -ENODEV;
}

int pmr_uncore_unit(const struct pmr_machine *machine, const char *name,
		    struct pmuring_event *event, struct pmr_error *error)
{
	event->unit = pmr_machine_unit(machine, name);
	if (event->unit == PMURING_NONE || !pmr_uncore_rules_named(&machine->model, name))
		return fail_no_unit(machine, name, error);
	return 0;
}

int pmr_uncore_pmu(const struct pmr_machine *machine, const char *name, struct pmuring_event *event,
		   struct pmr_error *error)
{
	char lower[PMURING_UNIT_NAME_SIZE + sizeof("_255")], *suffix, *end;
	unsigned long box;

	if (!strncasecmp(name, PERF_PREFIX, strlen(PERF_PREFIX)))
		name += strlen(PERF_PREFIX);
	if (snprintf(lower, sizeof(lower), "%s", name) >= (int)sizeof(lower))
		return fail_no_unit(machine, name, error);
	for (char *c = lower; *c; c++)
		*c = (char)tolower((unsigned char)*c);

	suffix = strrchr(lower, '_');
	if (suffix && isdigit((unsigned char)suffix[1])) {
		box = strtoul(suffix + 1, &end, 10);
		if (*end)
			return fail_no_unit(machine, name, error);
		if (box >= PMURING_MAX_BOXES)
			return pmr_fail(error, ENODEV, "no unit has a box %s", suffix + 1);
		event->box = box;
		*suffix = '\0';
	}
	return pmr_uncore_unit(machine, unit_for_spelling(&machine->model, lower), event, error);
}
