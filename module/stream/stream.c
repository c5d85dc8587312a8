// SPDX-License-Identifier: GPL-2.0
/*
 * Writes every record of a stream but the samples, which stream.h takes inline, and decides when
 * records are published. A record stays hidden until a check has shown that the counters were ours
 * for the time that it covers, so the status that a reader sees is final.
 */
#include "stream/stream.h"

u32 pmr_cycle_ns __ro_after_init;

void pmr_stream_flag(struct pmr_stream *stream, u16 status)
{
	stream->ring.status |= status;
	stream->markers.status |= status;
}

/* Returns PMURING_STATUS_INCOMPLETE if a sum of sets like @counters would lack a CPU, or 0. */
static u16 pmr_stream_coverage(const struct pmr_counters *counters)
{
	if (counters->scope <= PMURING_SCOPE_CORE && READ_ONCE(counters->job->incomplete))
		return PMURING_STATUS_INCOMPLETE;
	return 0;
}

/*
 * A failed check voids all records since the check before it. So does the first check to pass after
 * that, because the registers may have been put back only just now.
 */
static void pmr_stream_verify(struct pmr_stream *stream)
{
	struct pmr_counters *counters = &stream->counters;
	u16 status = 0;

	if (stream->counters_taken || (counters->enabled && !counters->backend->verify(counters)))
		status = PMURING_STATUS_DISTURBED;
	pmr_ring_finalize(&stream->ring,
			  status | stream->last_check | pmr_stream_coverage(counters));
	pmr_ring_finalize(&stream->markers, status | stream->last_check);
	stream->last_check = status;
}

bool pmr_stream_publish(struct pmr_stream *stream)
{
	pmr_stream_verify(stream);
	pmr_ring_publish(&stream->ring);
	if (!stream->markers.data)
		return pmr_ring_ready(&stream->ring);
	pmr_ring_publish(&stream->markers);
	return pmr_ring_ready(&stream->ring) || pmr_ring_ready(&stream->markers);
}

void pmr_stream_deliver(struct pmr_stream *stream)
{
	if (pmr_stream_publish(stream))
		pmr_wake(stream->waker);
}

/* A batch ends at the next multiple of its length, so that all streams publish together. */
static void pmr_stream_open_batch(struct pmr_stream *stream, u64 tick)
{
	stream->publish_tick = (div64_u64(tick, stream->grid->batch) + 1) * stream->grid->batch;
	stream->check_tick = stream->counters.unreserved ? 0 : stream->publish_tick;
}

void pmr_stream_check(struct pmr_stream *stream, u64 tick)
{
	if (tick < stream->publish_tick) {
		pmr_stream_verify(stream);
		return;
	}
	pmr_stream_deliver(stream);
	pmr_stream_open_batch(stream, tick);
}

void pmr_stream_refresh(struct pmr_stream *stream)
{
	if (stream->phase != PMR_PHASE_COUNTING)
		return;
	pmr_stream_read(stream, stream->ring.scratch, pmr_stamp());
	pmr_stream_deliver(stream);
}

/* Gives @record the values as they stand. @extent is its read_ns or its idle_ticks. */
static void pmr_stream_fill(const struct pmr_stream *stream, struct pmuring_record *record,
			    u64 time_ns, u32 extent)
{
	for (unsigned int i = 0; i < stream->counters.nr_slots; i++)
		record->total[i] = stream->counters.values[i];
	record->read_ns = extent;
	record->time_ns = time_ns;
	record->tick = stream->phase == PMR_PHASE_FRESH ? 0 : pmr_grid_tick(stream->grid, time_ns);
	record->seq = stream->seq;
}

/* Adds such a record to the ring. */
static void pmr_stream_write(struct pmr_stream *stream, enum pmuring_record_type type, u64 time_ns,
			     u32 extent)
{
	struct pmuring_record *record = pmr_ring_reserve(&stream->ring, type);

	pmr_stream_fill(stream, record, time_ns, extent);
	stream->next_tick = record->tick + 1;
	pmr_ring_commit(&stream->ring, record, type);
}

void pmr_stream_begin(struct pmr_stream *stream)
{
	bool first = stream->phase == PMR_PHASE_FRESH;
	struct pmr_stamp now = pmr_stamp();
	const u64 *skipped = pmr_backend_skip(&stream->counters);
	u32 read_ns = stream->switched_out ? 0 : min_t(u64, pmr_stamp_age_ns(now), U32_MAX);

	/* A total goes on from where it stood, and any other slot begins with what was read. */
	for (unsigned int i = 0; i < stream->counters.nr_slots; i++)
		if (!pmr_slot_accumulates(stream->counters.slots[i].kind))
			stream->counters.values[i] = skipped[i];
	stream->read_at_ns = now.ns;
	if (!first)
		pmr_stream_flag(stream, PMURING_STATUS_PAUSED);
	pmr_stream_write(stream, PMURING_RECORD_BASELINE, max(now.ns, stream->grid->t0_ns),
			 read_ns);
	stream->phase = PMR_PHASE_COUNTING;
	stream->end_dropped = false;

	/* A check now would crowd out tick 1, and the next one covers this time too. */
	pmr_ring_finalize(&stream->ring, 0);
	pmr_ring_publish(&stream->ring);
	pmr_stream_open_batch(stream, stream->next_tick - 1);
	if (!first || atomic_dec_and_test(&stream->waker->baselines_due))
		pmr_wake(stream->waker);
}

void pmr_stream_idle(struct pmr_stream *stream, u64 now_ns)
{
	const struct pmr_grid *grid = stream->grid;
	u64 last = pmr_grid_tick(grid, now_ns);
	/* Ticks that fell due while the task was still here were missed. */
	u64 first = max(stream->next_tick, pmr_grid_tick(grid, stream->read_at_ns) + 1);

	while (first <= last) {
		u32 nr = min_t(u64, last - first + 1, U32_MAX);

		first += nr;
		stream->seq += nr;
		pmr_stream_write(stream, PMURING_RECORD_IDLE, pmr_grid_due(grid, first - 1), nr);
	}
}

void pmr_stream_publish_idle(struct pmr_stream *stream)
{
	pmr_stream_idle(stream, ktime_get_ns());
	pmr_ring_finalize(&stream->ring, pmr_stream_coverage(&stream->counters));
	pmr_ring_publish(&stream->ring);
}

void pmr_stream_catch_up(struct pmr_stream *stream)
{
	struct pmr_stamp now = pmr_stamp();
	u64 tick = pmr_grid_tick(stream->grid, now.ns);

	if (tick >= stream->next_tick) {
		pmr_stream_sample(stream, tick, now);
		now = pmr_stamp();
	}
	/* A run that ends on a tick ends with that tick's sample. */
	if (pmr_grid_due(stream->grid, tick) < stream->grid->end_ns)
		pmr_stream_read(stream, stream->ring.scratch, now);
}

/* Takes the last counts before a PAUSE or STOP, and leaves that record's time in read_at_ns. */
static void pmr_stream_drain(struct pmr_stream *stream)
{
	const struct pmr_grid *grid = stream->grid;
	u64 now_ns;

	if (stream->phase == PMR_PHASE_FRESH)
		pmr_stream_begin(stream);
	now_ns = ktime_get_ns();
	stream->last_read_ns = 0;

	if (stream->phase == PMR_PHASE_PAUSED) {
		pmr_stream_flag(stream, PMURING_STATUS_PAUSED);
		stream->read_at_ns = min(now_ns, grid->end_ns);
	} else if (stream->switched_out) {
		pmr_stream_idle(stream, now_ns);
		stream->read_at_ns = max(stream->read_at_ns, min(now_ns, grid->end_ns));
	} else {
		pmr_stream_catch_up(stream);
		stream->last_read_ns = stream->ring.scratch->read_ns;
	}
	stream->read_at_ns = max(stream->read_at_ns, grid->t0_ns);
}

/* Writes the PAUSE or STOP of @phase. A frozen ring drops it, so the thaw writes it again. */
static void pmr_stream_end(struct pmr_stream *stream, enum pmr_phase phase)
{
	pmr_stream_write(stream,
			 phase == PMR_PHASE_PAUSED ? PMURING_RECORD_PAUSE : PMURING_RECORD_STOP,
			 stream->read_at_ns, stream->last_read_ns);
	stream->phase = phase;
	stream->end_dropped = stream->ring.frozen;
	stream->next_tick = U64_MAX;
	pmr_stream_deliver(stream);
}

void pmr_stream_begin_paused(struct pmr_stream *stream)
{
	stream->read_at_ns = stream->grid->t0_ns;
	pmr_stream_write(stream, PMURING_RECORD_BASELINE, stream->read_at_ns, 0);
	pmr_stream_end(stream, PMR_PHASE_PAUSED);
}

void pmr_stream_halt(struct pmr_stream *stream, enum pmr_phase phase)
{
	if (stream->phase >= phase)
		return;
	pmr_stream_drain(stream);
	pmr_stream_end(stream, phase);
}

/*
 * Lets the flight recorder's window end at this moment, and not at the last tick. The stream goes
 * on as it was.
 */
static void pmr_stream_close_window(struct pmr_stream *stream)
{
	struct pmuring_record *record = pmr_ring_closing(&stream->ring);

	record->type = 0;
	if (stream->phase != PMR_PHASE_COUNTING && stream->phase != PMR_PHASE_PAUSED)
		return;
	pmr_stream_drain(stream);
	pmr_stream_publish(stream);
	pmr_stream_fill(stream, record, stream->read_at_ns, stream->last_read_ns);
	record->type = PMURING_RECORD_STOP;
	record->status = stream->ring.status;
}

void pmr_stream_freeze(struct pmr_stream *stream, bool frozen)
{
	if (frozen)
		pmr_stream_close_window(stream);
	pmr_ring_freeze(&stream->ring, frozen);
	pmr_ring_freeze(&stream->markers, frozen);
	if (!frozen && stream->end_dropped)
		pmr_stream_end(stream, stream->phase);
}
