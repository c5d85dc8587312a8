/* SPDX-License-Identifier: MIT */
/*
 * These helpers let a program word its messages and write its output as the library does.
 * Include libpmuring.h, not this file.
 */
#ifndef LIBPMURING_UTIL_H
#define LIBPMURING_UTIL_H

#include <stdint.h>
#include <sys/uio.h>

#define PMURING_TIME_SIZE 32

/* Writes a time exactly and with a unit, such as "2.5us", and returns @text. */
const char *pmuring_time_text(uint64_t ns, char text[PMURING_TIME_SIZE]);

/*
 * Returns @words, up to their NULL, as a line that a shell reads back as those words. Free it
 * with free(). It is NULL if memory ran out.
 */
char *pmuring_shell_join(char *const *words);

/*
 * Writes all @count pieces to @fd, through signals and through a full pipe that does not block.
 * It changes @pieces as it goes, and adds each byte that it writes to *@written, even if it then
 * fails. Returns 0 or a negative errno.
 */
int pmuring_write_all(int fd, struct iovec *pieces, unsigned int count, uint64_t *written);

#endif /* LIBPMURING_UTIL_H */
