// SPDX-License-Identifier: MIT
/* These are the public calls that check a capture, and that write one. */
#include "capture/file.h"
#include "handle.h"

int pmuring_check_capture(struct pmuring *pmuring)
{
	if (!is_open(pmuring))
		return -EBADF;
	return pmuring->reader ? pmr_reader_check(pmuring->reader, &pmuring->error) : 0;
}

int pmuring_is_capture(const char *path)
{
	return pmr_file_is_capture(path);
}

int pmuring_write_begin(struct pmuring *pmuring, int fd, const char *name)
{
	int ret = pmr_handle_check_started(pmuring);

	if (ret)
		return ret;
	pmr_writer_close(pmuring->writer);
	pmuring->writer = NULL;
	return pmr_writer_open(&pmuring->writer, fd, name, pmuring->source, &pmuring->error);
}

static int writer_check(struct pmuring *pmuring)
{
	if (!is_open(pmuring))
		return -EBADF;
	if (!pmuring->writer || pmr_writer_has_ended(pmuring->writer))
		return pmr_fail(&pmuring->error, EINVAL, "call pmuring_write_begin() first");
	return 0;
}

long pmuring_write(struct pmuring *pmuring)
{
	return writer_check(pmuring) ?: pmr_writer_append(pmuring->writer, &pmuring->error);
}

int pmuring_write_end(struct pmuring *pmuring)
{
	return writer_check(pmuring) ?: pmr_writer_finish(pmuring->writer, &pmuring->error);
}

const struct pmuring_written *pmuring_get_written(const struct pmuring *pmuring)
{
	return pmuring && pmuring->writer ? pmr_writer_written(pmuring->writer) : NULL;
}
