/* SPDX-License-Identifier: MIT */
/*
 * A sink is the buffer between a format and its file. A failed write is remembered and reported by
 * whoever owns the sink, so a format checks for none.
 */
#ifndef PMURING_CLI_FORMAT_SINK_H
#define PMURING_CLI_FORMAT_SINK_H

#include "common/base.h"

/* This is room for any one number or status, and the few bytes that writing it may touch beyond. */
#define SINK_FIELD_BYTES PMURING_STATUS_TEXT_SIZE
#define SINK_MAX_RESERVE (128 * 1024)

struct sink {
	char *pos; /* a format writes here, and moves this on */
	char *end;
	char *buffer;
	u64 fragment; /* the bytes written since the last line ended */
	int fd;
	int errnum;
};

/* Returns 0 or -ENOMEM. The descriptor stays the caller's. */
int sink_open(struct sink *sink, int fd);
void sink_close(struct sink *sink);
void sink_flush(struct sink *sink);

/* Returns sink->pos, with room for @bytes, which is at most SINK_MAX_RESERVE. */
static inline char *sink_reserve(struct sink *sink, size_t bytes)
{
	if ((size_t)(sink->end - sink->pos) < bytes)
		sink_flush(sink);
	return sink->pos;
}

void sink_write(struct sink *sink, const char *text, size_t length);
void sink_puts(struct sink *sink, const char *text);
/* This is for numbers and short words: the result is cut at SINK_FIELD_BYTES * 4. */
void sink_printf(struct sink *sink, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* Writes @text in quotes, as valid UTF-8 whatever it holds. */
void sink_json_string(struct sink *sink, const char *text);

#endif /* PMURING_CLI_FORMAT_SINK_H */
