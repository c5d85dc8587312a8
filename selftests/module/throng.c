// SPDX-License-Identifier: GPL-2.0
/*
 * Many samplers on one CPU. When they all turn slow at once, the kernel notes one long interrupt.
 * run: vm -m snbep --allow "hrtimer: interrupt took"
 */
#include "rig.h"

static struct rig rigs[PMURING_MAX_SAMPLERS];

/* Each alone would fit, and would take 1% of the CPU before its reads turn slow. */
TEST(all_samplers_together_leave_the_cpu_half_its_time_and_all_sample)
{
	__u64 before[ARRAY_SIZE(rigs)], start_ns, elapsed_ns, reads;

	for (struct rig *rig = rigs; rig < rigs + ARRAY_SIZE(rigs); rig++) {
		rig_open(rig, 1, (pmuvm_timed() ? 400 : 4000) * US);
		rig->config.check_ns = MS;
		rig->config.nr_events = 0;
		rig_add(rig, "msr", 1);
		ASSERT_EQ(0, rig_start(rig));
	}
	pmuvm("slow core 20000");
	usleep(10000);
	for (size_t i = 0; i < ARRAY_SIZE(rigs); i++) {
		rig_drain(&rigs[i]);
		before[i] = rigs[i].streams[0].samples;
	}
	start_ns = pmuvm_clock();
	reads = pmuvm("count reads");
	usleep(100000);
	reads = pmuvm("count reads") - reads;
	elapsed_ns = pmuvm_clock() - start_ns;
	pmuvm("calm");

	EXPECT_GE(52, 100 * reads * 20000 / elapsed_ns);
	EXPECT_LE(15, 100 * reads * 20000 / elapsed_ns);
	for (size_t i = 0; i < ARRAY_SIZE(rigs); i++) {
		rig_drain(&rigs[i]);
		EXPECT_LE(before[i] + 10, rigs[i].streams[0].samples);
		EXPECT_EQ(0, rigs[i].streams[0].status);
	}
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
