// SPDX-License-Identifier: GPL-2.0
/*
 * Carries out CONFIGURE. It checks the request, has it laid out as streams, times their reads to
 * see whether the interval can be held, and allocates the rings. It takes no counter.
 */
#include <linux/log2.h>
#include <linux/sched/signal.h>
#include <linux/uaccess.h>

#include "backend/budget.h"
#include "compat.h"
#include "sampler/config.h"
#include "sampler/layout.h"

#define PMR_EVENT_FLAGS (PMURING_EVENT_PRESET | PMURING_EVENT_ALONE)
#define PMR_MAX_CPUS_BYTES 8192
#define PMR_TRIALS 4

/* Both of these change under pmr_lock(). */
static unsigned int pmr_nr_configured;
u64 pmr_ring_bytes_used;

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

/* Copies the caller's bitmap at @address. If there is none, @mask is left empty. */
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
		if (cpu < nr_cpu_ids && cpumask_test_cpu(cpu, &pmr_usable_cpus)) {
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

static int pmr_config_copy(struct pmr_job *job, struct pmuring_config *config)
{
	size_t bytes = config->nr_events * sizeof(*job->events);

	job->nr_events = config->nr_events;
	job->events = kvmalloc(bytes, GFP_KERNEL_ACCOUNT);
	if (!job->events)
		return -ENOMEM;
	if (copy_from_user(job->events, u64_to_user_ptr(config->events), bytes))
		return -EFAULT;
	return pmr_config_copy_cpus(&job->cpus, config->cpus, config) ?:
		       pmr_config_copy_cpus(&job->reader_cpus, config->reader_cpus, config);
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
	struct pmr_counters *counters;
	u64 read_ns;
	u64 check_ns;
};

/* The streams of each CPU take this much together, in the trial that holds pmr_lock(). */
static DEFINE_PER_CPU(struct pmr_trial, pmr_trial_sums);

static void pmr_config_time_here(void *info)
{
	u64 start_ns = ktime_get_ns(), middle_ns;
	struct pmr_trial *best = info;

	pmr_backend_skip(best->counters);
	middle_ns = ktime_get_ns();
	best->counters->backend->verify(best->counters);
	best->check_ns = min(best->check_ns, ktime_get_ns() - middle_ns);
	best->read_ns = min(best->read_ns, middle_ns - start_ns);
}

/*
 * Adds the best of a few trials to @sum, since a cold cache or an SMI says nothing of the usual
 * tick. Each is a call of its own, which keeps interrupts off no longer than a tick does.
 */
static void pmr_config_time(struct pmr_counters *counters, struct pmr_trial *sum)
{
	struct pmr_trial best = { .counters = counters, .read_ns = U64_MAX, .check_ns = U64_MAX };

	for (unsigned int i = 0; i < PMR_TRIALS; i++)
		pmr_budget_call(counters->cpu, pmr_config_time_here, &best);
	sum->read_ns += best.read_ns;
	sum->check_ns += best.check_ns;
}

/* Places every event and times every read, to learn whether the interval can be held. */
static int pmr_config_try(struct pmr_sampler *sampler, struct pmuring_config *config)
{
	unsigned int cpu, busiest = 0;
	struct pmr_stream *stream;

	for_each_possible_cpu(cpu)
		per_cpu(pmr_trial_sums, cpu) = (struct pmr_trial){};
	pmr_for_each_stream(stream, sampler) {
		struct pmr_counters *counters = &stream->counters;
		struct pmr_trial *sum = per_cpu_ptr(&pmr_trial_sums, counters->cpu);
		int err = counters->backend->describe(counters, &config->refusal);
		u64 min_ns;

		if (err)
			return err;
		if (pmr_counters_reachable(counters))
			pmr_config_time(counters, sum);
		config->tick_cost_ns = max(config->tick_cost_ns, sum->read_ns);
		min_ns = pmr_tick_min_interval(sum->read_ns + sum->check_ns);
		if (min_ns > config->min_interval_ns) {
			config->min_interval_ns = min_ns;
			busiest = counters->cpu;
		}
	}
	if (config->interval_ns >= config->min_interval_ns)
		return 0;

	config->refusal.cpu = busiest;
	config->refusal.value = config->min_interval_ns;
	return pmr_refuse(&config->refusal, PMURING_REASON_INTERVAL, -ERANGE);
}

/* Counts the sampler and its rings against the machine's limits. */
static int pmr_config_charge(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	u64 bytes = 0, limit = PMR_RING_BYTES_LIMIT;

	if (pmr_nr_configured == PMURING_MAX_SAMPLERS)
		return pmr_refuse(why, PMURING_REASON_SAMPLERS, -EUSERS);
	for (unsigned int i = 0; i < sampler->nr_streams; i++) {
		unsigned int nr_slots = sampler->streams[i]->counters.nr_slots;

		bytes += pmr_ring_bytes(sampler->config.ring_records, nr_slots);
		if (i < sampler->nr_cpu_streams)
			bytes += pmr_ring_bytes(sampler->config.marker_records, nr_slots);
	}
	if (pmr_ring_bytes_used + bytes > limit) {
		why->value = limit - min(pmr_ring_bytes_used, limit);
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
	struct pmr_job *job = &sampler->job;
	unsigned int cpu;
	int err;

	/* An offline CPU gets its streams too, since it may come back during the run. */
	if (!config->cpus) {
		cpumask_clear(&job->cpus);
		for_each_present_cpu(cpu)
			if (pmr_cpu(cpu)->known)
				cpumask_set_cpu(cpu, &job->cpus);
	}
	for (unsigned int i = 0; i < job->nr_events; i++) {
		err = pmr_config_check_event(&job->events[i], why);
		if (err) {
			why->event = i;
			return err;
		}
	}
	err = pmr_layout_build(sampler, why) ?: pmr_config_try(sampler, config);
	return err ?: pmr_config_charge(sampler, why);
}

static int pmr_config_rings(struct pmr_sampler *sampler)
{
	const struct pmuring_config *config = &sampler->config;
	int err = 0;

	for (unsigned int i = 0; !err && i < sampler->nr_streams; i++) {
		struct pmr_stream *stream = sampler->streams[i];
		unsigned int nr_slots = stream->counters.nr_slots;
		int node = cpu_to_node(stream->counters.cpu);

		err = pmr_ring_init(&stream->ring, config, config->ring_records, nr_slots, node);
		if (!err && i < sampler->nr_cpu_streams)
			err = pmr_ring_init(&stream->markers, config, config->marker_records,
					    nr_slots, node);
	}
	return err;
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
		grid->refresh_ns = min(grid->refresh_ns, stream->counters.wrap_ns / 2);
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

	err = pmr_config_copy(&sampler->job, config);
	if (err)
		return err;
	do {
		pmr_layout_free(sampler);
		pmr_lock();
		err = pmr_config_lay_out(sampler, config);
		pmr_unlock();
	} while (err == -EAGAIN && !fatal_signal_pending(current));
	/* The rings may take seconds, and must hold up neither hotplug nor other samplers. */
	err = err ?: pmr_config_rings(sampler);
	if (err)
		return err;

	pmr_config_grid(sampler);
	config->nr_streams = sampler->nr_streams +
			     (config->marker_records ? sampler->nr_cpu_streams : 0);
	sampler->config.nr_streams = config->nr_streams;
	return 0;
}

void pmr_config_uninit(struct pmr_sampler *sampler)
{
	pmr_layout_free(sampler);
	kvfree(sampler->job.events);
	sampler->job.events = NULL;
	if (!sampler->ring_bytes)
		return;

	pmr_lock();
	pmr_ring_bytes_used -= sampler->ring_bytes;
	pmr_nr_configured--;
	pmr_unlock();
	sampler->ring_bytes = 0;
}
