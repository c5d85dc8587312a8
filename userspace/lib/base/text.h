/* SPDX-License-Identifier: MIT */
/* Each of these helpers returns a string from malloc(), or NULL if memory ran out. */
#ifndef PMURING_METRICS_TEXT_H
#define PMURING_METRICS_TEXT_H

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define PMR_BLANKS " \t\r\n"

/* Returns the first @length bytes of @text, without the blanks around them. */
static inline char *pmr_text_trim(const char *text, size_t length)
{
	while (length && strchr(PMR_BLANKS, text[length - 1]))
		length--;
	for (; length && strchr(PMR_BLANKS, *text); length--)
		text++;
	return strndup(text, length);
}

/* Closes a stream that open_memstream() opened on @text, and returns what was written. */
static inline char *pmr_text_close(FILE *stream, char **text)
{
	if (!(ferror(stream) | fclose(stream)))
		return *text;
	free(*text);
	return NULL;
}

#endif /* PMURING_METRICS_TEXT_H */
