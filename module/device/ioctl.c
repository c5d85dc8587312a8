// SPDX-License-Identifier: GPL-2.0
#include <linux/uaccess.h>

#include "device/ioctl.h"

long pmr_ioctl_dispatch(const struct pmr_ioctl *table, struct pmr_sampler *sampler,
			unsigned int cmd, unsigned long address)
{
	void __user *user = (void __user *)address;
	size_t ours, theirs = _IOC_SIZE(cmd);
	union pmr_ioctl_arg arg;
	int err;

	while (table->handler && PMR_CALL(table->cmd) != PMR_CALL(cmd))
		table++;
	ours = min_t(size_t, _IOC_SIZE(table->cmd), sizeof(arg));
	if (!table->handler || !ours != !theirs)
		return -ENOTTY;

	memset(&arg, 0, sizeof(arg));
	if (cmd & IOC_IN)
		err = copy_struct_from_user(&arg, ours, user, theirs);
	else
		err = clear_user(user, theirs) ? -EFAULT : 0;
	if (err)
		return err;

	/* Copied out after a failure too, for the refusal in it. */
	err = table->handler(sampler, &arg);
	if (!(cmd & IOC_OUT))
		return err;
	return copy_to_user(user, &arg, min(ours, theirs)) ? -EFAULT : err;
}
