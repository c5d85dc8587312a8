// SPDX-License-Identifier: MIT
/* This file offers each entry of a model's list on the units that it is for, and encodes it. */
#include "list.h"
#include "list_core.h"
#include "list_uncore.h"

/* A model that is not known to be a hybrid, and does not say so, has P-cores. */
static bool role_fits(const char *role, const struct pmr_rules *rules)
{
	return !role || !strcmp(role, rules->name) ||
	       (!strcmp(role, "cpu_core") && !strcmp(rules->name, "cpu"));
}

static void entry_offer(struct pmr_walk *walk, const struct pmr_name_set *set,
			const struct pmr_entry *entry)
{
	struct pmr_name name = { entry->name, pmr_entry_text(entry, "BriefDescription"), set,
				 PMURING_NONE, .entry = entry };
	const char *role = entry->file->role;

	if (!strncmp(entry->unit, "cpu_", 4)) {
		role = entry->unit;
	} else if (entry->file->uncore || (*entry->unit && strcasecmp(entry->unit, "cpu") != 0)) {
		pmr_walk_offer(walk, &name);
		return;
	}
	for (name.unit = 0; name.unit < walk->resolver->machine->nr_units; name.unit++) {
		const struct pmr_rules *rules = pmr_name_set_rules(walk->resolver, set, name.unit);

		if (rules && role_fits(role, rules))
			pmr_walk_offer(walk, &name);
	}
}

static void file_walk(struct pmr_walk *walk, const struct pmr_name_set *set,
		      struct pmr_list_file *file)
{
	if (file->uncore && (walk->cores_only || set->prefix))
		return;
	/* In Intel's own files, the uncore's names all begin so, and no core's does. */
	if (walk->wanted && !file->from_perf &&
	    file->uncore != pmr_has_prefix(walk->wanted, "UNC_"))
		return;
	walk->result = pmr_list_file_load(file, walk->wanted, walk->error);
	for (size_t i = 0; !walk->result && i < file->nr_entries; i++)
		if (pmr_walk_wants(walk, file->entries[i].name) &&
		    pmr_has_prefix(file->entries[i].name, set->prefix))
			entry_offer(walk, set, &file->entries[i]);
}

void pmr_list_walk(struct pmr_walk *walk, struct pmr_name_set *set)
{
	walk->result = pmr_resolver_search(walk->resolver, set, walk->error);
	for (unsigned int i = 0; !walk->result && i < set->list.nr_files; i++)
		file_walk(walk, set, &set->list.files[i]);
}

int pmr_list_encode(const struct pmr_machine *machine, const struct pmr_name *name,
		    struct pmuring_event *event, struct pmr_error *error)
{
	struct pmr_offer offer = pmr_machine_offer(machine, name->unit);
	struct pmr_entry entry = *name->entry;
	int err = offer.rules ? pmr_list_core_encode(&offer, &entry, event, error) :
				pmr_list_uncore_encode(machine, &entry, event, error);

	/* A key that is no number was taken for 0, so it is the cause of whatever came of that. */
	if (entry.bad_key)
		return pmr_fail(error, EINVAL,
				"its %s in %s is '%.64s', not a number: get a fresh copy",
				entry.bad_key, entry.file->path,
				pmr_entry_text(&entry, entry.bad_key));
	return err;
}
