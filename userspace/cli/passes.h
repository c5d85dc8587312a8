/* SPDX-License-Identifier: MIT */
/* When the events do not fit on the counters, the tool shows commands that do. */
#ifndef PMURING_CLI_PASSES_H
#define PMURING_CLI_PASSES_H

#include "common/options.h"

/* Prints a command for each pass, if the open of @pmuring found any. */
void passes_print(struct pmuring *pmuring, const struct options *options);

#endif /* PMURING_CLI_PASSES_H */
