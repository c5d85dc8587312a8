/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The one place that knows which backends there are. The layers above reach a backend only through
 * these calls and through the operations in counters.h.
 */
#ifndef PMURING_BACKEND_H
#define PMURING_BACKEND_H

#include <linux/indirect_call_wrapper.h>

#include "backend/direct.h"

/* Chooses a backend for a set whose parts are filled in. Uninit follows a failed init too. */
int pmr_backend_init(struct pmr_counters *counters);
void pmr_backend_uninit(struct pmr_counters *counters);

/* These call the operation of the same name in every backend. */
int pmr_backend_prepare(struct pmr_job *job, struct pmuring_refusal *why);
void pmr_backend_release(struct pmr_job *job);

/* This runs at every tick, so the direct backend is spared the cost of an indirect call. */
static __always_inline u64 pmr_backend_read(struct pmr_counters *counters, u64 *values, u64 *copy)
{
	return INDIRECT_CALL_1(counters->backend->read, pmr_direct_read, counters, values, copy);
}

/*
 * Reads the counters into spare entries, which it returns, so that their gains stay out of the
 * totals. Counters are read one after another while they count the reading. That cancels out of a
 * difference only if the very same code made both readings, so this is an ordinary read too.
 */
static inline const u64 *pmr_backend_skip(struct pmr_counters *counters)
{
	u64 *spare = counters->values + counters->nr_slots;

	pmr_backend_read(counters, spare, spare);
	return spare;
}

#endif /* PMURING_BACKEND_H */
