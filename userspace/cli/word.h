/* SPDX-License-Identifier: MIT */
/* A list of words has | between them, as --help shows an option's choices. */
#ifndef PMURING_WORD_H
#define PMURING_WORD_H

#include <string.h>
#include <strings.h>

/* Finds @word, in upper or lower case. Returns its place in @choices, or NULL. */
static inline const char *word_find(const char *choices, const char *word)
{
	size_t length;

	for (const char *choice = choices; *choice; choice += length + !!choice[length]) {
		length = strcspn(choice, "|");
		if (length == strlen(word) && !strncasecmp(choice, word, length))
			return choice;
	}
	return NULL;
}

#endif /* PMURING_WORD_H */
