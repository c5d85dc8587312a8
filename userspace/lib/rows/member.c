// SPDX-License-Identifier: MIT
/* Reading one stream, and believing none of it unchecked. */
#include "engine.h"

#define KNOWN_STATUS (PMURING_STATUS_VOID | PMURING_STATUS_PAUSED | PMURING_STATUS_INCOMPLETE)

void pmr_cursor_release(struct pmr_rows *rows, struct cursor *cursor)
{
	size_t done = cursor->peeked - (cursor->end - cursor->next) / cursor->record_bytes;

	if (done)
		rows->source->consume(rows->source, cursor->stream, done);
	cursor->next = cursor->end;
	cursor->peeked = 0;
}

int pmr_cursor_refill(struct pmr_rows *rows, struct cursor *cursor)
{
	u32 capacity = rows->run->streams[cursor->stream].info.nr_records;
	const void *records;
	long count;

	pmr_cursor_release(rows, cursor);
	count = rows->source->peek(rows->source, cursor->stream, &records, rows->error);
	if (count <= 0)
		return (int)count;
	/* Records go back to the producer a batch at a time, so a batch is a small part of a ring. */
	cursor->peeked = min_u64(count, rows->source->backlog ? capacity / 8 + 1 : NEVER);
	cursor->next = records;
	cursor->end = cursor->next + cursor->peeked * cursor->record_bytes;
	return 1;
}

bool pmr_cursor_crowded(struct pmr_rows *rows, const struct cursor *cursor)
{
	struct pmr_source *source = rows->source;

	return source->backlog && source->backlog(source, cursor->stream) >
					  rows->run->streams[cursor->stream].info.nr_records / 2;
}

int pmr_damaged(struct pmr_rows *rows, const struct cursor *cursor, const char *how)
{
	return pmr_fail(rows->error, EBADMSG,
			"the records of stream %u are damaged: %s; the rows before this are sound",
			cursor->stream, how);
}

static const char *record_fault(const struct pmr_rows *rows, const struct member *member,
				const struct pmuring_record *record)
{
	const struct pmuring_record *latest = member->latest;
	bool baseline = record->type == PMURING_RECORD_BASELINE;
	u64 ticks = pmr_record_samples(record);

	if (record->type < PMURING_RECORD_BASELINE || record->type > PMURING_RECORD_STOP)
		return "one is of no known type";
	if (record->tick > rows->max_tick || record->tick < ticks ||
	    (record->type == PMURING_RECORD_IDLE && !ticks))
		return "one has an impossible tick";
	if (member->state == MEMBER_FRESH)
		return NULL;
	if (record->tick < latest->tick || record->time_ns < latest->time_ns)
		return "time runs backwards";
	if (record->seq < latest->seq || record->seq - latest->seq < ticks ||
	    (!baseline && record->seq - latest->seq > record->tick - latest->tick))
		return "their sequence numbers do not fit their ticks";
	return NULL;
}

/* Books the ticks that passed without a record, and how late this one was. */
static void member_account(struct pmr_rows *rows, struct member *member,
			   const struct pmuring_record *record)
{
	u64 taken = record->seq - member->latest->seq, lost = taken - pmr_record_samples(record);
	u64 missed = record->tick - member->latest->tick - taken, due_ns;

	member->unstepped_lost += lost;
	if (record->tick <= rows->from_tick || record->tick > rows->to_tick)
		return;
	member->lost += lost;
	if (record->type == PMURING_RECORD_BASELINE || member->state == MEMBER_OFFLINE)
		return;
	member->missed += missed;
	if (record->type != PMURING_RECORD_SAMPLE)
		return;
	/* The timer was set for the first of the missed ticks, unless it went off for lost ones. */
	due_ns = pmr_due_ns(rows, record->tick - (lost ? 0 : missed));
	pmr_late_note(rows, record->time_ns > due_ns ? record->time_ns - due_ns : 0);
	member->read_ns += record->read_ns;
}

/* Keeps the record and moves past it. Returns whether some total fell, as none ever should. */
static bool member_keep(struct member *member, const struct pmuring_record *record)
{
	struct pmuring_record *copy = member->copy;
	u64 signs = 0;

	for (size_t i = member->nr_taps; i--;) {
		u64 total = record->total[i];

		signs |= total - copy->total[i];
		copy->total[i] = total;
	}
	*copy = *record;
	if (record->type != PMURING_RECORD_IDLE)
		pmr_note_read_time(member, record->read_ns);
	member->cursor.next += member->cursor.record_bytes;
	return (s64)signs < 0;
}

static void member_take(struct pmr_rows *rows, struct member *member,
			const struct pmuring_record *record)
{
	struct pmuring_record *copy = member->copy;
	u32 status = record->status & KNOWN_STATUS;
	bool fell;

	if (member->state != MEMBER_FRESH)
		member_account(rows, member, record);
	fell = member_keep(member, record);
	/* A status from a later module cannot be taken for harmless. */
	if (!(status & PMURING_STATUS_VOID) && (fell || status != copy->status))
		status |= PMURING_STATUS_FAULT;

	member->first_tick = copy->tick + 1 - pmr_record_samples(copy);
	if (copy->type == PMURING_RECORD_BASELINE && member->state == MEMBER_FRESH)
		member->first_tick = copy->tick;
	else if (copy->type == PMURING_RECORD_BASELINE || member->state == MEMBER_OFFLINE)
		status |= PMURING_STATUS_PAUSED;
	member->unstepped_status |= status;

	member->stopped_offline = member->state == MEMBER_OFFLINE;
	if (copy->type == PMURING_RECORD_STOP)
		member->state = MEMBER_STOPPED;
	else
		member->state = copy->type == PMURING_RECORD_PAUSE ? MEMBER_OFFLINE : MEMBER_ONLINE;
	if (!member->stopped_offline || member->state == MEMBER_ONLINE)
		member->seen = true;
	if (member->state == MEMBER_ONLINE) {
		member->awaited = false;
	} else if (copy->type == PMURING_RECORD_PAUSE && copy->time_ns == rows->t0_ns) {
		member->awaited = member->stream->info.scope < PMURING_SCOPE_DIE;
		member->seen = false;
	}
}

/* What it means that a stream has no further record, as pmr_cursor_fill() said with @ret. */
static int member_dry(struct pmr_rows *rows, struct member *member, int ret, u64 tick)
{
	bool offline = member->state == MEMBER_OFFLINE;

	if (ret == -EAGAIN && offline && tick != NEVER)
		return SEEK_OFFLINE;
	if (ret)
		return ret;
	if (offline && rows->source->fell_silent(rows->source, member->cursor.stream)) {
		member->state = MEMBER_STOPPED;
		member->stopped_offline = true;
		return SEEK_OFFLINE;
	}
	return SEEK_CUT;
}

/* Points @record at the next one, checked. If there is none, returns an enum seek or an errno. */
static int member_peek(struct pmr_rows *rows, struct member *member, u64 tick,
		       const struct pmuring_record **record)
{
	int ret = pmr_cursor_fill(rows, &member->cursor);
	const char *fault;

	*record = NULL;
	if (ret <= 0)
		return member_dry(rows, member, ret, tick);
	fault = record_fault(rows, member, (const struct pmuring_record *)member->cursor.next);
	if (fault)
		return pmr_damaged(rows, &member->cursor, fault);
	*record = (const struct pmuring_record *)member->cursor.next;
	return 0;
}

static bool member_has_sampled(const struct member *member, u64 tick)
{
	u64 latest = member->latest->tick;

	return member->state == MEMBER_ONLINE && latest >= tick && latest >= member->first_tick;
}

/*
 * Takes the records of all rows up to tick @edge and no more, whatever the other members
 * sampled. That is why a range has the same totals however its streams are grouped. Returns
 * SEEK_CUT, a negative errno, or another enum seek once it is there.
 */
int pmr_member_reach(struct pmr_rows *rows, struct member *member, u64 edge)
{
	while (member->state != MEMBER_STOPPED && !member_has_sampled(member, edge)) {
		const struct pmuring_record *record;
		int ret = member_peek(rows, member, NEVER, &record);

		if (!record)
			return ret;
		if (member->state != MEMBER_FRESH && pmr_record_first_tick(record) > edge)
			break;
		member_take(rows, member, record);
	}
	return SEEK_SAMPLED;
}

static __attribute__((noinline)) int member_search(struct pmr_rows *rows, struct member *member,
						   u64 *tick)
{
	member->resume_tick = NEVER;
	for (;;) {
		const struct pmuring_record *record;
		int ret;

		if (member_has_sampled(member, *tick)) {
			*tick = max_u64(*tick, member->first_tick);
			return SEEK_SAMPLED;
		}
		if (member->state == MEMBER_STOPPED)
			return member->stopped_offline ? SEEK_OFFLINE : SEEK_STOPPED;
		if (member->state == MEMBER_OFFLINE)
			*tick = max_u64(*tick, member->latest->tick + 1);
		ret = member_peek(rows, member, *tick, &record);
		if (!record)
			return ret;
		if (pmr_record_first_tick(record) > rows->to_tick) {
			member->resume_tick = rows->to_tick + 1;
			if (member->state == MEMBER_ONLINE)
				*tick = max_u64(*tick, member->resume_tick);
			return SEEK_OFFLINE;
		}
		if (member->state == MEMBER_OFFLINE && record->type != PMURING_RECORD_STOP) {
			member->resume_tick = record->tick + 1 - pmr_record_samples(record);
			if (member->resume_tick > *tick)
				return SEEK_OFFLINE;
		}
		member_take(rows, member, record);
	}
}

/*
 * Reads on to the first tick from *@tick that the member sampled or was offline for, and
 * stores it there. Returns an enum seek or a negative errno.
 */
int pmr_member_seek(struct pmr_rows *rows, struct member *member, u64 *tick)
{
	const struct pmuring_record *record = (const struct pmuring_record *)member->cursor.next;
	u64 late_ns;

	if (member->cursor.next == member->cursor.end || member->state != MEMBER_ONLINE ||
	    !pmr_record_follows(member->latest, record) || record->tick != *tick ||
	    *tick <= rows->from_tick || *tick > min_u64(rows->to_tick, rows->max_tick))
		return member_search(rows, member, tick);
	late_ns = record->time_ns - pmr_due_ns(rows, *tick);
	if ((s64)late_ns < 0 || record->time_ns < member->latest->time_ns)
		return member_search(rows, member, tick);

	/* The very sample that is wanted, with nothing to book but its cost. */
	pmr_late_note(rows, late_ns);
	member->read_ns += record->read_ns;
	member->first_tick = *tick;
	member->seen = true;
	if (member_keep(member, record))
		member->unstepped_status |= PMURING_STATUS_FAULT;
	return SEEK_SAMPLED;
}
