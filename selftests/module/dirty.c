// SPDX-License-Identifier: GPL-2.0
/*
 * Linux zeroes the counter that the watchdog has left when it next runs a task that may use rdpmc.
 * run: vm -m snbep -c 4 -s 2
 * run-all: vm -m icx,zen2,zen4 -c 4
 * run-debug: vm -m snbep -c 2
 */
#include <linux/perf_event.h>
#include <sys/syscall.h>

#include "rig.h"

#define RDPMC "/sys/bus/event_source/devices/cpu/rdpmc"
#define PASSES 50000
#define CPU 1

static struct rig rig;

/* Gives the watchdog a turn on the counters, and then takes the one that it had for cycles. */
static void open_after_watchdog(void)
{
	bool intel;

	write_text("/proc/sys/kernel/nmi_watchdog", "1");
	rig_open(&rig, 1 << CPU, 100 * MS);
	intel = rig_info(rig.fd).vendor == PMURING_VENDOR_INTEL;
	rig_add(&rig, "cpu", (intel ? 0x3c : 0x76) | USER)->counters =
		intel ? 1ULL << (PMURING_FIXED + 1) : 1;
}

static void loop_elsewhere(void)
{
	pin(CPU);
	workload_loop(PASSES);
	pin(0);
}

static void loop_in_child(void)
{
	if (!fork()) {
		loop_elsewhere();
		_exit(0);
	}
	wait(NULL);
}

FIXTURE(dirty)
{
	char unused;
};

FIXTURE_SETUP(dirty)
{
	pin(0);
	/* Leaves this address space loaded there, so that taking it up again is no switch. */
	loop_elsewhere();
}

FIXTURE_TEARDOWN(dirty)
{
	write_text(RDPMC, "1");
}

/* An instruction takes two cycles. The two counters are read in kernel mode, so nothing is off. */
static void expect_exact(struct __test_metadata *_metadata)
{
	const struct rig_stream *stream = rig.streams;

	EXPECT_EQ(0, stream->flagged);
	EXPECT_LE(PASSES * WORKLOAD_PASS, stream->total[0]);
	EXPECT_EQ(2 * stream->total[0], stream->total[1]);
}

TEST_F(dirty, rdpmc_is_allowed_to_all)
{
	ASSERT_TRUE(write_text(RDPMC, "2"));
	open_after_watchdog();
	ASSERT_EQ(0, rig_start(&rig));
	loop_in_child();
	rig_stop(&rig);
	expect_exact(_metadata);
}

TEST_F(dirty, rdpmc_is_allowed_to_all_in_mid_run)
{
	open_after_watchdog();
	ASSERT_EQ(0, rig_start(&rig));
	loop_elsewhere();
	ASSERT_TRUE(write_text(RDPMC, "2"));
	loop_in_child();
	rig_stop(&rig);
	expect_exact(_metadata);
}

/* A child inherits the right from a parent that has an event mapped, and keeps it without one. */
TEST_F(dirty, one_task_may_use_rdpmc)
{
	struct perf_event_attr attr = { .size = sizeof(attr), .disabled = 1 };
	int event = (int)syscall(SYS_perf_event_open, &attr, 0, -1, -1, 0), gate[2];
	void *page = mmap(NULL, 4096, PROT_READ, MAP_SHARED, event, 0);

	ASSERT_NE(MAP_FAILED, page);
	ASSERT_EQ(0, close(event) || pipe(gate));
	if (!fork()) {
		if (read(gate[0], &event, 1) == 1)
			loop_elsewhere();
		_exit(0);
	}
	munmap(page, 4096);
	open_after_watchdog();
	ASSERT_EQ(0, rig_start(&rig));
	ASSERT_EQ(1, write(gate[1], "", 1));
	wait(NULL);
	rig_stop(&rig);
	expect_exact(_metadata);
}

TEST_F(dirty, rdpmc_is_forbidden)
{
	ASSERT_TRUE(write_text(RDPMC, "0"));
	open_after_watchdog();
	ASSERT_EQ(0, rig_start(&rig));
	loop_in_child();
	rig_stop(&rig);
	expect_exact(_metadata);
}

/* This is the one case in which the marks cannot be cleared beforehand. Linux 5.10 makes none. */
TEST_F(dirty, rdpmc_is_forbidden_and_then_allowed)
{
	ASSERT_TRUE(write_text(RDPMC, "0"));
	open_after_watchdog();
	ASSERT_EQ(0, rig_start(&rig));
	usleep(50000);
	ASSERT_TRUE(write_text(RDPMC, "2"));
	loop_in_child();
	rig_stop(&rig);
	if (rig.streams[0].flagged != 1)
		expect_exact(_metadata);
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
