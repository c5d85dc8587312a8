/* SPDX-License-Identifier: MIT */
/* These checks prove that the counters count. */
#ifndef PMURING_DOCTOR_PROOF_H
#define PMURING_DOCTOR_PROOF_H

#include "say.h"

/* Tests one core PMU's counters, on which no one else may be. Returns whether they passed. */
bool doctor_prove(const struct pmuring_unit *unit, unsigned int cpu);

#endif /* PMURING_DOCTOR_PROOF_H */
