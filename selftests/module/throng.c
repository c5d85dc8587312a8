// SPDX-License-Identifier: GPL-2.0
/*
 * Many samplers on one CPU. When they all turn slow at once, the kernel notes one long interrupt.
 * run: vm -m snbep --allow "hrtimer: interrupt took"
 */
#include "rig.h"

static struct rig rig;

TEST(many_samplers_together_leave_the_cpu_half_its_time)
{
	for (int i = 0; i < 3; i++) {
		rig_open_full(&rig, 1, RIG_SHORT_NS);
		rig.config.ring_records = 16;
		rig.config.nr_events = 0;
		rig_add(&rig, "msr", 1);
		ASSERT_EQ(0, rig_start(&rig));
	}
	pmuvm("slow core 20000");
	EXPECT_LE(RIG_FAIR_SHARE - 5, rig_share_left());
	pmuvm("calm");
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
