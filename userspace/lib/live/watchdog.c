// SPDX-License-Identifier: MIT
/*
 * This file reads the watchdog's sysctl, and asks the module for a pause. The module turns the
 * watchdog on again however this process ends.
 */
#include <fcntl.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/system.h"
#include "watchdog.h"

#define SYSCTL "/proc/sys/kernel/nmi_watchdog"

bool pmr_nmi_watchdog_on(void)
{
	char value[8];

	return pmr_file_line(SYSCTL, value, sizeof(value)) && *value != '0';
}

bool pmr_nmi_watchdog_may_pause(void)
{
	return !faccessat(AT_FDCWD, SYSCTL, W_OK, AT_EACCESS);
}

int pmr_nmi_watchdog_pause(int device, struct pmr_error *error)
{
	const struct pmuring_pause pause = { .sysctl_fd = open(SYSCTL, O_RDWR | O_CLOEXEC) };
	int ret = 0;

	if (pause.sysctl_fd < 0 || ioctl(device, PMURING_IOC_PAUSE_WATCHDOG, &pause))
		ret = pmr_fail(
			error, EBUSY,
			"the NMI watchdog holds the core counters, and pausing it failed (%m): run " PMR_WATCHDOG_CURE);
	if (pause.sysctl_fd >= 0)
		close(pause.sysctl_fd);
	return ret;
}
