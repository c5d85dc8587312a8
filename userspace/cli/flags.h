/* SPDX-License-Identifier: MIT */
/* The flags of a command line are parsed into options. */
#ifndef PMURING_CLI_FLAGS_H
#define PMURING_CLI_FLAGS_H

#include "common/options.h"

/* @argv[0] is the subcommand's name. Returns 0, 1 once it has printed help, or a negative errno. */
int options_parse(struct options *options, const struct subcommand *subcommand, int argc,
		  char **argv);
void options_free(struct options *options);

#endif /* PMURING_CLI_FLAGS_H */
