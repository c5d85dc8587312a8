/* SPDX-License-Identifier: MIT */
/* These build messages piece by piece, and hold the phrases that several of them share. */
#ifndef PMURING_EVENTS_MESSAGE_H
#define PMURING_EVENTS_MESSAGE_H

#include "base/error.h"

#define PMR_TEXT_SIZE sizeof(((struct pmr_error *)0)->text)

#define PMR_NO_PMU "this machine has no PMU to count it: 'pmuring doctor' says why"
#define PMR_NEEDS_PEBS \
	"it counts only with PEBS, which pmuring does not use: sample it with perf record"
#define PMR_TSX_COUNTER3 "counter 3 is left out, because TSX would corrupt it on this CPU"
#define PMR_USE_PERFMON "give --events-dir a checkout of intel/perfmon"

/* Adds to the end of @text, which may be an error's, and drops what has no room. */
void pmr_append(char text[PMR_TEXT_SIZE], const char *format, ...)
	__attribute__((format(printf, 2, 3)));

/* Puts "@subject: " before an error's text, and returns @err. */
int pmr_fail_about(struct pmr_error *error, int err, const char *subject);

#endif /* PMURING_EVENTS_MESSAGE_H */
