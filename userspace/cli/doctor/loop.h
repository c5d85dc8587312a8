/* SPDX-License-Identifier: MIT */
/* The proofs and the timing both run a known loop, and then look at how a stream ended. */
#ifndef PMURING_DOCTOR_LOOP_H
#define PMURING_DOCTOR_LOOP_H

#include "common/base.h"

/* Each of the doctor's runs is opened with these flags. */
#define TRIAL_FLAGS (PMURING_PAUSE_WATCHDOG | PMURING_NO_ROWS | PMURING_OMIT_PASSES)

/* Each turn is exactly two instructions. */
static inline void doctor_loop(unsigned long turns)
{
	asm volatile("1: dec %0\n\tjnz 1b" : "+r"(turns) : : "cc");
}

/* Reads a stream of a run that has stopped, and returns its last record, or NULL if it has none. */
static inline const struct pmuring_record *last_record(struct pmuring *run, unsigned int stream)
{
	size_t bytes = pmuring_get_stream(run, stream)->record_bytes;
	const struct pmuring_record *first, *last = NULL;
	long count;

	while ((count = pmuring_peek(run, stream, &first)) > 0) {
		last = (const void *)first + (count - 1) * bytes;
		pmuring_consume(run, stream, count);
	}
	return last;
}

#endif /* PMURING_DOCTOR_LOOP_H */
