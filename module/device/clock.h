/* SPDX-License-Identifier: GPL-2.0 */
/* The log of the wall clock's jumps. */
#ifndef PMURING_CLOCK_H
#define PMURING_CLOCK_H

#include "pmuring.h"

int pmr_clock_init(void);
void pmr_clock_uninit(void);

/* Replaces @step by the first that is later than its time. Returns 0 or -ENOENT. */
int pmr_clock_next_step(struct pmuring_clock_step *step);

#endif /* PMURING_CLOCK_H */
