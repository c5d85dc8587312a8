// SPDX-License-Identifier: GPL-2.0
/*
 * The shortest intervals, and reads too slow for them. There is one CPU, since emulated ones
 * take turns on the one clock.
 * run: vm -m snbep
 */
#include <signal.h>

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
	EXPECT_EQ(20000, stream->tick);
	EXPECT_EQ(0, stream->lost);
	EXPECT_LT(1000, stream->samples);
	if (!pmuvm_timed())
		return;
	EXPECT_GE(5 * US, rig.config.interval_ns);
	EXPECT_GT(20, stream->missed);
}

/* Each sample takes 35 us of reads, so that the CPU's own tally tells how many there were. */
TEST(reads_that_turn_slow_leave_the_cpu_half_its_time)
{
	__u64 reads, elapsed_ns, slow = 0;

	rig_open_full(&rig, 1, RIG_SHORT_NS);
	ASSERT_EQ(0, rig_start(&rig));
	elapsed_ns = pmuvm_clock();
	pmuvm("slow core 5000");
	reads = pmuvm("count reads");
	EXPECT_LE(RIG_FAIR_SHARE, rig_share_left());
	reads = pmuvm("count reads") - reads;
	pmuvm("calm");
	elapsed_ns = pmuvm_clock() - elapsed_ns;
	rig_stop(&rig);

	for (__u64 i = 0; i < stream->tail; i++)
		slow += rig_record(stream, i)->read_ns >= 35 * US;
	/* Every reading became a record, and sampling went on at a quarter of the time or more. */
	EXPECT_LE(reads / 7, slow);
	EXPECT_GE(reads / 7 + (pmuvm_timed() ? 2 : 10), slow);
	EXPECT_LE(elapsed_ns / (pmuvm_timed() ? 4 : 10), slow * 35 * US);
	EXPECT_LT(pmuvm_timed() ? 400 : 100, stream->missed);
	EXPECT_EQ(0, stream->lost + stream->status);
}

/* Once a byte comes through @gate, works and yields in strict turns with its like. */
static pid_t fork_yielder(int gate, __u64 work_ns)
{
	pid_t child = fork();
	char byte;

	if (child)
		return child;
	if (read(gate, &byte, 1) != 1 ||
	    sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 1 }))
		_exit(1);
	for (;; sched_yield())
		workload_loop(work_ns / WORKLOAD_PASS);
}

/* The reads at a task's switches cannot be left out. Here they take 40%, so ticks get the rest. */
TEST(ticks_make_way_for_the_reads_at_a_tasks_switches)
{
	__u64 reads, elapsed_ns;
	pid_t other;
	int gate[2];

	if (!pmuvm_timed())
		SKIP(return, "it checks times");
	rig_open_full(&rig, 0, 30 * US);
	ASSERT_EQ(0, pipe(gate) || sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ 2 }));
	other = fork_yielder(gate[0], US);
	rig.config.flags = PMURING_CONFIG_TASK;
	rig.config.pid = fork_yielder(gate[0], 30 * US);
	ASSERT_EQ(0, rig_start(&rig));
	ASSERT_EQ(2, write(gate[1], "go", 2));
	pmuvm("slow core 2000");
	elapsed_ns = pmuvm_clock();
	reads = pmuvm("count reads");
	usleep(20000);
	reads = pmuvm("count reads") - reads;
	elapsed_ns = pmuvm_clock() - elapsed_ns;
	pmuvm("calm");
	kill((pid_t)rig.config.pid, SIGKILL);
	kill(other, SIGKILL);
	rig_stop(&rig);

	EXPECT_GE(52, 100 * reads * 2000 / elapsed_ns);
	EXPECT_LT(20, stream->types[PMURING_RECORD_SAMPLE]);
	EXPECT_EQ(0, stream->status);
}

TEST(so_do_all_counters_of_the_machine_at_their_shortest_interval)
{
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
		EXPECT_LT(10, stream[i].samples);
		EXPECT_EQ(0, stream[i].lost);
		EXPECT_LT(pmuvm_timed() ? 100 : 30, stream[i].missed);
		EXPECT_EQ(0, stream[i].status);
	}
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
