/* SPDX-License-Identifier: GPL-2.0 */
/* Pauses the NMI watchdog for samplers, and starts it again after them. */
#ifndef PMURING_WATCHDOG_H
#define PMURING_WATCHDOG_H

#include "sampler/sampler.h"

int pmr_watchdog_init(void);
void pmr_watchdog_uninit(void);

/* Returns PMURING_WATCHDOG_*. */
u32 pmr_watchdog_flags(void);

/* Turns the watchdog off through the caller's descriptor of its sysctl, on @sampler's behalf. */
int pmr_watchdog_pause(struct pmr_sampler *sampler, int fd);
/* Ends @sampler's pause, if it has one, and starts the watchdog if nothing keeps it off now. */
void pmr_watchdog_resume(struct pmr_sampler *sampler);

/* A run takes the counters only between these two, so that it never meets a restart half done. */
void pmr_watchdog_lock(void);
void pmr_watchdog_unlock(void);

#endif /* PMURING_WATCHDOG_H */
