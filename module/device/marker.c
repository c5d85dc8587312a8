// SPDX-License-Identifier: GPL-2.0
/* The descriptor through which a measured program names regions and marks them. */
#include <linux/anon_inodes.h>
#include <linux/fs.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/nospec.h>
#include <linux/sched.h>

#include "device/ioctl.h"

/* Done before a BEGIN and after an END, so that its cost falls outside the region. */
static void pmr_marker_flush(struct pmr_stream *stream)
{
	const struct pmr_ring *ring = &stream->markers;

	if (ring->next - READ_ONCE(ring->shared->head) > ring->mask / 4 &&
	    pmr_stream_publish(stream))
		pmr_sampler_wake(stream->sampler);
}

static void pmr_marker_write(struct pmr_stream *stream, enum pmuring_record_type type,
			     struct pmuring_record_mark mark)
{
	struct pmuring_record *record;

	if (type == PMURING_RECORD_BEGIN)
		pmr_marker_flush(stream);

	record = pmr_ring_claim(&stream->markers, type);
	mark.lost = stream->markers_lost;
	mark.migrations = current->se.nr_migrations;
	mark.switches = current->nvcsw + current->nivcsw;
	record->mark = mark;
	pmr_stream_read(stream, record, pmr_stamp());
	if (pmr_ring_commit(&stream->markers, record, type)) {
		stream->markers_lost = 0;
	} else {
		stream->markers_lost += stream->markers_lost < U16_MAX;
		atomic64_inc(&stream->sampler->markers_lost);
	}

	if (type == PMURING_RECORD_END)
		pmr_marker_flush(stream);
}

static int pmr_marker_set(struct pmr_sampler *sampler, enum pmuring_record_type type,
			  unsigned long region)
{
	struct pmuring_record_mark mark = { .region = region };
	struct pmr_stream *stream;

	if (pmr_sampler_state(sampler) != PMURING_STATE_RUNNING)
		return -ESHUTDOWN;
	if (region >= READ_ONCE(sampler->nr_regions))
		return -ENOENT;
	mark.tid = task_pid_nr_ns(current, ns_of_pid(sampler->pid));

	/* It takes an interrupt on this CPU to detach its stream. */
	local_irq_disable();
	stream = this_cpu_ptr(sampler->sites)->stream;
	if (stream && stream->markers.data && stream->phase == PMR_PHASE_COUNTING && !stream->held)
		pmr_marker_write(stream, type, mark);
	else
		atomic64_inc(&sampler->markers_outside);
	local_irq_enable();
	return 0;
}

static int pmr_marker_number(struct pmr_sampler *sampler, struct pmuring_region *region)
{
	if (sampler->state != PMURING_STATE_RUNNING)
		return -ESHUTDOWN;
	if (!sampler->regions)
		sampler->regions = kvcalloc(PMURING_MAX_REGIONS, sizeof(*sampler->regions),
					    GFP_KERNEL_ACCOUNT);
	if (!sampler->regions)
		return -ENOMEM;

	for (region->region = 0; region->region < sampler->nr_regions; region->region++)
		if (!strcmp(sampler->regions[region->region], region->name))
			return 0;
	if (sampler->nr_regions == PMURING_MAX_REGIONS)
		return -ENOSPC;
	strscpy(sampler->regions[region->region], region->name, sizeof(*sampler->regions));
	WRITE_ONCE(sampler->nr_regions, region->region + 1);
	return 0;
}

static int pmr_marker_add_region(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	struct pmuring_region *region = &arg->region;
	int err;

	if (region->reserved || !memchr(region->name, 0, sizeof(region->name)))
		return -EINVAL;
	mutex_lock(&sampler->mutex);
	err = pmr_marker_number(sampler, region);
	mutex_unlock(&sampler->mutex);
	return err;
}

int pmr_marker_get_region(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	struct pmuring_region *region = &arg->region;
	int err = -ENOENT;

	if (region->reserved)
		return -EINVAL;
	mutex_lock(&sampler->mutex);
	if (region->region < sampler->nr_regions) {
		u32 number = array_index_nospec(region->region, PMURING_MAX_REGIONS);

		memcpy(region->name, sampler->regions[number], sizeof(region->name));
		err = 0;
	}
	mutex_unlock(&sampler->mutex);
	return err;
}

static int pmr_marker_trigger(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	int err = 0;

	mutex_lock(&sampler->mutex);
	if (sampler->state != PMURING_STATE_RUNNING)
		err = -ESHUTDOWN;
	else if (sampler->config.flags & PMURING_CONFIG_OVERWRITE)
		err = pmr_sampler_freeze(sampler, true);
	mutex_unlock(&sampler->mutex);
	return err;
}

static const struct pmr_ioctl pmr_marker_ioctls[] = { { PMURING_IOC_ADD_REGION,
							pmr_marker_add_region },
						      { PMURING_IOC_TRIGGER, pmr_marker_trigger },
						      {} };

static long pmr_marker_ioctl(struct file *file, unsigned int cmd, unsigned long arg)
{
	if (cmd == PMURING_IOC_BEGIN)
		return pmr_marker_set(file->private_data, PMURING_RECORD_BEGIN, arg);
	if (cmd == PMURING_IOC_END)
		return pmr_marker_set(file->private_data, PMURING_RECORD_END, arg);
	return pmr_ioctl_dispatch(pmr_marker_ioctls, file->private_data, cmd, arg);
}

static int pmr_marker_release(struct inode *inode, struct file *file)
{
	pmr_sampler_put(file->private_data);
	return 0;
}

static const struct file_operations pmr_marker_fops = {
	.owner = THIS_MODULE,
	.release = pmr_marker_release,
	.unlocked_ioctl = pmr_marker_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

int pmr_marker_open(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg)
{
	int fd;

	kref_get(&sampler->ref);
	fd = anon_inode_getfd("[pmuring-marker]", &pmr_marker_fops, sampler, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		pmr_sampler_put(sampler);
	return fd;
}
