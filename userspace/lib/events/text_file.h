/* SPDX-License-Identifier: MIT */
/* This reads the text files that name events: an @FILE, a mapfile or a vendor's list. */
#ifndef PMURING_EVENTS_TEXT_FILE_H
#define PMURING_EVENTS_TEXT_FILE_H

#include "base/error.h"

/*
 * Reads a whole file of at most @limit bytes. The text comes from malloc(), ends in a zero byte
 * and holds no other, and has lost its byte-order mark. It is NULL after a failure.
 */
int pmr_text_read(const char *path, size_t limit, char **text, struct pmr_error *error);

#endif /* PMURING_EVENTS_TEXT_FILE_H */
