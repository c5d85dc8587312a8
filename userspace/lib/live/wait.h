/* SPDX-License-Identifier: MIT */
/* The reader of a run that has started waits here for records, for a window or for the end. */
#ifndef PMURING_LIVE_WAIT_H
#define PMURING_LIVE_WAIT_H

#include "libpmuring.h"
#include "live.h"

/*
 * Sleeps until something changes or @timeout_ms (-1 for no limit) have passed, and returns an enum
 * pmuring_wake. If a signal cuts it short, it returns -EINTR and sets no text. A run that follows
 * a running process ends with that process.
 */
int pmr_live_wait(struct pmr_live *live, int timeout_ms, struct pmr_error *error);

/*
 * Ends the run if its process has ended. A reader that is behind never waits, so it calls this,
 * which is cheap enough for each row.
 */
void pmr_live_check_process(struct pmr_live *live);

/* Restores the registers and then the watchdog. The rings stay readable. */
int pmr_live_stop(struct pmr_live *live, struct pmr_error *error);

#endif /* PMURING_LIVE_WAIT_H */
