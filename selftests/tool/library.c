// SPDX-License-Identifier: GPL-2.0
/*
 * The public library, on a live sampler.
 * run: vm
 * run: vm --sanitizers
 */
#include <dirent.h>
#include <poll.h>
#include <signal.h>
#include <sys/time.h>

#include "kselftest_harness.h"
#include "libpmuring.h"
#include "pmuvm.h"
#include "base/units.h"
#include "live/watchdog.h"
#include "workload.h"

#define MS 1000000ULL

#define START(...) ASSERT_EQ(run_start(&self->run, (struct pmuring_options){ __VA_ARGS__ }), 0)

static int run_start(struct pmuring **run, struct pmuring_options options)
{
	int ret;

	options.flags |= PMURING_PAUSE_WATCHDOG;
	ret = pmuring_open(run, &options) ?: pmuring_start(*run);
	if (ret)
		printf("# %s\n", pmuring_error(*run));
	return ret;
}

static int descriptors_count(void)
{
	DIR *folder = opendir("/proc/self/fd");
	int count = 0;

	while (readdir(folder))
		count++;
	closedir(folder);
	return count;
}

FIXTURE(library)
{
	struct pmuring *run;
	const struct pmuring_row *row;
	int descriptors;
	bool watchdog;
};

FIXTURE_SETUP(library)
{
	self->descriptors = descriptors_count();
	self->watchdog = pmr_nmi_watchdog_on();
}

FIXTURE_TEARDOWN(library)
{
	pmuring_close(self->run);
	EXPECT_EQ(descriptors_count(), self->descriptors);
	EXPECT_EQ(pmr_nmi_watchdog_on(), self->watchdog);
	EXPECT_EQ(waitpid(-1, NULL, WNOHANG), -1);
}

TEST_F(library, rows_have_counts_rates_and_metrics)
{
	uint64_t tick = 0;

	START(.events = "cycles,ref-cycles", .metrics = "x=cycles/{ref-cycles}", .interval_ns = MS,
	      .duration_ns = 10 * MS + MS / 2, .flags = PMURING_RATES);
	EXPECT_STREQ(pmuring_count_name(self->run, 1), "ref-cycles");
	EXPECT_EQ(pmuring_count_name(self->run, 2), NULL);
	EXPECT_STREQ(pmuring_metric_name(self->run, 0), "x");
	workload_loop(11 * MS / WORKLOAD_PASS);
	while (pmuring_next(self->run, &self->row, -1) > 0) {
		EXPECT_EQ(self->row->tick, ++tick);
		EXPECT_EQ(self->row->status, tick == 11 ? PMURING_ROW_PARTIAL : 0);
		EXPECT_STREQ(self->row->scope, "system");
		EXPECT_LT(llabs((long long)(self->row->counts[1] - self->row->dt_ns)), 1000);
		EXPECT_EQ((int)(self->row->rates[0] / 1e7 + 0.5), 200);
		EXPECT_EQ((int)(self->row->metrics[0] * 100 + 0.5), 200);
	}
	EXPECT_EQ(tick, 11);
	EXPECT_EQ(pmuring_next(self->run, &self->row, -1), 0);
	EXPECT_EQ(pmuring_start(self->run), -EALREADY);
}

static void alarm_ignore(int number)
{
}

TEST_F(library, next_ends_with_its_timeout_a_signal_or_stop)
{
	const struct itimerval soon = { .it_value.tv_usec = 10000 };
	uint64_t before;

	START(.interval_ns = 60000 * MS);
	EXPECT_EQ(pmuring_next(self->run, &self->row, 0), -EAGAIN);
	before = pmr_now_ns();
	EXPECT_EQ(pmuring_next(self->run, &self->row, 50), -EAGAIN);
	EXPECT_EQ((pmr_now_ns() - before) / (10 * MS), 5);
	signal(SIGALRM, alarm_ignore);
	setitimer(ITIMER_REAL, &soon, NULL);
	EXPECT_EQ(pmuring_next(self->run, &self->row, -1), -EAGAIN);
	ASSERT_EQ(pmuring_stop(self->run), 0);
	ASSERT_EQ(pmuring_next(self->run, &self->row, -1), 1);
	EXPECT_EQ(self->row->status, PMURING_ROW_PARTIAL);
	EXPECT_EQ(pmuring_next(self->run, &self->row, -1), 0);
}

TEST_F(library, an_event_loop_is_prompt_and_does_not_spin)
{
	struct pollfd fd = { .events = POLLIN };
	int ret, rows = 0, wakes = 0;

	START(.interval_ns = MS, .duration_ns = 100 * MS, .latency_ns = 5 * MS);
	fd.fd = pmuring_fd(self->run);
	do {
		ASSERT_EQ(poll(&fd, 1, 1000), 1);
		wakes++;
		while ((ret = pmuring_next(self->run, &self->row, 0)) > 0) {
			EXPECT_LT(pmr_now_ns() - pmuring_t0_ns(self->run) - self->row->time_ns,
				  7 * MS);
			rows += !self->row->status;
		}
	} while (ret == -EAGAIN);
	EXPECT_EQ(ret, 0);
	EXPECT_EQ(rows, 100);
	EXPECT_LT(wakes, 30);
}

TEST_F(library, raw_records_go_round_the_ring)
{
	const struct pmuring_record *record;
	uint64_t seen = 0, samples = 0;
	long count;

	START(.events = "cycles,tsc", .interval_ns = MS, .duration_ns = 2000 * MS);
	ASSERT_LT(pmuring_get_stream(self->run, 0)->nr_records, 2000);
	EXPECT_EQ(pmuring_get_stream(self->run, 1), NULL);
	EXPECT_STREQ(pmuring_slot_name(self->run, 0, 1), "tsc");
	EXPECT_EQ(pmuring_peek(self->run, 1, &record), -EINVAL);
	EXPECT_EQ(pmuring_consume(self->run, 0, 1000), -EINVAL);
	while ((count = pmuring_peek(self->run, 0, &record))) {
		if (count == -EAGAIN) {
			ASSERT_GE(pmuring_wait(self->run, -1), 0);
			continue;
		}
		if (record->type == PMURING_RECORD_SAMPLE)
			ASSERT_EQ(record->tick, ++samples);
		seen++;
		ASSERT_EQ(pmuring_consume(self->run, 0, 1), 0);
	}
	EXPECT_EQ(samples, 2000);
	EXPECT_EQ(seen, 2002);
}

TEST_F(library, a_process_counts_itself)
{
	START(.events = "instructions:u", .pid = getpid(), .flags = PMURING_TOTAL);
	workload_loop(50000);
	ASSERT_EQ(pmuring_stop(self->run), 0);
	ASSERT_EQ(pmuring_next(self->run, &self->row, -1), 1);
	EXPECT_EQ(self->row->counts[0] / 50000, WORKLOAD_PASS);
}

TEST_F(library, a_sleeping_process_has_its_rows_in_time)
{
	pid_t child = fork();

	if (!child)
		_exit(pause());
	START(.events = "instructions:u", .pid = child, .interval_ns = MS);
	for (int i = 0; i < 500; i++) {
		ASSERT_EQ(pmuring_next(self->run, &self->row, -1), 1);
		ASSERT_LT(pmr_now_ns() - pmuring_t0_ns(self->run) - self->row->time_ns, 120 * MS);
	}
	kill(child, SIGKILL);
	waitpid(child, NULL, 0);
}

TEST_F(library, a_process_ends_the_run_for_a_reader_that_is_behind)
{
	pid_t child = fork();
	int rows = 0;

	if (!child)
		_exit(usleep(300000));
	START(.events = "instructions:u", .pid = child, .interval_ns = 10 * MS);
	for (; rows < 100 && pmuring_next(self->run, &self->row, -1) > 0; rows++)
		usleep(50000);
	EXPECT_LT(rows, 50);
	waitpid(child, NULL, 0);
}

static void notice_keep(void *context, const char *text)
{
	strcat(context, text);
}

TEST_F(library, the_watchdog_is_paused_only_when_asked)
{
	char notices[1024] = "";

	if (!self->watchdog)
		SKIP(return, "it is off");
	ASSERT_EQ(pmuring_open(&self->run, NULL), 0);
	EXPECT_EQ(pmuring_start(self->run), -EBUSY);
	EXPECT_NE(strstr(pmuring_error(self->run), "sysctl kernel.nmi_watchdog=0"), NULL);
	pmuring_close(self->run);
	START(.notice = notice_keep, .context = notices);
	EXPECT_FALSE(pmr_nmi_watchdog_on());
	EXPECT_NE(strstr(notices, "watchdog is paused"), NULL);
}

TEST_F(library, a_failed_open_has_text_and_harms_no_call)
{
	struct pmuring_options options = { .events = "r01d1,r02d1,r04d1,r08d1,r10d1" };

	EXPECT_EQ(pmuring_open(&self->run, &options), -ENOSPC);
	EXPECT_EQ(pmuring_start(self->run), -EBADF);
	EXPECT_EQ(pmuring_next(self->run, &self->row, 0), -EBADF);
	EXPECT_EQ(pmuring_count_name(self->run, 0), NULL);
	EXPECT_NE(strstr(pmuring_error(self->run), "pass 2: -e "), NULL);
}

TEST_F(library, options_may_be_shorter_or_longer)
{
	struct {
		struct pmuring_options options;
		uint64_t later;
	} grown = { { .events = "cycles", .per = "nonsense" } };

	EXPECT_EQ(pmuring_open_sized(&self->run, &grown.options,
				     offsetof(struct pmuring_options, per)),
		  0);
	EXPECT_EQ(pmuring_next(self->run, &self->row, 0), -EINVAL);
	pmuring_close(self->run);
	EXPECT_EQ(pmuring_open_sized(&self->run, &grown.options, sizeof(grown)), -EINVAL);
	pmuring_close(self->run);
	grown.options.per = NULL;
	EXPECT_EQ(pmuring_open_sized(&self->run, &grown.options, sizeof(grown)), 0);
	pmuring_close(self->run);
	grown.later = 1;
	EXPECT_EQ(pmuring_open_sized(&self->run, &grown.options, sizeof(grown)), -EINVAL);
}

TEST_HARNESS_MAIN
