// SPDX-License-Identifier: GPL-2.0
/* /dev/pmuring */
#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/security.h>

#include "device/ioctl.h"
#include "backend/claim.h"
#include "sampler/watchdog.h"

/*
 * Whoever can make a node, or bring a file system that has one, chooses its group. Only the
 * administrator can write to the kernel's own file system for devices.
 */
static bool pmr_device_is_own_node(const struct inode *inode)
{
	return !strcmp(inode->i_sb->s_type->name, "devtmpfs");
}

/*
 * The node is open to all, or its mode would turn away a holder of CAP_PERFMON
 * who is not root. Both tests here are of the initial user namespace, so making
 * a new one gains nothing.
 */
static bool pmr_device_allows(const struct inode *inode)
{
	if (pmr_device_is_own_node(inode) && !gid_eq(inode->i_gid, GLOBAL_ROOT_GID) &&
	    in_group_p(inode->i_gid))
		return true;
	return perfmon_capable();
}

static int pmr_device_open(struct inode *inode, struct file *file)
{
	int err;

	if (!pmr_device_allows(inode))
		return -EACCES;
	/* Counts at this resolution can give away the kernel's secrets. */
	err = security_locked_down(LOCKDOWN_PERF);
	if (err)
		return err;
	file->private_data = pmr_sampler_create();
	return file->private_data ? nonseekable_open(inode, file) : -ENOMEM;
}

static int pmr_device_flush(struct file *file, fl_owner_t closer)
{
	struct pmr_sampler *sampler = file->private_data;

	if (closer == sampler->opener)
		pmr_sampler_disown(sampler);
	return 0;
}

static int pmr_device_release(struct inode *inode, struct file *file)
{
	pmr_sampler_close(file->private_data);
	return 0;
}

static int pmr_device_mmap(struct file *file, struct vm_area_struct *vma)
{
	struct pmr_stream *stream;
	struct pmr_ring *ring = pmr_sampler_ring(file->private_data, vma->vm_pgoff / 2, &stream);

	return ring ? pmr_ring_mmap(ring, vma, vma->vm_pgoff % 2) : -ENXIO;
}

static __poll_t pmr_device_poll(struct file *file, poll_table *table)
{
	struct pmr_sampler *sampler = file->private_data;

	poll_wait(file, &sampler->wait, table);
	return pmr_sampler_poll(sampler);
}

static int pmr_device_wait_free(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	return pmr_core_wait_free();
}

static int pmr_device_get_watchdog(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	arg->watchdog.flags = pmr_watchdog_flags();
	return 0;
}

static int pmr_device_pause_watchdog(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	return arg->pause.reserved ? -EINVAL : pmr_watchdog_pause(sampler, arg->pause.sysctl_fd);
}

static int pmr_device_resume_watchdog(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	pmr_watchdog_resume(sampler);
	return 0;
}

static int pmr_device_configure(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	return pmr_sampler_configure(sampler, &arg->config);
}

static int pmr_device_start(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	return pmr_sampler_start(sampler, &arg->start);
}

static int pmr_device_stop(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	return pmr_sampler_stop(sampler);
}

static int pmr_device_set_frozen(struct pmr_sampler *sampler, bool frozen)
{
	int err;

	mutex_lock(&sampler->mutex);
	err = pmr_sampler_freeze(sampler, frozen);
	mutex_unlock(&sampler->mutex);
	return err;
}

static int pmr_device_freeze(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	return pmr_device_set_frozen(sampler, true);
}

static int pmr_device_thaw(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	return pmr_device_set_frozen(sampler, false);
}

static const struct pmr_ioctl pmr_device_ioctls[] = {
	{ PMURING_IOC_GET_INFO, pmr_query_info },
	{ PMURING_IOC_GET_UNIT, pmr_query_unit },
	{ PMURING_IOC_GET_BOX, pmr_query_box },
	{ PMURING_IOC_GET_CPU, pmr_query_cpu },
	{ PMURING_IOC_PROBE, pmr_query_probe },
	{ PMURING_IOC_WAIT_FREE, pmr_device_wait_free },
	{ PMURING_IOC_GET_WATCHDOG, pmr_device_get_watchdog },
	{ PMURING_IOC_PAUSE_WATCHDOG, pmr_device_pause_watchdog },
	{ PMURING_IOC_RESUME_WATCHDOG, pmr_device_resume_watchdog },
	{ PMURING_IOC_GET_CLOCK_STEP, pmr_query_clock_step },
	{ PMURING_IOC_CONFIGURE, pmr_device_configure },
	{ PMURING_IOC_GET_STREAM, pmr_query_stream },
	{ PMURING_IOC_START, pmr_device_start },
	{ PMURING_IOC_STOP, pmr_device_stop },
	{ PMURING_IOC_GET_STATUS, pmr_query_status },
	{ PMURING_IOC_GET_REGION, pmr_marker_get_region },
	{ PMURING_IOC_FREEZE, pmr_device_freeze },
	{ PMURING_IOC_THAW, pmr_device_thaw },
	{ PMURING_IOC_OPEN_MARKER, pmr_marker_open },
	{}
};

static long pmr_device_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	return pmr_ioctl_dispatch(pmr_device_ioctls, file->private_data, cmd, arg);
}

static const struct file_operations pmr_device_fops = {
	.owner = THIS_MODULE,
	.open = pmr_device_open,
	.flush = pmr_device_flush,
	.release = pmr_device_release,
	.unlocked_ioctl = pmr_device_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
	.mmap = pmr_device_mmap,
	.poll = pmr_device_poll,
};

static struct miscdevice pmr_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "pmuring",
	.fops = &pmr_device_fops,
	.mode = 0666,
};

int pmr_device_init(void)
{
	int err = pmr_watchdog_init();

	if (err)
		return err;
	err = misc_register(&pmr_device);
	if (err)
		pmr_watchdog_uninit();
	return err;
}

void pmr_device_uninit(void)
{
	misc_deregister(&pmr_device);
	pmr_watchdog_uninit();
}
