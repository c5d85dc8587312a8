// SPDX-License-Identifier: MIT
/* This file chooses whose names a machine uses, and where their lists are looked for. */
#include <stdlib.h>

#include "core.h"
#include "message.h"
#include "resolver.h"

static void sets_choose(struct pmr_resolver *resolver, const struct pmr_model *model)
{
	struct pmr_name_set *sets = resolver->sets;

	sets[0].model = *model;
	pmr_model_lender(&sets[0].model, 0);
	/* A second lender supplies only the names for AVX-512. */
	sets[1].model = *model;
	sets[1].prefix = "FP_ARITH";
	resolver->nr_sets = 1 + pmr_model_lender(&sets[1].model, 1);
	resolver->borrowed = !pmr_model_same(&sets[0].model, &resolver->machine->model);
}

int pmr_resolver_new(struct pmr_resolver **resolver, const struct pmr_machine *machine,
		     const char *cpu_model, const char *events_dir, struct pmr_error *error)
{
	struct pmr_model model = machine->model;
	char id[PMR_MODEL_ID_SIZE];
	struct pmr_resolver *made;
	int err = cpu_model ? pmr_model_parse(cpu_model, &model, error) : 0;

	*resolver = NULL;
	if (!err && model.vendor != machine->model.vendor)
		err = pmr_fail(
			error, EINVAL,
			"%s cannot borrow the events of another vendor's %s: drop --cpu-model",
			pmr_model_id(&machine->model, id), cpu_model);
	events_dir = events_dir ?: secure_getenv("PMURING_EVENTS_DIR") ?: "";
	if (!err && *events_dir)
		err = pmr_vendor_check(events_dir, error);
	if (err)
		return err;
	/* The folder's name is kept behind the struct. */
	made = calloc(1, sizeof(*made) + strlen(events_dir) + 1);
	if (!made)
		return pmr_no_memory(error);
	if (*events_dir)
		made->events_dir = strcpy((char *)(made + 1), events_dir);
	made->machine = machine;
	sets_choose(made, &model);
	*resolver = made;
	return 0;
}

void pmr_resolver_free(struct pmr_resolver *resolver)
{
	for (unsigned int i = 0; resolver && i < resolver->nr_sets; i++)
		pmr_vendor_free(&resolver->sets[i].list);
	free(resolver);
}

int pmr_resolver_search(const struct pmr_resolver *resolver, struct pmr_name_set *set,
			struct pmr_error *error)
{
	int err = 0;

	if (!set->searched)
		err = pmr_vendor_find(&set->list, resolver->events_dir, &set->model, error);
	set->searched = !err;
	return err;
}

static bool is_atom(const struct pmr_rules *rules)
{
	enum pmr_uarch uarch = rules->core->uarch;

	return (uarch >= PMR_UARCH_SILVERMONT && uarch <= PMR_UARCH_ARCTIC_WOLF) ||
	       !strcmp(rules->name, "cpu_atom");
}

const struct pmr_rules *pmr_name_set_rules(const struct pmr_resolver *resolver,
					   const struct pmr_name_set *set, u32 unit)
{
	const struct pmr_rules *own, *rules;
	u32 core_type = resolver->machine->units[unit].core_type;

	own = pmr_unit_is_core(resolver->machine, unit) ? pmr_unit_rules(resolver->machine, unit) :
							  NULL;
	if (!own)
		return NULL;
	/* An Atom that borrows from a hybrid wants the names of its E-cores. */
	if (!core_type && is_atom(own))
		core_type = pmr_hybrid_type(&set->model, 1);
	rules = pmr_core_rules(&set->model, core_type);
	/* One type of a hybrid never gets the names of the other. */
	return core_type && is_atom(own) != is_atom(rules) ? NULL : rules;
}

void pmr_list_advice_append(char *text, const struct pmr_resolver *resolver)
{
	bool amd = resolver->sets[0].model.vendor == PMURING_VENDOR_AMD;
	char id[PMR_MODEL_ID_SIZE];

	pmr_model_id(&resolver->sets[0].model, id);
	if (resolver->events_dir)
		pmr_append(text, "%s has no list for %s: %s", resolver->events_dir, id,
			   amd ? "AMD's are in tools/perf/pmu-events of a recent Linux source" :
				 "update it, or borrow a model's names with --cpu-model");
	else
		pmr_append(
			text, "No event list for %s is installed: sudo git clone --depth 1 %s", id,
			amd ? "--filter=blob:none --sparse https://github.com/torvalds/linux " PMR_LIST_HOME
			      "/linux && sudo git -C " PMR_LIST_HOME
			      "/linux sparse-checkout set tools/perf/pmu-events" :
			      "https://github.com/intel/perfmon " PMR_LIST_HOME "/perfmon");
}
