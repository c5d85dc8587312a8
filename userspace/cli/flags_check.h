/* SPDX-License-Identifier: MIT */
/* Flags that are each valid may still not work together. */
#ifndef PMURING_CLI_FLAGS_CHECK_H
#define PMURING_CLI_FLAGS_CHECK_H

#include "common/options.h"

/* This is the last step of options_parse(). */
int options_check(const struct options *options, const struct subcommand *subcommand);

#endif /* PMURING_CLI_FLAGS_CHECK_H */
