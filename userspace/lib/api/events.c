// SPDX-License-Identifier: MIT
/* This file opens and describes a catalog: the names of one machine's events and metrics. */
#include <stdlib.h>

#include "events.h"
#include "live/machine.h"
#include "options.h"

static int machine_find(struct pmr_machine *machine, const char *model, struct pmr_error *error)
{
	if (!model && !pmr_machine_live(machine, error) && machine->nr_units)
		return 0;
	pmr_machine_free(machine);
	return pmr_machine_for_model(machine, model, error);
}

int pmuring_catalog_open_sized(struct pmuring_catalog **out, const char *model,
			       const struct pmuring_options *given, size_t size)
{
	struct pmuring_catalog *catalog = calloc(1, sizeof(*catalog));
	struct pmuring_options options;
	int err;

	*out = catalog;
	if (!catalog)
		return -ENOMEM;
	err = pmr_options_copy(&options, given, size, &catalog->error);
	err = err ?: machine_find(&catalog->machine, model, &catalog->error);
	pmr_model_id(&catalog->machine.model, catalog->model);
	return err   ?:
		       pmr_resolver_new(&catalog->resolver, &catalog->machine, options.cpu_model,
					options.events_dir, &catalog->error);
}

void pmuring_catalog_close(struct pmuring_catalog *catalog)
{
	if (!catalog)
		return;
	pmr_resolver_free(catalog->resolver);
	pmr_machine_free(&catalog->machine);
	free(catalog);
}

const char *pmuring_catalog_error(const struct pmuring_catalog *catalog)
{
	return catalog ? catalog->error.text : "out of memory";
}

int pmuring_catalog_describe(struct pmuring_catalog *catalog,
			     const struct pmuring_catalog_info **info)
{
	struct pmr_name_set *set;
	int err;

	if (!pmr_catalog_is_open(catalog))
		return -EBADF;
	set = &catalog->resolver->sets[0];
	err = pmr_resolver_search(catalog->resolver, set, &catalog->error);
	if (err)
		return err;
	if (!*catalog->advice)
		pmr_list_advice_append(catalog->advice, catalog->resolver);
	pmr_model_id(&set->model, catalog->borrowed_from);
	catalog->info = (struct pmuring_catalog_info){
		.model = catalog->model,
		.borrowed_from = catalog->resolver->borrowed ? catalog->borrowed_from : NULL,
		.lists = set->list.folder,
		.advice = set->list.folder ? NULL : catalog->advice,
		.nominal_hz = catalog->machine.nominal_hz,
		.tsc_hz = catalog->machine.tsc_hz,
		.xclk_hz = catalog->machine.xclk_hz,
	};
	*info = &catalog->info;
	return 0;
}
