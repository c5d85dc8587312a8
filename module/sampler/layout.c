// SPDX-License-Identifier: GPL-2.0
/*
 * Decides which streams a sampler has. Each sampled CPU gets one for all its thread-scope events.
 * Each wider unit gets one in each of its domains, or several where the caller has chosen several
 * CPUs to read it.
 */
#include "compat.h"
#include "sampler/layout.h"

struct pmr_layout {
	struct pmr_sampler *sampler;
	struct pmuring_refusal *why;
	DECLARE_BITMAP(placed, PMURING_MAX_EVENTS);
	struct pmr_part parts[PMURING_MAX_BOXES]; /* These are gathered for the next streams. */
	unsigned int nr_parts;
};

/* Returns how many of the readers that the caller chose can serve a domain now. */
static unsigned int pmr_layout_count_readers(const struct pmr_job *job, enum pmuring_scope scope,
					     u32 domain)
{
	unsigned int cpu, nr = 0;

	pmr_for_each_cpu_in(cpu, &pmr_usable_cpus, scope, domain)
		nr += cpumask_test_cpu(cpu, &job->reader_cpus);
	return nr;
}

/* Returns how much it would disturb the measurement to read @counters from @cpu. */
static unsigned int pmr_layout_disturbance(const struct pmr_counters *counters, unsigned int cpu)
{
	const struct cpumask *sampled = &counters->job->cpus;

	/* A sampled CPU is woken anyway, and waking its sibling would change the core. */
	if (counters->scope == PMURING_SCOPE_CORE)
		return !cpumask_test_cpu(cpu, sampled);
	return cpumask_test_cpu(cpu, sampled) +
	       cpumask_intersects(topology_sibling_cpumask(cpu), sampled);
}

bool pmr_layout_pick_cpu(struct pmr_counters *counters)
{
	unsigned int cpu, best = nr_cpu_ids, nr, i = 0;

	if (counters->scope == PMURING_SCOPE_THREAD)
		return pmr_counters_reachable(counters);

	nr = pmr_layout_count_readers(counters->job, counters->scope, counters->domain);
	pmr_for_each_cpu_in(cpu, &pmr_usable_cpus, counters->scope, counters->domain) {
		if (cpumask_test_cpu(cpu, &counters->job->reader_cpus) &&
		    i++ == counters->reader % nr) {
			best = cpu;
			break;
		}
		if (best == nr_cpu_ids ||
		    pmr_layout_disturbance(counters, cpu) < pmr_layout_disturbance(counters, best))
			best = cpu;
	}
	if (best < nr_cpu_ids)
		counters->cpu = best;
	return best < nr_cpu_ids;
}

/* Gathers a box's events into a part, if it has any. */
static int pmr_layout_gather(struct pmr_layout *layout, struct pmr_unit *unit,
			     const struct pmr_box *box)
{
	const struct pmr_job *job = &layout->sampler->job;
	struct pmr_part part = { .unit = unit, .box = box };

	for (unsigned int i = 0; i < job->nr_events; i++) {
		const struct pmuring_event *event = &job->events[i];

		if (event->unit != unit->index ||
		    (event->box != PMURING_NONE && event->box != (box ? box->id : 0)))
			continue;
		if (part.nr == PMR_MAX_BOX_EVENTS) {
			layout->why->event = i;
			layout->why->unit = unit->index;
			layout->why->value = unit->offer.counters;
			return pmr_refuse(layout->why, PMURING_REASON_TOO_MANY, -ENOSPC);
		}
		part.which[part.nr++] = i;
		__set_bit(i, layout->placed);
	}
	if (!part.nr)
		return 0;
	if (WARN_ON_ONCE(layout->nr_parts == ARRAY_SIZE(layout->parts)))
		return -E2BIG;
	layout->parts[layout->nr_parts++] = part;
	return 0;
}

static int pmr_layout_new_stream(struct pmr_sampler *sampler, const struct pmr_counters *counters,
				 const struct pmr_part *parts)
{
	struct pmr_stream **streams, *stream;

	streams = krealloc(sampler->streams, (sampler->nr_streams + 1) * sizeof(*streams),
			   GFP_KERNEL_ACCOUNT);
	if (!streams)
		return -ENOMEM;
	sampler->streams = streams;
	stream = kvzalloc(struct_size(stream, counters.parts, counters->nr_parts),
			  GFP_KERNEL_ACCOUNT);
	if (!stream)
		return -ENOMEM;
	streams[sampler->nr_streams++] = stream;

	stream->next_tick = U64_MAX;
	stream->grid = &sampler->grid;
	stream->waker = &sampler->waker;
	stream->counters = *counters;
	for (unsigned int i = 0; i < counters->nr_parts; i++) {
		stream->counters.parts[i] = parts[i];
		stream->counters.nr_slots += parts[i].nr;
	}
	return pmr_backend_init(&stream->counters);
}

static int pmr_layout_add(struct pmr_sampler *sampler, const struct pmr_part *parts,
			  unsigned int nr, u32 domain, unsigned int reader)
{
	struct pmr_counters counters = {
		.job = &sampler->job,
		.scope = pmr_unit_scope(parts->unit),
		.domain = domain,
		.reader = reader,
		.nr_parts = nr,
	};
	int err;

	/* If its whole domain is offline, the stream waits on the first CPU of it. */
	counters.cpu = pmr_next_cpu_in(-1, cpu_possible_mask, counters.scope, domain);
	pmr_layout_pick_cpu(&counters);
	pmr_unlock();
	err = pmr_layout_new_stream(sampler, &counters, parts);
	pmr_lock();
	return err;
}

/* Makes up to @nr_streams streams of the gathered parts, as alike in size as can be. */
static int pmr_layout_emit(struct pmr_layout *layout, u32 domain, unsigned int nr_streams)
{
	unsigned int nr = layout->nr_parts;
	int err = 0;

	layout->nr_parts = 0;
	nr_streams = min(nr_streams, nr);
	for (unsigned int i = 0; !err && i < nr_streams; i++) {
		unsigned int first = i * nr / nr_streams, end = (i + 1) * nr / nr_streams;
		const struct pmr_part *parts = &layout->parts[first];

		err = pmr_layout_add(layout->sampler, parts, end - first, domain,
				     parts->unit->index + i);
	}
	return err;
}

/* The core PMU comes first, so that its counters take the rdpmc path. */
static int pmr_layout_cpu(struct pmr_layout *layout, unsigned int cpu)
{
	struct pmr_unit *unit = pmr_cpu(cpu)->core;
	int err = unit ? pmr_layout_gather(layout, unit, NULL) : 0;

	for (unsigned int i = 0; !err && (unit = pmr_unit_get(i)); i++)
		if (pmr_unit_scope(unit) == PMURING_SCOPE_THREAD &&
		    !(pmr_unit_flags(unit) & PMURING_UNIT_CORE_PMU))
			err = pmr_layout_gather(layout, unit, NULL);
	return err ?: pmr_layout_emit(layout, cpu, 1);
}

static int pmr_layout_cores(struct pmr_layout *layout, struct pmr_unit *unit)
{
	const struct cpumask *sampled = &layout->sampler->job.cpus;
	unsigned int cpu;
	int err;

	for_each_cpu(cpu, sampled) {
		u32 core = pmr_cpu_domain(cpu, PMURING_SCOPE_CORE);

		if (pmr_next_cpu_in(-1, sampled, PMURING_SCOPE_CORE, core) != cpu)
			continue;
		err = pmr_layout_gather(layout, unit, NULL) ?: pmr_layout_emit(layout, core, 1);
		if (err)
			return err;
	}
	return 0;
}

static int pmr_layout_boxes(struct pmr_layout *layout, struct pmr_unit *unit)
{
	enum pmuring_scope scope = pmr_unit_scope(unit);
	int err = 0;

	for (unsigned int i = 0; !err && i < unit->nr_boxes;) {
		u32 domain = unit->boxes[i]->domain;
		unsigned int readers = pmr_layout_count_readers(&layout->sampler->job, scope,
								domain);

		for (; !err && i < unit->nr_boxes && unit->boxes[i]->domain == domain; i++)
			if (!unit->boxes[i]->failed)
				err = pmr_layout_gather(layout, unit, unit->boxes[i]);
		err = err ?: pmr_layout_emit(layout, domain, max(readers, 1U));
	}
	return err;
}

static int pmr_layout_fill(struct pmr_layout *layout)
{
	struct pmr_sampler *sampler = layout->sampler;
	struct pmr_unit *unit;
	unsigned int i;
	int err = 0;

	for_each_cpu(i, &sampler->job.cpus) {
		err = pmr_layout_cpu(layout, i);
		if (err)
			return err;
	}
	sampler->nr_cpu_streams = sampler->nr_streams;

	for (i = 0; !err && (unit = pmr_unit_get(i)); i++) {
		if (pmr_unit_scope(unit) == PMURING_SCOPE_CORE)
			err = pmr_layout_cores(layout, unit);
		else
			err = pmr_layout_boxes(layout, unit);
	}

	i = find_first_zero_bit(layout->placed, sampler->job.nr_events);
	if (err || i >= sampler->job.nr_events)
		return err;
	layout->why->event = i;
	layout->why->unit = sampler->job.events[i].unit;
	layout->why->box = sampler->job.events[i].box;
	return pmr_refuse(layout->why,
			  layout->why->box == PMURING_NONE ? PMURING_REASON_NO_UNIT :
							     PMURING_REASON_NO_BOX,
			  -ENODEV);
}

/*
 * An allocation that is charged to a cgroup may stall for long, and must hold up neither hotplug
 * nor other samplers, so the lock is dropped around each. A CPU may come or go meanwhile. Units and
 * boxes are only ever added, so it is safe to go on, but the result is then out of date.
 */
int pmr_layout_build(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	unsigned long hotplugs = pmr_hotplugs;
	struct pmr_layout *layout;
	int err;

	pmr_unlock();
	layout = kvzalloc(sizeof(*layout), GFP_KERNEL_ACCOUNT);
	pmr_lock();
	if (!layout)
		return -ENOMEM;
	layout->sampler = sampler;
	layout->why = why;
	err = pmr_layout_fill(layout);
	kvfree(layout);
	return err ?: hotplugs == pmr_hotplugs ? 0 : -EAGAIN;
}

void pmr_layout_free(struct pmr_sampler *sampler)
{
	struct pmr_stream *stream;

	pmr_for_each_stream(stream, sampler) {
		pmr_ring_uninit(&stream->markers);
		pmr_ring_uninit(&stream->ring);
		pmr_backend_uninit(&stream->counters);
		kvfree(stream);
	}
	kfree(sampler->streams);
	sampler->streams = NULL;
	sampler->nr_streams = 0;
	sampler->nr_cpu_streams = 0;
}
