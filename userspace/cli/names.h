/* SPDX-License-Identifier: MIT */
/* The machine and the names that list and explain speak of. */
#ifndef PMURING_CLI_NAMES_H
#define PMURING_CLI_NAMES_H

#include "events/meaning.h"
#include "machine.h"
#include "options.h"

/*
 * Runs a subcommand on the model that --cpu-model names, else on this machine as
 * the module sees it, else on this CPU's model. Returns the exit status.
 */
static inline int names_run(const struct options *options,
			    int (*run)(const struct options *options, struct pmr_resolver *resolver,
				       struct pmr_error *error))
{
	struct pmr_error error = CLI_ERROR;
	struct pmr_resolver *resolver;
	struct pmr_machine machine = {};
	int ret;

	if (options->cpu_model || pmr_machine_live(&machine, &error) || !machine.nr_units) {
		pmr_machine_free(&machine);
		if (pmr_machine_for_model(&machine, options->cpu_model, &error))
			return cli_fail(&error);
	}
	ret = pmr_resolver_new(&resolver, &machine, NULL, options->events_dir, &error);
	if (!ret)
		ret = run(options, resolver, &error);
	pmr_resolver_free(resolver);
	pmr_machine_free(&machine);
	return ret < 0 ? cli_fail(&error) : ret;
}

/* Writes a list's text on one line, with nothing in it that could steer a terminal. */
static inline void names_text_print(const char *text)
{
	for (; *text; text++)
		putchar((unsigned char)*text < ' ' || *text == 0x7f ? ' ' : *text);
}

#endif /* PMURING_CLI_NAMES_H */
