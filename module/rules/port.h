/* SPDX-License-Identifier: GPL-2.0 OR MIT */
/* Supplies the few kernel names that the rules use, when they are built into the library. */
#ifndef PMURING_RULES_PORT_H
#define PMURING_RULES_PORT_H

#ifdef __KERNEL__

#include <linux/bitops.h>
#include <linux/errno.h>
#include <linux/kernel.h>
#include <linux/string.h>
#include <linux/types.h>

#else

#include <errno.h>
#include <stdbool.h>
#include <stddef.h>
#include <string.h>
#include <linux/types.h>

typedef __u8 u8;
typedef __u16 u16;
typedef __u32 u32;
typedef __u64 u64;
typedef __s64 s64;

#define BIT_ULL(n) (1ULL << (n))
#define GENMASK_ULL(high, low) ((~0ULL >> (63 - (high))) & (~0ULL << (low)))
#ifndef ARRAY_SIZE
#define ARRAY_SIZE(array) (sizeof(array) / sizeof(*(array)))
#endif
#define hweight32(word) ((unsigned int)__builtin_popcount(word))
#define hweight64(word) ((unsigned int)__builtin_popcountll(word))
#define __fls(word) (63U - (unsigned int)__builtin_clzll(word))
#define __ffs64(word) ((unsigned int)__builtin_ctzll(word))

#endif

#include "pmuring.h"

#endif /* PMURING_RULES_PORT_H */
