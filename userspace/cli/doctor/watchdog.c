// SPDX-License-Identifier: MIT
/* Whether the NMI watchdog does what its sysctl says, and whether a run can get past it. */
#include <sys/ioctl.h>

#include "doctor.h"
#include "live/watchdog.h"

static unsigned int enabled_counters(const struct pmr_machine *machine, int device)
{
	unsigned int count = 0;

	for (u32 cpu = 0; cpu < machine->nr_cpus; cpu++) {
		struct pmuring_probe probe = { .cpu = cpu };

		if (machine->cpus[cpu].online && !ioctl(device, PMURING_IOC_PROBE, &probe))
			count += hweight64(probe.enabled);
	}
	return count;
}

static bool runs_keep_it_out(int device)
{
	struct pmuring_info info = {};

	ioctl(device, PMURING_IOC_GET_INFO, &info);
	return info.reservations;
}

/* A watchdog that runs has a counter on, and the pause turns that counter off. */
static bool pause_try(const struct pmr_machine *machine, int device)
{
	unsigned int before = enabled_counters(machine, device);
	struct pmr_error error = {};
	bool paused = !pmr_nmi_watchdog_pause(device, &error);
	bool stalled = paused ? enabled_counters(machine, device) == before : !before;

	if (stalled)
		doctor_say(
			VERDICT_FAIL, "watchdog",
			"kernel.nmi_watchdog reads 1, but it does not run: %s; if that does not help, check kernel.watchdog_thresh and kernel.watchdog_cpumask",
			paused ? "these tests restart it, so run them again" :
				 "run 'sudo sysctl kernel.nmi_watchdog=0 kernel.nmi_watchdog=1'");
	else if (paused)
		doctor_say(VERDICT_OK, "watchdog", "on; each run pauses it, as these tests do");
	else
		doctor_say(VERDICT_FAIL, "watchdog", "%s", error.text);
	return paused || stalled;
}

bool doctor_watchdog(const struct pmr_machine *machine, int device)
{
	u32 flags = pmr_nmi_watchdog_flags(device);
	bool on = pmr_nmi_watchdog_on();

	if (!(flags & PMURING_WATCHDOG_PRESENT))
		doctor_say(VERDICT_OK, "watchdog", "this kernel has none that uses a counter");
	else if ((flags & PMURING_WATCHDOG_PAUSED) || (on && runs_keep_it_out(device)))
		doctor_say(VERDICT_NOTE, "watchdog", "it does not run until another run has ended");
	else if (!on)
		doctor_say(
			VERDICT_NOTE, "watchdog",
			"off, so a hard lock-up gives no report: unless that is meant, run 'sudo sysctl kernel.nmi_watchdog=1'");
	else
		return pause_try(machine, device);
	return true;
}
