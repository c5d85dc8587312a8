/* SPDX-License-Identifier: GPL-2.0 */
/* Carries an ioctl to its handler, for the device's descriptors and for marker descriptors. */
#ifndef PMURING_IOCTL_H
#define PMURING_IOCTL_H

#include "sampler/sampler.h"

union pmr_ioctl_arg {
	struct pmuring_info info;
	struct pmuring_unit unit;
	struct pmuring_box box;
	struct pmuring_cpu cpu;
	struct pmuring_probe probe;
	struct pmuring_watchdog watchdog;
	struct pmuring_pause pause;
	struct pmuring_clock_step clock_step;
	struct pmuring_config config;
	struct pmuring_stream stream;
	struct pmuring_start start;
	struct pmuring_status status;
	struct pmuring_region region;
};

/* A handler is called with one of these locks held. */
enum pmr_ioctl_lock {
	PMR_LOCK_NONE,
	PMR_LOCK_SAMPLER, /* This is the sampler's mutex. */
	PMR_LOCK_MACHINE, /* This is pmr_lock(). */
};

struct pmr_ioctl {
	unsigned int cmd;
	int (*handler)(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg);
	enum pmr_ioctl_lock lock;
};

/* Finds @cmd in a table that ends with a zeroed entry, and copies its argument in and out. */
long pmr_ioctl_dispatch(const struct pmr_ioctl *table, struct pmr_sampler *sampler,
			unsigned int cmd, unsigned long address);

#endif /* PMURING_IOCTL_H */
