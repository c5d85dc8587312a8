// SPDX-License-Identifier: GPL-2.0
/*
 * What the calls accept and refuse, and what the mappings allow.
 * run: pmu -m snbep -c 4 -s 2
 * run-debug: vm -m snbep -c 2
 */
#include "rig.h"

static struct rig rig, other;

/* A refusal must leave the sampler fit to be configured properly. */
#define EXPECT_REFUSED(change, error, why)                                  \
	do {                                                                \
		struct pmuring_config good = rig.config;                    \
		struct pmuring_event event = rig.events[0];                 \
		change;                                                     \
		EXPECT_EQ(error, rig_configure(&rig));                      \
		EXPECT_EQ(PMURING_REASON_##why, rig.config.refusal.reason); \
		rig.config = good;                                          \
		rig.events[0] = event;                                      \
	} while (0)

TEST(bad_configurations_are_refused_with_their_reason)
{
	char *before = rig_registers();

	rig_open(&rig, 1, MS);
	EXPECT_REFUSED(rig.config.flags = 1U << 31, EINVAL, ARGUMENT);
	EXPECT_REFUSED(rig.config.flags = PMURING_CONFIG_ON_EXEC, EINVAL, ARGUMENT);
	EXPECT_REFUSED(rig.config.nr_events = 0, EINVAL, ARGUMENT);
	EXPECT_REFUSED(rig.config.nr_events = PMURING_MAX_EVENTS + 1, EINVAL, ARGUMENT);
	EXPECT_REFUSED(rig.config.events = 8, EFAULT, NONE);
	EXPECT_REFUSED(rig.config.interval_ns = 0, EINVAL, ARGUMENT);
	EXPECT_REFUSED(rig.config.interval_ns = 1000, ERANGE, INTERVAL);
	EXPECT_REFUSED(rig.config.ring_records = 1000, EINVAL, ARGUMENT);
	EXPECT_REFUSED(rig.events[0].reserved = 1, EINVAL, ARGUMENT);
	EXPECT_REFUSED(rig.events[0].unit = 99, ENODEV, NO_UNIT);
	EXPECT_REFUSED(rig.events[0].box = 1, ENODEV, NO_BOX);
	EXPECT_REFUSED(rig.events[0].config |= 1 << 20, EINVAL, CONFIG_BITS);
	EXPECT_REFUSED(rig.events[0].config = INSTRUCTIONS, EINVAL, NO_PRIVILEGE);
	EXPECT_REFUSED((rig.events[0].flags = PMURING_EVENT_PRESET, rig.events[0].preset = -1),
		       EINVAL, PRESET);
	if (sysconf(_SC_NPROCESSORS_CONF) < 64) {
		EXPECT_REFUSED(rig.cpus = 1ULL << 63, ENXIO, CPU_OFFLINE);
		rig.cpus = 1;
	}
	EXPECT_EQ(0, rig_configure(&rig));
	rig_close(&rig);
	EXPECT_TRUE(rig_left_nothing(before));
}

TEST(calls_come_in_order)
{
	rig_open(&rig, 1, MS);
	EXPECT_EQ(EINVAL, rig_call(&rig, PMURING_IOC_START, &rig.start));
	EXPECT_EQ(MAP_FAILED, mmap(NULL, 4096, PROT_READ, MAP_SHARED, rig.fd, 0));
	ASSERT_EQ(0, rig_configure(&rig));
	EXPECT_EQ(EALREADY, rig_configure(&rig));
	EXPECT_EQ(EINVAL, rig_call(&rig, PMURING_IOC_STOP, NULL));
	ASSERT_EQ(0, rig_start(&rig));
	EXPECT_EQ(1, rig.streams[0].ring->head);
	EXPECT_EQ(EINVAL, rig_call(&rig, PMURING_IOC_FREEZE, NULL));
	EXPECT_EQ(ENOTTY, rig_call(&rig, PMURING_IOC_TRIGGER, NULL));
	rig_stop(&rig);
	EXPECT_EQ(0, rig_call(&rig, PMURING_IOC_STOP, NULL));
	EXPECT_EQ(EINVAL, rig_start(&rig));
	EXPECT_EQ(1, rig.streams[0].types[PMURING_RECORD_STOP]);
}

TEST(structures_may_grow)
{
	struct {
		struct pmuring_cpu cpu;
		__u32 newer;
	} longer = {};
	unsigned long call = _IOWR(PMURING_IOC_TYPE, _IOC_NR(PMURING_IOC_GET_CPU), longer);
	__u32 shorter[3] = { 0, 7, 7 };

	rig_open(&rig, 1, MS);
	EXPECT_EQ(0, rig_call(&rig, call, &longer));
	EXPECT_EQ(1, longer.cpu.online);
	longer.newer = 1;
	EXPECT_EQ(E2BIG, rig_call(&rig, call, &longer));
	EXPECT_EQ(0, rig_call(&rig, _IOWR(PMURING_IOC_TYPE, _IOC_NR(call), __u64), shorter));
	EXPECT_EQ(1, shorter[1]);
	EXPECT_EQ(7, shorter[2]);
}

/* Programs built before slots had kinds read the width and the kind as one __u32. */
TEST(a_total_keeps_its_width_in_32_bits)
{
	const struct pmuring_slot *slot = rig.streams[0].slots;
	struct pmuring_unit unit = {};
	__u32 words[10];

	rig_open(&rig, 1, MS);
	unit.index = rig.events[0].unit;
	ASSERT_EQ(0, rig_call(&rig, PMURING_IOC_GET_UNIT, &unit) || rig_configure(&rig));
	ASSERT_EQ(sizeof(words), sizeof(*slot));
	memcpy(words, slot, sizeof(words));
	EXPECT_EQ(slot->counter < PMURING_FIXED ? unit.width : unit.fixed_width, words[3]);
	EXPECT_EQ(PMURING_SLOT_TOTAL, slot->kind);
}

TEST(only_the_tail_is_writable)
{
	const struct rig_stream *stream = rig.streams;
	size_t bytes;

	rig_open(&rig, 1, MS);
	ASSERT_EQ(0, rig_configure(&rig));
	bytes = stream->info.ring_bytes;
	EXPECT_EQ(MAP_FAILED, mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, rig.fd, 0));
	EXPECT_EQ(MAP_FAILED, mmap(NULL, bytes, PROT_READ, MAP_PRIVATE, rig.fd, 0));
	EXPECT_EQ(MAP_FAILED, mmap(NULL, bytes + 4096, PROT_READ, MAP_SHARED, rig.fd, 0));
	EXPECT_EQ(-1, mprotect((void *)stream->ring, bytes, PROT_READ | PROT_WRITE));
	EXPECT_EQ(MAP_FAILED, mremap(stream->reader, 4096, 8192, MREMAP_MAYMOVE));
}

static bool zero_between(const void *start, const void *end)
{
	const char *byte = start;

	while (byte != end && !*byte)
		byte++;
	return byte == end;
}

/* Debian's kernels zero all memory that they hand out, so only the debug one can fail this. */
TEST(a_ring_holds_nothing_but_its_records)
{
	const size_t dirt = 16 << 20;

	/* The ring is then likely to be given these pages. */
	munmap(memset(mmap(NULL, dirt, PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 0xa5, dirt),
	       dirt);
	rig_open(&rig, 1, 1000 * MS);
	rig.config.marker_records = 1024;
	ASSERT_EQ(0, rig_start(&rig));
	rig_stop(&rig);
	ASSERT_EQ(2, rig.streams[0].ring->head);
	ASSERT_EQ(0, rig.streams[1].ring->head);

	for (const struct rig_stream *stream = rig.streams; stream->ring; stream++) {
		EXPECT_TRUE(zero_between(stream->ring->reserved, stream->ring->data));
		EXPECT_TRUE(zero_between(rig_record(stream, stream->ring->head),
					 (const char *)stream->ring + stream->info.ring_bytes));
		EXPECT_TRUE(
			zero_between(stream->reader + 1, (char *)stream->reader + getpagesize()));
	}
}

TEST(a_garbage_tail_costs_only_its_owner_records)
{
	struct rig_stream *stream = rig.streams;

	rig_open(&rig, 1, 100 * US);
	rig.config.ring_records = 16;
	ASSERT_EQ(0, rig_start(&rig));
	stream->reader->tail = 1ULL << 62;
	usleep(10000);
	EXPECT_GE(14, stream->ring->head);
	rig_stop(&rig);
	EXPECT_EQ(1, stream->types[PMURING_RECORD_STOP]);
	EXPECT_LT(80, stream->lost);
}

TEST(ring_memory_is_limited)
{
	struct pmuring_info info;

	rig_open(&rig, 0, MS);
	info = rig_info(rig.fd);
	EXPECT_GE((__u64)sysconf(_SC_PHYS_PAGES) * getpagesize() / 4, info.ring_bytes_limit);
	rig.config.ring_records = PMURING_MAX_RING_RECORDS;
	if (info.ring_bytes_limit / sysconf(_SC_NPROCESSORS_ONLN) > 40ULL * rig.config.ring_records)
		SKIP(return, "the largest rings fit");
	EXPECT_EQ(ENOMEM, rig_configure(&rig));
	EXPECT_EQ(PMURING_REASON_MEMORY, rig.config.refusal.reason);
	EXPECT_EQ(info.ring_bytes_limit, rig.config.refusal.value);
}

TEST(samplers_are_limited)
{
	for (int i = 0; i < PMURING_MAX_SAMPLERS; i++) {
		rig_open(&rig, 1, MS);
		rig.config.ring_records = 16;
		ASSERT_EQ(0, rig_configure(&rig));
	}
	rig_open(&rig, 1, MS);
	EXPECT_EQ(EUSERS, rig_configure(&rig));
}

TEST(samplers_share_the_machine_but_not_a_cpu)
{
	rig_open(&rig, 1, MS);
	rig_open(&other, 3, MS);
	ASSERT_EQ(0, rig_start(&rig));
	EXPECT_EQ(EBUSY, rig_start(&other));
	EXPECT_EQ(PMURING_REASON_OWNED, other.start.refusal.reason);
	EXPECT_EQ(0, other.start.refusal.cpu);
	EXPECT_EQ(getpid(), other.start.refusal.value);
	rig_close(&other);

	rig_open(&other, 2, MS);
	EXPECT_EQ(0, rig_start(&other));
	EXPECT_EQ(2, rig_info(rig.fd).reservations);
	rig_stop(&rig);
	EXPECT_EQ(1, rig_info(rig.fd).reservations);
	rig_stop(&other);
	EXPECT_EQ(0, rig.streams[0].status | other.streams[0].status);
	EXPECT_EQ(0, rig_call(&rig, PMURING_IOC_WAIT_FREE, NULL));
}

TEST(wait_free_sleeps_until_the_last_run_has_ended)
{
	rig_open(&rig, 1, MS);
	rig_open(&other, 2, MS);
	rig.config.duration_ns = 10 * MS;
	other.config.duration_ns = 100 * MS;
	ASSERT_EQ(0, rig_start(&other) || rig_start(&rig));
	EXPECT_EQ(0, rig_call(&rig, PMURING_IOC_WAIT_FREE, NULL));
	EXPECT_LE(other.start.t0_ns + 100 * MS, now_ns());
}

TEST_HARNESS_MAIN
