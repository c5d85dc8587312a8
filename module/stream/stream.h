/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A stream is a set of counters that one CPU at a time reads into one ring.
 * Unless noted, all of this runs on that CPU with interrupts off, which is the
 * only exclusion that it needs against the timer.
 */
#ifndef PMURING_STREAM_H
#define PMURING_STREAM_H

#include <linux/list.h>

#include "stream/grid.h"
#include "hw/plan.h"
#include "stream/ring.h"
#include "stream/stamp.h"
#include "hw/topology.h"

/* One box's share of a stream. */
struct pmr_part {
	struct pmr_unit *unit;
	const struct pmr_box *box;
	unsigned int nr;
	u16 which[PMR_MAX_BOX_EVENTS];
};

enum pmr_phase {
	PMR_PHASE_FRESH, /* has no baseline yet */
	PMR_PHASE_COUNTING,
	PMR_PHASE_PAUSED,
	PMR_PHASE_STOP_OWED, /* stopped while its ring was frozen */
	PMR_PHASE_STOPPED,
};

struct pmr_stream {
	struct list_head link; /* in its ticker */
	u64 next_tick; /* the first that may be sampled; U64_MAX unless counting */
	u64 check_tick; /* the first that is followed by a check */
	u64 seq;
	u64 read_at_ns;
	u64 wrap_ns; /* the fastest counter cannot wrap sooner */
	u64 slack_ns; /* how stale a counter's value may be */
	u64 max_per_us;
	struct pmr_plan plan;
	struct pmr_ring ring;

	struct pmr_ring markers; /* has no data unless asked for */
	u16 markers_lost;
	u64 publish_tick;
	u32 last_read_ns; /* for its PAUSE or STOP */
	u16 verdict; /* of the last check */
	enum pmr_phase phase;
	bool unreserved; /* perf may take its counters at any time */
	bool ousted; /* came back from a pause to find its counters taken */
	bool pause_owed; /* it paused while its ring was frozen */
	bool held; /* the followed task is elsewhere, and the totals stand still */

	struct pmr_sampler *sampler;
	enum pmuring_scope scope;
	u32 domain;
	unsigned int cpu; /* that serves it, or last did */
	bool attached; /* to that CPU's ticker */
	unsigned int share; /* which of a domain's chosen readers serves it */
	struct pmuring_slot *slots;
	unsigned int nr_slots;
	unsigned int nr_parts;
	struct pmr_part parts[];
};

/* Whether an attached stream has yet to take its baseline, which it does at tick 0. */
static __always_inline bool pmr_stream_waits(const struct pmr_stream *stream)
{
	return stream->phase == PMR_PHASE_FRESH || stream->phase == PMR_PHASE_PAUSED;
}

/* Whether its CPU is online. If not, neither is any other that could serve it. */
static inline bool pmr_stream_reachable(const struct pmr_stream *stream)
{
	return cpumask_test_cpu(stream->cpu, &pmr_usable_cpus);
}

/* Writing records: stream.c */

void pmr_stream_flag(struct pmr_stream *stream, u16 status);
/* PMURING_STATUS_INCOMPLETE if a sum of streams like this one would lack a CPU, else 0. */
u16 pmr_stream_coverage(const struct pmr_stream *stream);
/* Judges the records so far and publishes them. Returns whether the reader should wake. */
bool pmr_stream_publish(struct pmr_stream *stream);
void pmr_stream_check(struct pmr_stream *stream, u64 tick);
/* A baseline, the first or after a pause. */
void pmr_stream_begin(struct pmr_stream *stream);
/* A read and a check that no tick asked for. */
void pmr_stream_refresh(struct pmr_stream *stream);
/* Samples a tick that is due and has not been, then reads what has come since. */
void pmr_stream_catch_up(struct pmr_stream *stream);
/* For a held stream: covers the ticks due by @now_ns. Touches no register. */
void pmr_stream_idle(struct pmr_stream *stream, u64 now_ns);
/* These run anywhere if the stream is not attached. */
void pmr_stream_begin_paused(struct pmr_stream *stream);
void pmr_stream_pause(struct pmr_stream *stream);
void pmr_stream_stop(struct pmr_stream *stream);
void pmr_stream_freeze(struct pmr_stream *stream, bool frozen);

/* Fills in @record's time and totals. Returns how long that took. */
static __always_inline u64 pmr_stream_read(struct pmr_stream *stream, struct pmuring_record *record,
					   struct pmr_stamp now)
{
	u64 gains = pmr_plan_walk(&stream->plan, record->total);
	u64 read_ns = pmr_stamp_age_ns(now);
	u64 elapsed_ns = now.ns + read_ns - stream->read_at_ns;

	/* The shift gives microseconds, times four for the or'ed gains and a margin. */
	if (unlikely(elapsed_ns > stream->wrap_ns))
		pmr_stream_flag(stream, PMURING_STATUS_GAP);
	else if (unlikely(gains > ((elapsed_ns + stream->slack_ns) >> 8) * stream->max_per_us))
		pmr_stream_flag(stream, PMURING_STATUS_FAULT);

	stream->read_at_ns = now.ns;
	record->time_ns = now.ns;
	record->read_ns = min_t(u64, read_ns, U32_MAX);
	return read_ns;
}

/* The hot path. Returns how long it took. */
static __always_inline u64 pmr_stream_sample(struct pmr_stream *stream, u64 tick,
					     struct pmr_stamp now)
{
	struct pmuring_record *record;
	u64 read_ns;

	/* Waiting for its baseline, or just handed over by a CPU that had this tick. */
	if (unlikely(tick < stream->next_tick)) {
		if (pmr_stream_waits(stream))
			pmr_stream_begin(stream);
		return pmr_stamp_age_ns(now);
	}

	record = pmr_ring_claim(&stream->ring, PMURING_RECORD_SAMPLE);
	read_ns = pmr_stream_read(stream, record, now);
	record->tick = tick;
	record->seq = ++stream->seq;
	pmr_ring_commit(&stream->ring, record, PMURING_RECORD_SAMPLE);
	stream->next_tick = tick + 1;

	if (likely(tick < stream->check_tick))
		return read_ns;
	pmr_stream_check(stream, tick);
	return pmr_stamp_age_ns(now);
}

/* Taking and giving back registers: program.c */

/*
 * Places the events and fills the plan, writing no register. With @for_real it
 * keeps clear of counters that are in use. Returns 0, or an errno with @why set.
 * A stream that is not reachable is only described, which any CPU may do.
 */
int pmr_stream_compile(struct pmr_stream *stream, bool for_real, struct pmuring_refusal *why);
int pmr_stream_program(struct pmr_stream *stream, struct pmuring_refusal *why);

#endif /* PMURING_STREAM_H */
