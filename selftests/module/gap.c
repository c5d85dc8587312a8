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
