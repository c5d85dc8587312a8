/* SPDX-License-Identifier: GPL-2.0 */
/* Hooks into the kernel's CPU hotplug, suspend and reboot. */
#ifndef PMURING_HOTPLUG_H
#define PMURING_HOTPLUG_H

/* Learns the topology, and finds the units, of the CPUs that are online and of each that comes. */
int pmr_hotplug_init(void);
void pmr_hotplug_uninit(void);

#endif /* PMURING_HOTPLUG_H */
