/* SPDX-License-Identifier: MIT */
/* This says what to do when the events and metrics of a run do not fit on the counters together. */
#ifndef PMURING_METRICS_PASSES_H
#define PMURING_METRICS_PASSES_H

#include "events/resolver.h"

/*
 * Splits -e and -M arguments into passes that fit. Each of @passes is such as
 * "-e a,b -M 'x=c/d'", quoted for a shell. Returns how many there are, or a negative errno if one
 * event or metric does not fit even alone. It gives no notices.
 */
int pmr_passes_split(struct pmr_resolver *resolver, const char *const *events,
		     unsigned int nr_events, const char *const *metrics, unsigned int nr_metrics,
		     char ***passes, struct pmr_error *error);

void pmr_passes_free(char **passes);

#endif /* PMURING_METRICS_PASSES_H */
