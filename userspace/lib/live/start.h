/* SPDX-License-Identifier: MIT */
/* Starting a run takes the counters, which the NMI watchdog may hold. */
#ifndef PMURING_LIVE_START_H
#define PMURING_LIVE_START_H

#include "live.h"

/* Returns once the baseline is taken. After -EINTR the run goes on: call it again, or stop. */
int pmr_live_start(struct pmr_live *live, struct pmr_error *error);

/* Returns whether the run uses core counters, and the module has the watchdog paused. */
bool pmr_live_watchdog_paused(const struct pmr_live *live);

#endif /* PMURING_LIVE_START_H */
