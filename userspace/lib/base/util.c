// SPDX-License-Identifier: MIT
/* These are the small helpers that the library uses and also offers to programs. */
#include <limits.h>
#include <poll.h>
#include <sys/param.h>

#include "libpmuring/util.h"
#include "port.h"
#include "text.h"

/* A shell gives none of these characters a meaning. */
#define PLAIN "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789%+,-./:=@_"

const char *pmuring_time_text(uint64_t ns, char text[PMURING_TIME_SIZE])
{
	static const char *const names[] = { "ns", "us", "ms", "s" };
	unsigned int step = 0;
	u64 unit = 1;
	int length;

	for (; step + 1 < ARRAY_SIZE(names) && ns / unit >= 1000; step++)
		unit *= 1000;
	length = sprintf(text, "%llu.%0*llu", ns / unit, 3 * step, ns % unit);
	while (text[length - 1] == '0')
		length--;
	if (text[length - 1] == '.')
		length--;
	snprintf(text + length, PMURING_TIME_SIZE - length, "%s", names[step]);
	return text;
}

static void shell_quote(FILE *stream, const char *word)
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

char *pmuring_shell_join(char *const *words)
{
	size_t size;
	char *text;
	FILE *stream = open_memstream(&text, &size);

	if (!stream)
		return NULL;
	for (; *words; words++) {
		shell_quote(stream, *words);
		if (words[1])
			fputc(' ', stream);
	}
	return pmr_text_close(stream, &text);
}

int pmuring_write_all(int fd, struct iovec *pieces, unsigned int count, uint64_t *written)
{
	while (count) {
		ssize_t done = writev(fd, pieces, (int)MIN(count, IOV_MAX));

		if (done < 0 && errno == EAGAIN)
			poll(&(struct pollfd){ .fd = fd, .events = POLLOUT }, 1, -1);
		else if (done < 0 && errno != EINTR)
			return -errno;
		if (done < 0)
			continue;
		*written += done;
		for (; count && (size_t)done >= pieces->iov_len; pieces++, count--)
			done -= (ssize_t)pieces->iov_len;
		if (count) {
			pieces->iov_base += done;
			pieces->iov_len -= done;
		}
	}
	return 0;
}
