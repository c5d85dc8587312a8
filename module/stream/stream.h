/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A stream reads one set of counters into one ring, on one CPU at a time.
 *
 *	FRESH --BASELINE--> COUNTING --STOP--> STOPPED
 *	                    |      ^           ^
 *	                  PAUSE  BASELINE      |
 *	                    v      |           |
 *	                     PAUSED ---STOP----+
 *
 * Unless a comment says otherwise, all of this runs on the stream's CPU with interrupts off, which
 * is the only exclusion that it needs against the timer.
 */
#ifndef PMURING_STREAM_H
#define PMURING_STREAM_H

#include "backend/backend.h"
#include "stream/grid.h"
#include "stream/ring.h"
#include "stream/stamp.h"
#include "stream/waker.h"

enum pmr_phase {
	PMR_PHASE_FRESH,
	PMR_PHASE_COUNTING,
	PMR_PHASE_PAUSED,
	PMR_PHASE_STOPPED,
};

struct pmr_stream {
	struct list_head link; /* It is in its ticker's list while it is attached. */
	u64 next_tick; /* No earlier tick is sampled. It is U64_MAX unless the stream counts. */
	u64 check_tick; /* From this tick on, a sample is followed by a check. */
	u64 seq;
	u64 read_at_ns;
	struct pmr_ring ring;

	struct pmr_ring markers; /* It has no data unless markers were asked for. */
	u16 markers_lost;
	u64 publish_tick;
	u32 last_read_ns; /* This goes into its PAUSE or STOP. */
	u16 last_check; /* The last check gave this status. */
	enum pmr_phase phase;
	bool end_dropped; /* Its ring was frozen when it paused or stopped. */
	bool counters_taken; /* It came back from a pause, and someone else had its counters. */
	bool switched_out; /* The followed task is elsewhere, and the totals stand still. */
	bool attached;

	const struct pmr_grid *grid;
	struct pmr_waker *waker;
	struct pmr_counters counters;
};

/* Returns whether an attached stream has yet to take its baseline, which it does at tick 0. */
static __always_inline bool pmr_stream_waits(const struct pmr_stream *stream)
{
	return stream->phase == PMR_PHASE_FRESH || stream->phase == PMR_PHASE_PAUSED;
}

/* Gives @status to the next record of each of the stream's rings. */
void pmr_stream_flag(struct pmr_stream *stream, u16 status);
/* Verifies the counters and publishes the records. Returns whether the reader should be woken. */
bool pmr_stream_publish(struct pmr_stream *stream);
/* Does the same, and wakes the reader if it should be. */
void pmr_stream_deliver(struct pmr_stream *stream);
/* Verifies the counters after a sample, and delivers the records if @tick ends a batch. */
void pmr_stream_check(struct pmr_stream *stream, u64 tick);
/* Writes a baseline, which is the first or follows a pause. */
void pmr_stream_begin(struct pmr_stream *stream);
/* Reads and verifies the counters between two ticks that lie far apart, and writes no record. */
void pmr_stream_refresh(struct pmr_stream *stream);
/* Samples a tick that is due and has not been sampled, then reads what has come since. */
void pmr_stream_catch_up(struct pmr_stream *stream);

/*
 * These are for a stream that is switched out, and touch no register. The first writes IDLE records
 * for the ticks due by @now_ns, and the second publishes them too.
 */
void pmr_stream_idle(struct pmr_stream *stream, u64 now_ns);
void pmr_stream_publish_idle(struct pmr_stream *stream);

/* The next three may run on any CPU if the stream is not attached. */

/* Writes a BASELINE and a PAUSE at tick 0, for a stream that no CPU can serve at the start. */
void pmr_stream_begin_paused(struct pmr_stream *stream);
/* Takes the last counts and goes on to PAUSED or STOPPED, unless it is that far already. */
void pmr_stream_halt(struct pmr_stream *stream, enum pmr_phase phase);
void pmr_stream_freeze(struct pmr_stream *stream, bool frozen);

/* Fills in @record's time and values. Returns how long that took. */
static __always_inline u64 pmr_stream_read(struct pmr_stream *stream, struct pmuring_record *record,
					   struct pmr_stamp now)
{
	struct pmr_counters *counters = &stream->counters;
	u64 gains = pmr_backend_read(counters, counters->values, record->total);
	u64 read_ns = pmr_stamp_age_ns(now);
	u64 elapsed_ns = now.ns + read_ns - stream->read_at_ns;

	/* The shift gives microseconds, times four for the or'ed gains and a margin. */
	if (unlikely(elapsed_ns > counters->wrap_ns))
		pmr_stream_flag(stream, PMURING_STATUS_GAP);
	else if (unlikely(gains > ((elapsed_ns + counters->slack_ns) >> 8) * counters->max_per_us))
		pmr_stream_flag(stream, PMURING_STATUS_FAULT);

	stream->read_at_ns = now.ns;
	record->time_ns = now.ns;
	record->read_ns = min_t(u64, read_ns, U32_MAX);
	return read_ns;
}

/* Takes the sample of @tick, and returns how long that took. This is the hot path. */
static __always_inline u64 pmr_stream_sample(struct pmr_stream *stream, u64 tick,
					     struct pmr_stamp now)
{
	struct pmuring_record *record;
	u64 read_ns;

	/* It is waiting for its baseline, or has just come from a CPU that sampled this tick. */
	if (unlikely(tick < stream->next_tick)) {
		if (pmr_stream_waits(stream))
			pmr_stream_begin(stream);
		return pmr_stamp_age_ns(now);
	}

	stream->next_tick = tick + 1;
	record = pmr_ring_reserve(&stream->ring, PMURING_RECORD_SAMPLE);
	read_ns = pmr_stream_read(stream, record, now);
	record->tick = tick;
	record->seq = ++stream->seq;
	pmr_ring_commit(&stream->ring, record, PMURING_RECORD_SAMPLE);

	if (likely(tick < stream->check_tick))
		return read_ns;
	pmr_stream_check(stream, tick);
	return pmr_stamp_age_ns(now);
}

#endif /* PMURING_STREAM_H */
