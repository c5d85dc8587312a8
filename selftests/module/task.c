// SPDX-License-Identifier: GPL-2.0
/*
 * Following a task that keeps leaving its CPU.
 * run: vm -m snbep
 */
#include "rig.h"

#define NAPS 600

static struct rig rig;

/* Its naps begin at every phase of the grid, so some ticks fall due in the middle of a switch. */
TEST(no_tick_is_missed_at_a_switch)
{
	const struct rig_stream *stream = rig.streams;

	rig_open(&rig, 0, 50 * US);
	rig.config.flags = PMURING_CONFIG_TASK;
	rig.config.pid = getpid();
	rig.config.ring_records = 1 << 13;
	ASSERT_EQ(0, rig_start(&rig));
	for (int i = 1; i <= NAPS; i++) {
		workload_loop(i);
		usleep(100);
	}
	rig_stop(&rig);

	EXPECT_EQ(0, (pmuvm_timed() ? stream->missed : 0) + stream->lost + stream->status);
	EXPECT_EQ((stream->time_ns - rig.start.t0_ns) / (50 * US),
		  stream->samples + stream->missed);
	EXPECT_LT(NAPS / 2, stream->types[PMURING_RECORD_IDLE]);
	EXPECT_LE(NAPS * (NAPS + 1) / 2 * WORKLOAD_PASS, stream->total[0]);
	EXPECT_GE(NAPS * (NAPS + 1) / 2 * WORKLOAD_PASS + NAPS * 150, stream->total[0]);
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
