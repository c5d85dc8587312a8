// SPDX-License-Identifier: MIT
/* This file prints the doctor's report, and counts its failures. */
#include <stdarg.h>
#include <stdio.h>

#include "say.h"

static unsigned int failures;

void doctor_say(enum result result, const char *topic, const char *format, ...)
{
	static const char *const words[] = { "ok", "note", "FAIL" };
	va_list args;

	failures += result == RESULT_FAIL;
	printf("%-*s%-*s", RESULT_WIDTH, words[result], TOPIC_WIDTH, topic);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	/* If a proof takes the machine down, the report shows how far it got. */
	fflush(stdout);
}

bool doctor_conclude(void)
{
	if (failures)
		printf("\n%u check%s failed.\n", failures, failures == 1 ? "" : "s");
	else
		printf("\nAll checks passed.\n");
	return !failures;
}
