/* SPDX-License-Identifier: MIT */
/*
 * These calls are for a program that examines this machine, as "pmuring doctor" does. Include
 * libpmuring.h, not this file.
 */
#ifndef LIBPMURING_MACHINE_H
#define LIBPMURING_MACHINE_H

/*
 * Opens the device and prepares no run, so the handle can be described but not started. @flags is 0
 * or PMURING_LOAD_MODULE. Close the handle even after a failure; it then describes what the
 * library knows of this CPU's model. The calls below also take the handle of a live run.
 */
int pmuring_open_machine(struct pmuring **pmuring, uint32_t flags);

/* Returns the descriptor of the device, for the ABI's ioctls. It stays the handle's. */
int pmuring_device_fd(const struct pmuring *pmuring);

/* Fails with -ENODEV if the machine has no core PMU, and says how to get one. */
int pmuring_check_pmu(struct pmuring *pmuring);

/* The sysctl kernel.nmi_watchdog is not 0. */
#define PMURING_NEIGHBOUR_WATCHDOG (1U << 0)
/* KVM hands the counters straight to its guests, which overwrite them. */
#define PMURING_NEIGHBOUR_KVM (1U << 1)

/* Returns a flag for each part of the kernel that is now set up to use the counters. */
uint32_t pmuring_neighbours(void);

/* Turns the NMI watchdog off until the handle is closed or its run ends. It takes root. */
int pmuring_pause_watchdog(struct pmuring *pmuring);

#endif /* LIBPMURING_MACHINE_H */
