/* SPDX-License-Identifier: MIT */
/* Notices tell the user what to know about a run that has started. */
#ifndef PMURING_LIVE_NOTICES_H
#define PMURING_LIVE_NOTICES_H

#include "run/run.h"

void pmr_run_notices(const struct pmr_run *run, struct pmr_error *error);

/* Returns whether KVM hands the counters straight to its guests. */
bool pmr_kvm_mediates(void);

#endif /* PMURING_LIVE_NOTICES_H */
