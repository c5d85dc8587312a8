// SPDX-License-Identifier: GPL-2.0
/*
 * Linux's own perf driver is the judge of the model: it must count what the laws say.
 *
 * run: vm -m snbep,slm,zen2,cnl,adl,lnl,zen4
 * run: vm --append nmi_watchdog=0
 * run: vm -c 4 -s 2
 * run-all: vm -m hsx,skx,icx,spr,skl
 */
#include <fcntl.h>
#include <linux/perf_event.h>
#include <sched.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>

#include "kselftest_harness.h"
#include "pmuvm.h"
#include "workload.h"

#define PASSES 10000
#define SPAN (PASSES * WORKLOAD_PASS)
/* Two counts are subtracted and compared with a third, each rounded down. */
#define ROUNDING 2

#define for_each_cpu(cpu) for (int cpu = 0; move_to(cpu); cpu++)

static bool move_to(int cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	return !sched_setaffinity(0, sizeof(set), &set);
}

static bool machine_is(const char *names)
{
	return strstr(names, getenv("PMUVM_MACHINE"));
}

static bool on_small_core(void)
{
	return machine_is("adl lnl") && 2L * sched_getcpu() >= sysconf(_SC_NPROCESSORS_ONLN);
}

static int pmu_type(void)
{
	FILE *file = on_small_core() ? fopen("/sys/devices/cpu_atom/type", "r") : NULL;
	int type = PERF_TYPE_RAW;

	if (file && (fscanf(file, "%d", &type) != 1 || fclose(file)))
		abort();
	return type;
}

static int open_event(uint64_t config, uint64_t extra, uint64_t period, int group)
{
	struct perf_event_attr attr = {
		.size = sizeof(attr),
		.type = pmu_type(),
		.config = config,
		.config1 = extra,
		.sample_period = period,
		.exclude_kernel = 1,
	};

	return syscall(SYS_perf_event_open, &attr, 0, sched_getcpu(), group, 0);
}

static __attribute__((noinline)) int64_t count_loop(int fd, uint64_t passes)
{
	int64_t count = -1;

	ioctl(fd, PERF_EVENT_IOC_RESET, 0);
	workload_loop(passes);
	return read(fd, &count, sizeof(count)) == sizeof(count) ? count : -1;
}

/* What SPAN more user instructions add to an event. */
static int64_t count_span(int fd)
{
	count_loop(fd, 1);
	return count_loop(fd, 2L * PASSES) - count_loop(fd, PASSES);
}

static int64_t count_event(uint64_t config, uint64_t extra)
{
	int fd = open_event(config, extra, 0, -1);
	int64_t count = count_span(fd);

	close(fd);
	return count;
}

static int64_t law(uint64_t config, uint64_t extra)
{
	return pmuvm("rate %d %#lx %#lx", sched_getcpu(), config, extra) * SPAN / PMUVM_RATE_SPAN;
}

#define EXPECT_LAW(config, extra) \
	EXPECT_LE(labs(count_event(config, extra) - law(config, extra)), ROUNDING)

TEST(instructions_and_cycles_are_exact)
{
	for_each_cpu(cpu) {
		EXPECT_EQ(count_event(0xc0, 0), SPAN);
		EXPECT_EQ(count_event(machine_is("zen2 zen4") ? 0x76 : 0x3c, 0), 2 * SPAN);
		if (!machine_is("zen2 zen4"))
			EXPECT_EQ(count_event(0x300, 0), SPAN);
	}
}

TEST(each_bit_of_an_encoding_matters)
{
	for_each_cpu(cpu) {
		EXPECT_LAW(0x02d4, 0);
		for (int bit = 8; bit < 32; bit++) {
			uint64_t config = 0x02d4 ^ 1UL << bit;

			if (bit >= 16 && bit <= 22 && bit != 18)
				continue;
			EXPECT_LAW(config, 0);
			EXPECT_NE(law(config, 0), law(0x02d4, 0));
		}
	}
}

/* The model counts nothing on a wrong counter, so this shows that it agrees with Linux. */
TEST(constrained_events_count)
{
	static const uint16_t events[] = { 0x0148, 0x02a3, 0x08a3, 0x04a4, 0x01b1, 0x81d0, 0x0003 };

	for_each_cpu(cpu)
		for (size_t i = 0; i < ARRAY_SIZE(events); i++)
			EXPECT_LAW(events[i], 0);
}

TEST(extra_registers_matter)
{
	if (machine_is("cnl"))
		SKIP(return, "perf knows only the architectural events of Cannon Lake");
	if (machine_is("zen2 zen4")) {
		EXPECT_LAW(0x10000008e, 0);
		EXPECT_NE(law(0x10000008e, 0), law(0x8e, 0));
		return;
	}
	for_each_cpu(cpu) {
		uint64_t offcore = machine_is("spr adl lnl") && !on_small_core() ? 0x12a : 0x1b7;

		EXPECT_LAW(offcore, 0x80000001);
		EXPECT_NE(law(offcore, 0x80000001), law(offcore, 0x80000002));
		if (machine_is("skx icx spr skl adl") && !on_small_core())
			EXPECT_LAW(0x1c6, 0x11);
	}
}

static int general_counters(void)
{
	if (machine_is("adl lnl"))
		return (machine_is("adl") ? 8 : 10) - 2 * on_small_core();
	if (machine_is("zen2 zen4"))
		return 6;
	return machine_is("icx spr") ? 8 : machine_is("slm") ? 2 : 4;
}

TEST(every_general_counter_counts)
{
	int watchdog = open("/proc/sys/kernel/nmi_watchdog", O_WRONLY);
	int fds[16];

	ASSERT_EQ(write(watchdog, "0", 1), 1);
	for_each_cpu(cpu) {
		int n = general_counters();

		for (int i = 0; i <= n; i++)
			fds[i] = open_event(0x10c4 + (i << 8), 0, 0, i ? fds[0] : -1);
		EXPECT_EQ(fds[n], -1);
		for (int i = 0; i < n; i++)
			EXPECT_LE(labs(count_span(fds[i]) - law(0x10c4 + (i << 8), 0)), ROUNDING);
		for (int i = 0; i < n; i++)
			close(fds[i]);
	}
}

TEST(overflows_interrupt_and_lose_nothing)
{
	uint64_t before = pmuvm("count pmis");
	int fd;

	move_to(0);
	fd = open_event(0xc0, 0, SPAN / 4, -1);
	EXPECT_EQ(count_span(fd), SPAN);
	EXPECT_GE(pmuvm("count pmis") - before, 10);
}

TEST_HARNESS_MAIN
