/* SPDX-License-Identifier: GPL-2.0 */
#ifndef SELFTESTS_WORKLOAD_H
#define SELFTESTS_WORKLOAD_H

#include <stdint.h>

#define WORKLOAD_PASS 100

/* Runs @passes (one or more) of exactly WORKLOAD_PASS instructions each. */
static inline void workload_loop(uint64_t passes)
{
	asm volatile("1: .rept %c1; nop; .endr; dec %0; jnz 1b"
		     : "+r"(passes)
		     : "i"(WORKLOAD_PASS - 2)
		     : "cc", "memory");
}

#endif
