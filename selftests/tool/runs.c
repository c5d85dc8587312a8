// SPDX-License-Identifier: GPL-2.0
/*
 * A program does what record and doctor do, through the public header alone.
 * run: vm -m snbep -c 4 -s 2
 * run-all: vm -m snbep -c 4 -s 2 --sanitizers
 */
#include <sched.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/time.h>

#include "kselftest_harness.h"
#include "libpmuring.h"

#define MS 1000000ULL

#define OPEN(...) pmuring_open(&run, &(struct pmuring_options){ __VA_ARGS__ })
#define START(...) ASSERT_EQ(run_start((struct pmuring_options){ __VA_ARGS__ }), 0)

/* Each test is a process of its own, and the signal handlers need the run. */
static struct pmuring *run, *capture;
static double progress;

FIXTURE(runs)
{
	int fd;
};

FIXTURE_SETUP(runs)
{
	self->fd = memfd_create("capture", 0);
}

FIXTURE_TEARDOWN(runs)
{
	pmuring_close(run);
	pmuring_close(capture);
}

static int run_start(struct pmuring_options options)
{
	int ret;

	options.flags |= PMURING_PAUSE_WATCHDOG;
	ret = pmuring_open(&run, &options) ?: pmuring_start(run);
	if (ret)
		printf("# %s\n", pmuring_error(run));
	return ret;
}

static void stop_handler(int number)
{
	pmuring_request_stop(run);
}

static void window_handler(int number)
{
	pmuring_request_window(run);
}

static void alarm_set(void (*handler)(int), long after_ms)
{
	signal(SIGALRM, handler);
	setitimer(ITIMER_REAL, &(struct itimerval){ .it_value.tv_usec = after_ms * 1000 }, NULL);
}

static int wait_for_change(void)
{
	int wake;

	do
		wake = pmuring_wait(run, -1);
	while (wake == PMURING_WAKE_DATA);
	return wake;
}

static int rows_count(struct pmuring *pmuring)
{
	const struct pmuring_row *row;
	int count = 0;

	while (pmuring_next(pmuring, &row, -1) > 0)
		count += !(row->status & PMURING_ROW_PARTIAL);
	return count;
}

static void progress_keep(void *context, double share)
{
	*(double *)context = share;
}

TEST_F(runs, a_run_is_written_to_a_capture_and_read_back)
{
	const struct pmuring_options reading = { .progress = progress_keep, .context = &progress };
	const char *const lists[] = { "cycles,instructions", "branches" };
	long records = 0, count;

	START(.flags = PMURING_NO_ROWS, .event_lists = lists, .nr_event_lists = 2, .cpus = "1",
	      .interval_ns = MS / 10, .duration_ns = 2000 * MS, .latency_ns = PMURING_ANY_LATENCY,
	      .command = "a test");
	EXPECT_EQ(pmuring_count_name(run, 0), NULL);
	EXPECT_EQ(pmuring_next(run, &(const struct pmuring_row *){ NULL }, 0), -EINVAL);
	EXPECT_GT(pmuring_describe(run)->tick_cost_ns, 0);
	ASSERT_EQ(pmuring_write_begin(run, self->fd, "it"), 0);
	while (pmuring_wait(run, -1) > 0)
		while ((count = pmuring_write(run)) > 0)
			records += count;
	ASSERT_EQ(pmuring_write_end(run), 0);
	EXPECT_GT(records, 15000);
	EXPECT_EQ(pmuring_get_written(run)->samples + pmuring_get_written(run)->missed, 20000);

	ASSERT_EQ(pmuring_open_capture_fd(&capture, self->fd, "it", &reading), 0);
	EXPECT_STREQ(pmuring_describe(capture)->command, "a test");
	EXPECT_STREQ(pmuring_describe(capture)->host, pmuring_describe(run)->host);
	EXPECT_STREQ(pmuring_count_name(capture, 2), "branches");
	EXPECT_EQ(rows_count(capture), pmuring_get_written(run)->samples);
	EXPECT_TRUE(progress > 0.9 && progress <= 1);
}

TEST_F(runs, a_signal_handler_takes_a_window_and_then_ends_the_run)
{
	const struct pmuring_record *record;

	START(.events = "cycles", .cpus = "1", .interval_ns = MS, .keep_last_ns = 20 * MS);
	EXPECT_EQ(pmuring_peek(run, 0, &record), -EAGAIN);
	alarm_set(window_handler, 100);
	ASSERT_EQ(wait_for_change(), PMURING_WAKE_WINDOW);
	EXPECT_GE(pmuring_describe(run)->from_ns, 80 * MS);
	ASSERT_EQ(pmuring_write_begin(run, self->fd, "it") ?: pmuring_write_end(run), 0);
	ASSERT_EQ(pmuring_open_capture_fd(&capture, self->fd, "it", NULL), 0);
	EXPECT_EQ(rows_count(capture), 20);

	alarm_set(stop_handler, 100);
	ASSERT_EQ(wait_for_change(), PMURING_WAKE_END);
	EXPECT_GE(pmuring_describe(run)->from_ns, 180 * MS);
	EXPECT_GT(pmuring_peek(run, 0, &record), 0);
}

TEST_F(runs, a_child_is_counted_from_its_exec)
{
	const struct pmuring_row *row;
	int go[2];
	pid_t child;

	ASSERT_EQ(pipe(go), 0);
	child = fork();
	if (!child) {
		if (read(go[0], go, 1) == 1)
			execlp("workload", "workload", "1000000", NULL);
		_exit(1);
	}
	START(.flags = PMURING_ON_EXEC | PMURING_TOTAL, .events = "instructions:u", .pid = child);
	ASSERT_EQ(write(go[1], "", 1), 1);
	waitpid(child, NULL, 0);
	ASSERT_EQ(pmuring_stop(run), 0);
	ASSERT_EQ(pmuring_next(run, &row, -1), 1);
	EXPECT_EQ(row->counts[0], 1000000);
}

TEST_F(runs, a_program_marks_its_own_run)
{
	int marker;

	START(.flags = PMURING_MARKERS, .events = "cycles");
	marker = pmuring_open_marker(run);
	EXPECT_EQ(pmuring_export_marker(-1, getpid(), -1), -EBADF);
	ASSERT_EQ(pmuring_export_marker(marker, getpid(), marker), 0);
	ASSERT_EQ(pmuring_region_begin("a") ?: pmuring_region_end("a"), 0);
	ASSERT_EQ(pmuring_stop(run), 0);
	ASSERT_EQ(pmuring_write_begin(run, self->fd, "it") ?: pmuring_write_end(run), 0);
	EXPECT_EQ(pmuring_get_written(run)->markers, 2);
}

TEST_F(runs, a_thread_moves_off_the_sampled_cpus_or_onto_them)
{
	cpu_set_t set;

	ASSERT_EQ(OPEN(.events = "cycles", .cpus = "0-2"), 0);
	pmuring_avoid_sampled_cpus(run);
	sched_getaffinity(0, sizeof(set), &set);
	EXPECT_TRUE(CPU_COUNT(&set) == 1 && CPU_ISSET(3, &set));
	ASSERT_EQ(pmuring_pin(run, 0), 0);
	sched_getaffinity(0, sizeof(set), &set);
	EXPECT_TRUE(CPU_COUNT(&set) == 3 && !CPU_ISSET(3, &set));
}

TEST_F(runs, too_many_events_give_passes)
{
	EXPECT_EQ(OPEN(.events = "r01d1,r02d1,r04d1,r08d1,r10d1", .flags = PMURING_OMIT_PASSES),
		  -ENOSPC);
	EXPECT_EQ(strstr(pmuring_error(run), "pass 1"), NULL);
	EXPECT_STREQ(pmuring_get_pass(run, 1), "-e r10d1");
	EXPECT_EQ(pmuring_get_pass(run, 2), NULL);
}

TEST_F(runs, options_that_cannot_work_are_refused)
{
	const char *const lists[] = { "cycles" };
	const struct pmuring_options cases[] = {
		{ .events = "cycles", .event_lists = lists, .nr_event_lists = 1 },
		{ .flags = PMURING_ON_EXEC },
		{ .raw_event = &(struct pmuring_event){ .unit = 1000 } },
		{ .keep_last_ns = 100000 * MS, .interval_ns = 1000 },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(cases); i++) {
		pmuring_close(run);
		EXPECT_LT(pmuring_open(&run, &cases[i]), 0) TH_LOG("case %u", i);
	}
}

TEST_F(runs, an_event_may_be_given_as_the_abi_takes_it)
{
	const struct pmuring_event event = { .box = PMURING_NONE,
					     .config = 0x300c4,
					     .counters = 4 };

	START(.raw_event = &event, .raw_event_name = "mine", .events = "cycles");
	EXPECT_STREQ(pmuring_count_name(run, 0), "mine");
	EXPECT_STREQ(pmuring_count_name(run, 1), "cycles");
	EXPECT_EQ(pmuring_get_slot(run, 0, 0)->counter, 2);
}

TEST_F(runs, the_machine_is_described_without_a_run)
{
	struct pmuring_box box = { .domain = 1, .box = 2 };
	uint32_t neighbours = pmuring_neighbours();
	struct pmuring_info info;
	unsigned int msr = 0;

	ASSERT_EQ(pmuring_open_machine(&run, 0), 0);
	EXPECT_EQ(pmuring_start(run), -EBADF);
	EXPECT_EQ(pmuring_check_pmu(run), 0);
	ASSERT_EQ(ioctl(pmuring_device_fd(run), PMURING_IOC_GET_INFO, &info), 0);
	EXPECT_EQ(pmuring_describe(run)->tsc_hz, info.tsc_khz * 1000ULL);
	EXPECT_EQ(pmuring_get_cpu(run, 3)->domain[PMURING_SCOPE_SOCKET], 1);
	EXPECT_EQ(pmuring_get_failed_box(run, 0), NULL);
	while (strcmp(pmuring_get_unit(run, box.unit)->name, "imc") != 0)
		box.unit++;
	EXPECT_STREQ(pmuring_box_name(run, &box), "socket1.imc2");
	while (strcmp(pmuring_get_unit(run, msr)->name, "msr") != 0)
		msr++;
	EXPECT_STREQ(pmuring_counter_name(run, msr, 0), "tsc");
	EXPECT_EQ(pmuring_counter_name(run, msr, 64), NULL);

	ASSERT_EQ(neighbours, PMURING_NEIGHBOUR_WATCHDOG);
	ASSERT_EQ(pmuring_pause_watchdog(run), 0);
	EXPECT_EQ(pmuring_neighbours(), 0);
	pmuring_close(run);
	run = NULL;
	EXPECT_EQ(pmuring_neighbours(), neighbours);
}

TEST_HARNESS_MAIN
