// SPDX-License-Identifier: MIT
/* These functions take a stream's records one by one, or a stretch of regular ones at once. */
#include "member.h"

#define KNOWN_STATUS (PMURING_STATUS_VOID | PMURING_STATUS_PAUSED | PMURING_STATUS_INCOMPLETE)

int pmr_member_init(struct engine *engine, struct member *member, unsigned int stream)
{
	pmr_cursor_init(&member->cursor, engine->source, stream, engine->error);
	member->least_read_ns = ~0U;
	member->latest = pmr_arena_alloc(&engine->arena, 1, member->cursor.record_bytes);
	return member->latest ? 0 : -ENOMEM;
}

/* Returns whether some total falls in the @nr @records that follow @before. None ever should. */
static bool totals_fall(const struct member *member, const void *before, const char *records,
			size_t nr)
{
	typedef u64 pair __attribute__((vector_size(16), aligned(8), may_alias));
	size_t bytes = member->cursor.record_bytes;
	pair signs = {};

	if (member->cursor.source->totals_only_rise)
		return false;
	/* With an odd number of totals, the last pair takes in the sequence number, which rises too. */
	for (int slot = (int)member->cursor.stream->info.nr_slots - 2; slot >= -1; slot -= 2) {
		size_t offset = offsetof(struct pmuring_record, total) + slot * sizeof(u64);
		const char *total = records + (nr - 1) * bytes + offset;
		pair later = *(const pair *)total;

#pragma GCC unroll 8
		for (size_t i = 1; i < nr; i++) {
			pair earlier = *(const pair *)(total -= bytes);

			later -= earlier;
			signs |= later;
			later = earlier;
		}
		signs |= later - *(const pair *)((const char *)before + offset);
	}
	return (s64)(signs[0] | signs[1]) < 0;
}

/* Books the ticks that passed without a record, and how late this one was. */
static void member_account(struct engine *engine, struct member *member,
			   const struct pmuring_record *record)
{
	u64 taken = record->seq - member->latest->seq, lost = taken - pmr_record_samples(record);
	u64 missed = record->tick - member->latest->tick - taken, due_ns, late_ns;

	member->lost += lost;
	if (record->tick <= engine->range.from_tick || record->tick > engine->range.to_tick)
		return;
	member->ticks.lost += lost;
	if (record->type == PMURING_RECORD_BASELINE || member->state == MEMBER_OFFLINE)
		return;
	member->ticks.missed += missed;
	if (record->type != PMURING_RECORD_SAMPLE)
		return;
	/* The timer was set for the first of the missed ticks, unless it went off for lost ones. */
	due_ns = pmr_due_ns(engine, record->tick - (lost ? 0 : missed));
	late_ns = record->time_ns - min_u64(record->time_ns, due_ns);
	pmr_lateness_add(&engine->lateness, late_ns);
	engine->lateness.worst_ns = max_u64(engine->lateness.worst_ns, late_ns);
	member->ticks.read_ns += record->read_ns;
}

/* Moves past @nr records, and keeps a copy of the last. */
static void member_advance(struct member *member, size_t nr)
{
	struct cursor *cursor = &member->cursor;

	cursor->next += nr * cursor->record_bytes;
	member->regular -= min_u64(member->regular, nr);
	memcpy(member->latest, cursor->next - cursor->record_bytes, cursor->record_bytes);
}

static void member_take(struct engine *engine, struct member *member,
			const struct pmuring_record *record)
{
	const struct pmuring_stream *info = &member->cursor.stream->info;
	u32 status = record->status & KNOWN_STATUS;

	if (member->state != MEMBER_NEW)
		member_account(engine, member, record);
	/* A status from a later module cannot be taken for harmless. */
	if (!(status & PMURING_STATUS_VOID) &&
	    (status != record->status ||
	     totals_fall(member, member->latest, member->cursor.next, 1)))
		status |= PMURING_STATUS_FAULT;
	if (record->type != PMURING_RECORD_IDLE && record->read_ns)
		member->least_read_ns = min_u64(member->least_read_ns, record->read_ns);
	member_advance(member, 1);

	member->first_tick = record->tick + 1 - pmr_record_samples(record);
	if (record->type == PMURING_RECORD_BASELINE && member->state == MEMBER_NEW)
		member->first_tick = record->tick;
	else if (record->type == PMURING_RECORD_BASELINE || member->state == MEMBER_OFFLINE)
		status |= PMURING_STATUS_PAUSED;
	member->status |= status;

	member->stopped_offline = member->state == MEMBER_OFFLINE;
	if (record->type == PMURING_RECORD_STOP)
		member->state = MEMBER_STOPPED;
	else
		member->state = record->type == PMURING_RECORD_PAUSE ? MEMBER_OFFLINE :
								       MEMBER_ONLINE;
	if (!member->stopped_offline || member->state == MEMBER_ONLINE)
		member->seen = true;
	if (member->state == MEMBER_ONLINE) {
		member->awaited = false;
	} else if (record->type == PMURING_RECORD_PAUSE && record->time_ns == engine->run->t0_ns) {
		member->awaited = info->scope < PMURING_SCOPE_DIE;
		member->seen = false;
	}
}

/* Says what it means that the stream has no record for @tick, given the cursor's result @ret. */
static int member_exhausted(struct engine *engine, struct member *member, int ret, u64 tick)
{
	bool offline = member->state == MEMBER_OFFLINE;

	if (ret == -EAGAIN && offline && tick != NEVER)
		return SEEK_OFFLINE;
	if (ret)
		return ret;
	if (offline && engine->source->fell_silent(engine->source,
						   member->cursor.stream - engine->run->streams)) {
		member->state = MEMBER_STOPPED;
		member->stopped_offline = true;
		return SEEK_OFFLINE;
	}
	return SEEK_CUT;
}

/* Points @record at the next record. If there is none, it returns what a seek should. */
static int member_peek(struct engine *engine, struct member *member, u64 tick,
		       const struct pmuring_record **record)
{
	int ret = pmr_cursor_fill(&member->cursor);

	*record = ret > 0 ? pmr_cursor_record(&member->cursor) : NULL;
	return ret > 0 ? 0 : member_exhausted(engine, member, ret, tick);
}

static bool member_has_sampled(const struct member *member, u64 tick)
{
	u64 latest = member->latest->tick;

	return member->state == MEMBER_ONLINE && latest >= tick && latest >= member->first_tick;
}

int pmr_member_reach(struct engine *engine, struct member *member, u64 edge)
{
	while (member->state != MEMBER_STOPPED && !member_has_sampled(member, edge)) {
		const struct pmuring_record *record;
		int ret = member_peek(engine, member, NEVER, &record);

		if (!record)
			return ret;
		if (member->state != MEMBER_NEW && pmr_record_first_tick(record) > edge)
			break;
		member_take(engine, member, record);
	}
	return SEEK_SAMPLED;
}

int pmr_member_seek(struct engine *engine, struct member *member, u64 *tick)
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
		ret = member_peek(engine, member, *tick, &record);
		if (!record)
			return ret;
		if (pmr_record_first_tick(record) > engine->range.to_tick) {
			member->resume_tick = engine->range.to_tick + 1;
			if (member->state == MEMBER_ONLINE)
				*tick = max_u64(*tick, member->resume_tick);
			return SEEK_OFFLINE;
		}
		if (member->state == MEMBER_OFFLINE && record->type != PMURING_RECORD_STOP) {
			member->resume_tick = record->tick + 1 - pmr_record_samples(record);
			if (member->resume_tick > *tick)
				return SEEK_OFFLINE;
		}
		member_take(engine, member, record);
	}
}

/*
 * Counts the regular records at the cursor, up to @most. One whose reads were the quickest so far
 * is left to member_take(), as is one that came before it was due.
 */
static void member_scan(const struct engine *engine, struct member *member, size_t most)
{
	const struct cursor *cursor = &member->cursor;
	size_t bytes = cursor->record_bytes, nr;
	const char *first = cursor->next + member->regular * bytes, *next = first;
	const char *end = cursor->next +
			  min_u64(most, (cursor->end - cursor->next) / bytes) * bytes;
	const struct pmuring_record *last = member->regular ? (const void *)(first - bytes) :
							      member->latest;
	u64 tick = last->tick;
	u64 interval_ns = engine->run->interval_ns, due_ns = pmr_due_ns(engine, tick);
	u32 least_read_ns = member->least_read_ns;

	for (; next < end; next += bytes) {
		const struct pmuring_record *record = (const void *)next;

		due_ns += interval_ns;
		if (record->type != PMURING_RECORD_SAMPLE || record->status ||
		    record->tick != ++tick || record->time_ns < due_ns ||
		    record->read_ns < least_read_ns)
			break;
	}
	nr = (next - first) / bytes;
	while (nr && totals_fall(member, last, first, nr))
		nr /= 2;
	member->regular += nr;
}

u64 pmr_member_steady(const struct engine *engine, struct member *member, u64 tick, u64 most)
{
	u64 resume_tick;
	int ret;

	if (member->state == MEMBER_ONLINE) {
		if (member->regular < most)
			member_scan(engine, member, most);
		return min_u64(member->regular, most);
	}
	if (member->state == MEMBER_STOPPED)
		return member->stopped_offline ? most : 0;
	/* The module publishes a new baseline at once, so no record means no return so far. */
	ret = pmr_cursor_fill(&member->cursor);
	if (ret <= 0)
		return ret == -EAGAIN ? most : 0;
	resume_tick = pmr_record_first_tick(pmr_cursor_record(&member->cursor));
	return resume_tick > tick ? min_u64(resume_tick - tick - 1, most) : 0;
}

const struct pmuring_record *pmr_member_take_regular(struct engine *engine, struct member *member,
						     size_t nr)
{
	const struct cursor *cursor = &member->cursor;
	const struct pmuring_record *first = pmr_cursor_record(cursor);
	u64 interval_ns = engine->run->interval_ns, due_ns = pmr_due_ns(engine, first->tick);
	size_t bytes = cursor->record_bytes;
	u64 read_ns = 0, worst_late_ns = 0, worst_read_ns = 0;

#pragma GCC unroll 4
	for (size_t i = 0; i < nr; i++) {
		const struct pmuring_record *record =
			(const void *)((const char *)first + i * bytes);
		u64 late_ns = record->time_ns - due_ns;

		worst_late_ns = max_u64(worst_late_ns, late_ns);
		pmr_lateness_add(&engine->lateness, late_ns);
		worst_read_ns = max_u64(worst_read_ns, record->read_ns);
		read_ns += record->read_ns;
		due_ns += interval_ns;
	}
	member->worst_late_ns = worst_late_ns;
	engine->lateness.worst_ns = max_u64(engine->lateness.worst_ns, worst_late_ns);
	member->worst_read_ns = worst_read_ns;
	member->ticks.read_ns += read_ns;
	member_advance(member, nr);
	member->first_tick = member->latest->tick;
	return first;
}

void pmr_member_release(struct member *member)
{
	pmr_cursor_release(&member->cursor);
	member->regular = 0;
}
