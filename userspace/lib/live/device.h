/* SPDX-License-Identifier: MIT */
/* This is how the library reaches the module. */
#ifndef PMURING_LIVE_DEVICE_H
#define PMURING_LIVE_DEVICE_H

#include "base/error.h"

/* Returns a descriptor of the device. With @load, root loads the module first if need be. */
int pmr_module_open(bool load, struct pmr_error *error);

#endif /* PMURING_LIVE_DEVICE_H */
