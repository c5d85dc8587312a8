// SPDX-License-Identifier: GPL-2.0
#include <linux/cpu.h>
#include <linux/delay.h>
#include <linux/smp.h>

#include "backend/dirty.h"
#include "sampler/sampler.h"
#include "sampler/task.h"
#include "hw/topology.h"

/* Time for every CPU to come out of its deepest sleep and start its timer, before tick 0. */
#define PMR_LEAD_NS (400 * NSEC_PER_USEC)
#define PMR_LEAD_PER_STREAM_NS (2 * NSEC_PER_USEC)

/* A rest that is shorter than this is not worth a sleep, and is added to the next. */
#define PMR_MIN_SLEEP_US 50

static DEFINE_MUTEX(pmr_mutex);
static LIST_HEAD(pmr_running);
static bool pmr_suspended;
static unsigned long pmr_hotplugs;
/* When each CPU will have rested from the calls that were made on it. */
static DEFINE_PER_CPU(u64, pmr_rested_at_ns);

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

/* Calls may be repeated at will, so they too must leave a CPU half of its time. */
static void pmr_run_charge(u64 start_ns)
{
	u64 cost_ns = ktime_get_ns() - start_ns;

	pmr_tick_charge(start_ns, cost_ns);
	pmr_rest_extend(this_cpu_ptr(&pmr_rested_at_ns), start_ns, cost_ns);
}

static void pmr_run_rest(unsigned int cpu)
{
	s64 rest_us = ktime_us_delta(per_cpu(pmr_rested_at_ns, cpu), ktime_get());

	if (rest_us >= PMR_MIN_SLEEP_US)
		usleep_range(rest_us, rest_us + PMR_MIN_SLEEP_US);
}

static void pmr_call(void *info)
{
	struct pmr_call *call = info;
	u64 start_ns = ktime_get_ns();

	call->result = call->function(call->stream, call->arg);
	pmr_run_charge(start_ns);
}

static int pmr_run_on_cpu(unsigned int cpu, struct pmr_stream *stream,
			  int (*function)(struct pmr_stream *, void *), void *arg)
{
	struct pmr_call call = { .function = function, .stream = stream, .arg = arg };

	pmr_run_rest(cpu);
	return smp_call_function_single(cpu, pmr_call, &call, true) ?: call.result;
}

int pmr_run_on(struct pmr_stream *stream, int (*function)(struct pmr_stream *, void *), void *arg)
{
	return pmr_run_on_cpu(stream->cpu, stream, function, arg);
}

/*
 * The CPU on which to take and give back a stream's registers. perf drives an uncore box from
 * the first CPU of its domain, so a call there keeps perf from coming between a test and a write.
 * A caller that has chosen the readers wants the other CPUs left alone.
 */
static unsigned int pmr_run_writer(const struct pmr_stream *stream)
{
	unsigned int cpu;

	if (stream->scope > PMURING_SCOPE_CORE && cpumask_empty(stream->sampler->reader_cpus))
		for_each_online_cpu(cpu)
			if (pmr_cpu_domain(cpu, stream->scope) == stream->domain)
				return cpu;
	return stream->cpu;
}

static bool pmr_run_follows(const struct pmr_stream *stream)
{
	return stream->sampler->task && stream->scope == PMURING_SCOPE_THREAD;
}

static int pmr_run_compile(struct pmr_stream *stream, void *why)
{
	return pmr_stream_compile(stream, true, why);
}

/* Whether the registers are free is tested in the very call that writes them. */
static int pmr_run_program(struct pmr_stream *stream, void *why)
{
	return pmr_stream_compile(stream, true, why) ?: pmr_stream_program(stream, why);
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

static int pmr_run_compile_all(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	struct pmr_stream *stream;
	int err;

	pmr_for_each_stream(stream, sampler) {
		err = pmr_stream_reachable(stream) ? pmr_run_on(stream, pmr_run_compile, why) : 0;
		if (err)
			return err;
	}
	return 0;
}

/* Presets are dropped if the events fit only without them. */
static int pmr_run_prepare(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	struct pmuring_refusal ignored;

	if (!pmr_dirty_clear(sampler, sampler->cpus)) {
		pmr_dirty_preset(sampler, true);
		if (!pmr_run_compile_all(sampler, &ignored))
			return 0;
	}
	pmr_dirty_preset(sampler, false);
	return pmr_run_compile_all(sampler, why);
}

/* Nothing is written until every box has been seen free. */
static int pmr_run_program_all(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	struct pmr_stream *stream;
	int err = pmr_run_prepare(sampler, why);

	if (err)
		return err;
	pmr_for_each_stream(stream, sampler) {
		if (!pmr_stream_reachable(stream))
			continue;
		err = pmr_run_on_cpu(pmr_run_writer(stream), stream, pmr_run_program, why);
		if (err)
			return err;
	}
	return 0;
}

static void pmr_run_give_back(struct pmr_stream *stream)
{
	if (stream->plan.applied)
		pmr_run_on_cpu(pmr_run_writer(stream), stream, pmr_run_unprogram, NULL);
}

/* Backwards, for siblings that share a register: the first of them saved its true value. */
static void pmr_run_unprogram_all(struct pmr_sampler *sampler)
{
	for (unsigned int i = sampler->nr_streams; i--;)
		pmr_run_give_back(sampler->streams[i]);
}

/* A stream with no CPU starts paused, unless the caller chose that CPU or no stream has one. */
static int pmr_run_pick_cpus(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	struct pmr_stream *stream;
	unsigned int served = 0;

	pmr_for_each_stream(stream, sampler) {
		unsigned int cpu = pmr_layout_pick_cpu(stream);

		if (cpu < nr_cpu_ids) {
			stream->cpu = cpu;
			served++;
		} else if (stream->scope == PMURING_SCOPE_THREAD && sampler->config.cpus) {
			why->cpu = stream->domain;
			return pmr_refuse(why, PMURING_REASON_CPU_OFFLINE, -ENXIO);
		}
	}
	atomic_set(&sampler->fresh_streams, served);
	if (served)
		return 0;
	why->unit = sampler->streams[0]->parts[0].unit->index;
	why->value = sampler->streams[0]->domain;
	return pmr_refuse(why, PMURING_REASON_NO_READER, -ENXIO);
}

/* A CPU that is online for the first time has no stream. A followed task says if it runs there. */
static void pmr_run_note_new_cpus(struct pmr_sampler *sampler)
{
	if (!sampler->config.cpus && !sampler->task &&
	    !cpumask_subset(&pmr_usable_cpus, sampler->cpus))
		WRITE_ONCE(sampler->incomplete, true);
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
	/* The task's hooks are in place, and may have seen it before there was a run. */
	WRITE_ONCE(sampler->incomplete, false);
	err = pmr_run_pick_cpus(sampler, why)	   ?:
		      pmr_claim_take(sampler, why) ?:
						     pmr_run_program_all(sampler, why);
	if (err) {
		pmr_run_unprogram_all(sampler);
		pmr_claim_release(sampler);
		return err;
	}

	pmr_for_each_stream(stream, sampler)
		if (pmr_stream_reachable(stream))
			pmr_run_on(stream, pmr_run_attach, NULL);
	pmr_run_note_new_cpus(sampler);
	pmr_task_survey(sampler);
	pmr_run_fix_grid(sampler);
	pmr_for_each_stream(stream, sampler)
		if (!stream->attached)
			pmr_stream_begin_paused(stream);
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
	u64 start_ns = ktime_get_ns();
	struct pmr_stream *stream;

	list_for_each_entry(stream, &site->task_ticker.streams, link)
		pmr_stream_freeze(stream, sampler->freezing);
	list_for_each_entry(stream, &site->ticker.streams, link)
		pmr_stream_freeze(stream, sampler->freezing);
	pmr_run_charge(start_ns);
}

/* All CPUs at once, or the last would overwrite the moment that the first one kept. */
void pmr_run_freeze(struct pmr_sampler *sampler, bool frozen)
{
	struct pmr_stream *stream;

	/* A freeze must not be late, so the thaw after it waits for the rest. */
	if (!frozen)
		pmr_for_each_stream(stream, sampler)
			pmr_run_rest(stream->cpu);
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

	if (!stream->attached || (!pmr_suspended && pmr_stream_reachable(stream)))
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

	stream->ousted = pmr_run_program(stream, &why);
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
	if (stream->scope == PMURING_SCOPE_THREAD)
		pmr_dirty_clear(stream->sampler, cpumask_of(cpu));
	pmr_run_on(stream, pmr_run_return, NULL);
}

void pmr_run_rehome_all(void)
{
	struct pmr_sampler *sampler;
	struct pmr_stream *stream;

	pmr_hotplugs++;
	list_for_each_entry(sampler, &pmr_running, link) {
		pmr_run_note_new_cpus(sampler);
		pmr_for_each_stream(stream, sampler)
			pmr_run_evict(stream);
		pmr_for_each_stream(stream, sampler) {
			if (!stream->attached)
				pmr_run_give_back(stream);
			pmr_run_resume(stream);
		}
	}
}

unsigned long pmr_run_hotplugs(void)
{
	return pmr_hotplugs;
}

void pmr_run_suspend_all(bool suspend)
{
	pmr_suspended = suspend;
	pmr_run_rehome_all();
}
