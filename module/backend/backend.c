// SPDX-License-Identifier: GPL-2.0
/* Gives each set of counters a backend, and does for it what is the same in all of them. */
#include <linux/mm.h>
#include <linux/slab.h>

#include "backend/backend.h"

static const struct pmr_backend *const pmr_backends[] = { &pmr_direct_backend };

int pmr_backend_init(struct pmr_counters *counters)
{
	counters->backend = &pmr_direct_backend;
	counters->slots = kvcalloc(counters->nr_slots, sizeof(*counters->slots),
				   GFP_KERNEL_ACCOUNT);
	/* The second half takes the readings that are skipped. */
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

/*
 * Counters are read one after another while they count the reading. That cancels out of a
 * difference only if the very same code made both readings, so this is an ordinary read too.
 */
void pmr_backend_skip(struct pmr_counters *counters)
{
	u64 *skipped = counters->values + counters->nr_slots;

	pmr_backend_read(counters, skipped, skipped);
	for (unsigned int i = 0; i < counters->nr_slots; i++)
		if (!pmr_slot_accumulates(counters->slots[i].kind))
			counters->values[i] = skipped[i];
}
