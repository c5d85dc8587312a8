/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Puts the streams of running samplers on their CPUs, and takes them off again. All of this is
 * called under pmr_lock() or from a hotplug callback.
 */
#ifndef PMURING_RUN_H
#define PMURING_RUN_H

#include "sampler/sampler.h"

int pmr_run_start(struct pmr_sampler *sampler, struct pmuring_refusal *why);
void pmr_run_stop(struct pmr_sampler *sampler);
void pmr_run_freeze(struct pmr_sampler *sampler, bool frozen);

/* While this is set, every run is paused and has given its counters back. */
extern bool pmr_suspended;
/* Moves, pauses and resumes the streams of all runs, after that or pmr_usable_cpus has changed. */
void pmr_run_migrate_all(void);

#endif /* PMURING_RUN_H */
