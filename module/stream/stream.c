// SPDX-License-Identifier: GPL-2.0
#include "sampler/sampler.h"

void pmr_stream_flag(struct pmr_stream *stream, u16 status)
{
	stream->ring.status |= status;
	stream->markers.status |= status;
}

u16 pmr_stream_coverage(const struct pmr_stream *stream)
{
	if (stream->scope <= PMURING_SCOPE_CORE && READ_ONCE(stream->sampler->incomplete))
		return PMURING_STATUS_INCOMPLETE;
	return 0;
}

/*
 * A failed check condemns all since the one before. So does the first to pass
 * after that, as the registers may have been put back only just now.
 */
static void pmr_stream_judge(struct pmr_stream *stream)
{
	u16 verdict = 0;

	if (stream->ousted || (stream->plan.applied && !pmr_plan_intact(&stream->plan)))
		verdict |= PMURING_STATUS_DISTURBED;
	pmr_ring_judge(&stream->ring, verdict | stream->verdict | pmr_stream_coverage(stream));
	pmr_ring_judge(&stream->markers, verdict | stream->verdict);
	stream->verdict = verdict;
}

bool pmr_stream_publish(struct pmr_stream *stream)
{
	pmr_stream_judge(stream);
	pmr_ring_publish(&stream->ring);
	if (!stream->markers.data)
		return pmr_ring_ready(&stream->ring);
	pmr_ring_publish(&stream->markers);
	return pmr_ring_ready(&stream->ring) || pmr_ring_ready(&stream->markers);
}

static void pmr_stream_deliver(struct pmr_stream *stream)
{
	if (pmr_stream_publish(stream))
		pmr_sampler_wake(stream->sampler);
}

/* A batch ends at the next multiple of its length, so that all streams publish together. */
static void pmr_stream_open_batch(struct pmr_stream *stream, u64 tick)
{
	u64 batch = stream->sampler->grid.batch;

	stream->publish_tick = (div64_u64(tick, batch) + 1) * batch;
	stream->check_tick = stream->unreserved ? 0 : stream->publish_tick;
}

void pmr_stream_check(struct pmr_stream *stream, u64 tick)
{
	if (tick < stream->publish_tick) {
		pmr_stream_judge(stream);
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

/* Gives @record the totals as they stand. @extent is its read_ns or idle_ticks. */
static void pmr_stream_fill(const struct pmr_stream *stream, struct pmuring_record *record,
			    u64 time_ns, u32 extent)
{
	bool first = stream->phase == PMR_PHASE_FRESH;

	for (unsigned int i = 0; i < stream->nr_slots; i++)
		record->total[i] = stream->plan.reads[i].total;
	record->read_ns = extent;
	record->time_ns = time_ns;
	record->tick = first ? 0 : pmr_grid_tick(&stream->sampler->grid, time_ns);
	record->seq = stream->seq;
}

static void pmr_stream_note(struct pmr_stream *stream, enum pmuring_record_type type, u64 time_ns,
			    u32 extent)
{
	struct pmuring_record *record = pmr_ring_claim(&stream->ring, type);

	pmr_stream_fill(stream, record, time_ns, extent);
	stream->next_tick = record->tick + 1;
	pmr_ring_commit(&stream->ring, record, type);
}

void pmr_stream_begin(struct pmr_stream *stream)
{
	struct pmr_sampler *sampler = stream->sampler;
	bool first = stream->phase == PMR_PHASE_FRESH;
	struct pmr_stamp now = pmr_stamp();
	u32 read_ns;

	pmr_plan_skip(&stream->plan);
	read_ns = stream->held ? 0 : min_t(u64, pmr_stamp_age_ns(now), U32_MAX);
	stream->read_at_ns = now.ns;
	if (!first)
		pmr_stream_flag(stream, PMURING_STATUS_PAUSED);
	pmr_stream_note(stream, PMURING_RECORD_BASELINE, max(now.ns, sampler->grid.t0_ns), read_ns);
	stream->phase = PMR_PHASE_COUNTING;

	/* No check yet: it would crowd out tick 1, and the next one covers this time too. */
	pmr_ring_judge(&stream->ring, 0);
	pmr_ring_publish(&stream->ring);
	pmr_stream_open_batch(stream, stream->next_tick - 1);
	if (!first || atomic_dec_and_test(&sampler->fresh_streams))
		pmr_sampler_wake(sampler);
}

void pmr_stream_idle(struct pmr_stream *stream, u64 now_ns)
{
	const struct pmr_grid *grid = &stream->sampler->grid;
	u64 last = pmr_grid_tick(grid, now_ns);
	/* Ticks that fell due while the task was still here were missed. */
	u64 first = max(stream->next_tick, pmr_grid_tick(grid, stream->read_at_ns) + 1);

	while (first <= last) {
		u32 nr = min_t(u64, last - first + 1, U32_MAX);

		first += nr;
		stream->seq += nr;
		pmr_stream_note(stream, PMURING_RECORD_IDLE, pmr_grid_due(grid, first - 1), nr);
	}
}

void pmr_stream_catch_up(struct pmr_stream *stream)
{
	const struct pmr_grid *grid = &stream->sampler->grid;
	struct pmr_stamp now = pmr_stamp();
	u64 tick = pmr_grid_tick(grid, now.ns);

	if (tick >= stream->next_tick) {
		pmr_stream_sample(stream, tick, now);
		now = pmr_stamp();
	}
	/* A run that ends on a tick ends with that tick's sample. */
	if (pmr_grid_due(grid, tick) < grid->end_ns)
		pmr_stream_read(stream, stream->ring.scratch, now);
}

/* Takes the last counts before a PAUSE or STOP, and leaves its time in read_at_ns. */
static void pmr_stream_drain(struct pmr_stream *stream)
{
	const struct pmr_grid *grid = &stream->sampler->grid;
	u64 now_ns;

	if (stream->phase == PMR_PHASE_FRESH)
		pmr_stream_begin(stream);
	now_ns = ktime_get_ns();
	stream->last_read_ns = 0;

	if (stream->phase == PMR_PHASE_PAUSED) {
		pmr_stream_flag(stream, PMURING_STATUS_PAUSED);
		stream->read_at_ns = min(now_ns, grid->end_ns);
	} else if (stream->held) {
		pmr_stream_idle(stream, now_ns);
		stream->read_at_ns = max(stream->read_at_ns, min(now_ns, grid->end_ns));
	} else {
		pmr_stream_catch_up(stream);
		stream->last_read_ns = stream->ring.scratch->read_ns;
	}
	stream->read_at_ns = max(stream->read_at_ns, grid->t0_ns);
}

static void pmr_stream_end(struct pmr_stream *stream, enum pmuring_record_type type,
			   enum pmr_phase phase)
{
	pmr_stream_note(stream, type, stream->read_at_ns, stream->last_read_ns);
	stream->phase = phase;
	stream->next_tick = U64_MAX;
	pmr_stream_deliver(stream);
}

void pmr_stream_begin_paused(struct pmr_stream *stream)
{
	stream->read_at_ns = stream->sampler->grid.t0_ns;
	pmr_stream_note(stream, PMURING_RECORD_BASELINE, stream->read_at_ns, 0);
	pmr_stream_end(stream, PMURING_RECORD_PAUSE, PMR_PHASE_PAUSED);
}

void pmr_stream_pause(struct pmr_stream *stream)
{
	if (stream->phase > PMR_PHASE_COUNTING)
		return;
	pmr_stream_drain(stream);
	pmr_stream_end(stream, PMURING_RECORD_PAUSE, PMR_PHASE_PAUSED);
	stream->pause_owed = stream->ring.frozen;
}

void pmr_stream_stop(struct pmr_stream *stream)
{
	if (stream->phase > PMR_PHASE_PAUSED)
		return;
	pmr_stream_drain(stream);
	pmr_stream_end(stream, PMURING_RECORD_STOP,
		       stream->ring.frozen ? PMR_PHASE_STOP_OWED : PMR_PHASE_STOPPED);
}

/* Lets a window end at this moment, and not at the last tick. The stream goes on as it was. */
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
	if (frozen)
		return;
	if (stream->phase == PMR_PHASE_STOP_OWED)
		pmr_stream_end(stream, PMURING_RECORD_STOP, PMR_PHASE_STOPPED);
	else if (stream->phase == PMR_PHASE_PAUSED && stream->pause_owed)
		pmr_stream_end(stream, PMURING_RECORD_PAUSE, PMR_PHASE_PAUSED);
	stream->pause_owed = false;
}
