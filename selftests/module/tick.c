// SPDX-License-Identifier: GPL-2.0
/*
 * What a tick touches, and what it does when it is late, slow or lied to.
 * run: vm -m snbep -c 4 -s 2
 */
#include "rig.h"

static struct rig rig;
static struct rig_stream *const stream = rig.streams;

/* All seven counters of one CPU. */
static void open_full(struct rig *full, __u64 cpus, __u64 interval_ns)
{
	static const __u64 codes[] = { 0x3c, 0x300, 0xc4, 0xc5, 0x412e, 0x4f2e };

	rig_open(full, cpus, interval_ns);
	for (size_t i = 0; i < ARRAY_SIZE(codes); i++)
		rig_add(full, "cpu", codes[i] | USER | KERNEL);
	full->config.ring_records = 1 << 15;
	pin(0);
}

TEST(a_tick_reads_each_counter_once_and_no_more)
{
	__u64 reads, others;

	open_full(&rig, 2, 100 * US);
	ASSERT_EQ(0, rig_start(&rig));
	reads = pmuvm("count reads 1");
	others = pmuvm("count writes 1") + pmuvm("count control-reads 1") +
		 pmuvm("count ipis 1") + pmuvm("count self-ipis 1");
	usleep(50000);
	reads = pmuvm("count reads 1") - reads;
	EXPECT_EQ(others, pmuvm("count writes 1") + pmuvm("count control-reads 1") +
				  pmuvm("count ipis 1") + pmuvm("count self-ipis 1"));
	rig_stop(&rig);
	EXPECT_LE(7 * 499, reads);
	EXPECT_GE(7 * stream->samples, reads);
}

TEST(a_duration_gives_exactly_its_ticks)
{
	open_full(&rig, 6, 20 * US);
	rig.config.duration_ns = 10 * MS;
	ASSERT_EQ(0, rig_start(&rig));
	rig_follow(&rig);
	for (int i = 0; i < 2; i++) {
		EXPECT_EQ(500, stream[i].samples);
		EXPECT_EQ(500, stream[i].tick);
	}
	EXPECT_EQ(0, rig_info(rig.fd).reservations);
}

TEST(the_shortest_interval_that_is_named_holds)
{
	open_full(&rig, 2, 1);
	ASSERT_EQ(ERANGE, rig_configure(&rig));
	rig.config.interval_ns = rig.config.refusal.value;
	EXPECT_GE(5 * US, rig.config.interval_ns);
	rig.config.duration_ns = 20000 * rig.config.interval_ns;
	rig.config.watermark = 1 << 14;
	ASSERT_EQ(0, rig_start(&rig));
	rig_follow(&rig);
	EXPECT_EQ(20000, stream->samples + stream->missed);
	EXPECT_GT(20, stream->missed);
}

/* The share of a CPU, in percent, that a loop gets. */
static __u64 share_left(void)
{
	__u64 start = pmuvm_clock();

	workload_loop(20000);
	return 100 * 20000 * WORKLOAD_PASS / (pmuvm_clock() - start);
}

TEST(reads_that_turn_slow_leave_the_cpu_half_its_time)
{
	open_full(&rig, 1, 5 * US);
	ASSERT_EQ(0, rig_start(&rig));
	pmuvm("slow core 5000");
	EXPECT_LE(45, share_left());
	pmuvm("calm");
	rig_stop(&rig);

	EXPECT_EQ((stream->time_ns - rig.start.t0_ns) / (5 * US),
		  stream->samples + stream->missed + stream->lost);
	EXPECT_LT(400, stream->missed);
	EXPECT_EQ(0, stream->status);
}

TEST(overloaded_cpus_keep_to_multiples_of_a_power_of_two)
{
	__u64 odd[2], samples[2];

	open_full(&rig, 6, 20 * US);
	rig.config.check_ns = MS;
	ASSERT_EQ(0, rig_start(&rig));
	pmuvm("slow core 3500");
	usleep(3000);
	rig_drain(&rig);
	for (int i = 0; i < 2; i++) {
		odd[i] = stream[i].off_stride;
		samples[i] = stream[i].samples;
	}
	usleep(10000);
	rig_drain(&rig);
	pmuvm("calm");
	for (int i = 0; i < 2; i++) {
		EXPECT_EQ(odd[i], stream[i].off_stride);
		EXPECT_LT(samples[i] + 100, stream[i].samples);
	}
}

TEST(many_samplers_together_leave_the_cpu_half_its_time)
{
	for (int i = 0; i < 12; i++) {
		open_full(&rig, 1, 5 * US);
		rig.config.ring_records = 16;
		rig.config.nr_events = 0;
		rig_add(&rig, "msr", 1);
		ASSERT_EQ(0, rig_start(&rig));
	}
	pmuvm("slow core 2000");
	EXPECT_LE(35, share_left());
	pmuvm("calm");
}

TEST(a_counter_that_someone_zeroes_voids_one_record)
{
	open_full(&rig, 2, MS);
	pmuvm("preset 1 0x10000000000");
	ASSERT_EQ(0, rig_start(&rig));
	usleep(5000);
	pmuvm("poke 1 0xc1 0");
	usleep(5000);
	rig_stop(&rig);
	EXPECT_EQ(PMURING_STATUS_FAULT, stream->status);
	EXPECT_EQ(1, stream->flagged);
}

TEST(a_rewritten_select_condemns_all_since_the_last_check)
{
	__u64 ours, good;

	open_full(&rig, 2, MS);
	rig.config.check_ns = 10 * MS;
	ASSERT_EQ(0, rig_start(&rig));
	usleep(25000);
	ours = pmuvm("peek 1 0x187");
	pmuvm("poke 1 0x187 0x43010e");
	rig_drain(&rig);
	good = stream->tail;
	EXPECT_EQ(21, good);
	EXPECT_EQ(0, stream->flagged);

	usleep(10000);
	pmuvm("poke 1 0x187 %llu", ours);
	usleep(30000);
	rig_stop(&rig);
	for (__u64 i = good; i < stream->tail; i++)
		ASSERT_EQ(i <= 41 ? PMURING_STATUS_DISTURBED : 0, rig_record(stream, i)->status);
}

TEST(what_another_tool_wrote_is_left_to_it)
{
	__u64 before = pmuvm("peek 1 0x187");

	open_full(&rig, 2, MS);
	ASSERT_EQ(0, rig_start(&rig));
	pmuvm("poke 1 0x187 0x43010e");
	rig_stop(&rig);
	EXPECT_EQ(PMURING_STATUS_DISTURBED, rig_record(stream, stream->tail - 1)->status);
	EXPECT_EQ(0x43010e, pmuvm("peek 1 0x187"));
	EXPECT_EQ(0, pmuvm("peek 1 0x188") & 1 << 22);
	pmuvm("poke 1 0x187 %llu", before);
}

TEST(the_firmwares_counter_is_worked_around_or_named)
{
	struct pmuring_stream info = { .nr_slots = RIG_EVENTS, .slots = (uintptr_t)stream->slots };
	__u64 theirs;

	open_full(&rig, 2, MS);
	pmuvm("firmware 1 0");
	theirs = pmuvm("peek 1 0x186");
	EXPECT_EQ(EBUSY, rig_start(&rig));
	EXPECT_EQ(PMURING_REASON_BUSY, rig.start.refusal.reason);
	EXPECT_EQ(1, rig.start.refusal.cpu);
	rig_close(&rig);

	open_full(&rig, 2, MS);
	rig.config.nr_events--;
	ASSERT_EQ(0, rig_start(&rig));
	ASSERT_EQ(0, rig_call(&rig, PMURING_IOC_GET_STREAM, &info));
	for (__u32 i = 0; i < info.nr_slots; i++)
		EXPECT_NE(0, stream->slots[i].counter);
	EXPECT_EQ(theirs, pmuvm("peek 1 0x186"));
	rig_stop(&rig);
	EXPECT_EQ(0, stream->status);
	pmuvm("calm");
}

int main(int argc, char **argv)
{
	if (!pmuvm_present())
		ksft_exit_skip("needs the emulated machine\n");
	return test_harness_run(argc, argv);
}
