// SPDX-License-Identifier: GPL-2.0
/*
 * Many samplers on one CPU. When their slow ticks fall together, the kernel notes a long interrupt.
 * run: vm -m snbep --allow "hrtimer: interrupt took"
 */
#include "rig.h"

static struct rig rigs[PMURING_MAX_SAMPLERS];

#define SLOW_READ_NS (pmuvm_timed() ? 20 * US : 200 * US)

/*
 * Starts samplers whose reads then turn so slow that together they would take 80% of the CPU.
 * Returns the share that they do take, once each has been seen to go on sampling.
 */
static __u64 share_taken(int nr)
{
	__u64 interval_ns = nr * SLOW_READ_NS * 5 / 4, before[ARRAY_SIZE(rigs)], elapsed_ns, reads;

	for (struct rig *rig = rigs; rig < rigs + nr; rig++) {
		rig_open(rig, 1, interval_ns);
		rig->config.check_ns = interval_ns;
		rig->config.nr_events = 0;
		rig_add(rig, "msr", 1);
		if (rig_start(rig))
			err(1, "start");
	}
	pmuvm("slow core %llu", SLOW_READ_NS);
	usleep(8 * interval_ns / US);
	for (int i = 0; i < nr; i++) {
		rig_drain(&rigs[i]);
		before[i] = rigs[i].streams[0].samples;
	}
	elapsed_ns = pmuvm_clock();
	reads = pmuvm("count reads");
	usleep(100 * interval_ns / US);
	reads = pmuvm("count reads") - reads;
	elapsed_ns = pmuvm_clock() - elapsed_ns;
	pmuvm("calm");

	for (int i = 0; i < nr; i++) {
		rig_drain(&rigs[i]);
		if (rigs[i].streams[0].samples < before[i] + 20 || rigs[i].streams[0].status)
			errx(1, "sampler %d was starved, or flagged", i);
	}
	return 100 * reads * SLOW_READ_NS / elapsed_ns;
}

/* Two are too few to set off the kernel's own defence against timers that hang. */
TEST(two_samplers_share_one_budget)
{
	__u64 share = share_taken(2);

	EXPECT_LE(25, share);
	EXPECT_GE(52, share);
}

TEST(as_many_as_there_can_be_leave_the_cpu_half_its_time)
{
	__u64 share = share_taken(PMURING_MAX_SAMPLERS);

	EXPECT_LE(25, share);
	EXPECT_GE(52, share);
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
