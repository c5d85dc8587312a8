// SPDX-License-Identifier: MIT
/* This file reads blanks, words, numbers and terms. It knows nothing of any CPU. */
#include <ctype.h>

#include "base/text.h"
#include "syntax.h"

char *pmr_trim(char *text)
{
	size_t length;

	text += strspn(text, PMR_BLANKS);
	for (length = strlen(text); length && strchr(PMR_BLANKS, text[length - 1]); length--)
		text[length - 1] = '\0';
	return text;
}

bool pmr_is_among(const char *word, const char *words)
{
	size_t length = strlen(word);

	for (const char *end; *words; words = end + !!*end) {
		end = strchrnul(words, ' ');
		if (words + length == end && !strncasecmp(word, words, length))
			return true;
	}
	return false;
}

static bool digits_parse(const char *digits, bool hex, u64 *value)
{
	if (!*digits || digits[strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789")])
		return false;
	errno = 0;
	*value = strtoull(digits, NULL, hex ? 16 : 10);
	return !errno;
}

bool pmr_number_parse(const char *text, u64 *value)
{
	bool hex = !strncasecmp(text, "0x", 2);

	return digits_parse(hex ? text + 2 : text, hex, value);
}

bool pmr_raw_parse(const char *text, u64 *word)
{
	if (tolower((unsigned char)*text++) != 'r')
		return false;
	if (!strncasecmp(text, "0x", 2))
		return digits_parse(text + 2, true, word);
	/* A word such as "read" is a mistake, and not event 0xad with umask 0xe. */
	return (strlen(text) <= 2 || strpbrk(text, "0123456789")) && digits_parse(text, true, word);
}

char *pmr_term_next(char **terms, char **value)
{
	char *key = *terms + strspn(*terms, PMR_BLANKS ","), *end = key;
	bool quoted = false;
	size_t length;

	if (!*key)
		return NULL;
	for (; *end && (quoted || *end != ','); end++)
		quoted ^= *end == '\'';
	*terms = *end ? end + 1 : end;
	*end = '\0';

	*value = strchr(key, '=');
	if (*value) {
		*(*value)++ = '\0';
		*value = pmr_trim(*value);
		length = strlen(*value);
		if (length >= 2 && **value == '\'' && (*value)[length - 1] == '\'') {
			(*value)[length - 1] = '\0';
			++*value;
		}
	}
	return pmr_trim(key);
}
