// SPDX-License-Identifier: GPL-2.0
/* Gives each set of counters a backend, and does for it what is the same in all of them. */
#include "backend/backend.h"
#include "compat.h"

static const struct pmr_backend *const pmr_backends[] = { &pmr_direct_backend };

int pmr_backend_init(struct pmr_counters *counters)
{
	counters->backend = &pmr_direct_backend;
	counters->slots = kvcalloc(counters->nr_slots, sizeof(*counters->slots),
				   GFP_KERNEL_ACCOUNT);
	/* The second half is for pmr_backend_skip(). */
	counters->values = kvzalloc_node(2 * counters->nr_slots * sizeof(u64), GFP_KERNEL_ACCOUNT,
					 cpu_to_node(counters->cpu));
	return counters->slots && counters->values ? counters->backend->init(counters) : -ENOMEM;
}

void pmr_backend_uninit(struct pmr_counters *counters)
{
	if (counters->state)
		counters->backend->uninit(counters);
	kvfree(counters->values);
	kvfree(counters->slots);
}

int pmr_backend_prepare(struct pmr_job *job, struct pmuring_refusal *why)
{
	int err = 0;

	for (unsigned int i = 0; !err && i < ARRAY_SIZE(pmr_backends); i++)
		err = pmr_backends[i]->prepare(job, why);
	return err;
}

void pmr_backend_release(struct pmr_job *job)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(pmr_backends); i++)
		pmr_backends[i]->release(job);
}
