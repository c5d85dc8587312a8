// SPDX-License-Identifier: MIT
/* The buffer between the formats and the file. */
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "format.h"
#include "number.h"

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
	free(sink->state);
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
	const char *next = sink->buffer;

	while (next < sink->pos && !sink->errnum) {
		ssize_t done = write(sink->fd, next, sink->pos - next);

		if (done >= 0) {
			const char *line_end = memrchr(next, '\n', done);

			next += done;
			sink->fragment = line_end ? (u64)(next - line_end - 1) :
						    sink->fragment + done;
		} else if (errno == EAGAIN) {
			poll(&(struct pollfd){ .fd = sink->fd, .events = POLLOUT }, 1, -1);
		} else if (errno != EINTR) {
			sink->errnum = errno;
			sink_drop_fragment(sink);
		}
	}
	sink->pos = sink->buffer;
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
