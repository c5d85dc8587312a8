/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How much of a CPU's time the reading of counters may take.
 *
 * After any work with interrupts off, the CPU rests for as long as the work took, so that at least
 * half of its time is left. All samplers on a CPU share this budget. A tick that falls due during a
 * rest waits for its end.
 */
#ifndef PMURING_BUDGET_H
#define PMURING_BUDGET_H

#include <linux/percpu.h>
#include <linux/smp.h>

#include "pmuring.h"

#define PMR_MAX_REST_NS (PMURING_MAX_CHECK_NS / 2)

/* No tick runs on a CPU before this time. */
DECLARE_PER_CPU(u64, pmr_rest_until_ns);

/* Makes this CPU's ticks rest after reads that were not a tick. Interrupts must be off. */
void pmr_budget_charge(u64 start_ns, u64 cost_ns);
/* Does the same for a cross-call that began at @start_ns, and makes later calls rest too. */
void pmr_budget_charge_call(u64 start_ns);

/* Sleeps until @cpu has rested from the calls that were made on it. */
void pmr_budget_wait(unsigned int cpu);
/* Waits for that, then runs @function on @cpu with interrupts off and charges it. */
int pmr_budget_call(unsigned int cpu, smp_call_func_t function, void *info);

#endif /* PMURING_BUDGET_H */
