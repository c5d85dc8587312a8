// SPDX-License-Identifier: GPL-2.0
#include <linux/log2.h>
#include <linux/mm.h>
#include <linux/sched/signal.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "sampler/sampler.h"
#include "hw/topology.h"

#define PMR_EVENT_FLAGS (PMURING_EVENT_PRESET | PMURING_EVENT_ALONE)
#define PMR_MAX_CPUS_BYTES 8192
#define PMR_TRIALS 4

/* Both under pmr_lock(). */
static unsigned int pmr_nr_configured;
static u64 pmr_ring_bytes_used;

void pmr_config_memory(u64 *limit, u64 *used)
{
	*limit = (u64)totalram_pages() / 4 << PAGE_SHIFT;
	*used = pmr_ring_bytes_used;
}

static bool pmr_ring_size_valid(u32 nr_records)
{
	return is_power_of_2(nr_records) && nr_records >= PMURING_MIN_RING_RECORDS &&
	       nr_records <= PMURING_MAX_RING_RECORDS;
}

static bool pmr_config_valid(const struct pmuring_config *config)
{
	if (config->flags & PMURING_CONFIG_TASK) {
		if (config->cpus || !config->pid)
			return false;
	} else if (config->pid || (config->flags & PMURING_CONFIG_ON_EXEC)) {
		return false;
	}
	return !(config->flags & ~PMR_CONFIG_FLAGS) && config->nr_events &&
	       config->nr_events <= PMURING_MAX_EVENTS &&
	       config->cpus_bytes <= PMR_MAX_CPUS_BYTES && config->interval_ns &&
	       config->interval_ns <= PMURING_MAX_INTERVAL_NS &&
	       config->duration_ns <= PMURING_MAX_DURATION_NS &&
	       config->check_ns <= PMURING_MAX_CHECK_NS &&
	       pmr_ring_size_valid(config->ring_records) &&
	       (!config->marker_records || pmr_ring_size_valid(config->marker_records));
}

/* With no bitmap, @mask is left empty. */
static int pmr_config_copy_cpus(struct cpumask *mask, u64 address, struct pmuring_config *config)
{
	u8 *bytes;
	int err = 0;

	cpumask_clear(mask);
	if (!address)
		return 0;
	bytes = memdup_user(u64_to_user_ptr(address), config->cpus_bytes);
	if (IS_ERR(bytes))
		return PTR_ERR(bytes);

	for (unsigned int cpu = 0; !err && cpu < config->cpus_bytes * 8; cpu++) {
		if (!(bytes[cpu / 8] & BIT(cpu % 8)))
			continue;
		if (cpu < nr_cpu_ids && cpu_online(cpu)) {
			cpumask_set_cpu(cpu, mask);
		} else {
			config->refusal.cpu = cpu;
			err = pmr_refuse(&config->refusal, PMURING_REASON_CPU_OFFLINE, -ENXIO);
		}
	}
	kfree(bytes);
	if (!err && cpumask_empty(mask))
		err = pmr_refuse(&config->refusal, PMURING_REASON_ARGUMENT, -EINVAL);
	return err;
}

static int pmr_config_copy(struct pmr_sampler *sampler, struct pmuring_config *config)
{
	size_t bytes = config->nr_events * sizeof(*sampler->events);

	sampler->events = kvmalloc(bytes, GFP_KERNEL_ACCOUNT);
	if (!sampler->events)
		return -ENOMEM;
	if (copy_from_user(sampler->events, u64_to_user_ptr(config->events), bytes))
		return -EFAULT;
	return pmr_config_copy_cpus(sampler->cpus, config->cpus, config) ?:
		       pmr_config_copy_cpus(sampler->reader_cpus, config->reader_cpus, config);
}

static int pmr_config_check_event(const struct pmuring_event *event, struct pmuring_refusal *why)
{
	const struct pmr_unit *unit = pmr_unit_get(event->unit);
	bool preset = event->flags & PMURING_EVENT_PRESET;

	if (event->reserved || (event->flags & ~PMR_EVENT_FLAGS) || (event->preset && !preset))
		return pmr_refuse(why, PMURING_REASON_ARGUMENT, -EINVAL);
	if (!unit)
		return pmr_refuse(why, PMURING_REASON_NO_UNIT, -ENODEV);
	return pmr_event_check(&unit->offer, event, why);
}

struct pmr_trial {
	u64 read_ns;
	u64 check_ns;
};

/* What the streams of each CPU take together, in the trial that holds pmr_lock(). */
static DEFINE_PER_CPU(struct pmr_trial, pmr_trial_sums);

static int pmr_config_compile(struct pmr_stream *stream, void *why)
{
	return pmr_stream_compile(stream, false, why);
}

static int pmr_config_time(struct pmr_stream *stream, void *arg)
{
	u64 start_ns = ktime_get_ns(), middle_ns;
	struct pmr_trial *best = arg;

	pmr_plan_skip(&stream->plan);
	middle_ns = ktime_get_ns();
	pmr_plan_intact(&stream->plan);
	best->check_ns = min(best->check_ns, ktime_get_ns() - middle_ns);
	best->read_ns = min(best->read_ns, middle_ns - start_ns);
	return 0;
}

/*
 * The best of a few, since a cold cache or an SMI says nothing of the usual tick. Each is a call
 * of its own, which keeps interrupts off no longer than a tick does.
 */
static int pmr_config_try_stream(struct pmr_stream *stream, struct pmr_trial *best,
				 struct pmuring_refusal *why)
{
	int err = pmr_run_on(stream, pmr_config_compile, why);

	*best = (struct pmr_trial){ .read_ns = U64_MAX, .check_ns = U64_MAX };
	for (unsigned int i = 0; !err && i < PMR_TRIALS; i++)
		err = pmr_run_on(stream, pmr_config_time, best);
	return err;
}

/* Places every event and times every read, to learn whether the interval can be held. */
static int pmr_config_try(struct pmr_sampler *sampler, struct pmuring_config *config)
{
	unsigned int cpu, busiest = 0;
	struct pmr_stream *stream;
	int err = 0;

	for_each_possible_cpu(cpu)
		per_cpu(pmr_trial_sums, cpu) = (struct pmr_trial){};
	pmr_for_each_stream(stream, sampler) {
		struct pmr_trial trial = {}, *sum = per_cpu_ptr(&pmr_trial_sums, stream->cpu);
		u64 min_ns;

		if (pmr_stream_reachable(stream)) {
			err = pmr_config_try_stream(stream, &trial, &config->refusal);
		} else {
			local_irq_disable();
			err = pmr_stream_compile(stream, false, &config->refusal);
			local_irq_enable();
		}
		if (err)
			break;
		sum->read_ns += trial.read_ns;
		sum->check_ns += trial.check_ns;
		config->tick_cost_ns = max(config->tick_cost_ns, sum->read_ns);
		min_ns = pmr_tick_min_interval(sum->read_ns + sum->check_ns);
		if (min_ns > config->min_interval_ns) {
			config->min_interval_ns = min_ns;
			busiest = stream->cpu;
		}
	}
	if (err || config->interval_ns >= config->min_interval_ns)
		return err;

	config->refusal.cpu = busiest;
	config->refusal.value = config->min_interval_ns;
	return pmr_refuse(&config->refusal, PMURING_REASON_INTERVAL, -ERANGE);
}

static u32 pmr_config_marker_records(const struct pmr_stream *stream)
{
	return stream->scope == PMURING_SCOPE_THREAD ? stream->sampler->config.marker_records : 0;
}

static int pmr_config_charge(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	struct pmr_stream *stream;
	u64 bytes = 0, limit, used;

	if (pmr_nr_configured == PMURING_MAX_SAMPLERS)
		return pmr_refuse(why, PMURING_REASON_SAMPLERS, -EUSERS);
	pmr_for_each_stream(stream, sampler) {
		bytes += pmr_ring_bytes(sampler->config.ring_records, stream->nr_slots);
		if (pmr_config_marker_records(stream))
			bytes += pmr_ring_bytes(sampler->config.marker_records, stream->nr_slots);
	}
	pmr_config_memory(&limit, &used);
	if (used + bytes > limit) {
		why->value = limit - min(used, limit);
		return pmr_refuse(why, PMURING_REASON_MEMORY, -ENOMEM);
	}
	sampler->ring_bytes = bytes;
	pmr_ring_bytes_used += bytes;
	pmr_nr_configured++;
	return 0;
}

static int pmr_config_lay_out(struct pmr_sampler *sampler, struct pmuring_config *config)
{
	struct pmuring_refusal *why = &config->refusal;
	unsigned int cpu;

	if (!config->cpus)
		cpumask_clear(sampler->cpus);
	for_each_cpu(cpu, sampler->cpus) {
		if (!cpumask_test_cpu(cpu, &pmr_usable_cpus)) {
			why->cpu = cpu;
			return pmr_refuse(why, PMURING_REASON_CPU_OFFLINE, -ENXIO);
		}
	}
	/* An offline CPU gets its streams now, since it may come back during the run. */
	for_each_present_cpu(cpu)
		if (!config->cpus && pmr_cpu(cpu)->known)
			cpumask_set_cpu(cpu, sampler->cpus);
	for (unsigned int i = 0; i < config->nr_events; i++) {
		int err = pmr_config_check_event(&sampler->events[i], why);

		if (err) {
			why->event = i;
			return err;
		}
	}
	return pmr_layout_build(sampler, why)	       ?:
		       pmr_config_try(sampler, config) ?:
							 pmr_config_charge(sampler, why);
}

static int pmr_config_ring(struct pmr_stream *stream, struct pmr_ring *ring, u32 nr_records)
{
	const struct pmuring_config *config = &stream->sampler->config;

	if (!nr_records)
		return 0;
	ring->overwrite = config->flags & PMURING_CONFIG_OVERWRITE;
	ring->watermark = clamp(config->watermark, 1U, nr_records / 2);
	return pmr_ring_init(ring, nr_records, stream->nr_slots, cpu_to_node(stream->cpu));
}

static int pmr_config_rings(struct pmr_sampler *sampler)
{
	struct pmr_stream *stream;
	int err;

	pmr_for_each_stream(stream, sampler) {
		err = pmr_config_ring(stream, &stream->ring, sampler->config.ring_records) ?:
			      pmr_config_ring(stream, &stream->markers,
					      pmr_config_marker_records(stream));
		if (err)
			return err;
	}
	return 0;
}

static void pmr_config_grid(struct pmr_sampler *sampler)
{
	const struct pmuring_config *config = &sampler->config;
	struct pmr_grid *grid = &sampler->grid;
	struct pmr_stream *stream;

	grid->interval_ns = config->interval_ns;
	grid->batch = clamp_t(u64, div64_u64(config->check_ns, config->interval_ns), 1,
			      config->ring_records / 4);
	grid->refresh_ns = PMURING_MAX_CHECK_NS;
	pmr_for_each_stream(stream, sampler)
		grid->refresh_ns = min(grid->refresh_ns, stream->wrap_ns / 2);
}

int pmr_config_init(struct pmr_sampler *sampler, struct pmuring_config *config)
{
	int err;

	config->nr_streams = 0;
	config->tick_cost_ns = 0;
	config->min_interval_ns = 0;
	if (!pmr_config_valid(config))
		return pmr_refuse(&config->refusal, PMURING_REASON_ARGUMENT, -EINVAL);
	sampler->config = *config;
	sampler->config.check_ns = config->check_ns ?: PMURING_MAX_CHECK_NS;

	err = pmr_config_copy(sampler, config);
	if (err)
		goto err_uninit;
	do {
		pmr_layout_free(sampler);
		pmr_lock();
		err = pmr_config_lay_out(sampler, config);
		pmr_unlock();
	} while (err == -EAGAIN && !fatal_signal_pending(current));
	if (err)
		goto err_uninit;
	/* This may take seconds, so it holds up neither hotplug nor other samplers. */
	err = pmr_config_rings(sampler);
	if (err)
		goto err_uninit;

	pmr_config_grid(sampler);
	config->nr_streams = sampler->nr_streams +
			     (config->marker_records ? sampler->nr_cpu_streams : 0);
	sampler->config.nr_streams = config->nr_streams;
	return 0;

err_uninit:
	pmr_config_uninit(sampler);
	return err;
}

void pmr_config_uninit(struct pmr_sampler *sampler)
{
	pmr_layout_free(sampler);
	kvfree(sampler->events);
	sampler->events = NULL;
	if (!sampler->ring_bytes)
		return;

	pmr_lock();
	pmr_ring_bytes_used -= sampler->ring_bytes;
	pmr_nr_configured--;
	pmr_unlock();
	sampler->ring_bytes = 0;
}
