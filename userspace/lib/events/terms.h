/* SPDX-License-Identifier: MIT */
/* Terms are what stands between the slashes of an event such as cpu/event=0x3c,name=x/. */
#ifndef PMURING_EVENTS_TERMS_H
#define PMURING_EVENTS_TERMS_H

#include "lookup.h"

/* Fills in the lookup's parts and label from PMU/TERMS/. It cuts @terms up in place. */
int pmr_terms_read(struct pmr_lookup *lookup, const char *pmu, char *terms);

#endif /* PMURING_EVENTS_TERMS_H */
