/* SPDX-License-Identifier: MIT */
/* Pausing the NMI watchdog, so that it runs again however this process ends. */
#ifndef PMURING_WATCHDOG_H
#define PMURING_WATCHDOG_H

#include "base/error.h"

#define PMR_WATCHDOG_CURE "'sudo sysctl kernel.nmi_watchdog=0'"

bool pmr_nmi_watchdog_on(void);
bool pmr_nmi_watchdog_ours_to_pause(void);

/* Turns it off until the run on @device ends, @device is closed, or the next function is called. */
int pmr_nmi_watchdog_pause(int device, struct pmr_error *error);
/* It runs again when this returns, unless another run is in its way. */
void pmr_nmi_watchdog_resume(int device);

/* Returns PMURING_WATCHDOG_*. */
u32 pmr_nmi_watchdog_flags(int device);

#endif /* PMURING_WATCHDOG_H */
