// SPDX-License-Identifier: GPL-2.0
/*
 * What CONFIGURE and START do on other CPUs: for how long, and with whom in between.
 * run: vm -m snbep -c 4 -s 2
 */
#include <pthread.h>

#include "rig.h"

#define SLOW_READ_NS (20 * US)
#define ALL_READS_NS (7 * SLOW_READ_NS)
#define THEIR_SELECT 0x43010e

static struct rig rig;
static volatile bool done;

struct gaps {
	__u64 sum_ns, elapsed_ns;
	int nr_long; /* This many took as long as reading everything twice. */
};

/* Spins on CPU 1, and notes when it was kept from that for about as long as all reads take. */
static void *gaps_measure(void *result)
{
	struct gaps *gaps = result;
	__u64 first, last;

	pin(1);
	for (first = last = pmuvm_clock(); !done;) {
		__u64 gap = pmuvm_clock() - last;

		last += gap;
		gaps->sum_ns += gap >= ALL_READS_NS ? gap : 0;
		gaps->nr_long += gap >= 2 * ALL_READS_NS;
	}
	gaps->elapsed_ns = last - first;
	return NULL;
}

/* Makes a call 20 times, with slow reads. */
static struct gaps gaps_from(unsigned long request, void *arg, int error)
{
	struct gaps gaps = {};
	pthread_t spinner;

	pthread_create(&spinner, NULL, gaps_measure, &gaps);
	usleep(1000);
	pmuvm("slow core %llu", SLOW_READ_NS);
	for (int i = 0; i < 20; i++)
		if (rig_call(&rig, request, arg) != error)
			errx(1, "the call did not give %s", strerror(error));
	pmuvm("calm");
	done = true;
	pthread_join(spinner, NULL);
	return gaps;
}

TEST(repeated_trials_are_each_as_short_as_a_tick_and_leave_the_cpu_half_its_time)
{
	struct gaps gaps;

	rig_open_full(&rig, 2, 1);
	gaps = gaps_from(PMURING_IOC_CONFIGURE, &rig.config, ERANGE);
	if (!pmuvm_timed())
		SKIP(return, "it checks times");
	EXPECT_LE(20 * 4 * ALL_READS_NS, gaps.sum_ns);
	/* The kernel's own work on that CPU may follow on a trial, or make a gap by itself. */
	EXPECT_GE(3, gaps.nr_long);
	EXPECT_GE(55, 100 * gaps.sum_ns / gaps.elapsed_ns);
}

TEST(so_do_refused_starts)
{
	struct gaps gaps;

	rig_open_full(&rig, 6, MS);
	ASSERT_EQ(0, rig_configure(&rig));
	pmuvm("firmware 2 0");
	gaps = gaps_from(PMURING_IOC_START, &rig.start, EBUSY);
	if (!pmuvm_timed())
		SKIP(return, "it checks times");
	EXPECT_LE(20 * ALL_READS_NS, gaps.sum_ns);
	EXPECT_GE(55, 100 * gaps.sum_ns / gaps.elapsed_ns);
}

/* Once CPU 1 has been seen free, holds CPU 3, and meanwhile takes a counter of CPU 1. */
static void *intrude(void *reads)
{
	pin(2);
	done = true;
	while (pmuvm("count reads 1") == *(__u64 *)reads)
		;
	pmuvm("stall 3 %llu", 20 * MS);
	usleep(10000);
	pmuvm("poke 1 0x186 %d", THEIR_SELECT);
	return NULL;
}

TEST(a_counter_that_is_taken_in_the_middle_of_start_is_not_overwritten)
{
	__u64 before, reads;
	pthread_t intruder;

	rig_open_full(&rig, 10, MS);
	ASSERT_EQ(0, rig_configure(&rig));
	before = pmuvm("peek 1 0x186");
	reads = pmuvm("count reads 1");
	pmuvm("slow core %llu", SLOW_READ_NS);
	pthread_create(&intruder, NULL, intrude, &reads);
	while (!done)
		usleep(100);
	EXPECT_EQ(EBUSY, rig_start(&rig));
	pthread_join(intruder, NULL);
	EXPECT_EQ(1, rig.start.refusal.cpu);
	EXPECT_EQ(THEIR_SELECT, pmuvm("peek 1 0x186"));
	rig_close(&rig);
	pmuvm("poke 1 0x186 %llu", before);
	pmuvm("calm");
}

/* perf, which works there with interrupts off, then cannot come between the test and the write. */
TEST(a_box_is_taken_and_given_back_on_the_first_cpu_of_its_socket)
{
	__u64 writes[4];

	/* CPUs 0 and 2 are the sampled ones, so that 1 and 3 read the boxes. */
	rig_open(&rig, 1 << 0 | 1 << 2, MS);
	rig_add(&rig, "pcu", 0);
	ASSERT_EQ(0, rig_configure(&rig));
	for (int cpu = 0; cpu < 4; cpu++)
		writes[cpu] = pmuvm("count module-writes %d", cpu);
	ASSERT_EQ(0, rig_start(&rig));
	rig_stop(&rig);
	ASSERT_EQ(1, rig.streams[2].info.cpu);
	for (int cpu = 0; cpu < 4; cpu++)
		EXPECT_EQ(cpu % 2 == 0, pmuvm("count module-writes %d", cpu) > writes[cpu]);
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
