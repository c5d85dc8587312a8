/* SPDX-License-Identifier: MIT */
/* The extension of an output's name says what its format is. */
#ifndef PMURING_EXTENSION_H
#define PMURING_EXTENSION_H

#include "common/options.h"

/* Returns the word of --format that @path asks for, or "table" if it asks for none or is NULL. */
const char *extension_format(const char *path);

/* Turns "out.csv" into a name such as "out.2.csv", which comes from malloc() or is NULL. */
char *extension_number(const char *path, unsigned int number);

/* Refuses a name that promises a format which @subcommand does not write. @path may be NULL. */
int extension_check(const char *path, const struct subcommand *subcommand);

#endif /* PMURING_EXTENSION_H */
