// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>

#include "syntax.h"

#define BLANKS " \t\r\n"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define SUBJECT_WIDTH 200

char *pmr_trim(char *text)
{
	size_t length;

	text += strspn(text, BLANKS);
	for (length = strlen(text); length && strchr(BLANKS, text[length - 1]); length--)
		text[length - 1] = '\0';
	return text;
}

bool pmr_number_parse(const char *text, u64 *value)
{
	bool hex = !strncasecmp(text, "0x", 2);
	const char *digits = hex ? text + 2 : text;

	if (!*digits || digits[strspn(digits, hex ? "0123456789abcdefABCDEF" : "0123456789")])
		return false;
	errno = 0;
	*value = strtoull(digits, NULL, hex ? 16 : 10);
	return !errno;
}

char *pmr_term_next(char **terms, char **value)
{
	char *key = *terms + strspn(*terms, BLANKS ","), *end = key;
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

static int stream_read(FILE *stream, size_t limit, char **text, size_t *length)
{
	struct stat status;
	size_t room = 4096;

	/* One byte more than there is, so that the first read meets the end. */
	if (!fstat(fileno(stream), &status) && S_ISREG(status.st_mode)) {
		if ((u64)status.st_size > limit)
			return -EFBIG;
		room = status.st_size + 1;
	}
	for (;; room *= 2) {
		char *larger = realloc(*text, room + 1);

		if (!larger)
			return -ENOMEM;
		*text = larger;
		*length += fread(*text + *length, 1, room - *length, stream);
		(*text)[*length] = '\0';
		if (ferror(stream))
			return -errno;
		if (*length > limit)
			return -EFBIG;
		if (*length < room)
			return 0;
	}
}

int pmr_text_read(const char *path, size_t limit, char **text, struct pmr_error *error)
{
	FILE *stream = fopen(path, "re");
	size_t length = 0;
	int err;

	*text = NULL;
	if (!stream)
		return pmr_fail(error, EIO, "cannot open %s: %m", path);
	err = stream_read(stream, limit, text, &length);
	fclose(stream);

	if (err == -EFBIG)
		pmr_fail(error, EFBIG, "%s is over the limit of %zu MiB: is it the right file?",
			 path, limit >> 20);
	else if (err)
		pmr_fail(error, -err, "cannot read %s: %s", path, strerror(-err));
	else if (strlen(*text) != length)
		err = pmr_fail(error, EINVAL, "%s is binary or UTF-16: save it as UTF-8 text",
			       path);
	if (err) {
		free(*text);
		*text = NULL;
		return err;
	}
	if (!strncmp(*text, BYTE_ORDER_MARK, 3))
		memmove(*text, *text + 3, length - 2);
	return 0;
}

int pmr_fail_about(struct pmr_error *error, int err, const char *subject)
{
	pmr_fail(error, -err, "%.*s%s: %s", SUBJECT_WIDTH, subject,
		 strlen(subject) > SUBJECT_WIDTH ? "..." : "", error->text);
	/* What was typed must neither break the line nor steer a terminal. */
	for (char *c = error->text; *c; c++)
		if (iscntrl((unsigned char)*c))
			*c = '?';
	return err;
}

FILE *pmr_error_append(struct pmr_error *error)
{
	size_t used = strlen(error->text);

	error->text[sizeof(error->text) - 1] = '\0';
	if (used + 2 > sizeof(error->text))
		return NULL;
	return fmemopen(error->text + used, sizeof(error->text) - 1 - used, "w");
}
