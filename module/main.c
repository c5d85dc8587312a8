// SPDX-License-Identifier: GPL-2.0
#include <linux/module.h>

MODULE_DESCRIPTION("Samples x86 performance counters on an exact time grid");
MODULE_LICENSE("GPL");
