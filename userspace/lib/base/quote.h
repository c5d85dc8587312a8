/* SPDX-License-Identifier: MIT */
#ifndef PMURING_QUOTE_H
#define PMURING_QUOTE_H

#include <stdio.h>

/* Writes @word so that a shell reads it back as that one word. */
void pmr_shell_quote(FILE *stream, const char *word);

/* @words, up to their NULL, quoted and with blanks between; from malloc(), or NULL. */
char *pmr_shell_join(char *const *words);

#endif /* PMURING_QUOTE_H */
