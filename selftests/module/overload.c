// SPDX-License-Identifier: GPL-2.0
/*
 * The shortest intervals, and reads too slow for them. On one CPU, since emulated ones take
 * turns on the one clock.
 * run: vm -m snbep
 */
#include "rig.h"

static struct rig rig;
static struct rig_stream *const stream = rig.streams;

TEST(the_shortest_interval_that_is_named_holds)
{
	rig_open_full(&rig, 1, 1);
	ASSERT_EQ(ERANGE, rig_configure(&rig));
	rig.config.interval_ns = rig.config.refusal.value;
	rig.config.duration_ns = 20000 * rig.config.interval_ns;
	rig.config.watermark = 1 << 14;
	ASSERT_EQ(0, rig_start(&rig));
	rig_follow(&rig);
	EXPECT_EQ(20000, stream->samples + stream->missed);
	if (!pmuvm_timed())
		return;
	EXPECT_GE(5 * US, rig.config.interval_ns);
	EXPECT_GT(20, stream->missed);
}

TEST(reads_that_turn_slow_leave_the_cpu_half_its_time)
{
	rig_open_full(&rig, 1, RIG_SHORT_NS);
	ASSERT_EQ(0, rig_start(&rig));
	pmuvm("slow core 5000");
	EXPECT_LE(RIG_FAIR_SHARE, rig_share_left());
	pmuvm("calm");
	rig_stop(&rig);

	EXPECT_EQ((stream->time_ns - rig.start.t0_ns) / RIG_SHORT_NS,
		  stream->samples + stream->missed + stream->lost);
	EXPECT_LT(pmuvm_timed() ? 400 : 100, stream->missed);
	EXPECT_EQ(0, stream->status);
}

TEST(so_do_all_counters_of_the_machine_at_their_shortest_interval)
{
	__u64 ticks;

	rig_open_full(&rig, 1, 1);
	for (__u64 umask = 0x100; umask <= 0x800; umask <<= 1) {
		rig_add(&rig, "imc", 0x04 | umask);
		rig_add(&rig, "cbox", umask << 16);
		rig_add(&rig, "pcu", __builtin_ctzll(umask) - 7);
	}
	ASSERT_EQ(ERANGE, rig_configure(&rig));
	ASSERT_EQ(PMURING_REASON_INTERVAL, rig.config.refusal.reason);
	rig.config.interval_ns = rig.config.refusal.value;
	rig.config.ring_records = 1 << 14;
	ASSERT_EQ(0, rig_start(&rig));
	EXPECT_LE(RIG_FAIR_SHARE, rig_share_left());
	pmuvm("slow core 5000");
	pmuvm("slow uncore 20000");
	EXPECT_LE(RIG_FAIR_SHARE, rig_share_left());
	pmuvm("slow core 0");
	pmuvm("slow uncore 0");
	rig_stop(&rig);

	ASSERT_EQ(4, rig.config.nr_streams);
	for (int i = 0; i < 4; i++) {
		ticks = (stream[i].time_ns - rig.start.t0_ns) / rig.config.interval_ns;
		EXPECT_EQ(ticks, stream[i].samples + stream[i].missed + stream[i].lost);
		EXPECT_LT(pmuvm_timed() ? 100 : 30, stream[i].missed);
		EXPECT_EQ(0, stream[i].status);
	}
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
