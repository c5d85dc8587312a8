/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps the kernel from zeroing, in the middle of a run, the counters that perf has used. */
#ifndef PMURING_DIRTY_H
#define PMURING_DIRTY_H

#include "backend/counters.h"

/*
 * Has the kernel zero now the counters of @cpus that it would otherwise zero in mid-run. Returns
 * whether none is left that it may zero. Call it under pmr_lock() or from a hotplug callback.
 */
bool pmr_dirty_clear(const struct pmr_job *job, const struct cpumask *cpus);

/*
 * If that fails, this presets the core events, so that zeroing a counter is a jump that voids its
 * record. With @preset false, it undoes that.
 */
void pmr_dirty_preset(struct pmr_job *job, bool preset);

#endif /* PMURING_DIRTY_H */
