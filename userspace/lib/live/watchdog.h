/* SPDX-License-Identifier: MIT */
/* The NMI watchdog holds a core counter on every CPU, so a run may have to pause it. */
#ifndef PMURING_WATCHDOG_H
#define PMURING_WATCHDOG_H

#include "base/error.h"

#define PMR_WATCHDOG_CURE "'sudo sysctl kernel.nmi_watchdog=0'"

bool pmr_nmi_watchdog_on(void);
bool pmr_nmi_watchdog_may_pause(void);

/* Turns it off until the run on @device ends, @device is closed, or the pause is taken back. */
int pmr_nmi_watchdog_pause(int device, struct pmr_error *error);

#endif /* PMURING_WATCHDOG_H */
