// SPDX-License-Identifier: MIT
/* This file opens the device, or says why it cannot and how to mend that. */
#include <fcntl.h>
#include <grp.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/system.h"
#include "device.h"

static bool device_absent(int errnum)
{
	return errnum == ENOENT || errnum == ENODEV || errnum == ENXIO;
}

/* It leaves errno as it was. */
static bool locked_down(void)
{
	int errnum = errno;
	char modes[128];
	bool locked = pmr_file_line("/sys/kernel/security/lockdown", modes, sizeof(modes)) &&
		      strstr(modes, "[confidentiality]");

	errno = errnum;
	return locked;
}

static int device_denied(struct pmr_error *error)
{
	struct group entry, *group = NULL;
	char buffer[4096];
	struct stat node;

	if (!stat(PMURING_DEVICE, &node) && node.st_gid)
		getgrgid_r(node.st_gid, &entry, buffer, sizeof(buffer), &group);
	if (group)
		return pmr_fail(
			error, EACCES,
			"no permission to use %s: run as root, or join its group with 'sudo usermod -aG %s $USER' and log in again",
			PMURING_DEVICE, group->gr_name);
	return pmr_fail(
		error, EACCES,
		"no permission to use %s: run as root outside any user namespace, or have the device given to a group of yours with 'sudo chgrp GROUP %s'",
		PMURING_DEVICE, PMURING_DEVICE);
}

/* @modprobe is what modprobe said, if it was tried and failed. */
static int device_missing(const char *modprobe, struct pmr_error *error)
{
	if (!access("/sys/module/pmuring", F_OK))
		return pmr_fail(
			error, ENODEV,
			"the module is loaded but %s is missing: in a container, pass the device in",
			PMURING_DEVICE);
	if (*modprobe)
		return pmr_fail(
			error, ENODEV,
			"the pmuring module is not loaded, and loading it failed (%s): mend the build or signature as 'pmuring doctor' shows",
			modprobe);
	return pmr_fail(
		error, ENODEV,
		"the pmuring module is not loaded: run 'sudo modprobe pmuring', or 'sudo insmod pmuring.ko' where it was built");
}

/* Runs modprobe to its end, and keeps the first line that it wrote in the zeroed @line. */
static void modprobe_run(char *line, size_t size)
{
	static char *const argv[] = { "/sbin/modprobe", "pmuring", NULL };
	static char *const environment[] = { "PATH=/usr/sbin:/usr/bin:/sbin:/bin", NULL };
	int output = memfd_create("modprobe", MFD_CLOEXEC);
	posix_spawn_file_actions_t actions;
	pid_t pid;

	if (output < 0)
		return;
	posix_spawn_file_actions_init(&actions);
	posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
	posix_spawn_file_actions_adddup2(&actions, output, STDERR_FILENO);
	if (!posix_spawn(&pid, argv[0], &actions, NULL, argv, environment))
		TEMP_FAILURE_RETRY(waitpid(pid, NULL, 0));
	posix_spawn_file_actions_destroy(&actions);
	if (pread(output, line, size - 1, 0) > 0)
		line[strcspn(line, "\n")] = '\0';
	close(output);
}

int pmr_module_open(bool load, struct pmr_error *error)
{
	int device = open(PMURING_DEVICE, O_RDWR | O_CLOEXEC);
	char said[256] = "";

	if (device < 0 && device_absent(errno) && load && !geteuid()) {
		modprobe_run(said, sizeof(said));
		device = open(PMURING_DEVICE, O_RDWR | O_CLOEXEC);
	}
	if (device >= 0)
		return device;
	if (device_absent(errno))
		return device_missing(said, error);
	if (errno == EPERM && locked_down())
		return pmr_fail(
			error, EPERM,
			"the kernel is locked down for confidentiality, which forbids sampling: boot with lockdown=integrity");
	if (errno == EACCES || errno == EPERM)
		return device_denied(error);
	return pmr_fail(error, errno, "cannot open %s: %m", PMURING_DEVICE);
}
