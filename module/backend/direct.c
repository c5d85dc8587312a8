// SPDX-License-Identifier: GPL-2.0
/*
 * The direct backend programs the registers itself, and needs them all to itself.
 *
 * It keeps perf and other samplers off (claim.c), has the kernel zero the counters that perf has
 * left dirty (dirty.c), and compiles each set of counters to a plan (program.c). To enable a set
 * is then to apply its plan, and to read it is to walk the plan.
 */
#include "backend/budget.h"
#include "backend/claim.h"
#include "backend/direct.h"
#include "backend/dirty.h"
#include "backend/program.h"
#include "compat.h"
#include "pmu/core_pmu.h"

struct pmr_direct_call {
	struct pmr_counters *counters;
	enum pmr_program_step step;
	struct pmuring_refusal *why;
	int err;
};

static void pmr_direct_program_here(void *info)
{
	struct pmr_direct_call *call = info;

	call->err = pmr_program(call->counters, call->step, call->why);
}

static int pmr_direct_program(struct pmr_counters *counters, unsigned int cpu,
			      enum pmr_program_step step, struct pmuring_refusal *why)
{
	struct pmr_direct_call call = { .counters = counters, .step = step, .why = why };

	return pmr_budget_call(cpu, pmr_direct_program_here, &call) ?: call.err;
}

static int pmr_direct_init(struct pmr_counters *counters)
{
	unsigned int nr_settings = counters->nr_parts * PMR_SETTINGS_PER_BOX +
				   counters->nr_slots * PMR_SETTINGS_PER_EVENT;
	struct pmr_plan *plan;

	if (pmr_unit_flags(counters->parts[0].unit) & PMURING_UNIT_CORE_PMU)
		nr_settings += PMR_SETTINGS_PER_CORE;
	plan = pmr_plan_alloc(counters->nr_slots, nr_settings, cpu_to_node(counters->cpu));
	if (!plan)
		return -ENOMEM;
	plan->totals = counters->values;
	counters->state = plan;
	list_add_tail(&counters->link, &counters->job->direct);
	return 0;
}

static void pmr_direct_uninit(struct pmr_counters *counters)
{
	list_del(&counters->link);
	kvfree(counters->state);
}

/* No register is touched for a set that no CPU can reach, so any CPU may describe it. */
static int pmr_direct_describe(struct pmr_counters *counters, struct pmuring_refusal *why)
{
	unsigned int cpu = pmr_counters_reachable(counters) ? counters->cpu :
							      raw_smp_processor_id();

	return pmr_direct_program(counters, cpu, PMR_PROGRAM_DESCRIBE, why);
}

static int pmr_direct_test_all(struct pmr_job *job, bool preset, struct pmuring_refusal *why)
{
	struct pmr_counters *counters;
	int err = 0;

	pmr_dirty_preset(job, preset);
	list_for_each_entry(counters, &job->direct, link)
		if (!err && pmr_counters_reachable(counters))
			err = pmr_direct_program(counters, counters->cpu, PMR_PROGRAM_TEST, why);
	return err;
}

/*
 * Every box is seen to be free here, before any register is written. The presets that guard
 * against dirty counters are dropped if the events fit only without them.
 */
static int pmr_direct_prepare(struct pmr_job *job, struct pmuring_refusal *why)
{
	int err = pmr_claim_take(job, why);
	struct pmuring_refusal ignored;

	if (err || (!pmr_dirty_clear(job, &job->cpus) && !pmr_direct_test_all(job, true, &ignored)))
		return err;
	return pmr_direct_test_all(job, false, why);
}

/*
 * Returns the CPU on which to take and give back a set's registers. perf drives an uncore box from
 * the first CPU of its domain, so a call there keeps perf from coming between a test and a write.
 * A caller that has chosen the readers wants the other CPUs left alone.
 */
static unsigned int pmr_direct_writer(const struct pmr_counters *counters)
{
	unsigned int cpu;

	if (counters->scope > PMURING_SCOPE_CORE && cpumask_empty(&counters->job->reader_cpus))
		pmr_for_each_cpu_in(cpu, cpu_online_mask, counters->scope, counters->domain)
			return cpu;
	return counters->cpu;
}

static int pmr_direct_enable(struct pmr_counters *counters, bool resume,
			     struct pmuring_refusal *why)
{
	if (resume && counters->scope == PMURING_SCOPE_THREAD)
		pmr_dirty_clear(counters->job, cpumask_of(counters->cpu));
	return pmr_direct_program(counters, pmr_direct_writer(counters), PMR_PROGRAM_APPLY, why);
}

static void pmr_direct_restore_here(void *plan)
{
	pmr_plan_restore(plan);
}

static void pmr_direct_disable(struct pmr_counters *counters)
{
	pmr_budget_call(pmr_direct_writer(counters), pmr_direct_restore_here, counters->state);
}

u64 pmr_direct_read(struct pmr_counters *counters, u64 *values, u64 *copy)
{
	return pmr_plan_walk(counters->state, values, copy);
}

static bool pmr_direct_verify(struct pmr_counters *counters)
{
	return pmr_plan_intact(counters->state);
}

static u64 pmr_direct_raw(const struct pmr_counters *counters, unsigned int slot)
{
	const struct pmr_plan *plan = counters->state;

	return READ_ONCE(plan->reads[slot].last) & READ_ONCE(plan->reads[slot].mask);
}

const struct pmr_backend pmr_direct_backend = {
	.init = pmr_direct_init,
	.uninit = pmr_direct_uninit,
	.describe = pmr_direct_describe,
	.prepare = pmr_direct_prepare,
	.release = pmr_claim_release,
	.enable = pmr_direct_enable,
	.disable = pmr_direct_disable,
	.read = pmr_direct_read,
	.verify = pmr_direct_verify,
	.raw = pmr_direct_raw,
};
