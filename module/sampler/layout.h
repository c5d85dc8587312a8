/* SPDX-License-Identifier: GPL-2.0 */
/* Divides a sampler's events into streams, and chooses the CPU that serves each. */
#ifndef PMURING_LAYOUT_H
#define PMURING_LAYOUT_H

#include "sampler/sampler.h"

/*
 * Call it under pmr_lock(), which it drops to allocate. It returns -EAGAIN if the CPUs have changed
 * meanwhile; then free the layout and begin again.
 */
int pmr_layout_build(struct pmr_sampler *sampler, struct pmuring_refusal *why);
void pmr_layout_free(struct pmr_sampler *sampler);

/* Gives @counters the CPU that should read them now, or returns false. Hold pmr_lock(). */
bool pmr_layout_pick_cpu(struct pmr_counters *counters);

#endif /* PMURING_LAYOUT_H */
