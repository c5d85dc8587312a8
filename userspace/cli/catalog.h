/* SPDX-License-Identifier: MIT */
/* The subcommands list and explain share these, which open a catalog and print its texts. */
#ifndef PMURING_CLI_CATALOG_H
#define PMURING_CLI_CATALOG_H

#include "common/message.h"
#include "common/options.h"

/* Returns an exit status, or the negative errno of a call on the catalog. */
typedef int catalog_command_fn(const struct options *options, struct pmuring_catalog *catalog);

/* Runs a subcommand on the model that --cpu-model names, or else on this machine. */
int catalog_run(const struct options *options, catalog_command_fn *command);

/* Writes a list's text on one line, with nothing in it that could steer a terminal. */
void catalog_text_print(const char *text);

#endif /* PMURING_CLI_CATALOG_H */
