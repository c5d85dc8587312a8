// SPDX-License-Identifier: MIT
/* These functions pass records between a source and a cursor. */
#include "cursor.h"
#include "timing.h"

static unsigned int cursor_stream(const struct cursor *cursor)
{
	return cursor->stream - cursor->source->run->streams;
}

void pmr_cursor_init(struct cursor *cursor, struct pmr_source *source, unsigned int stream,
		     struct pmr_error *error)
{
	*cursor = (struct cursor){ .source = source,
				   .stream = &source->run->streams[stream],
				   .record_bytes = source->run->streams[stream].info.record_bytes,
				   .error = error };
}

void pmr_cursor_release(struct cursor *cursor)
{
	size_t done = cursor->peeked - (cursor->end - cursor->next) / cursor->record_bytes;

	if (done)
		cursor->source->consume(cursor->source, cursor_stream(cursor), done);
	cursor->next = cursor->end;
	cursor->peeked = 0;
}

int pmr_cursor_refill(struct cursor *cursor)
{
	struct pmr_source *source = cursor->source;
	const void *records;
	long count;

	pmr_cursor_release(cursor);
	count = source->peek(source, cursor_stream(cursor), &records, cursor->error);
	if (count <= 0)
		return (int)count;
	/* A ring gets its room back only at a refill, so take a small part of it at a time. */
	cursor->peeked = min_u64(count,
				 source->backlog ? cursor->stream->info.nr_records / 8 + 1 : NEVER);
	cursor->next = records;
	cursor->end = cursor->next + cursor->peeked * cursor->record_bytes;
	return 1;
}

bool pmr_cursor_crowded(const struct cursor *cursor)
{
	struct pmr_source *source = cursor->source;

	return source->backlog &&
	       source->backlog(source, cursor_stream(cursor)) > cursor->stream->info.nr_records / 2;
}
