/* SPDX-License-Identifier: GPL-2.0 */
#ifndef PMURING_HOTPLUG_H
#define PMURING_HOTPLUG_H

/* Also learns the topology and the core PMUs of the CPUs that are online. */
int pmr_hotplug_init(void);
void pmr_hotplug_uninit(void);

#endif /* PMURING_HOTPLUG_H */
