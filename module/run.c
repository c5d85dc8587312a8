// SPDX-License-Identifier: GPL-2.0
#include <linux/cpu.h>
#include <linux/smp.h>

#include "sampler.h"
#include "task.h"
#include "topology.h"

/* Time for every CPU to come out of its deepest sleep and start its timer, before tick 0. */
#define PMR_LEAD_NS (400 * NSEC_PER_USEC)
#define PMR_LEAD_PER_STREAM_NS (2 * NSEC_PER_USEC)

static DEFINE_MUTEX(pmr_mutex);
static LIST_HEAD(pmr_running);
static bool pmr_suspended;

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

struct pmr_call {
	int (*function)(struct pmr_stream *stream, void *arg);
	struct pmr_stream *stream;
	void *arg;
	int result;
};

static void pmr_call(void *info)
{
	struct pmr_call *call = info;

	call->result = call->function(call->stream, call->arg);
}

int pmr_run_on(struct pmr_stream *stream, int (*function)(struct pmr_stream *, void *), void *arg)
{
	struct pmr_call call = { .function = function, .stream = stream, .arg = arg };

	return smp_call_function_single(stream->cpu, pmr_call, &call, true) ?: call.result;
}

static bool pmr_run_follows(const struct pmr_stream *stream)
{
	return stream->sampler->task && stream->scope == PMURING_SCOPE_THREAD;
}

static int pmr_run_compile(struct pmr_stream *stream, void *why)
{
	return pmr_stream_compile(stream, true, why);
}

static int pmr_run_program(struct pmr_stream *stream, void *why)
{
	return pmr_stream_program(stream, why);
}

static int pmr_run_unprogram(struct pmr_stream *stream, void *unused)
{
	pmr_plan_restore(&stream->plan);
	return 0;
}

static struct pmr_ticker *pmr_run_ticker(const struct pmr_stream *stream)
{
	struct pmr_site *site = this_cpu_ptr(stream->sampler->sites);

	return pmr_run_follows(stream) ? &site->task_ticker : &site->ticker;
}

static int pmr_run_attach(struct pmr_stream *stream, void *unused)
{
	if (stream->scope == PMURING_SCOPE_THREAD)
		this_cpu_ptr(stream->sampler->sites)->stream = stream;
	if (pmr_run_follows(stream))
		pmr_task_arrive(stream);
	list_add_tail(&stream->link, &pmr_run_ticker(stream)->streams);
	stream->attached = true;
	return 0;
}

/* Attaches it in the middle of the run. */
static int pmr_run_adopt(struct pmr_stream *stream, void *unused)
{
	if (stream->phase != PMR_PHASE_PAUSED)
		pmr_stream_refresh(stream); /* its last CPU's hidden read may be due */
	else if (ktime_get_ns() >= stream->sampler->grid.t0_ns)
		pmr_stream_begin(stream);
	pmr_run_attach(stream, NULL);
	pmr_ticker_start(pmr_run_ticker(stream), ktime_get_ns());
	return 0;
}

static int pmr_run_detach(struct pmr_stream *stream, void *unused)
{
	struct pmr_site *site = this_cpu_ptr(stream->sampler->sites);
	struct pmr_ticker *ticker = pmr_run_ticker(stream);

	if (site->stream == stream) {
		site->stream = NULL;
		site->asleep = false;
	}
	list_del(&stream->link);
	stream->attached = false;
	if (list_empty(&ticker->streams))
		pmr_ticker_stop(ticker);
	return 0;
}

static int pmr_run_pause(struct pmr_stream *stream, void *unused)
{
	pmr_stream_pause(stream);
	return pmr_run_detach(stream, NULL);
}

/* Nothing is written until every box is known to be free. */
static int pmr_run_program_all(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	struct pmr_stream *stream;
	int err;

	pmr_for_each_stream(stream, sampler) {
		err = pmr_run_on(stream, pmr_run_compile, why);
		if (err)
			return err;
	}
	pmr_for_each_stream(stream, sampler) {
		err = pmr_run_on(stream, pmr_run_program, why);
		if (err)
			return err;
	}
	return 0;
}

/* Backwards, for siblings that share a register: the first of them saved its true value. */
static void pmr_run_unprogram_all(struct pmr_sampler *sampler)
{
	for (unsigned int i = sampler->nr_streams; i--;)
		if (sampler->streams[i]->plan.applied)
			pmr_run_on(sampler->streams[i], pmr_run_unprogram, NULL);
}

static int pmr_run_pick_cpus(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	struct pmr_stream *stream;

	pmr_for_each_stream(stream, sampler) {
		unsigned int cpu = pmr_layout_pick_cpu(stream);

		if (cpu < nr_cpu_ids) {
			stream->cpu = cpu;
			continue;
		}
		if (stream->scope == PMURING_SCOPE_THREAD) {
			why->cpu = stream->domain;
			return pmr_refuse(why, PMURING_REASON_CPU_OFFLINE, -ENXIO);
		}
		why->unit = stream->parts[0].unit->index;
		why->value = stream->domain;
		return pmr_refuse(why, PMURING_REASON_NO_READER, -ENXIO);
	}
	return 0;
}

static void pmr_run_fix_grid(struct pmr_sampler *sampler)
{
	const struct pmuring_config *config = &sampler->config;
	u64 t0_ns = ktime_get_ns() + PMR_LEAD_NS + sampler->nr_streams * PMR_LEAD_PER_STREAM_NS;
	u64 real_ns = ktime_mono_to_real(t0_ns), wait_ns = 0;

	if (config->flags & PMURING_CONFIG_ALIGN)
		wait_ns = DIV64_U64_ROUND_UP(real_ns, config->interval_ns) * config->interval_ns -
			  real_ns;
	sampler->t0_realtime_ns = real_ns + wait_ns;
	sampler->grid.t0_ns = t0_ns + wait_ns;
	sampler->grid.end_ns = config->duration_ns ? sampler->grid.t0_ns + config->duration_ns :
						     KTIME_MAX;
}

static bool pmr_run_has_site(int cpu, void *info)
{
	struct pmr_site *site = per_cpu_ptr(((struct pmr_sampler *)info)->sites, cpu);

	return !list_empty(&site->ticker.streams) || !list_empty(&site->task_ticker.streams);
}

static void pmr_run_start_site(void *info)
{
	struct pmr_site *site = this_cpu_ptr(((struct pmr_sampler *)info)->sites);

	pmr_ticker_start(&site->task_ticker, ktime_get_ns());
	pmr_ticker_start(&site->ticker, ktime_get_ns());
}

int pmr_run_start(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	struct pmr_stream *stream;
	int err;

	if (pmr_suspended)
		return -EAGAIN;
	err = pmr_run_pick_cpus(sampler, why)	   ?:
		      pmr_claim_take(sampler, why) ?:
						     pmr_run_program_all(sampler, why);
	if (err) {
		pmr_run_unprogram_all(sampler);
		pmr_claim_release(sampler);
		return err;
	}

	atomic_set(&sampler->fresh_streams, sampler->nr_streams);
	pmr_for_each_stream(stream, sampler)
		pmr_run_on(stream, pmr_run_attach, NULL);
	pmr_task_survey(sampler);
	pmr_run_fix_grid(sampler);
	on_each_cpu_cond(pmr_run_has_site, pmr_run_start_site, sampler, true);
	list_add(&sampler->link, &pmr_running);
	return 0;
}

static void pmr_run_stop_ticker(struct pmr_ticker *ticker)
{
	struct pmr_stream *stream, *next;

	list_for_each_entry_safe(stream, next, &ticker->streams, link) {
		pmr_stream_stop(stream);
		pmr_run_detach(stream, NULL);
	}
}

static void pmr_run_stop_site(void *info)
{
	struct pmr_site *site = this_cpu_ptr(((struct pmr_sampler *)info)->sites);

	pmr_run_stop_ticker(&site->task_ticker);
	pmr_run_stop_ticker(&site->ticker);
}

/* All CPUs stop at once, and take their last counts before any register is given back. */
void pmr_run_stop(struct pmr_sampler *sampler)
{
	struct pmr_stream *stream;

	list_del(&sampler->link);
	on_each_cpu_cond(pmr_run_has_site, pmr_run_stop_site, sampler, true);
	pmr_for_each_stream(stream, sampler)
		pmr_stream_stop(stream); /* those that were paused */
	pmr_run_unprogram_all(sampler);
	pmr_claim_release(sampler);
}

static void pmr_run_freeze_site(void *info)
{
	struct pmr_sampler *sampler = info;
	struct pmr_site *site = this_cpu_ptr(sampler->sites);
	struct pmr_stream *stream;

	list_for_each_entry(stream, &site->task_ticker.streams, link)
		pmr_stream_freeze(stream, sampler->freezing);
	list_for_each_entry(stream, &site->ticker.streams, link)
		pmr_stream_freeze(stream, sampler->freezing);
}

/* All CPUs at once, or the last would overwrite the moment that the first one kept. */
void pmr_run_freeze(struct pmr_sampler *sampler, bool frozen)
{
	struct pmr_stream *stream;

	sampler->freezing = frozen;
	on_each_cpu_cond(pmr_run_has_site, pmr_run_freeze_site, sampler, true);
	pmr_for_each_stream(stream, sampler)
		if (!stream->attached)
			pmr_stream_freeze(stream, frozen);
}

/* Takes a stream off a CPU that may no longer serve it: to another if there is one. */
static void pmr_run_evict(struct pmr_stream *stream)
{
	unsigned int cpu;

	if (!stream->attached ||
	    (!pmr_suspended && cpumask_test_cpu(stream->cpu, &pmr_usable_cpus)))
		return;

	cpu = pmr_suspended ? nr_cpu_ids : pmr_layout_pick_cpu(stream);
	if (cpu >= nr_cpu_ids) {
		pmr_run_on(stream, pmr_run_pause, NULL);
		return;
	}
	/* The box counts on meanwhile, so nothing is lost. */
	pmr_run_on(stream, pmr_run_detach, NULL);
	stream->cpu = cpu;
	pmr_run_on(stream, pmr_run_adopt, NULL);
}

/*
 * If someone has taken its counters meanwhile, it samples all the same, and its records
 * are void. Left paused, it would be missing from sums that look good.
 */
static int pmr_run_return(struct pmr_stream *stream, void *unused)
{
	struct pmuring_refusal why;

	stream->ousted = pmr_stream_compile(stream, true, &why) || pmr_stream_program(stream, &why);
	if (!stream->ousted || !pmr_stream_compile(stream, false, &why))
		return pmr_run_adopt(stream, NULL);
	pmr_stream_flag(stream, PMURING_STATUS_FAULT);
	return 0;
}

static void pmr_run_resume(struct pmr_stream *stream)
{
	unsigned int cpu;

	if (stream->phase != PMR_PHASE_PAUSED || stream->attached || pmr_suspended)
		return;
	cpu = pmr_layout_pick_cpu(stream);
	if (cpu >= nr_cpu_ids)
		return;
	stream->cpu = cpu;
	pmr_run_on(stream, pmr_run_return, NULL);
}

void pmr_run_rehome_all(void)
{
	struct pmr_sampler *sampler;
	struct pmr_stream *stream;

	list_for_each_entry(sampler, &pmr_running, link) {
		pmr_for_each_stream(stream, sampler)
			pmr_run_evict(stream);
		pmr_for_each_stream(stream, sampler) {
			if (stream->plan.applied && !stream->attached)
				pmr_run_on(stream, pmr_run_unprogram, NULL);
			pmr_run_resume(stream);
		}
	}
}

void pmr_run_suspend_all(bool suspend)
{
	pmr_suspended = suspend;
	pmr_run_rehome_all();
}
