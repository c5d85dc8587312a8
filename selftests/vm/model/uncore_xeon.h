/* SPDX-License-Identifier: GPL-2.0 */
/* What the Xeon generations have in common. */
#ifndef UNCORE_XEON_H
#define UNCORE_XEON_H

#include "uncore_table.h"

/* Event, umask, edge, invert and threshold. */
#define XEON_EVENT 0xff84ffffULL
#define XEON_EVENT_SHORT 0x1f84ffffULL /* a threshold of five bits */
#define XEON_PCU_EVENT 0xdf84c0ffULL /* occupancy bits in place of a umask */
#define XEON_TID BIT(19)
#define XEON_EXTRA BIT(21)

/* Bit 20 forwards an overflow, which this model never raises. */
#define XEON_SELECT .enable = BIT(22), .reset = BIT(17), .idle_bits = BIT(20)

#define XEON_MSR_BOX .space = UNCORE_MSR, .box_bits = &xeon_box_bits, XEON_SELECT

#define XEON_CHANNEL                                                                   \
	.name = "imc", .space = UNCORE_CONFIG, .regs = xeon_channel_regs, .width = 48, \
	.event_bits = XEON_EVENT, .laws = xeon_channel_laws, XEON_SELECT

#define XEON_RAPL \
	.name = "power", .boxes = 1, .width = 32, .refresh_ns = UNCORE_RAPL_NS, .laws = xeon_watts

/* Cache lines a second on channel 0 of socket 0, and what each further one of either adds. */
#define XEON_CAS_READ .rate = 40 * UNCORE_MHZ, .per_box = UNCORE_MHZ, .per_domain = 8 * UNCORE_MHZ
#define XEON_CAS_WRITE \
	.rate = 15 * UNCORE_MHZ, .per_box = UNCORE_MHZ / 2, .per_domain = 2 * UNCORE_MHZ
#define XEON_CAS_ALL \
	.rate = 55 * UNCORE_MHZ, .per_box = 3 * UNCORE_MHZ / 2, .per_domain = 10 * UNCORE_MHZ

#define XEON_UNCORE_CLOCK .rate = 2400 * UNCORE_MHZ, .per_domain = 100 * UNCORE_MHZ
#define XEON_MEMORY_CLOCK .rate = 800 * UNCORE_MHZ
#define XEON_PCU_CLOCK .rate = 800 * UNCORE_MHZ
#define XEON_TRANSITIONS \
	.rate = 3520, .per_domain = 880 /* 4.4 and 5.5 millionths of the PCU's clock */

extern const struct uncore_box_bits xeon_box_bits;
extern const struct uncore_reg xeon_channel_regs[], xeon_cha_regs[], xeon_pcu_regs[];
extern const struct uncore_law xeon_channel_laws[], xeon_ring_laws[], xeon_pcu_laws[], xeon_watts[];
extern const struct uncore_filter xeon_band_filters[];
extern const struct uncore_unit xeon_rapl;

#endif
