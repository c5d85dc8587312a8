// SPDX-License-Identifier: MIT
/* This file reads a whole text file into memory. The file may be a pipe, whose size is unknown. */
#include <stdio.h>
#include <stdlib.h>

#include "text_file.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

int pmr_text_read(const char *path, size_t limit, char **text, struct pmr_error *error)
{
	FILE *stream = fopen(path, "re");
	size_t length, mark;
	char *buffer;
	int err = 0;

	*text = NULL;
	if (!stream)
		return pmr_fail(error, EIO, "cannot open %s: %m", path);
	/* Only the pages that the file fills are ever touched. */
	buffer = malloc(limit + 1);
	length = buffer ? fread(buffer, 1, limit + 1, stream) : 0;
	if (!buffer || ferror(stream))
		err = pmr_fail(error, errno, "cannot read %s: %m", path);
	else if (length > limit)
		err = pmr_fail(error, EFBIG,
			       "%s is over the limit of %zu MiB: is it the right file?", path,
			       limit >> 20);
	else if (memchr(buffer, '\0', length))
		err = pmr_fail(error, EINVAL, "%s is binary or UTF-16: save it as UTF-8 text",
			       path);
	fclose(stream);
	if (err || !buffer) {
		free(buffer);
		return err;
	}
	buffer[length] = '\0';
	mark = strlen(BYTE_ORDER_MARK);
	if (!strncmp(buffer, BYTE_ORDER_MARK, mark))
		memmove(buffer, buffer + mark, length + 1 - mark);
	*text = realloc(buffer, length + 1) ?: buffer;
	return 0;
}
