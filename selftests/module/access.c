// SPDX-License-Identifier: GPL-2.0
/*
 * Who may open the device, and who pays for the rings.
 * run: pmu -m snbep -c 4 -s 2
 */
#include <grp.h>
#include <linux/capability.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/syscall.h>

#include "rig.h"

#define USER_ID 54321
#define GROUP_ID 54322

static int try_open(const char *path)
{
	return open(path, O_RDWR | O_CLOEXEC) < 0 ? errno : 0;
}

static int keep_only(__u64 capabilities)
{
	struct __user_cap_header_struct header = { .version = _LINUX_CAPABILITY_VERSION_3 };
	__u32 low = capabilities, high = capabilities >> 32;
	struct __user_cap_data_struct data[2] = { { low, low }, { high, high } };

	return (int)syscall(SYS_capset, &header, data);
}

static int become_user(int nr_groups)
{
	gid_t group = GROUP_ID;

	return setgroups(nr_groups, &group) || setgid(USER_ID) || setuid(USER_ID);
}

/* Returns the errno of an open by a child with that many groups. The node is the group's meanwhile. */
static int open_with_node_given_to_group(const char *path, int nr_groups, int namespaces)
{
	struct stat node;
	int status;

	if (stat(path, &node) || chown(path, 0, GROUP_ID))
		err(1, "%s", path);
	if (!fork())
		_exit(become_user(nr_groups) || unshare(namespaces) ? EOPNOTSUPP : try_open(path));
	if (wait(&status) < 0 || !WIFEXITED(status) || chown(path, node.st_uid, node.st_gid))
		err(1, "%s", path);
	return WEXITSTATUS(status);
}

TEST(an_ordinary_user_is_refused)
{
	ASSERT_EQ(0, become_user(1));
	EXPECT_EQ(EACCES, try_open(PMURING_DEVICE));
}

TEST(root_without_capabilities_is_refused)
{
	ASSERT_EQ(0, keep_only(0));
	EXPECT_EQ(EACCES, try_open(PMURING_DEVICE));
}

TEST(a_user_namespace_gains_nothing)
{
	int error = open_with_node_given_to_group(PMURING_DEVICE, 0, CLONE_NEWUSER);

	if (error == EOPNOTSUPP)
		SKIP(return, "ordinary users get no namespace here");
	EXPECT_EQ(EACCES, error);
}

TEST(cap_perfmon_is_enough)
{
	ASSERT_EQ(0, prctl(PR_SET_KEEPCAPS, 1));
	ASSERT_EQ(0, become_user(0));
	ASSERT_EQ(0, keep_only(1ULL << CAP_PERFMON));
	EXPECT_EQ(0, try_open(PMURING_DEVICE));
}

TEST(the_nodes_group_is_enough)
{
	EXPECT_EQ(0, open_with_node_given_to_group(PMURING_DEVICE, 1, 0));
}

TEST(the_group_of_a_node_that_was_made_elsewhere_is_not)
{
	struct stat node;

	ASSERT_EQ(0, stat(PMURING_DEVICE, &node));
	ASSERT_EQ(0, unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
	ASSERT_EQ(0, mount("test", "/dev", "tmpfs", 0, NULL));
	ASSERT_EQ(0, mknod(PMURING_DEVICE, S_IFCHR, node.st_rdev) || chmod(PMURING_DEVICE, 0666));
	EXPECT_EQ(EACCES, open_with_node_given_to_group(PMURING_DEVICE, 1, 0));
	EXPECT_EQ(0, try_open(PMURING_DEVICE));
}

TEST(rings_are_charged_to_the_callers_cgroup)
{
	static struct rig rig;

	if (!pmuvm_present())
		SKIP(return, "needs the emulated machine");
	ASSERT_EQ(0, unshare(CLONE_NEWNS) || mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL));
	ASSERT_EQ(0, mkdir("cgroup", 0700) || mount("test", "cgroup", "cgroup2", 0, NULL));
	ASSERT_TRUE(write_text("cgroup/cgroup.subtree_control", "+memory"));
	ASSERT_EQ(0, mkdir("cgroup/small", 0700));
	ASSERT_TRUE(write_text("cgroup/small/memory.max", "8M"));
	ASSERT_TRUE(write_text("cgroup/small/cgroup.procs", "0"));

	rig_open(&rig, 1, MS);
	rig.config.ring_records = 1 << 18; /* 10 MiB */
	EXPECT_EQ(ENOMEM, rig_configure(&rig));
	rig.config.ring_records = 1 << 16;
	EXPECT_EQ(0, rig_configure(&rig));

	EXPECT_TRUE(write_text("cgroup/cgroup.procs", "0"));
	EXPECT_EQ(0, rmdir("cgroup/small"));
}

TEST_HARNESS_MAIN
