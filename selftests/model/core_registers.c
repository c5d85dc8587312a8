// SPDX-License-Identifier: GPL-2.0
/*
 * The model is as strict as silicon, and each of its controls does what the tests rely on.
 *
 * run: vm --append nmi_watchdog=0
 */
#include <fcntl.h>

#include "kselftest_harness.h"
#include "pmuvm.h"
#include "workload.h"

#define COUNTER 0xc1
#define FULL_COUNTER 0x4c1
#define SELECT 0x186
#define FIXED_CONTROL 0x38d
#define GLOBAL_CONTROL 0x38f
#define SMI_COUNT 0x34
#define USER_ENABLE 0x410000

static int msr_fd;

static bool wrmsr(uint32_t msr, uint64_t value)
{
	return pwrite(msr_fd, &value, sizeof(value), msr) == sizeof(value);
}

static uint64_t rdmsr(uint32_t msr)
{
	uint64_t value;

	return pread(msr_fd, &value, sizeof(value), msr) == sizeof(value) ? value : UINT64_MAX;
}

static uint64_t count_on(int counter, uint64_t event)
{
	wrmsr(COUNTER + counter, 0);
	wrmsr(SELECT + counter, USER_ENABLE | event);
	workload_loop(100);
	wrmsr(SELECT + counter, 0);
	return rdmsr(COUNTER + counter);
}

FIXTURE(model)
{
	char *snapshot;
	uint64_t global;
};

FIXTURE_SETUP(model)
{
	msr_fd = open("/dev/cpu/0/msr", O_RDWR);
	ASSERT_GE(msr_fd, 0);
	self->snapshot = pmuvm_snapshot();
	self->global = rdmsr(GLOBAL_CONTROL);
}

FIXTURE_TEARDOWN(model)
{
	pmuvm("calm");
	wrmsr(GLOBAL_CONTROL, self->global);
}

TEST_F(model, reserved_bits_and_absent_registers_fault)
{
	EXPECT_FALSE(wrmsr(SELECT, 1UL << 36));
	EXPECT_FALSE(wrmsr(SELECT + 4, 0));
	EXPECT_FALSE(wrmsr(FULL_COUNTER, 1UL << 48));
	EXPECT_FALSE(wrmsr(FIXED_CONTROL, 0x1000));
	EXPECT_FALSE(wrmsr(GLOBAL_CONTROL, 0x10));
	EXPECT_FALSE(wrmsr(0x1a6, 0x1000));
	EXPECT_EQ(rdmsr(0x3f7), UINT64_MAX);
	EXPECT_EQ(rdmsr(0x1900), UINT64_MAX);
}

TEST_F(model, legacy_writes_extend_the_sign)
{
	wrmsr(COUNTER, 0x1280000000);
	EXPECT_EQ(rdmsr(COUNTER), 0xffff80000000);
	wrmsr(FULL_COUNTER, 0x1280000000);
	EXPECT_EQ(rdmsr(COUNTER), 0x1280000000);
}

TEST_F(model, only_an_allowed_and_enabled_counter_counts)
{
	EXPECT_GT(count_on(2, 0x0148), 0);
	EXPECT_EQ(count_on(1, 0x0148), 0);
	wrmsr(GLOBAL_CONTROL, 0xb);
	EXPECT_EQ(count_on(2, 0x0148), 0);
}

TEST_F(model, counters_wrap_at_their_width)
{
	pmuvm("preset 0 -100");
	EXPECT_EQ(rdmsr(COUNTER), (1UL << 48) - 100);
	wrmsr(SELECT, USER_ENABLE | 0xc0);
	workload_loop(100);
	wrmsr(SELECT, 0);
	EXPECT_LT(rdmsr(COUNTER), 11000);
	pmuvm("width 12");
	EXPECT_LT(count_on(0, 0xc0), 4096);
}

TEST_F(model, a_stall_takes_time_and_cycles_but_no_instructions)
{
	uint64_t start = pmuvm_clock(), smis = rdmsr(SMI_COUNT), user = pmuvm("count user");

	wrmsr(COUNTER, 0);
	wrmsr(SELECT, USER_ENABLE | 0x3c);
	pmuvm("stall 0 30000000");
	wrmsr(SELECT, 0);
	EXPECT_EQ((pmuvm_clock() - start) / 10000000, 3);
	EXPECT_EQ(rdmsr(COUNTER) / 1000000, 60);
	EXPECT_LT(pmuvm("count user") - user, 100000);
	EXPECT_EQ(rdmsr(SMI_COUNT), smis + 1);
}

TEST_F(model, a_planned_stall_waits_for_its_time)
{
	uint64_t start = pmuvm_clock();

	pmuvm("stall 0 100000000 20000000");
	usleep(1000);
	EXPECT_LT(pmuvm_clock() - start, 20000000);
	usleep(20000);
	EXPECT_EQ((pmuvm_clock() - start) / 20000000, 6);
}

TEST_F(model, accesses_are_tallied_and_can_be_slow)
{
	uint64_t reads = pmuvm("count reads"), writes = pmuvm("count writes 0");
	uint64_t start = pmuvm_clock();

	pmuvm("slow core 50000000");
	rdmsr(COUNTER);
	rdmsr(SELECT);
	wrmsr(SELECT, 0);
	EXPECT_EQ((pmuvm_clock() - start) / 50000000, 1);
	EXPECT_EQ(pmuvm("count reads"), reads + 1);
	EXPECT_EQ(pmuvm("count writes 0"), writes + 1);
}

TEST_F(model, the_snapshot_shows_what_the_firmware_takes)
{
	pmuvm("firmware 0 1");
	EXPECT_TRUE(rdmsr(SELECT + 1) & 1 << 22);
	EXPECT_STRNE(pmuvm_snapshot(), self->snapshot);
	pmuvm("calm");
	EXPECT_STREQ(pmuvm_snapshot(), self->snapshot);
}

TEST_HARNESS_MAIN
