/* SPDX-License-Identifier: MIT */
/* Each check gives one line of the doctor's report. */
#ifndef PMURING_DOCTOR_SAY_H
#define PMURING_DOCTOR_SAY_H

#include "common/message.h"

#define RESULT_WIDTH 5
#define TOPIC_WIDTH 11

enum result {
	RESULT_OK,
	RESULT_NOTE, /* This is a limit that stops no run. */
	RESULT_FAIL,
};

void doctor_say(enum result result, const char *topic, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

/* Prints the last line, and returns whether every check passed. */
bool doctor_conclude(void);

#endif /* PMURING_DOCTOR_SAY_H */
