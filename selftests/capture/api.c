// SPDX-License-Identifier: GPL-2.0
/*
 * A program reads, describes and copies the kept capture through the public header alone.
 * run: host
 */
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include "kselftest_harness.h"
#include "libpmuring.h"

FIXTURE(kept)
{
	char path[4096];
	struct pmuring *capture;
	struct pmuring *copy;
	int fd;
};

FIXTURE_SETUP(kept)
{
	snprintf(self->path, sizeof(self->path), "%s/version1/run.pmr", getenv("HERE"));
	self->fd = memfd_create("copy", 0);
	ASSERT_EQ(pmuring_open_capture(&self->capture, self->path, NULL), 0);
}

FIXTURE_TEARDOWN(kept)
{
	pmuring_close(self->capture);
	pmuring_close(self->copy);
}

/* Returns a number that depends on the ticks and counts of all rows, or 0 if there are none. */
static uint64_t rows_digest(struct pmuring *pmuring)
{
	const struct pmuring_row *row;
	uint64_t digest = 0;

	while (pmuring_next(pmuring, &row, -1) > 0)
		for (unsigned int i = 0; i < row->nr_counts; i++)
			digest = digest * 31 + row->tick + row->counts[i];
	return digest;
}

static int copy_write(struct pmuring *from, int fd)
{
	return pmuring_write_begin(from, fd, "the copy") ?: pmuring_write_end(from);
}

TEST_F(kept, describes_itself)
{
	const struct pmuring_description *about = pmuring_describe(self->capture);

	EXPECT_EQ(strncmp(about->cpu_model, "GenuineIntel-6-2D", 17), 0);
	EXPECT_EQ(about->t0_ns, pmuring_t0_ns(self->capture));
	EXPECT_EQ(pmuring_realtime_base(self->capture, 1000), about->t0_realtime_ns);
	EXPECT_EQ(pmuring_get_clock_step(self->capture, 0), NULL);
	EXPECT_STREQ(pmuring_get_unit(self->capture, 0)->name, "cpu");
	EXPECT_EQ(pmuring_get_unit(self->capture, 100), NULL);
	EXPECT_EQ(pmuring_get_cpu(self->capture, 1)->cpu, 1);
	EXPECT_EQ(pmuring_get_cpu(self->capture, 100), NULL);
	EXPECT_EQ(pmuring_get_slot(self->capture, 0, 0)->width, 48);
	EXPECT_EQ(pmuring_get_slot(self->capture, 0, 0)->kind, PMURING_SLOT_TOTAL);
	EXPECT_EQ(pmuring_get_slot(self->capture, 0, 100), NULL);
}

TEST_F(kept, acts_as_a_run_that_has_ended)
{
	const struct pmuring_record *record;
	long count = pmuring_peek(self->capture, 0, &record);

	ASSERT_GT(count, 0);
	EXPECT_EQ(record->type, PMURING_RECORD_BASELINE);
	EXPECT_EQ(pmuring_consume(self->capture, 0, count + 1), -EINVAL);
	EXPECT_EQ(pmuring_start(self->capture), 0);
	EXPECT_EQ(pmuring_wait(self->capture, -1), PMURING_WAKE_END);
	EXPECT_EQ(pmuring_stop(self->capture), 0);
	pmuring_request_stop(self->capture);
	pmuring_request_window(self->capture);
	EXPECT_EQ(pmuring_fd(self->capture), -EBADF);
	EXPECT_EQ(pmuring_device_fd(self->capture), -EBADF);
	EXPECT_EQ(pmuring_open_marker(self->capture), -EINVAL);
	EXPECT_EQ(pmuring_pin(self->capture, 0), -EINVAL);
}

TEST_F(kept, takes_more_metrics_and_no_other_events)
{
	const char *const lists[] = { "a=2*cycles", "b=3*cycles" };
	struct pmuring_options options = { .metric_lists = lists, .nr_metric_lists = 2 };
	unsigned int own;

	ASSERT_EQ(pmuring_open_capture(&self->copy, self->path, &options), 0);
	own = pmuring_describe(self->copy)->nr_recorded_metrics;
	EXPECT_EQ(pmuring_metric_name(self->capture, own), NULL);
	EXPECT_STREQ(pmuring_metric_name(self->copy, own), "a");
	EXPECT_STREQ(pmuring_metric_name(self->copy, own + 1), "b");
	pmuring_close(self->copy);
	options.events = "cycles";
	EXPECT_EQ(pmuring_open_capture(&self->copy, self->path, &options), -EINVAL);
}

TEST_F(kept, gives_the_same_rows_from_a_copy)
{
	ASSERT_EQ(pmuring_open_capture(&self->copy, self->path, NULL), 0);
	EXPECT_EQ(pmuring_get_written(self->copy), NULL);
	EXPECT_EQ(pmuring_write(self->copy), -EINVAL);
	ASSERT_EQ(copy_write(self->copy, self->fd), 0);
	EXPECT_EQ(pmuring_get_written(self->copy)->bytes, lseek(self->fd, 0, SEEK_CUR));
	EXPECT_EQ(pmuring_write_end(self->copy), -EINVAL);
	pmuring_close(self->copy);

	ASSERT_EQ(pmuring_open_capture_fd(&self->copy, self->fd, "the copy", NULL), 0);
	close(self->fd);
	EXPECT_EQ(rows_digest(self->copy) ?: 1, rows_digest(self->capture));
	EXPECT_EQ(pmuring_check_capture(self->copy), 0);
}

TEST_F(kept, has_a_slots_kind_only_if_that_is_not_a_total)
{
	static char bytes[1 << 16];
	ssize_t size;

	/* No module makes such a slot yet, so the test changes one behind the library's back. */
	((struct pmuring_slot *)pmuring_get_slot(self->capture, 1, 0))->kind = PMURING_SLOT_GAUGE;
	ASSERT_EQ(copy_write(self->capture, self->fd), 0);
	ASSERT_EQ(pmuring_open_capture_fd(&self->copy, self->fd, "the copy",
					  &(struct pmuring_options){ .flags = PMURING_NO_ROWS }),
		  0);
	EXPECT_EQ(pmuring_get_slot(self->copy, 1, 0)->kind, PMURING_SLOT_GAUGE);
	EXPECT_EQ(pmuring_get_slot(self->copy, 0, 0)->kind, PMURING_SLOT_TOTAL);
	size = pread(self->fd, bytes, sizeof(bytes), 0);
	EXPECT_NE(memmem(bytes, size, "48,\"kind\":1", 11), NULL);
	EXPECT_EQ(memmem(bytes, size, "48,\"kind\":0", 11), NULL);
}

TEST_F(kept, says_where_a_copy_is_damaged)
{
	ASSERT_EQ(copy_write(self->capture, self->fd), 0);
	ASSERT_EQ(pwrite(self->fd, "bad", 3, lseek(self->fd, 0, SEEK_CUR) - 200), 3);
	ASSERT_EQ(pmuring_open_capture_fd(&self->copy, self->fd, "the copy", NULL), 0);
	rows_digest(self->copy);
	EXPECT_EQ(pmuring_check_capture(self->copy), -EBADMSG);
	EXPECT_NE(strstr(pmuring_error(self->copy), "the copy is damaged"), NULL);
}

TEST_F(kept, is_told_from_other_files)
{
	const struct pmuring_row *row;

	EXPECT_EQ(pmuring_is_capture(self->path), 1);
	EXPECT_EQ(pmuring_is_capture("/proc/self/exe"), 0);
	EXPECT_EQ(pmuring_is_capture("absent"), 0);
	EXPECT_EQ(pmuring_open_capture(&self->copy, "absent", NULL), -ENOENT);
	EXPECT_EQ(pmuring_describe(self->copy), NULL);
	EXPECT_EQ(pmuring_next(self->copy, &row, 0), -EBADF);
	EXPECT_EQ(pmuring_write_begin(self->copy, self->fd, "it"), -EBADF);
	EXPECT_NE(strstr(pmuring_error(self->copy), "absent: No such file"), NULL);
}

TEST(a_write_waits_for_a_full_pipe_and_counts_what_it_wrote)
{
	static char bytes[300000];
	struct iovec pieces[] = { { bytes, 100000 }, { bytes, 200000 } };
	uint64_t written = 0;
	int ends[2], status;

	ASSERT_EQ(pipe(ends), 0);
	if (!fork()) {
		size_t total = 0;
		ssize_t size;

		close(ends[1]);
		usleep(20000);
		while ((size = read(ends[0], bytes, 1000)) > 0)
			total += size;
		_exit(total != sizeof(bytes));
	}
	fcntl(ends[1], F_SETFL, O_NONBLOCK);
	EXPECT_EQ(pmuring_write_all(ends[1], pieces, 2, &written), 0);
	EXPECT_EQ(written, sizeof(bytes));
	close(ends[1]);
	EXPECT_EQ(pmuring_write_all(ends[1], pieces, 2, &written), -EBADF);
	wait(&status);
	EXPECT_EQ(status, 0);
}

TEST_HARNESS_MAIN
