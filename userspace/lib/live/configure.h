/* SPDX-License-Identifier: MIT */
/* Configuring a run creates its streams, and touches no register. */
#ifndef PMURING_LIVE_CONFIGURE_H
#define PMURING_LIVE_CONFIGURE_H

#include "libpmuring.h"
#include "live.h"

/* Configures the selection that is in the run, and maps the rings. */
int pmr_live_configure(struct pmr_live *live, const struct pmuring_options *options,
		       struct pmr_error *error);

/* Asks the module for a stream's layout and slots, whose counters a start may change. */
int pmr_live_read_stream(struct pmr_live *live, unsigned int index, struct pmr_error *error);

#endif /* PMURING_LIVE_CONFIGURE_H */
