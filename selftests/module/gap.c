// SPDX-License-Identifier: GPL-2.0
/*
 * A 40-bit counter may wrap within about a second, and is read more often than that.
 * run: vm -m slm -c 2
 */
#include "rig.h"

static struct rig rig;

static __u16 status_after_stall(__u64 ns)
{
	pin(0);
	rig_open(&rig, 2, 500 * MS);
	rig_add(&rig, "cpu", 0x3c | USER | KERNEL);
	rig.config.duration_ns = 3000 * MS;
	if (rig_start(&rig))
		err(1, "start");
	pmuvm("stall 1 %llu", ns);
	rig_follow(&rig);
	return rig.streams[0].status;
}

TEST(a_stall_shorter_than_a_wrap_costs_no_count)
{
	if (!pmuvm_present())
		SKIP(return, "needs the emulated machine");
	EXPECT_EQ(0, status_after_stall(900 * MS));
	/* The stall is in the cycles, two to a nanosecond, and an idle CPU adds little. */
	EXPECT_LE(2 * (900 * MS), rig.streams[0].total[1]);
	EXPECT_GT(2 * (1000 * MS), rig.streams[0].total[1]);
}

TEST(a_longer_one_voids_the_record_that_spans_it)
{
	if (!pmuvm_present())
		SKIP(return, "needs the emulated machine");
	EXPECT_EQ(PMURING_STATUS_GAP, status_after_stall(1200 * MS));
	EXPECT_EQ(1, rig.streams[0].flagged);
	EXPECT_EQ(1, rig.streams[0].missed);
}

TEST_HARNESS_MAIN
