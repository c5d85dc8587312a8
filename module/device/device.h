/* SPDX-License-Identifier: GPL-2.0 */
/* The device node, /dev/pmuring. */
#ifndef PMURING_DEVICE_H
#define PMURING_DEVICE_H

#include <linux/miscdevice.h>

extern struct miscdevice pmr_device;

#endif /* PMURING_DEVICE_H */
