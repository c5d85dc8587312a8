/* SPDX-License-Identifier: GPL-2.0 */
/* Turns a source or a capture into text, by the path that stat and report take. */
#ifndef SELFTESTS_CAPTURE_TEXT_H
#define SELFTESTS_CAPTURE_TEXT_H

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "capture/reader.h"
#include "api/handle.h"
#include "output.h"

/* What @fd holds, from malloc() and with a zero added. */
static inline char *text_load(int fd, size_t *size)
{
	off_t end = lseek(fd, 0, SEEK_END);
	char *text = end < 0 ? NULL : calloc(1, end + 1);

	if (!text || pread(fd, text, end, 0) != end)
		abort();
	if (size)
		*size = end;
	return text;
}

/* The text of a source that has ended, without the summary; NULL if it is refused. */
static inline char *text_of_source(struct pmr_source *source, struct options options)
{
	int fd = memfd_create("text", 0), summary = memfd_create("summary", 0);
	int saved = dup(STDERR_FILENO), ret;
	struct pmuring pmuring = { .run = source->run };
	char path[32], *text = NULL;
	struct pmuring_options rows;
	struct output output;

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	options.output = path;
	output_choose(&output, &options, &rows);
	ret = pmr_handle_attach(&pmuring, source, &rows);
	ret = ret ?: output_open(&output, &pmuring) ?: output_write(&output);
	if (!ret) {
		dup2(summary, STDERR_FILENO);
		output_finish(&output);
		dup2(saved, STDERR_FILENO);
		text = text_load(fd, NULL);
	}
	output_close(&output);
	pmr_rows_close(pmuring.rows);
	close(saved);
	close(summary);
	close(fd);
	return text;
}

enum verdict {
	VERDICT_WHOLE,
	VERDICT_CUT,
	VERDICT_ERROR
};

static inline void verdict_notice(void *verdict, const char *text)
{
	*(enum verdict *)verdict = VERDICT_CUT;
}

static inline char *text_of_capture(int fd, struct options options, enum verdict *verdict)
{
	struct pmr_error error = { .notice = verdict_notice, .context = verdict };
	struct pmr_reader *reader;
	char *text;

	*verdict = VERDICT_ERROR;
	if (pmr_reader_open(&reader, fd, "it", &error))
		return NULL;
	text = text_of_source(pmr_reader_source(reader), options);
	*verdict = VERDICT_WHOLE;
	if (pmr_reader_check(reader, &error))
		*verdict = VERDICT_ERROR;
	pmr_reader_close(reader);
	return text;
}

#endif
