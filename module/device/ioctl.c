// SPDX-License-Identifier: GPL-2.0
/*
 * Copies an ioctl's argument in and out. The size in an ioctl's number is that of the caller's
 * structure, which may be older and shorter than ours, or newer and longer.
 */
#include <linux/uaccess.h>

#include "device/ioctl.h"

#define PMR_MAX_ARG_BYTES 256

long pmr_ioctl_dispatch(const struct pmr_ioctl *table, struct pmr_sampler *sampler,
			unsigned int cmd, unsigned long address)
{
	void __user *user = (void __user *)address;
	size_t ours, theirs = _IOC_SIZE(cmd);
	u64 arg[PMR_MAX_ARG_BYTES / sizeof(u64)] = {};
	int err;

	while (table->handler && ((table->cmd ^ cmd) & ~IOCSIZE_MASK))
		table++;
	ours = _IOC_SIZE(table->cmd);
	if (!table->handler || !ours != !theirs || WARN_ON_ONCE(ours > sizeof(arg)))
		return -ENOTTY;

	if (cmd & IOC_IN)
		err = copy_struct_from_user(arg, ours, user, theirs);
	else
		err = clear_user(user, theirs) ? -EFAULT : 0;
	if (err)
		return err;

	if (table->lock == PMR_LOCK_SAMPLER)
		mutex_lock(&sampler->mutex);
	else if (table->lock == PMR_LOCK_MACHINE)
		pmr_lock();
	err = table->handler(sampler, arg);
	if (table->lock == PMR_LOCK_SAMPLER)
		mutex_unlock(&sampler->mutex);
	else if (table->lock == PMR_LOCK_MACHINE)
		pmr_unlock();

	/* The argument is copied out after a failure too, for the refusal in it. */
	if (!(cmd & IOC_OUT))
		return err;
	return copy_to_user(user, arg, min(ours, theirs)) ? -EFAULT : err;
}
