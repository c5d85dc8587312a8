/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMURING_DIRTY_H
#define PMURING_DIRTY_H

#include "sampler/sampler.h"

/*
 * Has the kernel zero now the counters of @cpus that it would otherwise zero in mid-run. Returns
 * whether none is left that it may zero. Call it under pmr_lock() or from a hotplug callback.
 */
bool pmr_dirty_clear(const struct pmr_sampler *sampler, const struct cpumask *cpus);

/*
 * For when that fails: presets the core events, so that zeroing a counter is a jump that voids
 * its record. With @preset false, it undoes that.
 */
void pmr_dirty_preset(struct pmr_sampler *sampler, bool preset);

#endif /* PMURING_DIRTY_H */
