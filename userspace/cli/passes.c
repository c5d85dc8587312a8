// SPDX-License-Identifier: MIT
/* This file repeats the user's command line once for each pass. */
#include <stdio.h>
#include <stdlib.h>

#include "destination.h"
#include "extension.h"
#include "passes.h"

/* Each pass gets a file of its own, so that none overwrites another's. */
static void output_print(char *path, unsigned int pass)
{
	char *name = destination_is_stream(path) ? NULL : extension_number(path, pass), *flag;

	flag = pmuring_shell_join((char *[]){ "-o", name ?: path ?: "-", NULL });
	fprintf(stderr, " %s", flag ?: "");
	free(flag);
	free(name);
}

void passes_print(struct pmuring *pmuring, const struct options *options)
{
	const char *pass;

	if (!pmuring_get_pass(pmuring, 0))
		return;
	fputs("These passes fit:\n", stderr);
	for (unsigned int i = 0; (pass = pmuring_get_pass(pmuring, i)); i++) {
		fprintf(stderr, "  %s %s", options->rerun, pass);
		if (options->output_given)
			output_print(options->output, i + 1);
		if (options->nr_args)
			fprintf(stderr, " -- %s", pmuring_describe(pmuring)->command);
		fputc('\n', stderr);
	}
	if (options->run.uncore_cpus)
		fputs("Add --uncore-cpus to those that have an uncore or energy event.\n", stderr);
}
