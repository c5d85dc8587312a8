// SPDX-License-Identifier: GPL-2.0
/*
 * Who owns which counters. A core PMU has one owner on each CPU, and any other programmable unit
 * has one on the whole machine. While any job owns a core PMU, the kernel's own reservation keeps
 * perf off the core counters of all CPUs.
 */
#include <linux/sched/signal.h>
#include <asm/nmi.h>

#include "backend/claim.h"
#include "pmu/core_regs.h"

DEFINE_PER_CPU(const struct pmr_job *, pmr_core_owners);
static const struct pmr_job *pmr_unit_owners[PMR_MAX_UNITS];

u32 pmr_reservations, pmr_reservation_epoch;
bool pmr_perf_was_blocked;
static DECLARE_WAIT_QUEUE_HEAD(pmr_reservation_wait);

/*
 * perf takes every general counter or none, on all CPUs at once, so holding the
 * first keeps it off the fixed ones too. With full-width writes it names the
 * counters by an alias that the map ignores, and only the select excludes it.
 */
static bool pmr_claim_reserve(const struct pmr_core_pmu *core)
{
	if (!reserve_perfctr_nmi(core->reserved.counter))
		return false;
	if (reserve_evntsel_nmi(core->reserved.select))
		return true;
	release_perfctr_nmi(core->reserved.counter);
	return false;
}

/* A set has at most one programmable unit, and that is its first. */
static const struct pmr_job **pmr_claim_owner(const struct pmr_counters *counters)
{
	const struct pmr_unit *unit = counters->parts[0].unit;

	if (pmr_unit_flags(unit) & PMURING_UNIT_FREE_RUNNING)
		return NULL;
	if (pmr_unit_flags(unit) & PMURING_UNIT_CORE_PMU)
		return per_cpu_ptr(&pmr_core_owners, counters->domain);
	return &pmr_unit_owners[unit->index];
}

int pmr_claim_take(struct pmr_job *job, struct pmuring_refusal *why)
{
	const struct pmr_unit *core = NULL;
	struct pmr_counters *counters;

	list_for_each_entry(counters, &job->direct, link) {
		const struct pmr_job **owner = pmr_claim_owner(counters);

		if (!owner)
			continue;
		if (*owner && *owner != job) {
			why->unit = counters->parts[0].unit->index;
			why->cpu = counters->cpu;
			why->value = pid_vnr((*owner)->pid);
			return pmr_refuse(why, PMURING_REASON_OWNED, -EBUSY);
		}
		*owner = job;
		if (counters->scope == PMURING_SCOPE_THREAD)
			core = counters->parts[0].unit;
	}
	if (!core)
		return 0;

	pmr_reservation_epoch++;
	if (!pmr_reservations && !pmr_claim_reserve(pmr_core_of(core)))
		return pmr_refuse(why, PMURING_REASON_PERF, -EBUSY);
	WRITE_ONCE(pmr_reservations, pmr_reservations + 1);
	job->reserved = core;
	if (!(pmr_unit_flags(core) & PMURING_UNIT_UNRESERVED))
		pmr_perf_was_blocked = true;
	return 0;
}

void pmr_claim_release(struct pmr_job *job)
{
	struct pmr_counters *counters;

	list_for_each_entry(counters, &job->direct, link) {
		const struct pmr_job **owner = pmr_claim_owner(counters);

		if (owner && *owner == job)
			*owner = NULL;
	}
	if (!job->reserved)
		return;

	/* All core PMUs of a machine go by the same names in the reservation. */
	if (pmr_reservations == 1) {
		release_evntsel_nmi(pmr_core_of(job->reserved)->reserved.select);
		release_perfctr_nmi(pmr_core_of(job->reserved)->reserved.counter);
	}
	job->reserved = NULL;
	WRITE_ONCE(pmr_reservations, pmr_reservations - 1);
	wake_up_all(&pmr_reservation_wait);
}

int pmr_claim_wait_free(void)
{
	return wait_event_interruptible(pmr_reservation_wait, !READ_ONCE(pmr_reservations));
}
