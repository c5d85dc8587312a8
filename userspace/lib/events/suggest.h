/* SPDX-License-Identifier: MIT */
/* This says what can be done about a name that no origin knows. */
#ifndef PMURING_EVENTS_SUGGEST_H
#define PMURING_EVENTS_SUGGEST_H

#include "resolver.h"

/* If @name is LIKWID's NAME:COUNTER, this returns where its colon is, and otherwise NULL. */
const char *pmr_likwid_counter(const char *name);

/* Fails with -ENOENT. It offers a name that is surely meant, and a way to get a missing list. */
int pmr_name_unknown(struct pmr_resolver *resolver, const char *name, struct pmr_error *error);

#endif /* PMURING_EVENTS_SUGGEST_H */
