// SPDX-License-Identifier: GPL-2.0
/* Divides a sampler's events into streams, and chooses the CPU that serves each. */
#include <linux/bitmap.h>
#include <linux/mm.h>
#include <linux/slab.h>

#include "pmu/core_pmu.h"
#include "sampler/sampler.h"
#include "hw/topology.h"

struct pmr_layout {
	struct pmr_sampler *sampler;
	struct pmuring_refusal *why;
	unsigned int room; /* in sampler->streams */
	DECLARE_BITMAP(placed, PMURING_MAX_EVENTS);
	struct pmr_part parts[PMURING_MAX_BOXES]; /* gathered for the next streams */
	unsigned int nr_parts;
};

/* The first usable CPU after @cpu that is in @mask and in the domain. */
static unsigned int pmr_layout_next_cpu(int cpu, const struct cpumask *mask,
					enum pmuring_scope scope, u32 domain)
{
	do
		cpu = cpumask_next_and(cpu, mask, &pmr_usable_cpus);
	while (cpu < nr_cpu_ids && pmr_cpu_domain(cpu, scope) != domain);
	return cpu;
}

#define pmr_for_each_cpu_in(cpu, mask, scope, domain) \
	for ((cpu) = -1; ((cpu) = pmr_layout_next_cpu(cpu, mask, scope, domain)) < nr_cpu_ids;)

static unsigned int pmr_layout_count_cpus(const struct cpumask *mask, enum pmuring_scope scope,
					  u32 domain)
{
	unsigned int cpu, nr = 0;

	pmr_for_each_cpu_in(cpu, mask, scope, domain)
		nr++;
	return nr;
}

/* How much it would harm the measurement to read from this CPU. */
static unsigned int pmr_layout_harm(const struct pmr_stream *stream, unsigned int cpu)
{
	const struct cpumask *sampled = stream->sampler->cpus;

	/* A sampled CPU is woken anyway, and waking its sibling would change the core. */
	if (stream->scope == PMURING_SCOPE_CORE)
		return !cpumask_test_cpu(cpu, sampled);
	return cpumask_test_cpu(cpu, sampled) +
	       cpumask_intersects(topology_sibling_cpumask(cpu), sampled);
}

unsigned int pmr_layout_pick_cpu(const struct pmr_stream *stream)
{
	const struct cpumask *chosen = stream->sampler->reader_cpus;
	unsigned int cpu, best = nr_cpu_ids, nr, i = 0;

	if (stream->scope == PMURING_SCOPE_THREAD)
		return cpumask_test_cpu(stream->domain, &pmr_usable_cpus) ? stream->domain : best;

	nr = pmr_layout_count_cpus(chosen, stream->scope, stream->domain);
	pmr_for_each_cpu_in(cpu, chosen, stream->scope, stream->domain)
		if (i++ == stream->share % nr)
			return cpu;

	pmr_for_each_cpu_in(cpu, &pmr_usable_cpus, stream->scope, stream->domain)
		if (best == nr_cpu_ids ||
		    pmr_layout_harm(stream, cpu) < pmr_layout_harm(stream, best))
			best = cpu;
	return best;
}

/* Gathers a box's events into a part, if it has any. */
static int pmr_layout_gather(struct pmr_layout *layout, struct pmr_unit *unit,
			     const struct pmr_box *box)
{
	const struct pmr_sampler *sampler = layout->sampler;
	struct pmr_part part = { .unit = unit, .box = box };

	for (unsigned int i = 0; i < sampler->config.nr_events; i++) {
		const struct pmuring_event *event = &sampler->events[i];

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

static int pmr_layout_grow(struct pmr_layout *layout)
{
	struct pmr_sampler *sampler = layout->sampler;
	struct pmr_stream **streams;

	if (sampler->nr_streams < layout->room)
		return 0;
	layout->room = 2 * layout->room + 8;
	streams = krealloc(sampler->streams, layout->room * sizeof(*streams), GFP_KERNEL_ACCOUNT);
	if (!streams)
		return -ENOMEM;
	sampler->streams = streams;
	return 0;
}

/*
 * An allocation that is charged to a cgroup may stall for long, and must hold up neither hotplug
 * nor other samplers. So each is made between these two. What has been laid out so far is out of
 * date if a CPU came or went meanwhile.
 */
static unsigned long pmr_layout_unlock(void)
{
	unsigned long hotplugs = pmr_run_hotplugs();

	pmr_unlock();
	return hotplugs;
}

static int pmr_layout_relock(unsigned long hotplugs, bool allocated)
{
	pmr_lock();
	if (!allocated)
		return -ENOMEM;
	return hotplugs == pmr_run_hotplugs() ? 0 : -EAGAIN;
}

static int pmr_layout_new_stream(struct pmr_layout *layout, unsigned int nr_parts)
{
	unsigned long hotplugs = pmr_layout_unlock();
	struct pmr_sampler *sampler = layout->sampler;
	struct pmr_stream *stream = NULL;

	if (!pmr_layout_grow(layout))
		stream = kvzalloc(struct_size(stream, parts, nr_parts), GFP_KERNEL_ACCOUNT);
	if (stream)
		sampler->streams[sampler->nr_streams++] = stream;
	return pmr_layout_relock(hotplugs, stream);
}

static int pmr_layout_new_plan(struct pmr_stream *stream, unsigned int nr_settings)
{
	unsigned long hotplugs = pmr_layout_unlock();
	int err = pmr_plan_init(&stream->plan, stream->nr_slots, nr_settings,
				cpu_to_node(stream->cpu));

	stream->slots = kvcalloc(stream->nr_slots, sizeof(*stream->slots), GFP_KERNEL_ACCOUNT);
	return pmr_layout_relock(hotplugs, !err && stream->slots);
}

/* The first CPU of @mask that lies in a domain, online or not. */
static unsigned int pmr_layout_first_cpu(const struct cpumask *mask, enum pmuring_scope scope,
					 u32 domain)
{
	unsigned int cpu;

	for_each_cpu(cpu, mask)
		if (pmr_cpu_domain(cpu, scope) == domain)
			break;
	return cpu;
}

static int pmr_layout_add(struct pmr_layout *layout, const struct pmr_part *parts, unsigned int nr,
			  u32 domain, unsigned int share)
{
	struct pmr_sampler *sampler = layout->sampler;
	unsigned int nr_settings = nr * PMR_SETTINGS_PER_BOX;
	int err = pmr_layout_new_stream(layout, nr);
	struct pmr_stream *stream;

	if (err)
		return err;
	stream = sampler->streams[sampler->nr_streams - 1];
	stream->sampler = sampler;
	stream->next_tick = U64_MAX;
	stream->scope = pmr_unit_scope(parts->unit);
	stream->domain = domain;
	stream->share = share;
	stream->cpu = pmr_layout_pick_cpu(stream);
	if (stream->cpu >= nr_cpu_ids)
		stream->cpu = pmr_layout_first_cpu(cpu_possible_mask, stream->scope, domain);
	for (; stream->nr_parts < nr; parts++) {
		stream->parts[stream->nr_parts++] = *parts;
		stream->nr_slots += parts->nr;
		if (pmr_unit_flags(parts->unit) & PMURING_UNIT_CORE_PMU)
			nr_settings += PMR_SETTINGS_PER_CORE;
	}
	return pmr_layout_new_plan(stream, nr_settings + stream->nr_slots * PMR_SETTINGS_PER_EVENT);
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

		err = pmr_layout_add(layout, parts, end - first, domain, parts->unit->index + i);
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
	const struct cpumask *sampled = layout->sampler->cpus;
	unsigned int cpu;
	int err;

	for_each_cpu(cpu, sampled) {
		u32 core = pmr_cpu_domain(cpu, PMURING_SCOPE_CORE);

		if (pmr_layout_first_cpu(sampled, PMURING_SCOPE_CORE, core) != cpu)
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
		unsigned int readers = pmr_layout_count_cpus(layout->sampler->reader_cpus, scope,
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

	for_each_cpu(i, sampler->cpus) {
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

	i = find_first_zero_bit(layout->placed, sampler->config.nr_events);
	if (err || i >= sampler->config.nr_events)
		return err;
	layout->why->event = i;
	layout->why->unit = sampler->events[i].unit;
	layout->why->box = sampler->events[i].box;
	return pmr_refuse(layout->why,
			  layout->why->box == PMURING_NONE ? PMURING_REASON_NO_UNIT :
							     PMURING_REASON_NO_BOX,
			  -ENODEV);
}

int pmr_layout_build(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	unsigned long hotplugs = pmr_layout_unlock();
	struct pmr_layout *layout = kvzalloc(sizeof(*layout), GFP_KERNEL_ACCOUNT);
	int err = pmr_layout_relock(hotplugs, layout);

	if (!err) {
		layout->sampler = sampler;
		layout->why = why;
		err = pmr_layout_fill(layout);
	}
	kvfree(layout);
	return err;
}

void pmr_layout_free(struct pmr_sampler *sampler)
{
	struct pmr_stream *stream;

	pmr_for_each_stream(stream, sampler) {
		pmr_ring_uninit(&stream->markers);
		pmr_ring_uninit(&stream->ring);
		pmr_plan_uninit(&stream->plan);
		kvfree(stream->slots);
		kvfree(stream);
	}
	kfree(sampler->streams);
	sampler->streams = NULL;
	sampler->nr_streams = 0;
	sampler->nr_cpu_streams = 0;
}
