// SPDX-License-Identifier: GPL-2.0
/* The lock that all samplers share, a sampler's memory, and how its reader finds the rings. */
#include <linux/cpu.h>
#include <linux/nospec.h>
#include <linux/sched/mm.h>

#include "compat.h"
#include "sampler/sampler.h"

static DEFINE_MUTEX(pmr_mutex);
unsigned long pmr_hotplugs;

void pmr_lock(void)
{
	cpus_read_lock();
	mutex_lock(&pmr_mutex);
}

void pmr_unlock(void)
{
	mutex_unlock(&pmr_mutex);
	cpus_read_unlock();
}

static void pmr_sampler_free(struct kref *ref)
{
	struct pmr_sampler *sampler = container_of(ref, struct pmr_sampler, ref);

	kvfree(sampler->regions);
	free_percpu(sampler->contexts);
	put_pid(sampler->job.pid);
	if (sampler->job.mm)
		mmdrop(sampler->job.mm);
	mutex_destroy(&sampler->mutex);
	kfree(sampler);
}

void pmr_sampler_put(struct pmr_sampler *sampler)
{
	kref_put(&sampler->ref, pmr_sampler_free);
}

struct pmr_ring *pmr_sampler_ring(struct pmr_sampler *sampler, unsigned long index,
				  struct pmr_stream **stream)
{
	bool markers;

	if (pmr_sampler_state(sampler) == PMURING_STATE_NEW || index >= sampler->config.nr_streams)
		return NULL;
	markers = index >= sampler->nr_streams;
	if (markers)
		index -= sampler->nr_streams;
	*stream = sampler->streams[array_index_nospec(index, sampler->nr_streams)];
	return markers ? &(*stream)->markers : &(*stream)->ring;
}

__poll_t pmr_sampler_poll(struct pmr_sampler *sampler)
{
	__poll_t events = READ_ONCE(sampler->frozen) ? EPOLLPRI : 0;
	struct pmr_stream *stream;
	struct pmr_ring *ring;

	if (pmr_sampler_state(sampler) == PMURING_STATE_STOPPED)
		return events | EPOLLIN | EPOLLRDNORM | EPOLLHUP;
	for (unsigned int i = 0; (ring = pmr_sampler_ring(sampler, i, &stream)); i++)
		if (pmr_ring_ready(ring))
			return events | EPOLLIN | EPOLLRDNORM;
	return events;
}
