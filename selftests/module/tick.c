// SPDX-License-Identifier: GPL-2.0
/*
 * What a tick touches, and what it does when it is late, slow or lied to.
 * run: vm -m snbep -c 4 -s 2
 */
#include "rig.h"

static struct rig rig;
static struct rig_stream *const stream = rig.streams;

static __u64 reads_of_a_run(int ticks, __u64 *samples)
{
	__u64 reads;

	rig_open_full(&rig, 2, 100 * US);
	rig.config.duration_ns = ticks * rig.config.interval_ns;
	reads = pmuvm("count reads 1");
	if (rig_start(&rig))
		err(1, "start");
	rig_follow(&rig);
	*samples = stream->samples;
	rig_close(&rig);
	return pmuvm("count reads 1") - reads;
}

/* Whatever a run reads at its start and its end cancels out. */
TEST(a_tick_reads_each_counter_once)
{
	__u64 few, many, short_run = reads_of_a_run(100, &few);
	__u64 long_run = reads_of_a_run(600, &many);

	EXPECT_LT(few + 400, many);
	EXPECT_EQ(7 * (many - few), long_run - short_run);
}

TEST(a_tick_touches_nothing_else)
{
	__u64 others, ipis;

	rig_open_full(&rig, 2, 100 * US);
	ASSERT_EQ(0, rig_start(&rig));
	usleep(10000);
	others = pmuvm("count writes 1") + pmuvm("count control-reads 1");
	ipis = pmuvm("count ipis 1") + pmuvm("count self-ipis 1");
	usleep(50000);
	EXPECT_EQ(others, pmuvm("count writes 1") + pmuvm("count control-reads 1"));
	/* The rest of the kernel sends a few. */
	EXPECT_GT(ipis + 20, pmuvm("count ipis 1") + pmuvm("count self-ipis 1"));
	rig_stop(&rig);
	EXPECT_LT(500, stream->samples);
}

/* The seventh counter is read later than the first, by the same amount at the baseline too. */
TEST(equal_events_on_different_counters_agree)
{
	rig_open_full(&rig, 2, MS);
	rig.events[1].counters = 1ULL << (PMURING_FIXED + 1);
	rig.events[6].config = rig.events[1].config;
	rig.events[6].counters = 0xf;
	ASSERT_EQ(0, rig_start(&rig));
	usleep(5000);
	rig_stop(&rig);
	ASSERT_NE(stream->slots[1].counter, stream->slots[6].counter);
	EXPECT_LT(1000, stream->total[1]);
	EXPECT_EQ(stream->total[1], stream->total[6]);
}

TEST(a_duration_gives_exactly_its_ticks)
{
	rig_open_full(&rig, 6, 20 * US);
	rig.config.duration_ns = 10 * MS;
	ASSERT_EQ(0, rig_start(&rig));
	rig_follow(&rig);
	for (int i = 0; i < 2; i++) {
		EXPECT_LE(pmuvm_timed() ? 500 : 100, stream[i].samples);
		EXPECT_EQ(0, stream[i].lost);
		EXPECT_EQ(500, stream[i].tick);
		/* STOP repeats the last sample. */
		EXPECT_EQ(rig_record(&stream[i], stream[i].tail - 2)->time_ns,
			  rig_record(&stream[i], stream[i].tail - 1)->time_ns);
	}
	EXPECT_EQ(0, rig_info(rig.fd).reservations);
}

TEST(overloaded_cpus_keep_to_multiples_of_a_power_of_two)
{
	__u64 odd[2], samples[2];

	rig_open_full(&rig, 6, 20 * US);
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
	if (!pmuvm_timed())
		SKIP(return, "it checks times");
	for (int i = 0; i < 2; i++) {
		EXPECT_EQ(odd[i], stream[i].off_stride);
		EXPECT_LT(samples[i] + 100, stream[i].samples);
	}
}

TEST(a_long_stall_inside_the_reads_is_not_followed_by_as_long_a_rest)
{
	rig_open_full(&rig, 2, MS);
	rig.config.nr_events = 1;
	ASSERT_EQ(0, rig_start(&rig));
	pmuvm("slow core %llu", 500 * MS);
	usleep(2000);
	pmuvm("slow core 0");
	usleep(700000);
	rig_stop(&rig);
	EXPECT_LE(499, stream->missed);
	EXPECT_GE(600, stream->missed);
}

TEST(a_freeze_does_not_wait_for_a_stalled_cpu_to_reach_the_others)
{
	__u64 asked_ns;

	rig_open_full(&rig, 14, 100 * US);
	rig.config.flags = PMURING_CONFIG_OVERWRITE;
	ASSERT_EQ(0, rig_start(&rig));
	usleep(5000);
	pmuvm("stall 1 %llu", 20 * MS);
	asked_ns = now_ns();
	ASSERT_EQ(0, rig_call(&rig, PMURING_IOC_FREEZE, NULL));
	ASSERT_LT(asked_ns + 15 * MS, now_ns());
	rig_drain(&rig);
	for (int i = 1; i < 3; i++) {
		EXPECT_LT(asked_ns - 200 * US, stream[i].time_ns);
		EXPECT_GT(asked_ns + MS, stream[i].time_ns);
	}
}

TEST(a_counter_that_someone_zeroes_voids_one_record)
{
	rig_open_full(&rig, 2, MS);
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

	rig_open_full(&rig, 2, MS);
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
	EXPECT_EQ(21, stream->flagged);
	EXPECT_LT(60, stream->tail);
	for (__u64 i = good; i < stream->tail; i++)
		ASSERT_EQ(i <= 41 ? PMURING_STATUS_DISTURBED : 0, rig_record(stream, i)->status);
}

TEST(each_kind_of_control_register_is_checked)
{
	static const __u32 msrs[] = { 0x38f, 0x38d, 0x1a6 };

	for (size_t i = 0; i < ARRAY_SIZE(msrs); i++) {
		__u64 ours;

		rig_open(&rig, 2, MS);
		rig_add(&rig, "cpu", 0x01b7 | USER)->config1 = 0x10001;
		rig.config.check_ns = MS;
		ASSERT_EQ(0, rig_start(&rig));
		ours = pmuvm("peek 1 %u", msrs[i]);
		pmuvm("poke 1 %u 0", msrs[i]);
		usleep(3000);
		pmuvm("poke 1 %u %llu", msrs[i], ours);
		rig_stop(&rig);
		EXPECT_EQ(PMURING_STATUS_DISTURBED, stream->status);
		rig_close(&rig);
	}
}

TEST(what_another_tool_wrote_is_left_to_it)
{
	__u64 before = pmuvm("peek 1 0x187");

	rig_open_full(&rig, 2, MS);
	ASSERT_EQ(0, rig_start(&rig));
	pmuvm("poke 1 0x187 0x43010e");
	rig_stop(&rig);
	EXPECT_EQ(PMURING_STATUS_DISTURBED, rig_record(stream, stream->tail - 1)->status);
	EXPECT_EQ(0x43010e, pmuvm("peek 1 0x187"));
	EXPECT_EQ(0, pmuvm("peek 1 0x188") & 1 << 22);
	pmuvm("poke 1 0x187 %llu", before);
}

TEST(what_pcm_leaves_running_is_borrowed_but_a_live_profiler_is_not)
{
	__u64 control;

	rig_open_full(&rig, 2, MS);
	control = pmuvm("peek 1 0x38d");
	pmuvm("poke 1 0x38d 0x222");
	EXPECT_EQ(EBUSY, rig_start(&rig));
	pmuvm("poke 1 0x38d 0x333");
	EXPECT_EQ(0, rig_start(&rig));
	rig_stop(&rig);
	EXPECT_EQ(0, stream->status);
	EXPECT_EQ(0x333, pmuvm("peek 1 0x38d"));
	pmuvm("poke 1 0x38d %llu", control);
}

TEST(the_firmwares_counter_is_worked_around_or_named)
{
	struct pmuring_stream info = { .nr_slots = RIG_EVENTS, .slots = (uintptr_t)stream->slots };
	__u64 theirs;

	rig_open_full(&rig, 2, MS);
	pmuvm("firmware 1 0");
	theirs = pmuvm("peek 1 0x186");
	EXPECT_EQ(EBUSY, rig_start(&rig));
	EXPECT_EQ(PMURING_REASON_BUSY, rig.start.refusal.reason);
	EXPECT_EQ(1, rig.start.refusal.cpu);
	rig_close(&rig);

	rig_open_full(&rig, 2, MS);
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

TEST(cycles_move_off_the_firmwares_fixed_counter)
{
	struct pmuring_stream info = { .nr_slots = RIG_EVENTS, .slots = (uintptr_t)stream->slots };

	rig_open_full(&rig, 2, MS);
	rig.config.nr_events = 2;
	pmuvm("firmware 1 %d", PMURING_FIXED + 1);
	ASSERT_EQ(0, rig_start(&rig));
	ASSERT_EQ(0, rig_call(&rig, PMURING_IOC_GET_STREAM, &info));
	EXPECT_GT(PMURING_FIXED, stream->slots[1].counter);
	usleep(3000);
	rig_stop(&rig);
	EXPECT_EQ(0, stream->status);
	EXPECT_LT(1000, stream->total[1]);
	pmuvm("calm");
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
