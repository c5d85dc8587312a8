// SPDX-License-Identifier: MIT
#include <stdlib.h>
#include <strings.h>

#include "core.h"
#include "names.h"

static void catalogs_choose(struct pmr_resolver *resolver, const struct pmr_model *model)
{
	struct pmr_catalog *catalogs = resolver->catalogs;

	catalogs[0].model = *model;
	pmr_model_lender(&catalogs[0].model, 0);
	/* A second lender supplies only the names for AVX-512. */
	catalogs[1].model = *model;
	catalogs[1].prefix = "FP_ARITH";
	resolver->nr_catalogs = 1 + pmr_model_lender(&catalogs[1].model, 1);
	resolver->borrowed = !pmr_model_same(&catalogs[0].model, &resolver->machine->model);
}

int pmr_resolver_new(struct pmr_resolver **resolver, const struct pmr_machine *machine,
		     const char *cpu_model, const char *events_dir, struct pmr_error *error)
{
	struct pmr_model model = machine->model;
	char id[PMR_MODEL_ID_SIZE];
	struct pmr_resolver *made;
	int err;

	*resolver = NULL;
	err = cpu_model ? pmr_model_parse(cpu_model, &model, error) : 0;
	if (err)
		return err;
	if (model.vendor != machine->model.vendor)
		return pmr_fail(
			error, EINVAL,
			"%s cannot borrow the events of another vendor's %s: drop --cpu-model",
			pmr_model_id(&machine->model, id), cpu_model);
	events_dir = events_dir ?: secure_getenv("PMURING_EVENTS_DIR");
	if (events_dir && !*events_dir)
		events_dir = NULL;
	err = events_dir ? pmr_vendor_check(events_dir, error) : 0;
	if (err)
		return err;

	made = calloc(1, sizeof(*made));
	if (made && events_dir)
		made->events_dir = strdup(events_dir);
	if (!made || (events_dir && !made->events_dir)) {
		free(made);
		return pmr_no_memory(error);
	}
	made->machine = machine;
	catalogs_choose(made, &model);
	*resolver = made;
	return 0;
}

void pmr_resolver_free(struct pmr_resolver *resolver)
{
	if (!resolver)
		return;
	for (unsigned int i = 0; i < resolver->nr_catalogs; i++)
		pmr_vendor_free(&resolver->catalogs[i].list);
	free(resolver->events_dir);
	free(resolver);
}

const struct pmr_machine *pmr_resolver_machine(const struct pmr_resolver *resolver)
{
	return resolver->machine;
}

const struct pmr_model *pmr_resolver_model(const struct pmr_resolver *resolver)
{
	return &resolver->catalogs[0].model;
}

static int catalog_search(const struct pmr_resolver *resolver, struct pmr_catalog *catalog,
			  struct pmr_error *error)
{
	int err = 0;

	if (!catalog->searched)
		err = pmr_vendor_find(&catalog->list, resolver->events_dir, &catalog->model, error);
	catalog->searched = !err;
	return err;
}

const struct pmr_vendor_list *pmr_resolver_list(struct pmr_resolver *resolver,
						struct pmr_error *error)
{
	struct pmr_catalog *catalog = &resolver->catalogs[0];

	return catalog_search(resolver, catalog, error) ? NULL : &catalog->list;
}

static bool is_atom(const struct pmr_rules *rules)
{
	enum pmr_uarch uarch = rules->core->uarch;

	return (uarch >= PMR_UARCH_SILVERMONT && uarch <= PMR_UARCH_ARCTIC_WOLF) ||
	       !strcmp(rules->name, "cpu_atom");
}

const struct pmr_rules *pmr_catalog_rules(const struct pmr_resolver *resolver,
					  const struct pmr_catalog *catalog, u32 unit)
{
	const struct pmr_rules *own = pmr_machine_offer(resolver->machine, unit).rules, *rules;
	u32 core_type = resolver->machine->units[unit].core_type;

	if (!own || !own->core)
		return NULL;
	/* An Atom that borrows from a hybrid wants the names of its E-cores. */
	if (!core_type && is_atom(own))
		core_type = pmr_hybrid_type(&catalog->model, 1);
	rules = pmr_core_rules(&catalog->model, core_type);
	/* One type of a hybrid never gets the names of the other. */
	return core_type && is_atom(own) != is_atom(rules) ? NULL : rules;
}

int pmr_walk_offer(const struct pmr_walk *walk, const struct pmr_name *name)
{
	if (walk->wanted && strcasecmp(walk->wanted, name->name) != 0)
		return 0;
	return walk->visit(walk->context, name, walk->error);
}

/* A model that is not known to be a hybrid, and does not say so, has P-cores. */
static bool role_fits(const char *role, const struct pmr_rules *rules)
{
	return !role || !strcmp(role, rules->name) ||
	       (!strcmp(role, "cpu_core") && !strcmp(rules->name, "cpu"));
}

static int entry_offer(const struct pmr_walk *walk, const struct pmr_catalog *catalog,
		       const struct pmr_entry *entry)
{
	const struct pmr_resolver *resolver = walk->resolver;
	const char *role = entry->file->role;
	struct pmr_name name = {
		.name = entry->name,
		.description = pmr_entry_text(entry, "BriefDescription"),
		.source = entry->file->path,
		.origin = PMR_ORIGIN_LIST,
		.catalog = catalog,
		.unit = PMURING_NONE,
		.entry = entry,
	};
	int ret = 0;

	if (!strncmp(entry->unit, "cpu_", 4))
		role = entry->unit;
	else if (entry->file->uncore || (*entry->unit && strcasecmp(entry->unit, "cpu") != 0))
		return pmr_walk_offer(walk, &name);

	for (name.unit = 0; !ret && name.unit < resolver->machine->nr_units; name.unit++) {
		const struct pmr_rules *rules;

		if (!(resolver->machine->units[name.unit].flags & PMURING_UNIT_CORE_PMU))
			continue;
		rules = pmr_catalog_rules(resolver, catalog, name.unit);
		if (rules && role_fits(role, rules))
			ret = pmr_walk_offer(walk, &name);
	}
	return ret;
}

static bool has_prefix(const char *name, const char *prefix)
{
	return !prefix || !strncasecmp(name, prefix, strlen(prefix));
}

static int file_walk(const struct pmr_walk *walk, const struct pmr_catalog *catalog,
		     struct pmr_list_file *file)
{
	int ret;

	if (file->uncore && (walk->cores_only || catalog->prefix))
		return 0;
	/* In Intel's own files, the uncore's names all begin so, and no core's does. */
	if (walk->wanted && !file->from_perf && file->uncore != has_prefix(walk->wanted, "UNC_"))
		return 0;
	ret = pmr_list_file_load(file, walk->wanted, walk->error);
	for (size_t i = 0; !ret && i < file->nr_entries; i++) {
		const struct pmr_entry *entry = &file->entries[i];

		if (walk->wanted ? !strcasecmp(entry->name, walk->wanted) :
				   has_prefix(entry->name, catalog->prefix))
			ret = entry_offer(walk, catalog, entry);
	}
	return ret;
}

static int list_walk(const struct pmr_walk *walk, struct pmr_catalog *catalog)
{
	int ret = catalog_search(walk->resolver, catalog, walk->error);

	for (unsigned int i = 0; !ret && i < catalog->list.nr_files; i++)
		ret = file_walk(walk, catalog, &catalog->list.files[i]);
	return ret;
}

int pmr_names_walk(const struct pmr_walk *walk, enum pmr_origin origin)
{
	int ret = 0;

	if (origin == PMR_ORIGIN_BUILT_IN || origin == PMR_ORIGIN_ARCHITECTURAL)
		return pmr_builtin_walk(walk, origin);
	for (unsigned int i = 0; !ret && i < walk->resolver->nr_catalogs; i++) {
		struct pmr_catalog *catalog = &walk->resolver->catalogs[i];

		if (walk->wanted && !has_prefix(walk->wanted, catalog->prefix))
			continue;
		ret = origin == PMR_ORIGIN_LIST ? list_walk(walk, catalog) :
						  pmr_pfm_walk(walk, catalog);
	}
	return ret;
}

int pmr_names_walk_all(const struct pmr_walk *walk)
{
	int ret = 0;

	for (enum pmr_origin origin = 0; !ret && origin < PMR_NR_ORIGINS; origin++)
		if (origin <= PMR_ORIGIN_LIST || !walk->resolver->catalogs[0].list.folder)
			ret = pmr_names_walk(walk, origin);
	return ret;
}

int pmr_name_encode(const struct pmr_resolver *resolver, const struct pmr_name *name,
		    struct pmuring_event parts[PMR_MAX_PARTS], struct pmr_error *error)
{
	const struct pmr_machine *machine = resolver->machine;
	struct pmr_offer offer = pmr_machine_offer(machine, name->unit);
	int err;

	if (name->parts) {
		memcpy(parts, name->parts, name->nr_parts * sizeof(*parts));
		return (int)name->nr_parts;
	}
	/* A core's codes often carry over to the next model. Those of an uncore do not. */
	if (!offer.rules && resolver->borrowed)
		return pmr_fail(
			error, EOPNOTSUPP,
			"uncore names cannot be borrowed from another model: give its fields, as in uncore_cha/event=0x35/");
	parts[0] = (struct pmuring_event){ .unit = offer.rules ? name->unit : 0,
					   .box = PMURING_NONE };
	if (name->pfm_pmu)
		err = pmr_pfm_encode(machine, name, parts, error);
	else if (offer.rules)
		err = pmr_entry_encode(&offer, name->entry, parts, error);
	else
		err = pmr_uncore_from_entry(machine, name->entry, parts, error);
	/* -ENOENT is kept for names that nobody knows. */
	return err == -ENOENT ? -ENODEV : err ?: 1;
}
