// SPDX-License-Identifier: MIT
/* These functions fill the buffer and write it out. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "label.h"
#include "number.h"
#include "sink.h"

#define BUFFER_BYTES (2UL * SINK_MAX_RESERVE)

int sink_open(struct sink *sink, int fd)
{
	number_init();
	sink->fd = fd;
	sink->buffer = malloc(BUFFER_BYTES);
	if (!sink->buffer)
		return -ENOMEM;
	sink->pos = sink->buffer;
	sink->end = sink->buffer + BUFFER_BYTES;
	return 0;
}

void sink_close(struct sink *sink)
{
	free(sink->buffer);
}

/* A line that a full disk cut short would read as a row with a smaller count. */
static void sink_drop_fragment(const struct sink *sink)
{
	off_t end = lseek(sink->fd, 0, SEEK_CUR), whole = end - (off_t)sink->fragment;
	struct stat file;

	if (!fstat(sink->fd, &file) && S_ISREG(file.st_mode) && file.st_size == end &&
	    !ftruncate(sink->fd, whole))
		lseek(sink->fd, whole, SEEK_SET);
}

void sink_flush(struct sink *sink)
{
	struct iovec piece = { sink->buffer, sink->pos - sink->buffer };
	const char *line_end;
	uint64_t done = 0;

	sink->pos = sink->buffer;
	if (sink->errnum || !piece.iov_len)
		return;
	sink->errnum = -pmuring_write_all(sink->fd, &piece, 1, &done);
	line_end = memrchr(sink->buffer, '\n', done);
	sink->fragment = line_end ? done - (line_end + 1 - sink->buffer) : sink->fragment + done;
	if (sink->errnum)
		sink_drop_fragment(sink);
}

void sink_write(struct sink *sink, const char *text, size_t length)
{
	while (length) {
		size_t part = length < SINK_MAX_RESERVE ? length : SINK_MAX_RESERVE;

		sink->pos = mempcpy(sink_reserve(sink, part), text, part);
		text += part;
		length -= part;
	}
}

void sink_puts(struct sink *sink, const char *text)
{
	sink_write(sink, text, strlen(text));
}

void sink_printf(struct sink *sink, const char *format, ...)
{
	char text[SINK_FIELD_BYTES * 4 + 1];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	sink_puts(sink, text);
}

void sink_json_string(struct sink *sink, const char *text)
{
	size_t length = strnlen(text, LABEL_MAX_BYTES);

	sink->pos = put_json_string(sink_reserve(sink, LABEL_BYTES(length)), text);
}
