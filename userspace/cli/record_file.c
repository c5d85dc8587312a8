// SPDX-License-Identifier: MIT
/* This file creates, replaces and flushes the files that captures are written to. */
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "destination.h"
#include "extension.h"
#include "record_file.h"

static int file_create(struct record_file *file)
{
	file->fd = destination_create(file->path);
	if (file->fd < 0)
		return fail(errno, "cannot create %s: %m; give -o another place", file->path);
	file->created = true;
	return 0;
}

/* Nothing can be lost through a pipe, a device such as /dev/null, or the shell's @descriptor. */
static int stream_open(struct record_file *file, int descriptor)
{
	struct stat status;

	file->fd = descriptor >= 0 ? fcntl(descriptor, F_DUPFD_CLOEXEC, 0) :
				     open(file->path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
	if (file->fd < 0 || fstat(file->fd, &status))
		return fail(errno, "cannot open %s: %m", file->path);
	if ((descriptor < 0 && S_ISREG(status.st_mode)) || isatty(file->fd))
		return fail(EINVAL, "%s cannot take a capture; give -o a file or a pipe",
			    file->path);
	return 0;
}

int record_file_open(struct record_file *file, const char *path, bool force)
{
	int descriptor = destination_descriptor(path), err;
	struct stat status;

	*file = (struct record_file){ strdup(path), -1 };
	if (!file->path)
		return fail_no_memory();
	if (descriptor >= 0)
		return stream_open(file, descriptor);
	err = file_create(file);
	if (err != -EEXIST)
		return err;
	if (destination_is_stream(path))
		return stream_open(file, -1);
	if (lstat(path, &status) || !S_ISREG(status.st_mode))
		return fail(EEXIST, "%s exists and is %s; give -o the name of a file", path,
			    S_ISDIR(status.st_mode) ? "a directory" :
			    S_ISLNK(status.st_mode) ? "a symbolic link" :
						      "no plain file");
	if (!force)
		return fail(EEXIST, "%s exists; give -o another name, or add --force to replace it",
			    path);
	return 0;
}

int record_file_begin(struct record_file *file)
{
	file->begun = true;
	if (file->fd >= 0)
		return 0;
	/* It makes a new file, so that neither the old one's mode nor its readers carry over. */
	if (unlink(file->path) && errno != ENOENT)
		return fail(errno, "cannot replace %s: %m; give -o another place", file->path);
	return file_create(file);
}

int record_file_open_next(struct record_file *file, const char *path, unsigned int *number)
{
	int err;

	*file = (struct record_file){ .fd = -1, .begun = true };
	do {
		free(file->path);
		file->path = extension_number(path, ++*number);
		err = file->path ? file_create(file) : fail_no_memory();
	} while (err == -EEXIST);
	return err;
}

void record_file_flush(struct record_file *file)
{
	sync_file_range(file->fd, 0, 0, SYNC_FILE_RANGE_WRITE);
}

int record_file_end(struct record_file *file, bool wait)
{
	int err = 0;

	record_file_flush(file);
	/* Pipes, and some file systems, have nothing to wait for. */
	if (wait && fdatasync(file->fd) && errno != EINVAL && errno != EOPNOTSUPP)
		err = errno;
	if (close(file->fd) && !err)
		err = errno;
	file->fd = -1;
	return err ? fail(err, "cannot write %s: %s", file->path, strerror(err)) : 0;
}

void record_file_close(struct record_file *file)
{
	if (file->created && !file->begun)
		unlink(file->path);
	if (file->fd >= 0)
		close(file->fd);
	free(file->path);
	*file = (struct record_file){ .fd = -1 };
}
