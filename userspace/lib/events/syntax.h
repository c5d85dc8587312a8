/* SPDX-License-Identifier: MIT */
/* These read the small pieces that event strings and event lists are made of. */
#ifndef PMURING_EVENTS_SYNTAX_H
#define PMURING_EVENTS_SYNTAX_H

#include "port.h"

#define PMR_MAX_EVENT_TEXT 1024 /* One event may have this many bytes. */
#define PMR_NAME_SIZE 256

/* Cuts the blanks from both ends of @text, in place. */
char *pmr_trim(char *text);

/* Returns whether @word, in any case, is one of @words, which have blanks between them. */
bool pmr_is_among(const char *word, const char *words);

/* Reads all of @text as a decimal number, or a hex one after 0x. A number over 64 bits fails. */
bool pmr_number_parse(const char *text, u64 *value);

/* Reads all of @text as perf's rNNNN. */
bool pmr_raw_parse(const char *text, u64 *word);

/*
 * Cuts the next term off "a=1,b,name='c,d'", in place. Returns its key, or NULL at
 * the end. @value is NULL if the term has none.
 */
char *pmr_term_next(char **terms, char **value);

#endif /* PMURING_EVENTS_SYNTAX_H */
