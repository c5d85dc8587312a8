/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps perf and other samplers off the counters that the direct backend programs. */
#ifndef PMURING_CLAIM_H
#define PMURING_CLAIM_H

#include "backend/counters.h"

/* These variables change under pmr_lock(). */

/* Each CPU's core PMU belongs to this job, or to none. */
DECLARE_PER_CPU(const struct pmr_job *, pmr_core_owners);
/* This many jobs keep perf off the core counters now, and this many have ever tried to. */
extern u32 pmr_reservations, pmr_reservation_epoch;
/*
 * This is set whenever perf is locked out, which may keep the NMI watchdog from starting. The code
 * that restarts the watchdog clears it, and holds a lock that START holds too.
 */
extern bool pmr_perf_was_blocked;

/* Release follows a refused take too. */
int pmr_claim_take(struct pmr_job *job, struct pmuring_refusal *why);
void pmr_claim_release(struct pmr_job *job);

/* Sleeps until no job keeps perf off the core counters. */
int pmr_claim_wait_free(void);

#endif /* PMURING_CLAIM_H */
