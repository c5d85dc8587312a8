// SPDX-License-Identifier: MIT
#include "base/text.h"
#include "quote.h"

#define PLAIN "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789%+,-./:=@_"

void pmr_shell_quote(FILE *stream, const char *word)
{
	if (*word && !word[strspn(word, PLAIN)]) {
		fputs(word, stream);
		return;
	}
	fputc('\'', stream);
	for (; *word; word++) {
		if (*word == '\'')
			fputs("'\\'", stream);
		fputc(*word, stream);
	}
	fputc('\'', stream);
}

char *pmr_shell_join(char *const *words)
{
	size_t size;
	char *text;
	FILE *stream = open_memstream(&text, &size);

	if (!stream)
		return NULL;
	for (; *words; words++) {
		pmr_shell_quote(stream, *words);
		if (words[1])
			fputc(' ', stream);
	}
	return pmr_text_close(stream, &text);
}
