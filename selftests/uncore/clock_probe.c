// SPDX-License-Identifier: GPL-2.0
/*
 * Where a die's freeze bit does not read back, a check may enable the UBox clock for a
 * moment. That must not collide with others who use the clock.
 * run: vm -m hsx -c 4 -s 2
 */
#include "../module/rig.h"

#define CAS_READS 0x304
#define TRANSITIONS 0x74 /* so rare that its counter mostly stands still */
#define FIXED_CLOCK 0xff

static struct rig checker, user;

/* One uncore event, read from the CPUs in @readers, and checked at every tick. */
static int uncore_start(struct rig *rig, const __u64 *readers, const char *unit, __u64 event)
{
	rig_open(rig, 0, pmuvm_timed() ? 150 * US : MS);
	rig->config.nr_events = 0;
	rig->config.reader_cpus = (uintptr_t)readers;
	rig->config.check_ns = rig->config.interval_ns;
	rig->config.ring_records = 1 << 14;
	rig_add(rig, unit, event);
	return rig_start(rig);
}

static unsigned int uncore_finish(struct rig *rig)
{
	unsigned int flagged;

	rig_stop(rig);
	flagged = rig->streams[0].flagged + rig->streams[1].flagged;
	rig_close(rig);
	return flagged;
}

static const __u64 even_cpus = 0x5, odd_cpus = 0xa;

TEST(runs_on_the_ubox_start_and_stop_beside_it)
{
	char *before = rig_registers();

	pmuvm("slow uncore 5000");
	ASSERT_EQ(0, uncore_start(&checker, &even_cpus, "pcu", TRANSITIONS));
	for (unsigned int round = 0; round < 100; round++) {
		workload_loop(1 + 397 * round);
		ASSERT_EQ(0, uncore_start(&user, &odd_cpus, "ubox", FIXED_CLOCK));
		usleep(500 + round);
		ASSERT_EQ(0, uncore_finish(&user));
	}
	EXPECT_EQ(0, uncore_finish(&checker));
	EXPECT_TRUE(rig_left_nothing(before));
	free(before);
}

/* No lock keeps perf off the clock, so it is left alone whenever that can be done. */
TEST(counters_that_advance_need_no_clock)
{
	__u64 writes;

	pmuvm("calm");
	pmuvm("slow uncore 200");
	ASSERT_EQ(0, uncore_start(&checker, &even_cpus, "imc", CAS_READS));
	writes = pmuvm("count uncore-writes");
	usleep(20000);
	EXPECT_EQ(writes, pmuvm("count uncore-writes"));
	EXPECT_EQ(0, uncore_finish(&checker));
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
