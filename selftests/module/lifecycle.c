// SPDX-License-Identifier: GPL-2.0
/*
 * However a run ends or is interrupted, the registers come back, and the counts are exact or flagged.
 * run: pmu -m snbep -c 4 -s 2
 * run-all: vm -m zen4,lnl -c 4
 * run-all: vm -m skx,spr -c 4 -s 2
 */
#include <signal.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include "rig.h"

/* The test itself may add this much to a loop's user instructions. */
#define SLACK (pmuvm_present() ? 20000 : 2000000)
#define PASSES 50000
/* Its PCU counts its clock with event 1, not 0. */
#define SAPPHIRE_RAPIDS 0x8f

static struct rig rig;

/* Counts core events on every CPU, and the uncore's clock if the machine has this uncore. */
static void open_wide(__u64 interval_ns)
{
	rig_open(&rig, 0, interval_ns);
	rig_add(&rig, "", BRANCHES | USER | KERNEL)->unit = rig.events[0].unit;
	if (rig_unit(&rig, "pcu") != PMURING_NONE)
		rig_add(&rig, "pcu", rig_info(rig.fd).model == SAPPHIRE_RAPIDS);
}

/* The delays sweep over open, configure, start, the run and its stop. */
TEST(sigkill_at_any_moment)
{
	int *stage = mmap(NULL, 4096, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
	char *before = rig_registers();
	int killed[3] = {}; /* They die before their first run, during it, or after it. */

	for (int delay_us = 0; delay_us < 6000 || killed[2] < 3; delay_us += 40 + delay_us / 16) {
		pid_t child = fork();
		int status;

		while (!child) {
			open_wide(100 * US);
			if (rig_start(&rig))
				_exit(1);
			*stage = *stage ?: 1;
			usleep(500);
			rig_close(&rig);
			*stage = 2;
		}
		usleep(delay_us);
		kill(child, SIGKILL);
		waitpid(child, &status, 0);
		ASSERT_EQ(SIGKILL, status);
		ASSERT_TRUE(rig_left_nothing(before));
		killed[*stage]++;
		*stage = 0;
	}
	EXPECT_LT(0, killed[0]);
	EXPECT_LT(0, killed[1]);
}

TEST(a_mapping_keeps_the_run_until_it_goes)
{
	char *before = rig_registers();

	open_wide(MS);
	rig.config.check_ns = MS;
	ASSERT_EQ(0, rig_start(&rig));
	close(rig.fd);
	usleep(10000);
	rig_drain(&rig);
	EXPECT_LE(8, rig.streams[0].samples);
	rig_close(&rig);
	EXPECT_TRUE(rig_left_nothing(before));
}

TEST(a_forked_child_has_no_mapping_and_cannot_undo_a_stop)
{
	char *before = rig_registers(), *after;
	int gate[2], status;
	pid_t child;

	open_wide(MS);
	ASSERT_EQ(0, rig_start(&rig));
	ASSERT_EQ(0, pipe(gate));
	child = fork();
	if (!child) {
		close(gate[1]);
		_exit(read(gate[0], &status, 1) ||
		      !msync((void *)rig.streams[0].ring, 1, MS_ASYNC));
	}
	rig_stop(&rig);
	rig_close(&rig);
	after = rig_registers();
	EXPECT_STREQ(before, after);

	close(gate[1]);
	waitpid(child, &status, 0);
	EXPECT_EQ(0, status);
	EXPECT_TRUE(rig_left_nothing(before));
}

/* Without the flag, a program may start a run and leave it to its child. */
TEST(a_run_outlives_the_process_that_opened_it_unless_told_not_to)
{
	for (__u32 stops = 0; stops < 2; stops++) {
		int fd = open(PMURING_DEVICE, O_RDWR | O_CLOEXEC), gate[2];
		pid_t opener;

		ASSERT_EQ(0, pipe(gate) || prctl(PR_SET_CHILD_SUBREAPER, 1));
		opener = fork();
		if (!opener) {
			close(gate[1]);
			rig_open(&rig, 1, MS);
			rig.config.flags = stops ? PMURING_CONFIG_STOP_ON_CLOSE : 0;
			_exit(rig_start(&rig) || fork() || read(gate[0], &fd, 1));
		}
		waitpid(opener, NULL, 0);
		EXPECT_EQ(!stops, rig_info(fd).reservations);
		if (!stops) {
			FILE *tool = popen("pmuring stat -C 0 -- true 2>&1", "r");
			char line[512] = "";

			EXPECT_NE(NULL, fgets(line, sizeof(line), tool));
			EXPECT_NE(NULL, strstr(line, "whose process has ended"));
			EXPECT_NE(NULL, strstr(line, "lifecycle (pid"));
			pclose(tool);
		}
		close(gate[1]);
		wait(NULL);
		EXPECT_EQ(0, rig_info(fd).reservations);
	}
}

TEST(a_marker_descriptor_does_not_keep_the_run)
{
	struct pmuring_region region = { .name = "loop" };
	char *before = rig_registers();
	int marker;

	open_wide(MS);
	rig.config.marker_records = 16;
	ASSERT_EQ(0, rig_start(&rig));
	marker = ioctl(rig.fd, PMURING_IOC_OPEN_MARKER);
	ASSERT_EQ(0, ioctl(marker, PMURING_IOC_ADD_REGION, &region));
	EXPECT_EQ(-1, ioctl(marker, PMURING_IOC_STOP));
	rig_close(&rig);
	EXPECT_TRUE(rig_left_nothing(before));
	EXPECT_EQ(-1, ioctl(marker, PMURING_IOC_BEGIN, region.region));
	EXPECT_EQ(ESHUTDOWN, errno);
}

TEST(the_module_cannot_be_removed_in_use)
{
	open_wide(MS);
	ASSERT_EQ(0, rig_start(&rig));
	close(rig.fd);
	EXPECT_EQ(-1, syscall(SYS_delete_module, "pmuring", O_NONBLOCK));
	EXPECT_EQ(EWOULDBLOCK, errno);
}

TEST(each_register_write_of_start_fails_in_turn)
{
	char *before;
	int nth = 0, error;
	bool faulted;

	if (!pmuvm_present())
		SKIP(return, "needs the emulated machine");
	before = rig_registers();
	do {
		open_wide(MS);
		ASSERT_EQ(0, rig_configure(&rig));
		pmuvm("fail-write %d", ++nth);
		error = rig_start(&rig);
		faulted = !pmuvm("fail-write 0");
		ASSERT_EQ(faulted ? EIO : 0, error);
		ASSERT_EQ(faulted ? PMURING_REASON_HARDWARE : 0, rig.start.refusal.reason);
		rig_close(&rig);
		ASSERT_TRUE(rig_left_nothing(before));
	} while (error);
	EXPECT_LT(6, nth);
}

TEST(a_memory_channel_that_drops_its_write_undoes_the_start)
{
	char *before;

	open_wide(MS);
	if (!pmuvm_present() || rig_unit(&rig, "imc") == PMURING_NONE)
		SKIP(return, "needs the emulated machine, with Xeon memory controllers");
	before = rig_registers();
	rig_add(&rig, "imc", 0x0304);
	ASSERT_EQ(0, rig_configure(&rig));
	pmuvm("uncore deaf imc:1:1");
	EXPECT_EQ(EIO, rig_start(&rig));
	EXPECT_EQ(1, rig.start.refusal.box);
	rig_close(&rig);
	EXPECT_TRUE(rig_left_nothing(before));
	pmuvm("calm");
}

/* That holds too for the streams that share a CPU with another, which is ready sooner. */
TEST(all_streams_take_their_baselines_at_tick_0)
{
	if (!pmuvm_present())
		SKIP(return, "needs the emulated machine");
	pin(0);
	open_wide(1000 * MS);
	ASSERT_EQ(0, rig_configure(&rig));
	pmuvm("slow core 40000");
	ASSERT_EQ(0, rig_start(&rig));
	pmuvm("calm");
	rig_drain(&rig);
	for (__u32 i = 0; i < rig.config.nr_streams; i++) {
		EXPECT_LE(rig.start.t0_ns, rig.streams[i].first_ns);
		EXPECT_GT(rig.start.t0_ns + 200 * US, rig.streams[i].first_ns);
	}
}

static void loop_on(int cpu)
{
	pin(cpu);
	workload_loop(PASSES);
	pin(0);
}

/* Linux itself rewrites some registers of a CPU that comes online. */
static char *registers_after_hotplug(void)
{
	free(rig_registers());
	set_online(1, false);
	set_online(1, true);
	return rig_registers();
}

TEST(a_cpu_that_leaves_and_returns_keeps_its_counts)
{
	const struct rig_stream *stream = &rig.streams[0];
	char *before = registers_after_hotplug();

	pin(0);
	rig_open(&rig, 2, 10 * MS);
	ASSERT_EQ(0, rig_start(&rig));
	loop_on(1);
	set_online(1, false);
	rig_drain(&rig);
	EXPECT_EQ(1, stream->types[PMURING_RECORD_PAUSE]);
	EXPECT_EQ(0, stream->status);
	usleep(30000);
	set_online(1, true);
	loop_on(1);
	rig_stop(&rig);

	EXPECT_EQ(2, stream->types[PMURING_RECORD_BASELINE]);
	EXPECT_EQ(PMURING_STATUS_PAUSED, stream->status);
	EXPECT_LE(2 * PASSES * WORKLOAD_PASS, stream->total[0]);
	EXPECT_GE(2 * PASSES * WORKLOAD_PASS + SLACK, stream->total[0]);
	EXPECT_EQ((stream->time_ns - rig.start.t0_ns) / (10 * MS),
		  stream->samples + stream->missed);
	rig_close(&rig);
	EXPECT_TRUE(rig_left_nothing(before));
}

TEST(a_cpu_that_returns_to_taken_counters_has_void_samples)
{
	const struct rig_stream *stream = &rig.streams[0];
	__u64 good;

	pin(0);
	rig_open(&rig, 2, MS);
	if (!pmuvm_present() || rig_info(rig.fd).vendor != PMURING_VENDOR_INTEL)
		SKIP(return, "needs an emulated Intel machine");
	ASSERT_EQ(0, rig_start(&rig));
	set_online(1, false);
	rig_drain(&rig);
	good = stream->samples;
	pmuvm("firmware 1 0");
	pmuvm("firmware 1 %d", PMURING_FIXED);
	set_online(1, true);
	usleep(10000);
	rig_stop(&rig);
	pmuvm("calm");

	EXPECT_EQ(PMURING_STATUS_PAUSED | PMURING_STATUS_DISTURBED, stream->status);
	EXPECT_LE(good + 5, stream->samples);
	EXPECT_EQ(stream->samples - good + 1, stream->flagged);
}

static void ignore(int signal)
{
}

/* Begins an aligned run early in an interval, and returns while it waits for tick 0. */
static int start_early(void)
{
	struct sigaction action = { .sa_handler = ignore };
	__u64 interval_ns = rig.config.interval_ns;
	struct timespec now;

	rig.config.flags = PMURING_CONFIG_ALIGN;
	if (rig_configure(&rig))
		return errno;
	clock_gettime(CLOCK_REALTIME, &now);
	usleep((interval_ns - (now.tv_sec * 1000 * MS + now.tv_nsec) % interval_ns) / US);
	sigaction(SIGALRM, &action, NULL);
	ualarm(interval_ns / US / 10, 0);
	return rig_start(&rig);
}

TEST(a_cpu_that_is_back_before_tick_0_counts_from_there)
{
	const struct rig_stream *stream = &rig.streams[0];

	pin(0);
	rig_open(&rig, 2, 2000 * MS);
	ASSERT_EQ(EINTR, start_early());
	set_online(1, false);
	set_online(1, true);
	loop_on(1);
	ASSERT_EQ(0, rig_start(&rig));
	ASSERT_GT(rig.start.t0_ns, now_ns());
	usleep((rig.start.t0_ns - now_ns()) / US + 10000);
	loop_on(1);
	rig_stop(&rig);

	EXPECT_EQ(PMURING_STATUS_PAUSED, stream->status);
	EXPECT_LE(PASSES * WORKLOAD_PASS, stream->total[0]);
	EXPECT_GE(PASSES * WORKLOAD_PASS + SLACK, stream->total[0]);
}

TEST(an_interrupted_start_may_be_repeated_after_the_runs_end)
{
	rig_open(&rig, 2, 200 * MS);
	rig.config.duration_ns = 200 * MS;
	ASSERT_EQ(EINTR, start_early());
	rig_follow(&rig);
	ASSERT_EQ(0, rig_start(&rig));
	EXPECT_EQ(0, rig.start.t0_realtime_ns % (200 * MS));
	EXPECT_EQ(1, rig.streams[0].samples);
	EXPECT_EQ(EINVAL, rig_start(&rig));
}

TEST(a_run_may_end_while_a_cpu_is_away)
{
	char *before = registers_after_hotplug();

	open_wide(MS);
	ASSERT_EQ(0, rig_start(&rig));
	set_online(1, false);
	rig_stop(&rig);
	set_online(1, true);
	for (__u32 i = 0; i < rig.config.nr_streams; i++) {
		EXPECT_EQ(1, rig.streams[i].types[PMURING_RECORD_STOP]);
		EXPECT_EQ(i == 1 ? PMURING_STATUS_PAUSED : 0, rig.streams[i].status);
	}
	rig_close(&rig);
	EXPECT_TRUE(rig_left_nothing(before));
}

TEST(a_socket_hands_its_uncore_on_and_pauses_with_its_last_cpu)
{
	const struct rig_stream *pcu = &rig.streams[5];
	char *before = rig_registers();
	__s64 excess;

	if (!pmuvm_present())
		SKIP(return, "needs the emulated machine");
	open_wide(10 * MS);
	ASSERT_EQ(0, rig_configure(&rig));
	if (rig.config.nr_streams != 6)
		SKIP(return, "needs two sockets with a PCU");
	ASSERT_EQ(2, pcu->info.cpu);
	ASSERT_EQ(0, rig_start(&rig));
	set_online(2, false);
	usleep(30000);
	set_online(3, false);
	rig_drain(&rig);

	/* The PCU's clock runs at 800 MHz. */
	excess = (__s64)(pcu->total[0] - (pcu->time_ns - pcu->first_ns) * 8 / 10);
	EXPECT_GT(2000, llabs(excess));
	EXPECT_EQ(1, pcu->types[PMURING_RECORD_PAUSE]);
	EXPECT_EQ(0, pcu->status);

	set_online(3, true);
	set_online(2, true);
	usleep(30000);
	rig_stop(&rig);
	EXPECT_EQ(2, pcu->types[PMURING_RECORD_BASELINE]);
	EXPECT_EQ(PMURING_STATUS_PAUSED, pcu->status);
	rig_close(&rig);
	EXPECT_TRUE(rig_left_nothing(before));
}

TEST(a_cpu_that_returns_before_the_start_counts_a_task)
{
	pin(0);
	set_online(1, false);
	rig_open(&rig, 0, MS);
	rig.config.flags = PMURING_CONFIG_TASK;
	rig.config.pid = fork();
	while (!rig.config.pid)
		workload_loop(PASSES);
	ASSERT_EQ(0, rig_configure(&rig));
	set_online(1, true);
	ASSERT_EQ(0, sched_setaffinity((pid_t)rig.config.pid, 8, (cpu_set_t *)&(__u64){ 2 }));
	usleep(1000);
	ASSERT_EQ(0, rig_start(&rig));
	usleep(5000);
	rig_stop(&rig);
	kill((pid_t)rig.config.pid, SIGKILL);
	EXPECT_EQ(0, rig.streams[0].status | rig.streams[1].status);
	EXPECT_LT(100000, rig.streams[1].total[0]);
}

TEST(so_does_one_that_returns_during_the_run)
{
	pin(0);
	set_online(1, false);
	rig_open(&rig, 0, MS);
	rig.config.flags = PMURING_CONFIG_TASK;
	rig.config.pid = getpid();
	ASSERT_EQ(0, rig_start(&rig));
	set_online(1, true);
	loop_on(1);
	rig_stop(&rig);
	EXPECT_EQ(0, rig.streams[0].status);
	EXPECT_EQ(PMURING_STATUS_PAUSED, rig.streams[1].status);
	EXPECT_LE((__u64)PASSES * WORKLOAD_PASS, rig.streams[1].total[0]);
}

TEST(a_pause_while_the_rings_are_frozen_is_written_at_the_thaw)
{
	pin(0);
	rig_open(&rig, 0, MS);
	rig.config.flags = PMURING_CONFIG_OVERWRITE;
	ASSERT_EQ(0, rig_start(&rig));
	ASSERT_EQ(0, ioctl(rig.fd, PMURING_IOC_FREEZE));
	set_online(1, false);
	ASSERT_EQ(0, ioctl(rig.fd, PMURING_IOC_THAW));
	rig_stop(&rig);
	set_online(1, true);
	EXPECT_EQ(1, rig.streams[1].types[PMURING_RECORD_PAUSE]);
}

TEST_HARNESS_MAIN
