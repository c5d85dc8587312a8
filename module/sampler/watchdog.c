// SPDX-License-Identifier: GPL-2.0
/*
 * Pausing the NMI watchdog, and starting it again.
 *
 * The watchdog is a perf event on every CPU, so it must be off before a run can take the core
 * counters. If it is turned on during a run, its sysctl reads 1 but its events fail, and the
 * kernel never retries. No process can put either case right, because any process can be killed.
 * The module does, once the last run has ended and nobody asks for a pause.
 *
 * The kernel exports no call for this, so it goes through the sysctl. The watchdog is turned off
 * through the caller's own descriptor and with the caller's rights. It is turned on through a
 * private mount of procfs, which outlasts the caller's namespaces, and only if it was paused here
 * or already reads 1.
 */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/file.h>

#include "backend/claim.h"
#include "compat.h"
#include "sampler/watchdog.h"

#define PMR_WATCHDOG_NAME "nmi_watchdog"

static struct vfsmount *pmr_procfs;
static struct file *pmr_sysctl; /* This is NULL if the kernel has no watchdog. */

static DEFINE_MUTEX(pmr_watchdog_mutex);
static unsigned int pmr_nr_pauses; /* This many samplers ask for a pause. */
static bool pmr_paused; /* It was on, and was turned off here. */

/* Returns 1, 0 or an errno. */
static int pmr_sysctl_read(struct file *file)
{
	loff_t position = 0;
	char digit;
	ssize_t length = kernel_read(file, &digit, 1, &position);

	return length == 1 ? digit == '1' : length ?: -EIO;
}

static int pmr_sysctl_write(struct file *file, bool on)
{
	loff_t position = 0;

	return min_t(ssize_t, kernel_write(file, on ? "1" : "0", 1, &position), 0);
}

/* A sysctl checks the rights of whoever uses it, and a worker has those of the kernel. */
static int pmr_call_as_kernel(long (*function)(void *))
{
	return work_on_cpu(WORK_CPU_UNBOUND, function, NULL);
}

/* Only a change of the sysctl's value starts the watchdog, so it is turned off first. */
static long pmr_watchdog_restart(void *unused)
{
	int on = pmr_paused ? 1 : pmr_sysctl_read(pmr_sysctl);

	if (on <= 0)
		return on;
	return pmr_sysctl_write(pmr_sysctl, false) ?: pmr_sysctl_write(pmr_sysctl, true);
}

/* The other kind of watchdog has each CPU watch its neighbour, and is in no run's way. */
static bool pmr_watchdog_uses_perf(void)
{
	return IS_ENABLED(CONFIG_HARDLOCKUP_DETECTOR_PERF) && pmr_sysctl;
}

/* A watchdog that was turned on while perf was locked out needs a restart too. */
static bool pmr_watchdog_is_due(void)
{
	bool due;

	if (pmr_nr_pauses || !(pmr_paused || (pmr_perf_was_blocked && pmr_watchdog_uses_perf())))
		return false;
	pmr_lock();
	due = !pmr_reservations;
	pmr_unlock();
	return due;
}

void pmr_watchdog_lock(void)
{
	mutex_lock(&pmr_watchdog_mutex);
}

void pmr_watchdog_unlock(void)
{
	if (pmr_watchdog_is_due()) {
		int err = pmr_call_as_kernel(pmr_watchdog_restart);

		if (err)
			pr_warn_ratelimited("cannot start the NMI watchdog again: error %d\n", err);
		pmr_paused = false;
		pmr_perf_was_blocked = false;
	}
	mutex_unlock(&pmr_watchdog_mutex);
}

u32 pmr_watchdog_flags(void)
{
	u32 flags = pmr_watchdog_uses_perf() ? PMURING_WATCHDOG_PRESENT : 0;

	pmr_watchdog_lock();
	if (pmr_paused)
		flags |= PMURING_WATCHDOG_PAUSED;
	pmr_watchdog_unlock();
	return flags;
}

/* All sysctls have the same operations, and no two of them have this name. */
static bool pmr_watchdog_is_sysctl(const struct file *file)
{
	return file->f_op == pmr_sysctl->f_op &&
	       !strcmp(file->f_path.dentry->d_name.name, PMR_WATCHDOG_NAME);
}

static int pmr_watchdog_turn_off(struct file *file)
{
	int on, err;

	if (!pmr_watchdog_is_sysctl(file) || !(file->f_mode & FMODE_READ) ||
	    !(file->f_mode & FMODE_WRITE))
		return -EBADF;
	on = pmr_sysctl_read(file);
	if (on <= 0)
		return on;
	err = pmr_sysctl_write(file, false);
	if (!err)
		pmr_paused = true;
	return err;
}

int pmr_watchdog_pause(struct pmr_sampler *sampler, int fd)
{
	struct file *file;
	int err;

	if (!pmr_sysctl)
		return -ENODEV;
	file = fget(fd);
	if (!file)
		return -EBADF;

	pmr_watchdog_lock();
	err = pmr_watchdog_turn_off(file);
	if (!err && !sampler->pauses_watchdog) {
		sampler->pauses_watchdog = true;
		pmr_nr_pauses++;
	}
	pmr_watchdog_unlock();
	fput(file);
	return err;
}

void pmr_watchdog_resume(struct pmr_sampler *sampler)
{
	pmr_watchdog_lock();
	pmr_nr_pauses -= sampler->pauses_watchdog;
	sampler->pauses_watchdog = false;
	pmr_watchdog_unlock();
}

static long pmr_watchdog_open(void *unused)
{
	struct file_system_type *type = get_fs_type("proc");
	struct file *file;

	if (!type)
		return -ENOENT;
	pmr_procfs = kern_mount(type);
	if (IS_ERR(pmr_procfs))
		return PTR_ERR(pmr_procfs);
	file = file_open_root_mnt(pmr_procfs, "sys/kernel/" PMR_WATCHDOG_NAME, O_RDWR, 0);
	if (IS_ERR(file)) {
		kern_unmount(pmr_procfs);
		return PTR_ERR(file);
	}
	pmr_sysctl = file;
	return 0;
}

int pmr_watchdog_init(void)
{
	int err = pmr_call_as_kernel(pmr_watchdog_open);

	/* A kernel without a watchdog has no such sysctl, or a read-only one. */
	return err == -ENOENT || err == -EACCES ? 0 : err;
}

void pmr_watchdog_uninit(void)
{
	if (!pmr_sysctl)
		return;
	fput(pmr_sysctl);
	kern_unmount(pmr_procfs);
}
