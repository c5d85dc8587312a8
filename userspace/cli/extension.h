/* SPDX-License-Identifier: MIT */
/* What the extension of an output's name says about its format. */
#ifndef PMURING_EXTENSION_H
#define PMURING_EXTENSION_H

#include "options.h"

/* The word of --format that @path asks for, which is "table" if it asks for none or is NULL. */
const char *extension_format(const char *path);

/* Refuses a name that promises a format which @subcommand does not write. @path may be NULL. */
int extension_check(const char *path, const struct subcommand *subcommand);

#endif /* PMURING_EXTENSION_H */
