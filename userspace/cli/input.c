// SPDX-License-Identifier: MIT
/* This file opens the capture that report and plot read, and shows how far they have got. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "destination.h"
#include "input.h"

#define COPY_BYTES (64 * 1024)

int fd_copy(int from, int to)
{
	char buffer[COPY_BYTES];
	uint64_t written = 0;
	ssize_t size;
	int err = 0;

	while (!err && (size = read(from, buffer, sizeof(buffer))))
		err = size < 0 ?
			      -errno :
			      pmuring_write_all(to, &(struct iovec){ buffer, size }, 1, &written);
	return err;
}

/* Each stream is read at an offset of its own, so a pipe's contents go into a file first. */
static int pipe_spool(int *fd, const char *name)
{
	const char *directory = getenv("TMPDIR") ?: P_tmpdir;
	int copy, err;
	char *path;

	if (isatty(*fd))
		return fail(EINVAL, "%s is a terminal; name a capture", name);
	if (asprintf(&path, "%s/pmuring.XXXXXX", directory) < 0)
		return fail_no_memory();
	copy = mkostemp(path, O_CLOEXEC);
	err = copy < 0 || unlink(path) ? -errno : fd_copy(*fd, copy);
	free(path);
	close(*fd);
	*fd = copy;
	if (err)
		return fail(-err, "cannot copy %s to %s: %s; set TMPDIR, or name a file", name,
			    directory, strerror(-err));
	return 0;
}

static void progress_show(void *context, double share)
{
	struct input *input = context;
	int percent = (int)(share * 100);

	/* It goes by CPU time, so that neither a short read nor one that waits for a pager shows any. */
	if (!input->shows_progress || percent == input->percent || clock() < CLOCKS_PER_SEC / 5)
		return;
	fprintf(stderr, "reading %d%%\r", percent);
	input->percent = percent;
}

int input_open(struct input *input, const struct options *options, struct pmuring_options *rows)
{
	const char *path = options->args[0];
	bool standard = !strcmp(path, "-");
	int fd, err;

	*input = (struct input){ .name = standard ? "standard input" : path, .percent = -1 };
	if (standard && !descriptor_is_inherited(STDIN_FILENO))
		return fail(EBADF, "standard input is closed; name a capture");
	fd = standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return fail(errno, "cannot open %s: %m%s", input->name,
			    errno == EACCES ? "; a capture is private until its owner shares it" :
					      "");
	rows->progress = progress_show;
	rows->context = input;
	err = destination_spare(options->output);
	if (!err && lseek(fd, 0, SEEK_CUR) < 0)
		err = pipe_spool(&fd, input->name);
	if (!err) {
		err = pmuring_open_capture_fd(&input->pmuring, fd, input->name, rows);
		checked(input->pmuring, err);
	}
	if (fd >= 0)
		close(fd);
	return err;
}

void input_progress_begin(struct input *input)
{
	input->shows_progress = isatty(STDERR_FILENO);
}

void input_progress_end(struct input *input)
{
	if (input->percent >= 0)
		fputs("\033[K", stderr);
	input->shows_progress = false;
}

int input_check(struct input *input)
{
	return checked(input->pmuring, pmuring_check_capture(input->pmuring));
}

void input_close(struct input *input)
{
	pmuring_close(input->pmuring);
}
