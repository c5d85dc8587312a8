// SPDX-License-Identifier: GPL-2.0
/* A core PMU has one owner on each CPU, and another programmable unit one in all. */
#include <linux/sched/signal.h>
#include <asm/nmi.h>

#include "backend/claim.h"
#include "pmu/core_pmu.h"
#include "sampler/sampler.h"
#include "hw/topology.h"
#include "sampler/watchdog.h"

/* Both change under pmr_lock(). */
static u32 pmr_reservations;
static u32 pmr_reservation_epoch;
static DECLARE_WAIT_QUEUE_HEAD(pmr_reservation_wait);
static const struct pmr_core_pmu *pmr_reserved;

/*
 * perf takes every general counter or none, on all CPUs at once, so holding the
 * first keeps it off the fixed ones too. With full-width writes it names the
 * counters by an alias that the map ignores, and only the select excludes it.
 */
static int pmr_core_reserve(const struct pmr_core_pmu *core)
{
	pmr_reservation_epoch++;
	if (!pmr_reservations) {
		if (!reserve_perfctr_nmi(core->reserved.counter))
			return -EBUSY;
		if (!reserve_evntsel_nmi(core->reserved.select)) {
			release_perfctr_nmi(core->reserved.counter);
			return -EBUSY;
		}
		pmr_reserved = core;
	}
	WRITE_ONCE(pmr_reservations, pmr_reservations + 1);
	return 0;
}

static void pmr_core_release(void)
{
	if (pmr_reservations == 1) {
		release_evntsel_nmi(pmr_reserved->reserved.select);
		release_perfctr_nmi(pmr_reserved->reserved.counter);
	}
	WRITE_ONCE(pmr_reservations, pmr_reservations - 1);
	wake_up_all(&pmr_reservation_wait);
}

void pmr_core_reservations(u32 *count, u32 *epoch)
{
	*count = pmr_reservations;
	*epoch = pmr_reservation_epoch;
}

int pmr_core_wait_free(void)
{
	return wait_event_interruptible(pmr_reservation_wait, !READ_ONCE(pmr_reservations));
}

/* A stream has one programmable unit at most, and it is the first. */
static struct pmr_sampler **pmr_claim_owner(const struct pmr_stream *stream)
{
	struct pmr_unit *unit = stream->parts[0].unit;

	if (pmr_unit_flags(unit) & PMURING_UNIT_FREE_RUNNING)
		return NULL;
	if (pmr_unit_flags(unit) & PMURING_UNIT_CORE_PMU)
		return &pmr_cpu(stream->domain)->owner;
	return &unit->owner;
}

int pmr_claim_take(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	struct pmr_stream *stream;
	const struct pmr_unit *core = NULL;

	pmr_for_each_stream(stream, sampler) {
		struct pmr_sampler **owner = pmr_claim_owner(stream);

		if (!owner)
			continue;
		if (*owner && *owner != sampler) {
			why->unit = stream->parts[0].unit->index;
			why->cpu = stream->cpu;
			why->value = pid_vnr((*owner)->pid);
			return pmr_refuse(why, PMURING_REASON_OWNED, -EBUSY);
		}
		*owner = sampler;
		if (stream->scope == PMURING_SCOPE_THREAD)
			core = stream->parts[0].unit;
	}

	if (core && pmr_core_reserve(pmr_core_of(core)))
		return pmr_refuse(why, PMURING_REASON_PERF, -EBUSY);
	sampler->reserved = core;
	if (core && !(pmr_unit_flags(core) & PMURING_UNIT_UNRESERVED))
		pmr_watchdog_note_blocked();
	return 0;
}

/* Also after a refused take. */
void pmr_claim_release(struct pmr_sampler *sampler)
{
	struct pmr_stream *stream;

	pmr_for_each_stream(stream, sampler) {
		struct pmr_sampler **owner = pmr_claim_owner(stream);

		if (owner && *owner == sampler)
			*owner = NULL;
	}
	if (sampler->reserved)
		pmr_core_release();
	sampler->reserved = false;
}
