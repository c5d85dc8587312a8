/* SPDX-License-Identifier: MIT */
/* What a format is, and the buffer that it writes to. */
#ifndef PMURING_FORMAT_H
#define PMURING_FORMAT_H

#include "label.h"
#include "options.h"
#include "rows/rows.h"

/* Room for any one number or status, and the few bytes that writing it may touch beyond. */
#define SINK_FIELD_BYTES 96
#define SINK_MAX_NAMES 2048

/* A failed write is remembered and reported by the caller, so a format checks for none. */
struct sink {
	char *pos; /* write here, and move it on */
	char *end;
	const struct options *options;
	const struct pmr_layout *layout;
	char **names; /* of the counts and then the metrics, as headers; no two are equal */
	unsigned int nr_names;
	unsigned int region_width; /* the longest name, when regions are written */
	u64 clock_ns; /* what --clock adds to a time from t0 */
	void *state; /* the format's own, in one block from malloc(); freed for it */
	/* The rest is private. */
	char *buffer;
	u64 fragment; /* the bytes written since the last line ended */
	int fd;
	int errnum;
};

struct format {
	const char *name;
	bool rates; /* it needs them, whatever --rate says */
	/* Only row is required. begin returns 0 or -ENOMEM. */
	int (*begin)(struct sink *sink);
	pmr_row_taker *row; /* its context is the sink */
	void (*call)(struct sink *sink, const struct pmr_call *call);
	/* With --regions, a format that has this gets no rows. */
	void (*region)(struct sink *sink, const struct pmr_region *region);
	void (*end)(struct sink *sink);
};

extern const struct format format_table;
extern const struct format format_csv;
extern const struct format format_jsonl;
extern const struct format format_perfetto;

int sink_open(struct sink *sink, int fd);
void sink_close(struct sink *sink);
void sink_flush(struct sink *sink);

/* Returns sink->pos, with room for @bytes, which is at most SINK_MAX_RESERVE. */
#define SINK_MAX_RESERVE (128 * 1024)

static inline char *sink_reserve(struct sink *sink, size_t bytes)
{
	if ((size_t)(sink->end - sink->pos) < bytes)
		sink_flush(sink);
	return sink->pos;
}

void sink_write(struct sink *sink, const char *text, size_t length);
void sink_puts(struct sink *sink, const char *text);
/* For numbers and short words: the result is at most SINK_FIELD_BYTES * 4 long. */
void sink_printf(struct sink *sink, const char *format, ...) __attribute__((format(printf, 2, 3)));
/* In quotes, and valid UTF-8 whatever @text holds. */
void sink_json_string(struct sink *sink, const char *text);

#endif /* PMURING_FORMAT_H */
