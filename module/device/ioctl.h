/* SPDX-License-Identifier: GPL-2.0 */
/* Carries an ioctl to its handler, for the device's descriptors and for marker descriptors. */
#ifndef PMURING_IOCTL_H
#define PMURING_IOCTL_H

#include "sampler/sampler.h"

/* A handler is called with one of these locks held. */
enum pmr_ioctl_lock {
	PMR_LOCK_NONE,
	PMR_LOCK_SAMPLER, /* This is the sampler's mutex. */
	PMR_LOCK_MACHINE, /* This is pmr_lock(). */
};

struct pmr_ioctl {
	unsigned int cmd;
	/* @arg is a copy of the structure that @cmd names. */
	int (*handler)(struct pmr_sampler *sampler, void *arg);
	enum pmr_ioctl_lock lock;
};

/* Finds @cmd in a table that ends with a zeroed entry, and copies its argument in and out. */
long pmr_ioctl_dispatch(const struct pmr_ioctl *table, struct pmr_sampler *sampler,
			unsigned int cmd, unsigned long address);

#endif /* PMURING_IOCTL_H */
