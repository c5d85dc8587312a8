/* SPDX-License-Identifier: MIT */
/* A cursor goes through the records of one stream, and gives back those that it has passed. */
#ifndef PMURING_ROWS_CURSOR_H
#define PMURING_ROWS_CURSOR_H

#include "run/run.h"

struct cursor {
	const char *next; /* the first unread record of those that the source last gave */
	const char *end;
	size_t record_bytes;
	size_t peeked;
	struct pmr_source *source;
	const struct pmr_stream_desc *stream;
	struct pmr_error *error;
};

void pmr_cursor_init(struct cursor *cursor, struct pmr_source *source, unsigned int stream,
		     struct pmr_error *error);

/* Gives the source all that has been read, and forgets the rest until the next refill. */
void pmr_cursor_release(struct cursor *cursor);
int pmr_cursor_refill(struct cursor *cursor);

/* Returns 1 once the cursor has a record, and otherwise what the source's peek did. */
static inline int pmr_cursor_fill(struct cursor *cursor)
{
	return cursor->next != cursor->end ? 1 : pmr_cursor_refill(cursor);
}

static inline const struct pmuring_record *pmr_cursor_record(const struct cursor *cursor)
{
	return (const struct pmuring_record *)cursor->next;
}

/* Returns whether the stream's ring is more than half full. */
bool pmr_cursor_crowded(const struct cursor *cursor);

#endif /* PMURING_ROWS_CURSOR_H */
