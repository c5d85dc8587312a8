// SPDX-License-Identifier: GPL-2.0
/*
 * The two kinds of descriptor that userspace gets, and the calls that each takes. One from
 * /dev/pmuring owns a sampler. A marker descriptor is made from it for the measured program, and
 * can only mark regions.
 */
#include <linux/anon_inodes.h>
#include <linux/cred.h>
#include <linux/module.h>
#include <linux/security.h>

#include "backend/claim.h"
#include "device/clock.h"
#include "device/device.h"
#include "device/ioctl.h"
#include "device/query.h"
#include "sampler/control.h"
#include "sampler/marker.h"
#include "sampler/watchdog.h"

static int pmr_marker_fd_add_region(struct pmr_sampler *sampler, void *arg)
{
	return pmr_marker_add_region(sampler, arg);
}

static int pmr_marker_fd_trigger(struct pmr_sampler *sampler, void *arg)
{
	if (sampler->state != PMURING_STATE_RUNNING)
		return -ESHUTDOWN;
	if (!(sampler->config.flags & PMURING_CONFIG_OVERWRITE))
		return 0;
	return pmr_control_freeze(sampler, true);
}

static const struct pmr_ioctl pmr_marker_fd_ioctls[] = {
	{ PMURING_IOC_ADD_REGION, pmr_marker_fd_add_region, PMR_LOCK_SAMPLER },
	{ PMURING_IOC_TRIGGER, pmr_marker_fd_trigger, PMR_LOCK_SAMPLER },
	{}
};

static long pmr_marker_fd_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	if (cmd == PMURING_IOC_BEGIN)
		return pmr_marker_set(file->private_data, PMURING_RECORD_BEGIN, arg);
	if (cmd == PMURING_IOC_END)
		return pmr_marker_set(file->private_data, PMURING_RECORD_END, arg);
	return pmr_ioctl_dispatch(pmr_marker_fd_ioctls, file->private_data, cmd, arg);
}

static int pmr_marker_fd_release(struct inode *inode, struct file *file)
{
	pmr_sampler_put(file->private_data);
	return 0;
}

static const struct file_operations pmr_marker_fops = {
	.owner = THIS_MODULE,
	.release = pmr_marker_fd_release,
	.unlocked_ioctl = pmr_marker_fd_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

static int pmr_device_open_marker(struct pmr_sampler *sampler, void *arg)
{
	int fd;

	kref_get(&sampler->ref);
	fd = anon_inode_getfd("[pmuring-marker]", &pmr_marker_fops, sampler, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		pmr_sampler_put(sampler);
	return fd;
}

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
	file->private_data = pmr_control_open();
	return file->private_data ? nonseekable_open(inode, file) : -ENOMEM;
}

static int pmr_device_flush(struct file *file, fl_owner_t closer)
{
	struct pmr_sampler *sampler = file->private_data;

	if (closer == sampler->opener)
		pmr_control_flush(sampler);
	return 0;
}

static int pmr_device_release(struct inode *inode, struct file *file)
{
	pmr_control_close(file->private_data);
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

	poll_wait(file, &sampler->waker.wait, table);
	return pmr_sampler_poll(sampler);
}

static int pmr_device_wait_free(struct pmr_sampler *sampler, void *arg)
{
	return pmr_claim_wait_free();
}

static int pmr_device_get_watchdog(struct pmr_sampler *sampler, void *arg)
{
	struct pmuring_watchdog *watchdog = arg;

	watchdog->flags = pmr_watchdog_flags();
	return 0;
}

static int pmr_device_pause_watchdog(struct pmr_sampler *sampler, void *arg)
{
	const struct pmuring_pause *pause = arg;

	return pause->reserved ? -EINVAL : pmr_watchdog_pause(sampler, pause->sysctl_fd);
}

static int pmr_device_resume_watchdog(struct pmr_sampler *sampler, void *arg)
{
	pmr_watchdog_resume(sampler);
	return 0;
}

static int pmr_device_get_clock_step(struct pmr_sampler *sampler, void *arg)
{
	return pmr_clock_next_step(arg);
}

static int pmr_device_configure(struct pmr_sampler *sampler, void *arg)
{
	return pmr_control_configure(sampler, arg);
}

static int pmr_device_start(struct pmr_sampler *sampler, void *arg)
{
	return pmr_control_start(sampler, arg);
}

static int pmr_device_stop(struct pmr_sampler *sampler, void *arg)
{
	return pmr_control_stop(sampler);
}

static int pmr_device_get_region(struct pmr_sampler *sampler, void *arg)
{
	return pmr_marker_get_region(sampler, arg);
}

static int pmr_device_freeze(struct pmr_sampler *sampler, void *arg)
{
	return pmr_control_freeze(sampler, true);
}

static int pmr_device_thaw(struct pmr_sampler *sampler, void *arg)
{
	return pmr_control_freeze(sampler, false);
}

static const struct pmr_ioctl pmr_device_ioctls[] = {
	{ PMURING_IOC_GET_INFO, pmr_query_info, PMR_LOCK_MACHINE },
	{ PMURING_IOC_GET_UNIT, pmr_query_unit, PMR_LOCK_MACHINE },
	{ PMURING_IOC_GET_BOX, pmr_query_box, PMR_LOCK_MACHINE },
	{ PMURING_IOC_GET_CPU, pmr_query_cpu, PMR_LOCK_MACHINE },
	{ PMURING_IOC_PROBE, pmr_query_probe, PMR_LOCK_MACHINE },
	{ PMURING_IOC_WAIT_FREE, pmr_device_wait_free },
	{ PMURING_IOC_GET_WATCHDOG, pmr_device_get_watchdog },
	{ PMURING_IOC_PAUSE_WATCHDOG, pmr_device_pause_watchdog },
	{ PMURING_IOC_RESUME_WATCHDOG, pmr_device_resume_watchdog },
	{ PMURING_IOC_GET_CLOCK_STEP, pmr_device_get_clock_step },
	{ PMURING_IOC_CONFIGURE, pmr_device_configure, PMR_LOCK_SAMPLER },
	{ PMURING_IOC_GET_STREAM, pmr_query_stream },
	{ PMURING_IOC_START, pmr_device_start },
	{ PMURING_IOC_STOP, pmr_device_stop },
	{ PMURING_IOC_GET_STATUS, pmr_query_status },
	{ PMURING_IOC_GET_REGION, pmr_device_get_region, PMR_LOCK_SAMPLER },
	{ PMURING_IOC_FREEZE, pmr_device_freeze, PMR_LOCK_SAMPLER },
	{ PMURING_IOC_THAW, pmr_device_thaw, PMR_LOCK_SAMPLER },
	{ PMURING_IOC_OPEN_MARKER, pmr_device_open_marker },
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

struct miscdevice pmr_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "pmuring",
	.fops = &pmr_device_fops,
	.mode = 0666,
};
