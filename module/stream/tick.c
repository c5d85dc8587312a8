// SPDX-License-Identifier: GPL-2.0
/*
 * The timer callback that takes every sample, and chooses when to fire next.
 *
 * It usually fires at the next tick. It fires later if the CPU needs its rest (see budget.h), and
 * sooner if the tick is so far away that a counter could wrap or a check would be overdue.
 */
#include <linux/log2.h>

#include "backend/budget.h"
#include "compat.h"
#include "stream/tick.h"

/* The timer is hard, or PREEMPT_RT would run it in a thread. */
#define PMR_TIMER_MODE HRTIMER_MODE_ABS_PINNED_HARD

/*
 * After a tick the CPU is left alone for as long as the tick took, and at least
 * this long, since the interrupt's entry and exit cannot be timed from inside.
 */
#define PMR_MIN_REST_NS 2000ULL
/* On a CPU that is awake, the callback begins this long after its tick falls due. */
#define PMR_ENTRY_NS 1000ULL

static __always_inline u64 pmr_tick_with_rest(u64 cost_ns)
{
	return cost_ns + max(cost_ns, PMR_MIN_REST_NS);
}

u64 pmr_tick_min_interval(u64 cost_ns)
{
	u64 ns = DIV_ROUND_UP_ULL(PMR_ENTRY_NS + pmr_tick_with_rest(cost_ns), NSEC_PER_USEC);

	return max_t(u64, ns * NSEC_PER_USEC, hrtimer_resolution);
}

static void pmr_ticker_aim(struct pmr_ticker *ticker, u64 tick)
{
	ticker->tick = tick;
	ticker->due_ns = pmr_grid_due(ticker->grid, tick);
}

static u64 pmr_ticker_expiry(const struct pmr_ticker *ticker, u64 now_ns, u64 earliest_ns)
{
	const struct pmr_grid *grid = ticker->grid;
	u64 expiry_ns = ticker->due_ns;

	/* A read between ticks comes no later than half way, so as not to crowd out the tick. */
	if (expiry_ns - now_ns > grid->refresh_ns)
		expiry_ns = now_ns + min(grid->refresh_ns, (expiry_ns - now_ns) / 2);
	return min(max(expiry_ns, earliest_ns), grid->end_ns);
}

/*
 * Returns the next expiry where that may not be simply the next tick. Suppose that tick is due
 * before the CPU has had its rest. If this one was merely late, the next is late too, by less.
 * Otherwise the CPU is overloaded, and keeps to multiples of a power of two, on which all CPUs
 * still meet.
 */
static noinline u64 pmr_ticker_replan(struct pmr_ticker *ticker, u64 now_ns, u64 cost_ns,
				      u64 rest_until_ns)
{
	const struct pmr_grid *grid = ticker->grid;
	u64 ahead_ns;

	/* One long stall inside the reads must not keep the next ones away for as long again. */
	rest_until_ns = min(rest_until_ns, ktime_get_ns() + PMR_MAX_REST_NS);
	__this_cpu_write(pmr_rest_until_ns, rest_until_ns);

	if (rest_until_ns > ticker->due_ns &&
	    (PMR_ENTRY_NS + pmr_tick_with_rest(cost_ns) > grid->interval_ns ||
	     rest_until_ns - ticker->due_ns >= grid->interval_ns)) {
		u64 first = div64_u64(rest_until_ns - 1 - grid->t0_ns, grid->interval_ns) + 1;
		u64 stride = roundup_pow_of_two(first - ticker->tick + 1);
		u64 most = rounddown_pow_of_two(div64_u64(PMR_MAX_REST_NS, grid->interval_ns) + 1);

		pmr_ticker_aim(ticker, round_up(first, min(stride, most)));
	}
	ahead_ns = max(ticker->due_ns, now_ns + grid->interval_ns) - now_ns;
	ticker->plain_until_ns = ahead_ns > grid->refresh_ns ? 0 : grid->end_ns;
	return pmr_ticker_expiry(ticker, now_ns, rest_until_ns);
}

static noinline void pmr_ticker_finish(struct pmr_ticker *ticker)
{
	struct pmr_stream *stream;

	list_for_each_entry(stream, &ticker->streams, link)
		pmr_stream_halt(stream, PMR_PHASE_STOPPED);
}

static noinline void pmr_ticker_refresh(struct pmr_ticker *ticker)
{
	struct pmr_stream *stream;

	list_for_each_entry(stream, &ticker->streams, link)
		pmr_stream_refresh(stream);
}

/* Each stream after the first gets a time of its own. */
static noinline void pmr_ticker_sample_rest(struct pmr_ticker *ticker, struct pmr_stream *stream,
					    u64 tick)
{
	list_for_each_entry_continue(stream, &ticker->streams, link)
		pmr_stream_sample(stream, tick, pmr_stamp());
}

/* Returns how long it took. There is a first stream, since a ticker with none does not run. */
static __always_inline u64 pmr_ticker_sample(struct pmr_ticker *ticker, u64 tick,
					     struct pmr_stamp now)
{
	struct pmr_stream *first = list_first_entry(&ticker->streams, struct pmr_stream, link);
	u64 cost_ns = pmr_stream_sample(first, tick, now);

	if (likely(list_is_last(&first->link, &ticker->streams)))
		return cost_ns;
	pmr_ticker_sample_rest(ticker, first, tick);
	return pmr_stamp_age_ns(now);
}

enum hrtimer_restart pmr_tick(struct hrtimer *timer)
{
	struct pmr_ticker *ticker = container_of(timer, struct pmr_ticker, timer);
	struct pmr_stamp now = pmr_stamp();
	const struct pmr_grid *grid = ticker->grid;
	u64 cost_ns, rest_until_ns, expiry_ns;

	if (unlikely(now.ns >= grid->end_ns)) {
		pmr_ticker_finish(ticker);
		return HRTIMER_NORESTART;
	}

	if (likely(now.ns >= ticker->due_ns)) {
		if (unlikely(now.ns - ticker->due_ns >= grid->interval_ns))
			pmr_ticker_aim(ticker, pmr_grid_tick(grid, now.ns));
		ticker->due_ns += grid->interval_ns;
		cost_ns = pmr_ticker_sample(ticker, ticker->tick++, now);
	} else {
		pmr_ticker_refresh(ticker);
		cost_ns = pmr_stamp_age_ns(now);
	}

	rest_until_ns = max(__this_cpu_read(pmr_rest_until_ns), now.ns) +
			pmr_tick_with_rest(cost_ns);
	__this_cpu_write(pmr_rest_until_ns, rest_until_ns);
	expiry_ns = ticker->due_ns;
	if (unlikely(expiry_ns < rest_until_ns || expiry_ns >= ticker->plain_until_ns))
		expiry_ns = pmr_ticker_replan(ticker, now.ns, cost_ns, rest_until_ns);
	hrtimer_set_expires(timer, expiry_ns);
	return HRTIMER_RESTART;
}

void pmr_ticker_init(struct pmr_ticker *ticker, const struct pmr_grid *grid,
		     enum hrtimer_restart (*function)(struct hrtimer *))
{
	hrtimer_setup(&ticker->timer, function, CLOCK_MONOTONIC, PMR_TIMER_MODE);
	INIT_LIST_HEAD(&ticker->streams);
	ticker->grid = grid;
}

void pmr_ticker_start(struct pmr_ticker *ticker, u64 now_ns)
{
	u64 rest_until_ns = __this_cpu_read(pmr_rest_until_ns);
	const struct pmr_grid *grid = ticker->grid;
	struct pmr_stream *stream;
	bool early = false;

	if (hrtimer_is_queued(&ticker->timer) || list_empty(&ticker->streams))
		return;
	list_for_each_entry(stream, &ticker->streams, link)
		early |= pmr_stream_waits(stream);

	pmr_ticker_aim(ticker, early ? 0 : pmr_grid_tick(grid, now_ns) + 1);
	/* A followed task starts its ticker at every return, which must not cut a rest short. */
	if (!early && rest_until_ns > ticker->due_ns + grid->interval_ns)
		pmr_ticker_aim(ticker, pmr_grid_tick(grid, rest_until_ns));
	hrtimer_start(&ticker->timer,
		      early ? grid->t0_ns : pmr_ticker_expiry(ticker, now_ns, now_ns),
		      PMR_TIMER_MODE);
}

/* The callback cannot be running: it would be on this CPU, with interrupts off too. */
void pmr_ticker_stop(struct pmr_ticker *ticker)
{
	hrtimer_try_to_cancel(&ticker->timer);
}
