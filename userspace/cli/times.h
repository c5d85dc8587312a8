/* SPDX-License-Identifier: MIT */
/* Times on the command line are a number and a unit. */
#ifndef PMURING_CLI_TIMES_H
#define PMURING_CLI_TIMES_H

#include "common/message.h"

/* Reads a time such as "1.5ms". A bare number counts @bare_ns each, or is refused if that is 0. */
int time_read(const char *text, u64 bare_ns, u64 *ns);

#endif /* PMURING_CLI_TIMES_H */
