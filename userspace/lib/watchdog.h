/* SPDX-License-Identifier: MIT */
/* Pausing the NMI watchdog, so that it runs again however this process ends. */
#ifndef PMURING_WATCHDOG_H
#define PMURING_WATCHDOG_H

#include "error.h"

#define PMR_WATCHDOG_CURE "'sudo sysctl kernel.nmi_watchdog=0'"

bool pmr_watchdog_on(void);
bool pmr_watchdog_ours_to_pause(void);

/* Turns it off. The first call starts a guard, and sets *@guard, which was -1, to its leash. */
int pmr_watchdog_pause(int *guard, struct pmr_error *error);

/*
 * Lets the guard turn it on, once no sampler holds the core counters. If none
 * does now, as @device tells, waits for that and returns true.
 */
bool pmr_watchdog_resume(int *guard, int device);

#endif /* PMURING_WATCHDOG_H */
