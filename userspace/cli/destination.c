// SPDX-License-Identifier: MIT
/* This file finds out what kind of thing -o names, and opens it. */
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "destination.h"

#define PRIVATE_MODE 0600

/* Linux would open such a name's file anew, at its start, even one that is being appended to. */
int destination_descriptor(const char *path)
{
	static const char *const folders[] = { "/dev/fd/", "/proc/self/fd/" };

	if (!path || !strcmp(path, "/dev/stdout"))
		return STDOUT_FILENO;
	if (!strcmp(path, "/dev/stderr"))
		return STDERR_FILENO;
	for (unsigned int i = 0; i < ARRAY_SIZE(folders); i++) {
		size_t length = strlen(folders[i]);
		unsigned long fd;
		char *end;

		if (strncmp(path, folders[i], length) != 0)
			continue;
		fd = strtoul(path + length, &end, 10);
		if (end > path + length && !*end && fd <= INT_MAX)
			return (int)fd;
	}
	return -1;
}

bool destination_shares(const char *path, int fd)
{
	int descriptor = destination_descriptor(path);
	struct stat named, other;

	if ((descriptor < 0 ? stat(path, &named) : fstat(descriptor, &named)) || fstat(fd, &other))
		return false;
	return !S_ISCHR(named.st_mode) && named.st_dev == other.st_dev &&
	       named.st_ino == other.st_ino;
}

bool destination_is_stdout(const char *path)
{
	return !path || destination_shares(path, STDOUT_FILENO);
}

bool destination_is_stream(const char *path)
{
	struct stat named;

	return destination_descriptor(path) >= 0 ||
	       (!stat(path, &named) && (S_ISFIFO(named.st_mode) || S_ISCHR(named.st_mode)));
}

bool descriptor_is_inherited(int fd)
{
	/* The tool's own descriptors all close on exec, and none that it was given can. */
	return !fcntl(fd, F_GETFD);
}

int destination_check(const char *path)
{
	int fd = destination_descriptor(path);

	if (fd < 0 || (descriptor_is_inherited(fd) && (fcntl(fd, F_GETFL) & O_ACCMODE) != O_RDONLY))
		return 0;
	return fail(EBADF, "%s is not open for writing: give -o a file's name",
		    path ?: "standard output");
}

int destination_spare(const char *path)
{
	if (!path || !pmuring_is_capture(path))
		return 0;
	return fail(EEXIST, "%s is a capture, and would be lost; give -o another name", path);
}

/* Returns -1, which fchown() takes for "as it is", if sudo did not set @name. */
static id_t sudo_id(const char *name)
{
	const char *text = getenv(name);
	unsigned long id;
	char *end;

	if (!text || geteuid())
		return -1;
	id = strtoul(text, &end, 10);
	return end == text || *end ? (id_t)-1 : id;
}

int destination_create(const char *path)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, PRIVATE_MODE);
	uid_t uid = sudo_id("SUDO_UID");

	if (fd >= 0 && uid != (uid_t)-1 && fchown(fd, uid, sudo_id("SUDO_GID")))
		note("cannot give %s to the user who called sudo: %m", path);
	return fd;
}

int destination_open(const char *path, enum destination_kind *kind)
{
	int fd = destination_descriptor(path);

	*kind = DESTINATION_INHERITED;
	if (fd >= 0)
		return fcntl(fd, F_DUPFD_CLOEXEC, 0);
	fd = destination_create(path);
	*kind = fd < 0 ? DESTINATION_OLD : DESTINATION_NEW;
	if (fd < 0 && errno == EEXIST)
		fd = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, PRIVATE_MODE);
	return fd;
}

int destination_empty(int fd, enum destination_kind kind)
{
	struct stat file;

	if (kind != DESTINATION_OLD || fstat(fd, &file) || !S_ISREG(file.st_mode))
		return 0;
	return ftruncate(fd, 0);
}
