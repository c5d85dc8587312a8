// SPDX-License-Identifier: MIT
/* This file checks that the NMI watchdog does what its sysctl says, and pauses it. */
#include <sys/ioctl.h>

#include "watchdog.h"

static unsigned int enabled_counters(const struct pmuring *machine)
{
	const struct pmuring_cpu *cpu;
	unsigned int count = 0;

	for (unsigned int i = 0; (cpu = pmuring_get_cpu(machine, i)); i++) {
		struct pmuring_probe probe = { .cpu = i };

		if (cpu->online && !ioctl(pmuring_device_fd(machine), PMURING_IOC_PROBE, &probe))
			count += __builtin_popcountll(probe.enabled);
	}
	return count;
}

/* A watchdog that runs has a counter on, and the pause turns that counter off. */
static bool pause_try(struct pmuring *machine)
{
	unsigned int before = enabled_counters(machine);
	bool paused = !pmuring_pause_watchdog(machine);
	bool stalled = paused ? enabled_counters(machine) == before : !before;

	if (stalled)
		doctor_say(
			RESULT_FAIL, "watchdog",
			"kernel.nmi_watchdog reads 1, but it does not run: %s; if that does not help, check kernel.watchdog_thresh and kernel.watchdog_cpumask",
			paused ? "these tests restart it, so run them again" :
				 "run 'sudo sysctl kernel.nmi_watchdog=0 kernel.nmi_watchdog=1'");
	else if (paused)
		doctor_say(RESULT_OK, "watchdog", "on; each run pauses it, as these tests do");
	else
		doctor_say(RESULT_FAIL, "watchdog", "%s", pmuring_error(machine));
	return paused || stalled;
}

bool doctor_watchdog(struct pmuring *machine)
{
	bool on = pmuring_neighbours() & PMURING_NEIGHBOUR_WATCHDOG;
	struct pmuring_watchdog watchdog = {};
	struct pmuring_info info = {};

	ioctl(pmuring_device_fd(machine), PMURING_IOC_GET_WATCHDOG, &watchdog);
	ioctl(pmuring_device_fd(machine), PMURING_IOC_GET_INFO, &info);
	if (!(watchdog.flags & PMURING_WATCHDOG_PRESENT))
		doctor_say(RESULT_OK, "watchdog", "this kernel has none that uses a counter");
	else if ((watchdog.flags & PMURING_WATCHDOG_PAUSED) || (on && info.reservations))
		doctor_say(RESULT_NOTE, "watchdog", "it does not run until another run has ended");
	else if (!on)
		doctor_say(
			RESULT_NOTE, "watchdog",
			"off, so a hard lock-up gives no report: unless that is meant, run 'sudo sysctl kernel.nmi_watchdog=1'");
	else
		return pause_try(machine);
	return true;
}
