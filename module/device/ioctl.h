/* SPDX-License-Identifier: GPL-2.0 */
/* What the device and the marker descriptors share. */
#ifndef PMURING_IOCTL_H
#define PMURING_IOCTL_H

#include "sampler/sampler.h"

/* A call's number without its size, which is the caller's. */
#define PMR_CALL(cmd) ((cmd) & ~IOCSIZE_MASK)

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

struct pmr_ioctl {
	unsigned int cmd;
	int (*handler)(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg);
};

/* Finds @cmd in a table that ends with a zeroed entry, and copies its argument in and out. */
long pmr_ioctl_dispatch(const struct pmr_ioctl *table, struct pmr_sampler *sampler,
			unsigned int cmd, unsigned long address);

/* query.c */
int pmr_query_info(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg);
int pmr_query_unit(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg);
int pmr_query_box(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg);
int pmr_query_cpu(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg);
int pmr_query_probe(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg);
int pmr_query_clock_step(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg);
int pmr_query_stream(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg);
int pmr_query_status(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg);

/* marker.c */
int pmr_marker_open(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg);
int pmr_marker_get_region(struct pmr_sampler *sampler, union pmr_ioctl_arg *arg);

/* device.c */
int pmr_device_init(void);
void pmr_device_uninit(void);

/* A stream has two mmap offsets, which are names and not places. */
static inline u64 pmr_mmap_offset(unsigned int stream, bool tail)
{
	return (2ULL * stream + tail) << PAGE_SHIFT;
}

#endif /* PMURING_IOCTL_H */
