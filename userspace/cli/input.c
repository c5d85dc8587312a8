// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "destination.h"
#include "input.h"
#include "metrics/metrics.h"

#define COPY_BYTES (64 * 1024)

int fd_copy(int from, int to)
{
	char buffer[COPY_BYTES];
	ssize_t size;

	while ((size = read(from, buffer, sizeof(buffer))) > 0) {
		for (ssize_t at = 0, done; at < size; at += done) {
			done = write(to, buffer + at, size - at);
			if (done < 0)
				return -errno;
		}
	}
	return size ? -errno : 0;
}

/* Each stream is read at an offset of its own, which a pipe cannot do. */
static int input_spool(struct input *input, struct pmr_error *error)
{
	const char *directory = getenv("TMPDIR") ?: P_tmpdir;
	int fd, err;
	char *path;

	if (isatty(input->fd))
		return pmr_fail(error, EINVAL, "%s is a terminal; name a capture", input->name);
	if (asprintf(&path, "%s/pmuring.XXXXXX", directory) < 0)
		return pmr_no_memory(error);
	fd = mkostemp(path, O_CLOEXEC);
	err = fd < 0 || unlink(path) ? -errno : fd_copy(input->fd, fd);
	free(path);
	close(input->fd);
	input->fd = fd;
	if (err)
		return pmr_fail(error, -err, "cannot copy %s to %s: %s; set TMPDIR, or name a file",
				input->name, directory, strerror(-err));
	return 0;
}

int input_open(struct input *input, const struct options *options, struct pmr_error *error)
{
	const char *path = options->args[0];
	bool standard = !strcmp(path, "-");
	int err;

	*input = (struct input){ .name = standard ? "standard input" : path,
				 .fd = -1,
				 .percent = -1 };
	if (standard && !descriptor_is_inherited(STDIN_FILENO))
		return pmr_fail(error, EBADF, "standard input is closed; name a capture");
	input->fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) :
			       open(path, O_RDONLY | O_CLOEXEC);
	if (input->fd < 0)
		return pmr_fail(error, errno, "cannot open %s: %m%s", input->name,
				errno == EACCES ?
					"; a capture is private until its owner shares it" :
					"");
	err = pmr_capture_spare(options->output, error);
	if (!err && lseek(input->fd, 0, SEEK_CUR) < 0)
		err = input_spool(input, error);
	err = err ?: pmr_reader_open(&input->reader, input->fd, input->name, error);
	if (err)
		return err;
	input->source = pmr_reader_source(input->reader);
	input->nr_recorded_metrics = input->source->run->selection.nr_metrics;
	for (unsigned int i = 0; !err && i < options->nr_metrics; i++)
		err = pmr_metrics_add_recorded(input->source->run, options->metrics[i], error);
	return err;
}

static void progress_show(void *context, double share)
{
	struct input *input = context;
	int percent = (int)(share * 100);

	/* By CPU time, so that neither a short read nor one that waits for a pager shows any. */
	if (percent == input->percent || clock() < CLOCKS_PER_SEC / 5)
		return;
	fprintf(stderr, "reading %d%%\r", percent);
	input->percent = percent;
}

void input_progress_begin(struct input *input)
{
	if (isatty(STDERR_FILENO))
		pmr_reader_watch(input->reader, progress_show, input);
}

void input_progress_end(struct input *input)
{
	if (input->percent >= 0)
		fputs("\033[K", stderr);
	pmr_reader_watch(input->reader, NULL, NULL);
}

void input_close(struct input *input)
{
	pmr_reader_close(input->reader);
	if (input->fd >= 0)
		close(input->fd);
}
