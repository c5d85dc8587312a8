/* SPDX-License-Identifier: MIT */
/* The library never prints or exits: failures and notices are handed to its caller as text. */
#ifndef PMURING_ERROR_H
#define PMURING_ERROR_H

#include "port.h"

struct pmr_error {
	char text[4096]; /* It gives the cause and the cure, with no prefix and no final newline. */
	void (*notice)(void *context, const char *text); /* It may be NULL. */
	void *context;
};

/* Sets the text and returns -@errnum, as every function that takes a pmr_error does. */
int pmr_fail(struct pmr_error *error, int errnum, const char *format, ...)
	__attribute__((format(printf, 3, 4)));

static inline int pmr_no_memory(struct pmr_error *error)
{
	pmr_fail(error, ENOMEM, "out of memory");
	return -ENOMEM;
}

/* Tells the user something that they should know, and that stops nothing. */
void pmr_notice(struct pmr_error *error, const char *format, ...)
	__attribute__((format(printf, 2, 3)));

#endif /* PMURING_ERROR_H */
