/* SPDX-License-Identifier: MIT */
/* These calls make users' text safe for where it is going. Each returns the new end. */
#ifndef PMURING_LABEL_H
#define PMURING_LABEL_H

#include "common/base.h"

/* Longer text is cut here. */
#define LABEL_MAX_BYTES 20000
/* This is the room that any call here needs for text of this length. */
#define LABEL_BYTES(length) (6 * (length) + 4)

/* Writes @text in quotes, as valid UTF-8 whatever it holds. */
char *put_json_string(char *pos, const char *text);
/* Quotes @text as RFC 4180 asks, and puts it behind an apostrophe if a spreadsheet would run it. */
char *put_csv_field(char *pos, const char *text);
/* Writes '?' for what would steer a terminal, and sets *@width to the number of characters. */
char *put_printable(char *pos, const char *text, unsigned int *width);

#endif /* PMURING_LABEL_H */
