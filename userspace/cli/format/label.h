/* SPDX-License-Identifier: MIT */
/* Users' text, made safe for where it is going. Each call returns the new end. */
#ifndef PMURING_LABEL_H
#define PMURING_LABEL_H

#include "port.h"

/* Longer text is cut here. */
#define LABEL_MAX_BYTES 20000
/* The room that any call here needs for text of this length. */
#define LABEL_BYTES(length) (6 * (length) + 4)

/* In quotes, and valid UTF-8 whatever @text holds. */
char *put_json_string(char *pos, const char *text);
/* Quoted as RFC 4180 asks, and behind an apostrophe if a spreadsheet would run it. */
char *put_csv_field(char *pos, const char *text);
/* With '?' for what would steer a terminal. *@width is set to the number of characters. */
char *put_printable(char *pos, const char *text, unsigned int *width);

#endif /* PMURING_LABEL_H */
