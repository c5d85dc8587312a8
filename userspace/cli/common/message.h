/* SPDX-License-Identifier: MIT */
/*
 * These functions give the tool's messages. A failure's message is kept until the subcommand
 * has tidied up and prints it. A notice is printed at once.
 */
#ifndef PMURING_CLI_MESSAGE_H
#define PMURING_CLI_MESSAGE_H

#include "base.h"

/* Keeps a failure's cause and cure, and returns -@errnum. */
int fail(int errnum, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline int fail_no_memory(void)
{
	fail(ENOMEM, "out of memory");
	return -ENOMEM;
}

/* Returns @ret, the result of a call on @pmuring, and keeps the library's message if it failed. */
int checked(const struct pmuring *pmuring, int ret);

/* Returns the message that is kept, which may be an argument of the next. */
const char *failure_text(void);

/* Prints that message on standard error, and returns the exit status for a failure. */
int failure_print(void);

/* Prints something that the user should know, and that stops nothing. */
void note(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* This is the library's notice callback. */
void note_from_library(void *context, const char *text);

#endif /* PMURING_CLI_MESSAGE_H */
