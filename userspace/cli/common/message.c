// SPDX-License-Identifier: MIT
/* This file keeps the message of the last failure, and prints it and the notices. */
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "message.h"

static char failure[4096];

int fail(int errnum, const char *format, ...)
{
	char text[sizeof(failure)];
	va_list args;

	/* It goes through a copy, so that the old text can be an argument of the new. */
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	memcpy(failure, text, strlen(text) + 1);
	return -errnum;
}

int checked(const struct pmuring *pmuring, int ret)
{
	return ret < 0 ? fail(-ret, "%s", pmuring_error(pmuring)) : ret;
}

const char *failure_text(void)
{
	return failure;
}

int failure_print(void)
{
	fprintf(stderr, "pmuring: %s\n", failure);
	return EXIT_FAILURE;
}

void note(const char *format, ...)
{
	char text[sizeof(failure)];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	note_from_library(NULL, text);
}

void note_from_library(void *context, const char *text)
{
	fprintf(stderr, "pmuring: note: %s\n", text);
}
