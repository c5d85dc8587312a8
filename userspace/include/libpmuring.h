/* SPDX-License-Identifier: MIT */
/*
 * libpmuring: x86 performance counters on an exact time grid.
 *
 * The library never prints or exits. A call that fails returns a negative errno, and
 * pmuring_error() then gives the cause and the cure. One thread at a time may use a
 * struct pmuring, and only in the process that opened it.
 */
#ifndef LIBPMURING_H
#define LIBPMURING_H

#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>
#include <sys/uio.h>

#include "pmuring.h"

#ifdef __cplusplus
extern "C" {
#endif

#include "libpmuring/run.h"

#include "libpmuring/capture.h"
#include "libpmuring/describe.h"
#include "libpmuring/events.h"
#include "libpmuring/machine.h"
#include "libpmuring/markers.h"
#include "libpmuring/rows.h"
#include "libpmuring/util.h"

#ifdef __cplusplus
}
#endif

#endif /* LIBPMURING_H */
