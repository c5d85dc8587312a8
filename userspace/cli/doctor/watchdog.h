/* SPDX-License-Identifier: MIT */
/* These checks find whether the NMI watchdog works, and whether a run can get past it. */
#ifndef PMURING_DOCTOR_WATCHDOG_H
#define PMURING_DOCTOR_WATCHDOG_H

#include "say.h"

/*
 * Checks the watchdog, and pauses it once for all the proofs, so that their registers are compared
 * without it. Returns whether it is out of their way.
 */
bool doctor_watchdog(struct pmuring *machine);

#endif /* PMURING_DOCTOR_WATCHDOG_H */
