// SPDX-License-Identifier: GPL-2.0
/*
 * A mapped ring is ordinary memory, so any system call takes it as a buffer, also one that pins it.
 * run: vm -m snbep -c 4 -s 2
 * run-debug: vm -m snbep -c 2
 */
#include <sys/mount.h>
#include <sys/stat.h>
#include <sys/uio.h>

#include "rig.h"

#define BYTES 16384

static struct rig rig;
static char copy[BYTES];

/* Returns the start of a ring that holds at least BYTES of records. */
static const void *ring_fill(void)
{
	rig_open(&rig, 1, 100 * US);
	rig.config.duration_ns = 50 * MS;
	if (rig_start(&rig))
		errx(1, "the run was refused");
	rig_follow(&rig);
	return rig.streams[0].ring;
}

/* That is 9p, which lends the caller's pages to its transport. */
TEST(a_ring_can_be_written_to_a_network_file_system)
{
	const void *ring = ring_fill();
	int fd = openat(open(getenv("SCRATCH"), O_PATH), "ring", O_RDWR | O_CREAT | O_DIRECT, 0600);

	ASSERT_EQ(BYTES, write(fd, ring, BYTES));
	ASSERT_EQ(BYTES, pread(fd, copy, BYTES, 0));
	EXPECT_EQ(0, memcmp(copy, ring, BYTES));
}

TEST(pinning_gives_no_way_to_write_to_it)
{
	const void *ring = ring_fill();
	int memory = open("/proc/self/mem", O_RDWR);

	ASSERT_EQ(BYTES, pread(memory, copy, BYTES, (off_t)ring));
	EXPECT_EQ(0, memcmp(copy, ring, BYTES));
	EXPECT_EQ(-1, pwrite(memory, copy, BYTES, (off_t)ring));
}

static long cgroup_bytes(void)
{
	char text[32] = "";
	int fd = open("cgroup/ring/memory.current", O_RDONLY);

	if (read(fd, text, sizeof(text) - 1) <= 0)
		err(1, "memory.current");
	close(fd);
	return strtol(text, NULL, 10);
}

TEST(pinned_pages_outlive_the_sampler_and_the_charge_ends_with_them)
{
	static char expected[BYTES];
	struct iovec ring = { .iov_len = BYTES };
	int ends[2];

	ASSERT_EQ(0, unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
	ASSERT_EQ(0, mkdir("cgroup", 0700) || mount("test", "cgroup", "cgroup2", 0, NULL));
	ASSERT_TRUE(write_text("cgroup/cgroup.subtree_control", "+memory"));
	ASSERT_EQ(0, mkdir("cgroup/ring", 0700) || pipe(ends));
	ASSERT_TRUE(write_text("cgroup/ring/cgroup.procs", "0"));

	rig_open(&rig, 1, 100 * US);
	rig.config.ring_records = 1 << 18; /* 10 MiB */
	rig.config.duration_ns = 50 * MS;
	ASSERT_EQ(0, rig_start(&rig));
	rig_follow(&rig);
	EXPECT_GE(cgroup_bytes(), 10 << 20);

	ring.iov_base = (void *)rig.streams[0].ring;
	memcpy(expected, ring.iov_base, BYTES);
	EXPECT_EQ(BYTES, vmsplice(ends[1], &ring, 1, 0));
	close(ends[1]);
	rig_close(&rig);
	EXPECT_EQ(BYTES, read(ends[0], copy, BYTES));
	EXPECT_EQ(0, memcmp(copy, expected, BYTES));
	EXPECT_LT(cgroup_bytes(), 3 << 20);

	EXPECT_TRUE(write_text("cgroup/cgroup.procs", "0"));
	EXPECT_EQ(0, rmdir("cgroup/ring"));
}

TEST_HARNESS_MAIN
