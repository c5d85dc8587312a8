/* SPDX-License-Identifier: MIT */
/* The small pieces that event strings and event lists are made of. */
#ifndef PMURING_EVENTS_SYNTAX_H
#define PMURING_EVENTS_SYNTAX_H

#include <stdio.h>

#include "core.h"
#include "events.h"

/* Cuts the blanks from both ends of @text, in place. */
char *pmr_trim(char *text);

/* All of @text as a decimal number, or a hex one after 0x. False if it is none, or too big. */
bool pmr_number_parse(const char *text, u64 *value);

/*
 * Cuts the next term off "a=1,b,name='c,d'", in place. Returns its key, or NULL at
 * the end. @value is NULL if the term has none.
 */
char *pmr_term_next(char **terms, char **value);

/* The field of this name, in any case, or NULL. */
const struct pmr_field *pmr_field_find(const struct pmr_rules *rules, const char *name);
u64 pmr_field_get(const struct pmr_field *field, const struct pmuring_event *event);

/* The field that fills one of a core PMU's second registers. */
const char *pmr_extra_field(enum pmr_extra extra);

/* Sets the field that a term names; with no value, to 1. */
int pmr_term_apply(const struct pmr_rules *rules, struct pmuring_event *event, const char *key,
		   const char *value, struct pmr_error *error);

/* Writes an event as perf would spell it, such as cpu/event=0xd1,umask=0x20/u. */
void pmr_event_print(FILE *stream, const struct pmr_rules *rules,
		     const struct pmuring_event *event);

/* Writes a mask of counters, such as "fixed counter 1 or counters 0-3". */
void pmr_counters_print(FILE *stream, u64 counters);

/*
 * Reads a whole file of at most @limit bytes. The text comes from malloc(), ends
 * in a zero byte and holds no other, and has lost its byte-order mark.
 */
int pmr_text_read(const char *path, size_t limit, char **text, struct pmr_error *error);

/* Puts "@subject: " before an error's text, and returns @err. */
int pmr_fail_about(struct pmr_error *error, int err, const char *subject);

/* A stream that adds to an error's text, and drops what has no room; or NULL. */
FILE *pmr_error_append(struct pmr_error *error);

#endif /* PMURING_EVENTS_SYNTAX_H */
