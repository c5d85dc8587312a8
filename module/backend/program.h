/* SPDX-License-Identifier: GPL-2.0 */
/* Compiles a set of counters to a plan, for the direct backend. */
#ifndef PMURING_PROGRAM_H
#define PMURING_PROGRAM_H

#include "backend/counters.h"

enum pmr_program_step {
	PMR_PROGRAM_DESCRIBE, /* Place the events as if all counters were free. */
	PMR_PROGRAM_TEST, /* Place them clear of the counters that are in use. */
	PMR_PROGRAM_APPLY, /* Do that, and write the registers before anyone else can. */
};

/* Runs on a CPU of the set's domain with interrupts off. Returns 0, or an errno with @why set. */
int pmr_program(struct pmr_counters *counters, enum pmr_program_step step,
		struct pmuring_refusal *why);

#endif /* PMURING_PROGRAM_H */
