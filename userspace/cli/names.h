/* SPDX-License-Identifier: MIT */
/* The machine and the names that list and explain speak of. */
#ifndef PMURING_CLI_NAMES_H
#define PMURING_CLI_NAMES_H

#include "events/meaning.h"
#include "live/machine.h"
#include "options.h"

/*
 * Runs a subcommand on the model that --cpu-model names, else on this machine as
 * the module sees it, else on this CPU's model. Returns the exit status.
 */
static inline int names_run(const struct options *options,
			    int (*run)(const struct options *options, struct pmr_resolver *resolver,
				       struct pmr_error *error))
{
	struct pmr_resolver *resolver;
	struct pmr_machine machine = {};
	int ret;

	if (options->run.cpu_model || pmr_machine_live(&machine, &tool_error) ||
	    !machine.nr_units) {
		pmr_machine_free(&machine);
		if (pmr_machine_for_model(&machine, options->run.cpu_model, &tool_error))
			return failure_print();
	}
	ret = pmr_resolver_new(&resolver, &machine, NULL, options->run.events_dir, &tool_error);
	if (!ret)
		ret = run(options, resolver, &tool_error);
	pmr_resolver_free(resolver);
	pmr_machine_free(&machine);
	return ret < 0 ? failure_print() : ret;
}

/* Writes a list's text on one line, with nothing in it that could steer a terminal. */
static inline void names_text_print(const char *text)
{
	for (; *text; text++)
		putchar((unsigned char)*text < ' ' || *text == 0x7f ? ' ' : *text);
}

#endif /* PMURING_CLI_NAMES_H */
