// SPDX-License-Identifier: GPL-2.0
/*
 * Starts, stops, freezes and migrates runs.
 *
 * A stream counts once its backend has enabled its counters and it is attached to a ticker. Only a
 * CPU itself touches its tickers, so the functions that take a void pointer run there, as
 * cross-calls with interrupts off.
 */
#include "backend/budget.h"
#include "sampler/layout.h"
#include "sampler/run.h"
#include "sampler/task.h"

/* Before tick 0, each CPU has this long to come out of its deepest sleep and start its timer. */
#define PMR_LEAD_NS (400 * NSEC_PER_USEC)
#define PMR_LEAD_PER_STREAM_NS (2 * NSEC_PER_USEC)

static LIST_HEAD(pmr_running);
bool pmr_suspended;

static void pmr_run_call(struct pmr_stream *stream, smp_call_func_t function)
{
	pmr_budget_call(stream->counters.cpu, function, stream);
}

static struct pmr_ticker *pmr_run_ticker(const struct pmr_stream *stream)
{
	struct pmr_sampler *sampler = pmr_sampler_of(stream);
	struct pmr_cpu_context *ctx = this_cpu_ptr(sampler->contexts);

	return sampler->task && ctx->stream == stream ? &ctx->task_ticker : &ctx->ticker;
}

static void pmr_run_attach(void *info)
{
	struct pmr_stream *stream = info;
	struct pmr_sampler *sampler = pmr_sampler_of(stream);

	if (stream->counters.scope == PMURING_SCOPE_THREAD) {
		this_cpu_ptr(sampler->contexts)->stream = stream;
		stream->switched_out = sampler->task && !pmr_task_follows(sampler->task, current);
	}
	list_add_tail(&stream->link, &pmr_run_ticker(stream)->streams);
	stream->attached = true;
}

/* Attaches a stream in the middle of the run. */
static void pmr_run_reattach(void *info)
{
	struct pmr_stream *stream = info;

	if (stream->phase != PMR_PHASE_PAUSED)
		pmr_stream_refresh(stream); /* Its last CPU may have been about to do this. */
	else if (ktime_get_ns() >= stream->grid->t0_ns)
		pmr_stream_begin(stream);
	pmr_run_attach(stream);
	pmr_ticker_start(pmr_run_ticker(stream), ktime_get_ns());
}

static void pmr_run_detach(void *info)
{
	struct pmr_stream *stream = info;
	struct pmr_cpu_context *ctx = this_cpu_ptr(pmr_sampler_of(stream)->contexts);
	struct pmr_ticker *ticker = pmr_run_ticker(stream);

	if (ctx->stream == stream) {
		ctx->stream = NULL;
		ctx->asleep = false;
	}
	list_del(&stream->link);
	stream->attached = false;
	if (list_empty(&ticker->streams))
		pmr_ticker_stop(ticker);
}

static void pmr_run_pause(void *stream)
{
	pmr_stream_halt(stream, PMR_PHASE_PAUSED);
	pmr_run_detach(stream);
}

static int pmr_run_enable(struct pmr_counters *counters, bool resume, struct pmuring_refusal *why)
{
	int err = counters->backend->enable(counters, resume, why);

	counters->enabled = !err;
	return err;
}

static void pmr_run_disable(struct pmr_counters *counters)
{
	if (counters->enabled)
		counters->backend->disable(counters);
	counters->enabled = false;
}

/* It goes backwards because siblings may share a register, whose true value the first one saved. */
static void pmr_run_release(struct pmr_sampler *sampler)
{
	for (unsigned int i = sampler->nr_streams; i--;)
		pmr_run_disable(&sampler->streams[i]->counters);
	pmr_backend_release(&sampler->job);
}

/* A stream with no CPU starts paused, unless the caller chose that CPU or no stream has one. */
static int pmr_run_pick_cpus(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	struct pmr_stream *stream;
	unsigned int served = 0;

	pmr_for_each_stream(stream, sampler) {
		if (pmr_layout_pick_cpu(&stream->counters)) {
			served++;
		} else if (stream->counters.scope == PMURING_SCOPE_THREAD && sampler->config.cpus) {
			why->cpu = stream->counters.domain;
			return pmr_refuse(why, PMURING_REASON_CPU_OFFLINE, -ENXIO);
		}
	}
	atomic_set(&sampler->waker.baselines_due, served);
	if (served)
		return 0;
	why->unit = sampler->streams[0]->counters.parts[0].unit->index;
	why->value = sampler->streams[0]->counters.domain;
	return pmr_refuse(why, PMURING_REASON_NO_READER, -ENXIO);
}

/*
 * A CPU that is online for the first time has no stream, which makes the run incomplete. If a task
 * is followed, that is so only once the task runs there, and task.c sees to it.
 */
static void pmr_run_note_new_cpus(struct pmr_sampler *sampler)
{
	if (!sampler->config.cpus && !sampler->task &&
	    !cpumask_subset(&pmr_usable_cpus, &sampler->job.cpus))
		WRITE_ONCE(sampler->job.incomplete, true);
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

static bool pmr_run_has_streams(int cpu, void *info)
{
	struct pmr_cpu_context *ctx = per_cpu_ptr(((struct pmr_sampler *)info)->contexts, cpu);

	return !list_empty(&ctx->ticker.streams) || !list_empty(&ctx->task_ticker.streams);
}

static void pmr_run_start_here(void *info)
{
	struct pmr_cpu_context *ctx = this_cpu_ptr(((struct pmr_sampler *)info)->contexts);

	pmr_ticker_start(&ctx->task_ticker, ktime_get_ns());
	pmr_ticker_start(&ctx->ticker, ktime_get_ns());
}

int pmr_run_start(struct pmr_sampler *sampler, struct pmuring_refusal *why)
{
	struct pmr_stream *stream;
	int err;

	if (pmr_suspended)
		return -EAGAIN;
	/* The task's hooks are in place, and may have seen it before there was a run. */
	WRITE_ONCE(sampler->job.incomplete, false);
	err = pmr_run_pick_cpus(sampler, why) ?: pmr_backend_prepare(&sampler->job, why);
	pmr_for_each_stream(stream, sampler)
		if (!err && pmr_counters_reachable(&stream->counters))
			err = pmr_run_enable(&stream->counters, false, why);
	if (err) {
		pmr_run_release(sampler);
		return err;
	}

	pmr_for_each_stream(stream, sampler)
		if (stream->counters.enabled)
			pmr_run_call(stream, pmr_run_attach);
	pmr_run_note_new_cpus(sampler);
	pmr_task_check_unsampled(sampler);
	pmr_run_fix_grid(sampler);
	pmr_for_each_stream(stream, sampler)
		if (!stream->attached)
			pmr_stream_begin_paused(stream);
	on_each_cpu_cond(pmr_run_has_streams, pmr_run_start_here, sampler, true);
	list_add(&sampler->link, &pmr_running);
	return 0;
}

static void pmr_run_stop_ticker(struct pmr_ticker *ticker)
{
	struct pmr_stream *stream, *next;

	list_for_each_entry_safe(stream, next, &ticker->streams, link) {
		pmr_stream_halt(stream, PMR_PHASE_STOPPED);
		pmr_run_detach(stream);
	}
}

static void pmr_run_stop_here(void *info)
{
	struct pmr_cpu_context *ctx = this_cpu_ptr(((struct pmr_sampler *)info)->contexts);

	pmr_run_stop_ticker(&ctx->task_ticker);
	pmr_run_stop_ticker(&ctx->ticker);
}

/* All CPUs stop at once, and take their last counts before any counter is given back. */
void pmr_run_stop(struct pmr_sampler *sampler)
{
	struct pmr_stream *stream;

	list_del(&sampler->link);
	on_each_cpu_cond(pmr_run_has_streams, pmr_run_stop_here, sampler, true);
	/* That leaves the streams that were paused. */
	pmr_for_each_stream(stream, sampler)
		pmr_stream_halt(stream, PMR_PHASE_STOPPED);
	pmr_run_release(sampler);
}

static void pmr_run_freeze_here(void *info)
{
	struct pmr_sampler *sampler = info;
	struct pmr_cpu_context *ctx = this_cpu_ptr(sampler->contexts);
	u64 start_ns = ktime_get_ns();
	struct pmr_stream *stream;

	list_for_each_entry(stream, &ctx->task_ticker.streams, link)
		pmr_stream_freeze(stream, sampler->freezing);
	list_for_each_entry(stream, &ctx->ticker.streams, link)
		pmr_stream_freeze(stream, sampler->freezing);
	pmr_budget_charge_call(start_ns);
}

/* All CPUs freeze at once, or the last would overwrite the moment that the first one kept. */
void pmr_run_freeze(struct pmr_sampler *sampler, bool frozen)
{
	struct pmr_stream *stream;

	/* A freeze must not be late, so it is the thaw after it that waits for the CPUs' rest. */
	if (!frozen)
		pmr_for_each_stream(stream, sampler)
			pmr_budget_wait(stream->counters.cpu);
	sampler->freezing = frozen;
	on_each_cpu_cond(pmr_run_has_streams, pmr_run_freeze_here, sampler, true);
	pmr_for_each_stream(stream, sampler)
		if (!stream->attached)
			pmr_stream_freeze(stream, frozen);
}

/* Takes a stream off a CPU that may no longer serve it. It moves to another, or else pauses. */
static void pmr_run_evict(struct pmr_stream *stream)
{
	unsigned int old_cpu = stream->counters.cpu;

	if (!stream->attached || (!pmr_suspended && pmr_counters_reachable(&stream->counters)))
		return;
	if (pmr_suspended || !pmr_layout_pick_cpu(&stream->counters)) {
		pmr_run_call(stream, pmr_run_pause);
		return;
	}
	/* The box counts on meanwhile, so nothing is lost. */
	pmr_budget_call(old_cpu, pmr_run_detach, stream);
	pmr_run_call(stream, pmr_run_reattach);
}

/*
 * If someone has taken the stream's counters during its pause, it samples all the same, and its
 * records are void. If it were left paused, it would be missing from sums that look good.
 */
static void pmr_run_resume(struct pmr_stream *stream)
{
	struct pmr_counters *counters = &stream->counters;
	struct pmuring_refusal why;

	if (stream->phase != PMR_PHASE_PAUSED || pmr_suspended || !pmr_layout_pick_cpu(counters))
		return;
	stream->counters_taken = pmr_run_enable(counters, true, &why);
	if (stream->counters_taken && counters->backend->describe(counters, &why))
		pmr_stream_flag(stream, PMURING_STATUS_FAULT);
	else
		pmr_run_call(stream, pmr_run_reattach);
}

void pmr_run_migrate_all(void)
{
	struct pmr_sampler *sampler;
	struct pmr_stream *stream;

	pmr_hotplugs++;
	list_for_each_entry(sampler, &pmr_running, link) {
		pmr_run_note_new_cpus(sampler);
		pmr_for_each_stream(stream, sampler)
			pmr_run_evict(stream);
		pmr_for_each_stream(stream, sampler) {
			if (stream->attached)
				continue;
			pmr_run_disable(&stream->counters);
			pmr_run_resume(stream);
		}
	}
}
