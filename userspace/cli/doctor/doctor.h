/* SPDX-License-Identifier: MIT */
#ifndef PMURING_DOCTOR_H
#define PMURING_DOCTOR_H

#include "run/run.h"

enum verdict {
	VERDICT_OK,
	VERDICT_NOTE, /* a limit that stops no run */
	VERDICT_FAIL,
};

/* One line of the report. A failure makes the exit status 1. */
void doctor_say(enum verdict verdict, const char *topic, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Why the module is not loaded. */
void doctor_setup(void);

/*
 * Checks the NMI watchdog, and pauses it once for all the proofs, so that their registers are
 * compared without it. Returns whether it is out of their way.
 */
bool doctor_watchdog(const struct pmr_machine *machine, int device);

/* Tests one core PMU's counters, on which no one else may be. Returns whether they passed. */
bool doctor_prove(const struct pmr_machine *machine, u32 unit, unsigned int cpu);

/* Measures a tick's cost and the shortest interval that holds, on the CPU that runs it. */
void doctor_time(unsigned int cpu);

/* Exactly two instructions a turn. */
static inline void doctor_loop(unsigned long turns)
{
	asm volatile("1: dec %0\n\tjnz 1b" : "+r"(turns) : : "cc");
}

#endif /* PMURING_DOCTOR_H */
