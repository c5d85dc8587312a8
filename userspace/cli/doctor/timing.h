/* SPDX-License-Identifier: MIT */
/* These checks time the sampler. */
#ifndef PMURING_DOCTOR_TIMING_H
#define PMURING_DOCTOR_TIMING_H

/* Measures a tick's cost and the shortest interval that holds, on the CPU that runs it. */
void doctor_time(unsigned int cpu);

#endif /* PMURING_DOCTOR_TIMING_H */
