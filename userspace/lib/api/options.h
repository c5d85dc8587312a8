/* SPDX-License-Identifier: MIT */
/* A caller's options may come from an older or a newer header than the library's. */
#ifndef PMURING_API_OPTIONS_H
#define PMURING_API_OPTIONS_H

#include "base/error.h"
#include "libpmuring.h"

/*
 * Checks the @size bytes at @options, which may be NULL, and copies them. In the copy, event_lists
 * and metric_lists also stand for events and metrics. @error gets the callback for notices.
 */
int pmr_options_copy(struct pmuring_options *copy, const void *options, size_t size,
		     struct pmr_error *error);

#endif /* PMURING_API_OPTIONS_H */
