// SPDX-License-Identifier: GPL-2.0
/* A core PMU has one owner on each CPU, and another programmable unit one in all. */
#include "pmu/core_pmu.h"
#include "sampler.h"
#include "topology.h"
#include "watchdog.h"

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

	if (core && pmr_core_reserve())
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
