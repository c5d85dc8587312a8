// SPDX-License-Identifier: MIT
/* These are the public calls with which a program examines this machine. */
#include "handle.h"
#include "live/notices.h"
#include "live/watchdog.h"

int pmuring_device_fd(const struct pmuring *pmuring)
{
	return pmuring && pmuring->live && pmuring->live->device >= 0 ? pmuring->live->device :
									-EBADF;
}

int pmuring_check_pmu(struct pmuring *pmuring)
{
	if (pmuring_device_fd(pmuring) < 0)
		return -EBADF;
	if (pmr_machine_has_core_pmu(&pmuring->run->machine))
		return 0;
	return pmr_machine_no_pmu(&pmuring->run->machine, &pmuring->error);
}

uint32_t pmuring_neighbours(void)
{
	return (pmr_nmi_watchdog_on() ? PMURING_NEIGHBOUR_WATCHDOG : 0) |
	       (pmr_kvm_mediates() ? PMURING_NEIGHBOUR_KVM : 0);
}

int pmuring_pause_watchdog(struct pmuring *pmuring)
{
	int device = pmuring_device_fd(pmuring);

	return device < 0 ? device : pmr_nmi_watchdog_pause(device, &pmuring->error);
}
