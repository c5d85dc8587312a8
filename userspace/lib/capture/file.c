// SPDX-License-Identifier: MIT
/* This file reads the bytes of a capture, through a small cache of pages. */
#include <fcntl.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "file.h"
#include "layout.h"

static int file_pread(int fd, void *bytes, size_t size, u64 offset)
{
	while (size) {
		ssize_t done = pread(fd, bytes, size, (off_t)offset);

		if (done < 0 && errno == EINTR)
			continue;
		if (done <= 0)
			return done ? -errno : -ENODATA;
		bytes += done;
		size -= done;
		offset += done;
	}
	return 0;
}

int pmr_file_read(struct pmr_file *file, void *bytes, size_t size, u64 offset)
{
	if (offset + size > file->size)
		return -ENODATA;
	if (size >= PMR_FILE_PAGE)
		return file_pread(file->fd, bytes, size, offset);
	while (size) {
		u64 begin = offset - offset % PMR_FILE_PAGE;
		u64 end = MIN(begin + PMR_FILE_PAGE, file->size);
		unsigned int slot = offset / PMR_FILE_PAGE % PMR_FILE_PAGES;
		size_t part = MIN(size, end - offset);

		if (file->page_end[slot] != end) {
			int err = file_pread(file->fd, file->page[slot], end - begin, begin);

			file->page_end[slot] = err ? 0 : end;
			if (err)
				return err;
		}
		bytes = mempcpy(bytes, file->page[slot] + (offset - begin), part);
		size -= part;
		offset += part;
	}
	return 0;
}

/* After a crash, a file may be longer than what reached the disk, and read as zeros there. */
static int file_trim(struct pmr_file *file)
{
	static const u8 zeros[PMR_FILE_PAGE];
	u8 *page = file->page[0];

	while (file->size) {
		size_t size = MIN(file->size, PMR_FILE_PAGE);
		int err = file_pread(file->fd, page, size, file->size - size);

		if (err)
			return err;
		if (memcmp(page, zeros, size) != 0) {
			while (!page[--size])
				file->size--;
			break;
		}
		file->size -= size;
	}
	return 0;
}

int pmr_file_measure(struct pmr_file *file)
{
	struct stat status;

	if (fstat(file->fd, &status))
		return -errno;
	if (!S_ISREG(status.st_mode))
		return S_ISDIR(status.st_mode) ? -EISDIR : -ESPIPE;
	file->size = status.st_size;
	return file_trim(file);
}

bool pmr_file_is_capture(const char *path)
{
	char magic[sizeof(PMR_CAPTURE_MAGIC) - 1];
	struct stat status;
	int fd, err;

	if (stat(path, &status) || !S_ISREG(status.st_mode))
		return false;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return false;
	err = file_pread(fd, magic, sizeof(magic), 0);
	close(fd);
	return !err && !memcmp(magic, PMR_CAPTURE_MAGIC, sizeof(magic));
}
