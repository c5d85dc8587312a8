// SPDX-License-Identifier: MIT
/* This file checks a caller's options, and brings them into one form. */
#include <sys/param.h>

#include "options.h"

#define KNOWN_FLAGS                                                                     \
	(PMURING_PAUSE_WATCHDOG | PMURING_LOAD_MODULE | PMURING_ALIGN | PMURING_RATES | \
	 PMURING_TOTAL | PMURING_ON_EXEC | PMURING_MARKERS | PMURING_NO_ROWS |          \
	 PMURING_OMIT_PASSES | PMURING_REGIONS)

static const char *options_conflict(const struct pmuring_options *options)
{
	if (options->pid && options->cpus)
		return "a process is counted wherever it runs: give pid or cpus, not both";
	if (!options->pid && (options->flags & PMURING_ON_EXEC))
		return "PMURING_ON_EXEC waits for a process: give its pid";
	if ((options->events && options->nr_event_lists) ||
	    (options->metrics && options->nr_metric_lists))
		return "give events or event_lists, and metrics or metric_lists, not both";
	return NULL;
}

int pmr_options_copy(struct pmuring_options *copy, const void *options, size_t size,
		     struct pmr_error *error)
{
	bool unknown = false;

	*copy = (struct pmuring_options){};
	if (!options)
		return 0;
	memcpy(copy, options, MIN(size, sizeof(*copy)));
	for (size_t i = sizeof(*copy); i < size; i++)
		unknown |= ((const char *)options)[i];
	if (unknown || (copy->flags & ~KNOWN_FLAGS))
		return pmr_fail(error, EINVAL,
				"an option is unknown to libpmuring " PMURING_VERSION);
	if (options_conflict(copy))
		return pmr_fail(error, EINVAL, "%s", options_conflict(copy));
	if (copy->events) {
		copy->event_lists = &copy->events;
		copy->nr_event_lists = 1;
	}
	if (copy->metrics) {
		copy->metric_lists = &copy->metrics;
		copy->nr_metric_lists = 1;
	}
	error->notice = copy->notice;
	error->context = copy->context;
	return 0;
}
