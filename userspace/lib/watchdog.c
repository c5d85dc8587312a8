// SPDX-License-Identifier: MIT
/*
 * The watchdog is a perf event on every CPU. Turned on while a sampler keeps perf off
 * the counters, its sysctl reads 1 but it never runs, and nothing retries. So the one who
 * paused it cannot simply put it back: another run may be going, and after SIGKILL nobody
 * is left to try. A guard does it instead, from a session of its own.
 */
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/ioctl.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "system.h"
#include "watchdog.h"

#define SYSCTL "/proc/sys/kernel/nmi_watchdog"
#define RECHECK_MS 50

/* The guard's only descriptors. */
enum {
	GUARD_LEASH,
	GUARD_DEVICE,
	GUARD_SYSCTL,
	GUARD_NR_FDS
};

bool pmr_watchdog_on(void)
{
	char value[8];

	return pmr_file_line(SYSCTL, value, sizeof(value)) && *value != '0';
}

bool pmr_watchdog_ours_to_pause(void)
{
	return !faccessat(AT_FDCWD, SYSCTL, W_OK, AT_EACCESS);
}

static bool sysctl_set(int fd, bool on)
{
	return pwrite(fd, on ? "1" : "0", 1, 0) == 1;
}

static struct pmuring_info info_get(int device)
{
	struct pmuring_info info = {};

	ioctl(device, PMURING_IOC_GET_INFO, &info);
	return info;
}

static void guard_restore(void)
{
	for (;;) {
		struct pmuring_info before;

		TEMP_FAILURE_RETRY(ioctl(GUARD_DEVICE, PMURING_IOC_WAIT_FREE));
		before = info_get(GUARD_DEVICE);
		if (before.reservations)
			continue;
		/* Someone may have turned it on too early, and only a change starts it. */
		sysctl_set(GUARD_SYSCTL, false);
		sysctl_set(GUARD_SYSCTL, true);
		if (info_get(GUARD_DEVICE).reservation_epoch == before.reservation_epoch)
			return;
		/* A run slipped in, and some CPUs' events may have failed: begin again. */
		sysctl_set(GUARD_SYSCTL, false);
	}
}

/* The caller may have threads, so only async-signal-safe calls follow the fork. */
static void __attribute__((noreturn)) guard_main(int fds[GUARD_NR_FDS])
{
	char byte = 0;

	for (int i = 0; i < GUARD_NR_FDS; i++)
		fds[i] = fcntl(fds[i], F_DUPFD, GUARD_NR_FDS);
	for (int i = 0; i < GUARD_NR_FDS; i++)
		if (dup2(fds[i], i) < 0)
			_exit(1);
	/* Above all the sampler's, which would keep the run alive. */
	closefrom(GUARD_NR_FDS);
	prctl(PR_SET_NAME, "pmuring-guard");
	if (setsid() < 0 || chdir("/") || send(GUARD_LEASH, &byte, 1, MSG_NOSIGNAL) != 1)
		_exit(1);

	TEMP_FAILURE_RETRY(recv(GUARD_LEASH, &byte, 1, 0));
	guard_restore();
	/* Before the leash, so that rmmod works as soon as the tool has ended. */
	close(GUARD_DEVICE);
	_exit(0);
}

/* Forks twice, which leaves the caller no child to reap. The guard blocks every signal. */
static void guard_spawn(int fds[GUARD_NR_FDS])
{
	sigset_t all, old;
	pid_t middle;

	sigfillset(&all);
	pthread_sigmask(SIG_SETMASK, &all, &old);
	middle = fork();
	if (!middle) {
		if (!fork())
			guard_main(fds);
		_exit(0);
	}
	if (middle > 0)
		waitpid(middle, NULL, 0);
	pthread_sigmask(SIG_SETMASK, &old, NULL);
}

/* Returns the leash once the guard is out of reach of a signal to our process group, or -1. */
static int guard_start(int sysctl)
{
	int device = open(PMURING_DEVICE, O_RDWR | O_CLOEXEC);
	int leash[2];
	char byte;

	if (device < 0)
		return -1;
	if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, leash)) {
		close(device);
		return -1;
	}
	guard_spawn((int[]){ leash[1], device, sysctl });
	close(leash[1]);
	close(device);
	if (TEMP_FAILURE_RETRY(recv(leash[0], &byte, 1, 0)) == 1)
		return leash[0];
	close(leash[0]);
	errno = EAGAIN;
	return -1;
}

int pmr_watchdog_pause(int *guard, struct pmr_error *error)
{
	int sysctl = open(SYSCTL, O_WRONLY | O_CLOEXEC);
	int ret = 0;

	if (sysctl >= 0 && *guard < 0)
		*guard = guard_start(sysctl);
	if (sysctl < 0 || *guard < 0 || !sysctl_set(sysctl, false))
		ret = pmr_fail(
			error, EBUSY,
			"the NMI watchdog holds the core counters, and pausing it failed (%m): run " PMR_WATCHDOG_CURE);
	if (sysctl >= 0)
		close(sysctl);
	return ret;
}

bool pmr_watchdog_resume(int *guard, int device)
{
	struct pollfd leash = { *guard, POLLIN };
	bool done = false;

	/* Unlike close(), this gets through when a forked child still has the leash. */
	shutdown(*guard, SHUT_WR);
	while (!done && !info_get(device).reservations)
		done = poll(&leash, 1, RECHECK_MS) > 0;
	close(*guard);
	*guard = -1;
	return done;
}
