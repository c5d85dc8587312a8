/* SPDX-License-Identifier: MIT */
/* The summary closes a run. It says what was counted, and how far that can be trusted. */
#ifndef PMURING_CLI_SUMMARY_H
#define PMURING_CLI_SUMMARY_H

#include <stdio.h>

#include "format/format.h"

void summary_print(FILE *stream, const struct document *doc, struct pmuring *pmuring);

#endif /* PMURING_CLI_SUMMARY_H */
