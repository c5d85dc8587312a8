/* SPDX-License-Identifier: MIT */
/* Opening a run takes it from the options to the point where it can be started. */
#ifndef PMURING_LIVE_OPEN_H
#define PMURING_LIVE_OPEN_H

#include "libpmuring.h"
#include "live.h"

/* The options must have passed through pmr_options_copy(). */
int pmr_live_open(struct pmr_live *live, const struct pmuring_options *options,
		  struct pmr_error *error);

#endif /* PMURING_LIVE_OPEN_H */
