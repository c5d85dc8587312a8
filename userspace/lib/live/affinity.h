/* SPDX-License-Identifier: MIT */
/* These functions place processes on the CPUs of a run, or away from them. */
#ifndef PMURING_LIVE_AFFINITY_H
#define PMURING_LIVE_AFFINITY_H

#include "run/cpuset.h"

/* Confines @pid to @cpus, unless that set is empty. */
int pmr_affinity_pin(const struct pmr_cpuset *cpus, pid_t pid, struct pmr_error *error);

/* Moves the calling thread off the sampled CPUs, as far as its affinity leaves others. */
void pmr_affinity_avoid(const struct pmr_run *run);

#endif /* PMURING_LIVE_AFFINITY_H */
