// SPDX-License-Identifier: MIT
/* These functions escape text for JSON, CSV and the terminal. */
#include <stdio.h>

#include "label.h"

/* Returns the length of the UTF-8 character at @text, or 0 if it is ill-formed (Unicode, table 3-7). */
static unsigned int character_length(const char *text)
{
	const u8 *byte = (const u8 *)text;
	unsigned int length = 2 + (*byte >= 0xe0) + (*byte >= 0xf0);

	if (*byte < 0x80)
		return 1;
	if (*byte < 0xc2 || *byte > 0xf4 || (*byte == 0xe0 && byte[1] < 0xa0) ||
	    (*byte == 0xed && byte[1] > 0x9f) || (*byte == 0xf0 && byte[1] < 0x90) ||
	    (*byte == 0xf4 && byte[1] > 0x8f))
		return 0;
	for (unsigned int i = 1; i < length; i++)
		if ((byte[i] & 0xc0) != 0x80)
			return 0;
	return length;
}

static const char *label_end(const char *text)
{
	return text + strnlen(text, LABEL_MAX_BYTES);
}

char *put_json_string(char *pos, const char *text)
{
	*pos++ = '"';
	for (const char *end = label_end(text); text < end;) {
		unsigned int length = character_length(text);

		if (!length || (u8)*text < ' ') {
			pos += snprintf(pos, sizeof("\\u0000"), "\\u%04x", length ? *text : 0xfffd);
			text++;
			continue;
		}
		if (*text == '"' || *text == '\\')
			*pos++ = '\\';
		while (length--)
			*pos++ = *text++;
	}
	*pos++ = '"';
	return pos;
}

char *put_csv_field(char *pos, const char *text)
{
	char first = text[strspn(text, " ")];
	/* Some spreadsheets split at semicolons and tabs too. */
	bool quoted = strpbrk(text, ",\"\r\n;\t");

	if (quoted)
		*pos++ = '"';
	if (first && strchr("=+-@\t\r\n", first))
		*pos++ = '\'';
	for (const char *end = label_end(text); text < end;) {
		unsigned int length = character_length(text);

		if (!length) {
			pos = stpcpy(pos, "\ufffd");
			text++;
		} else if (*text == '"') {
			*pos++ = '"';
		}
		while (length--)
			*pos++ = *text++;
	}
	if (quoted)
		*pos++ = '"';
	return pos;
}

char *put_printable(char *pos, const char *text, unsigned int *width)
{
	*width = 0;
	for (const char *end = label_end(text); text < end; ++*width) {
		unsigned int length = character_length(text);
		u8 first = *text;

		if (!length || first < ' ' || first == 0x7f ||
		    (first == 0xc2 && (u8)text[1] < 0xa0)) {
			*pos++ = '?';
			text += length ?: 1;
			continue;
		}
		while (length--)
			*pos++ = *text++;
	}
	return pos;
}
