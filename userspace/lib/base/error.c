// SPDX-License-Identifier: MIT
/* This file formats the text of a failure or a notice. */
#include <stdarg.h>
#include <stdio.h>

#include "error.h"

int pmr_fail(struct pmr_error *error, int errnum, const char *format, ...)
{
	char text[sizeof(error->text)];
	va_list args;

	/* It goes through a copy, so that the old text can be an argument of the new. */
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	memcpy(error->text, text, strlen(text) + 1);
	return -errnum;
}

void pmr_notice(struct pmr_error *error, const char *format, ...)
{
	char text[sizeof(error->text)];
	va_list args;

	if (!error->notice)
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	error->notice(error->context, text);
}
