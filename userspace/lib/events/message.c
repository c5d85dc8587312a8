// SPDX-License-Identifier: MIT
/* This file adds to the two ends of a message. */
#include <ctype.h>
#include <stdarg.h>
#include <stdio.h>

#include "message.h"

#define SUBJECT_WIDTH 200

void pmr_append(char text[PMR_TEXT_SIZE], const char *format, ...)
{
	size_t used = strlen(text);
	va_list args;

	va_start(args, format);
	vsnprintf(text + used, PMR_TEXT_SIZE - used, format, args);
	va_end(args);
}

int pmr_fail_about(struct pmr_error *error, int err, const char *subject)
{
	pmr_fail(error, -err, "%.*s%s: %s", SUBJECT_WIDTH, subject,
		 strlen(subject) > SUBJECT_WIDTH ? "..." : "", error->text);
	/* What was typed must neither break the line nor steer a terminal. */
	for (char *c = error->text; *c; c++)
		if (iscntrl((unsigned char)*c))
			*c = '?';
	return err;
}
