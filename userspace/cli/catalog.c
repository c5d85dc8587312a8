// SPDX-License-Identifier: MIT
/* This file opens the catalog that the command line asks for, and reports its failures. */
#include <stdio.h>

#include "catalog.h"

int catalog_run(const struct options *options, catalog_command_fn *command)
{
	const struct pmuring_options names = { .events_dir = options->run.events_dir,
					       .notice = note_from_library };
	struct pmuring_catalog *catalog;
	int ret = pmuring_catalog_open(&catalog, options->run.cpu_model, &names) ?:
			  command(options, catalog);

	if (ret < 0)
		fail(-ret, "%s", pmuring_catalog_error(catalog));
	pmuring_catalog_close(catalog);
	return ret < 0 ? failure_print() : ret;
}

void catalog_text_print(const char *text)
{
	for (; *text; text++)
		putchar_unlocked((unsigned char)*text < ' ' || *text == 0x7f ? ' ' : *text);
}
