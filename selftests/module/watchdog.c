// SPDX-License-Identifier: GPL-2.0
/*
 * Pausing the NMI watchdog through the bare ABI, and who may.
 * run: vm -m snbep -c 4 -s 2
 * run-debug: vm -m snbep -c 2
 */
#include <signal.h>

#include "rig.h"

#define SYSCTL "/proc/sys/kernel/nmi_watchdog"
#define NOBODY 65534

static struct rig rig, other;

static bool reads_on(void)
{
	int fd = open(SYSCTL, O_RDONLY);
	char digit = 0;

	if (read(fd, &digit, 1) != 1)
		err(1, SYSCTL);
	close(fd);
	return digit == '1';
}

/* It counts cycles on fixed counter 1, in both modes and with the interrupt. */
static bool runs(void)
{
	for (int cpu = 0; cpu < sysconf(_SC_NPROCESSORS_ONLN); cpu++)
		if (pmuvm("peek %d 0x38d", cpu) != 0xb0)
			return false;
	return reads_on();
}

static int pause_through(const struct rig *caller, const char *path, int mode)
{
	struct pmuring_pause pause = { open(path, mode) };
	int error = rig_call(caller, PMURING_IOC_PAUSE_WATCHDOG, &pause);

	close(pause.sysctl_fd);
	return error;
}

FIXTURE(watchdog)
{
	char unused;
};

FIXTURE_SETUP(watchdog)
{
	rig_open(&other, 2, MS);
	rig_open(&rig, 1, MS);
	if (!write_text(SYSCTL, "1"))
		SKIP(return, "this kernel has no NMI watchdog on the PMU");
	ASSERT_TRUE(runs());
}

FIXTURE_TEARDOWN(watchdog)
{
}

TEST_F(watchdog, a_pause_ends_with_its_run)
{
	rig.config.duration_ns = 5 * MS;
	EXPECT_EQ(EBUSY, rig_start(&rig));
	ASSERT_EQ(0, pause_through(&rig, SYSCTL, O_RDWR));
	EXPECT_FALSE(reads_on());
	ASSERT_EQ(0, rig_start(&rig));
	usleep(100000);
	EXPECT_TRUE(runs());
}

TEST_F(watchdog, it_waits_for_every_pause_and_every_run)
{
	ASSERT_EQ(0, pause_through(&rig, SYSCTL, O_RDWR));
	ASSERT_EQ(0, pause_through(&rig, SYSCTL, O_RDWR));
	ASSERT_EQ(0, pause_through(&other, SYSCTL, O_RDWR));
	ASSERT_EQ(0, rig_call(&other, PMURING_IOC_RESUME_WATCHDOG, NULL));
	EXPECT_FALSE(reads_on());
	ASSERT_EQ(0, rig_start(&other));
	rig_close(&rig);
	EXPECT_FALSE(reads_on());
	rig_stop(&other);
	EXPECT_TRUE(runs());
}

TEST_F(watchdog, a_child_does_not_prolong_a_pause)
{
	pid_t child;

	ASSERT_EQ(0, pause_through(&rig, SYSCTL, O_RDWR));
	child = fork();
	if (!child)
		_exit(pause());
	rig_close(&rig);
	EXPECT_TRUE(runs());
	kill(child, SIGKILL);
}

TEST_F(watchdog, only_its_own_sysctl_open_for_writing_will_do)
{
	close(creat("nmi_watchdog", 0600));
	ASSERT_TRUE(write_text("nmi_watchdog", "1"));
	EXPECT_EQ(EBADF, pause_through(&rig, "nmi_watchdog", O_RDWR));
	EXPECT_EQ(EBADF, pause_through(&rig, "/proc/sys/kernel/watchdog", O_RDWR));
	EXPECT_EQ(EBADF, pause_through(&rig, SYSCTL, O_RDONLY));
	EXPECT_EQ(EBADF, pause_through(&rig, "absent", O_RDWR));
	EXPECT_TRUE(runs());
}

TEST_F(watchdog, a_user_cannot_pause_it_with_roots_descriptor)
{
	struct pmuring_pause pause = { open(SYSCTL, O_RDWR) };

	ASSERT_EQ(0, setgid(NOBODY) || setuid(NOBODY));
	EXPECT_EQ(EPERM, rig_call(&rig, PMURING_IOC_PAUSE_WATCHDOG, &pause));
	EXPECT_TRUE(runs());
}

TEST_F(watchdog, it_comes_back_for_a_caller_that_has_given_up_root)
{
	ASSERT_EQ(0, pause_through(&rig, SYSCTL, O_RDWR));
	ASSERT_EQ(0, rig_start(&rig));
	ASSERT_EQ(0, setuid(NOBODY));
	rig_close(&rig);
	EXPECT_TRUE(runs());
}

TEST_F(watchdog, one_that_was_off_is_never_turned_on)
{
	ASSERT_TRUE(write_text(SYSCTL, "0"));
	ASSERT_EQ(0, pause_through(&rig, SYSCTL, O_RDWR));
	ASSERT_EQ(0, rig_start(&rig));
	rig_stop(&rig);
	EXPECT_FALSE(reads_on());
}

TEST_F(watchdog, a_program_may_work_the_sysctl_by_hand)
{
	ASSERT_TRUE(write_text(SYSCTL, "0"));
	ASSERT_EQ(0, rig_start(&rig));
	rig_stop(&rig);
	ASSERT_EQ(0, rig_call(&rig, PMURING_IOC_WAIT_FREE, NULL));
	ASSERT_TRUE(write_text(SYSCTL, "1"));
	EXPECT_TRUE(runs());
}

TEST_F(watchdog, one_that_is_turned_on_during_a_users_run_starts_after_it)
{
	ASSERT_TRUE(write_text(SYSCTL, "0"));
	ASSERT_EQ(0, rig_start(&rig));
	ASSERT_TRUE(write_text(SYSCTL, "1"));
	ASSERT_FALSE(runs());
	ASSERT_EQ(0, setuid(NOBODY));
	rig_close(&rig);
	EXPECT_TRUE(runs());
}

int main(int argc, char **argv)
{
	return rig_model_main(argc, argv);
}
