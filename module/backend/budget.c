// SPDX-License-Identifier: GPL-2.0
/* Keeps account of each CPU's rests, and makes the cross-calls that have to respect them. */
#include <linux/delay.h>
#include <linux/ktime.h>

#include "backend/budget.h"

/* A rest that is shorter than this is not worth a sleep, and is added to the next. */
#define PMR_MIN_SLEEP_US 50

DEFINE_PER_CPU(u64, pmr_rest_until_ns);
/* Userspace can cause calls at will, so they too must rest. None is made before this time. */
static DEFINE_PER_CPU(u64, pmr_calls_rest_until_ns);

struct pmr_call {
	smp_call_func_t function;
	void *info;
};

/* Moves the end of a rest on, so that work which began at @start_ns takes half the time at most. */
static void pmr_budget_extend(u64 *until_ns, u64 start_ns, u64 cost_ns)
{
	*until_ns = min(max(*until_ns, start_ns) + 2 * cost_ns,
			start_ns + cost_ns + PMR_MAX_REST_NS);
}

void pmr_budget_charge(u64 start_ns, u64 cost_ns)
{
	pmr_budget_extend(this_cpu_ptr(&pmr_rest_until_ns), start_ns, cost_ns);
}

void pmr_budget_charge_call(u64 start_ns)
{
	u64 cost_ns = ktime_get_ns() - start_ns;

	pmr_budget_charge(start_ns, cost_ns);
	pmr_budget_extend(this_cpu_ptr(&pmr_calls_rest_until_ns), start_ns, cost_ns);
}

void pmr_budget_wait(unsigned int cpu)
{
	s64 rest_us = ktime_us_delta(per_cpu(pmr_calls_rest_until_ns, cpu), ktime_get());

	if (rest_us >= PMR_MIN_SLEEP_US)
		usleep_range(rest_us, rest_us + PMR_MIN_SLEEP_US);
}

static void pmr_budget_call_here(void *info)
{
	const struct pmr_call *call = info;
	u64 start_ns = ktime_get_ns();

	call->function(call->info);
	pmr_budget_charge_call(start_ns);
}

int pmr_budget_call(unsigned int cpu, smp_call_func_t function, void *info)
{
	struct pmr_call call = { .function = function, .info = info };

	pmr_budget_wait(cpu);
	return smp_call_function_single(cpu, pmr_budget_call_here, &call, true);
}
