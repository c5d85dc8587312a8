/* SPDX-License-Identifier: GPL-2.0 */
/*
 * An uncore or read-only unit is a bank of identical boxes, such as the slices of a cache.
 * A family's file describes where each kind of box has its registers, with a struct
 * pmr_box_type. bank.c finds the boxes, and box.c probes and programs them.
 */
#ifndef PMURING_PMU_BOX_H
#define PMURING_PMU_BOX_H

#include <linux/list.h>
#include <linux/spinlock.h>

#include "hw/plan.h"

struct pmr_bank;

/*
 * These are bounds for max_per_us: the most that one clock can add, times a clock that no
 * uncore reaches. A bound that is too low would void good rows; one that is too high
 * only costs a hidden read every few seconds.
 */
#define PMR_MAX_MHZ 6000
#define PMR_RATE_TRANSFERS (16 * PMR_MAX_MHZ) /* a stack's or a controller's 4-byte words */
#define PMR_RATE_QUEUE (256 * PMR_MAX_MHZ) /* an occupancy; thresholds have at most 8 bits */
#define PMR_RATE_WIDE (4096 * PMR_MAX_MHZ) /* the IIO's 12-bit threshold; AMD's latency sums */

/* A die-wide MSR that starts or stops all of the die's boxes. */
struct pmr_global_control {
	u32 msr;
	u64 enable; /* These bits must be set. */
	u64 freeze; /* These must be clear. */
	u64 unfreeze; /* These are written as 1 to end a freeze, and need not read back. */
	/*
	 * Where @freeze does not read back, the UBox's clock shows it. This is the select of
	 * that clock, whose counter is the next MSR.
	 */
	u32 clock_select;
};

/* A box's own control register. Its reset bits are never written as 1. */
struct pmr_box_control {
	u32 offset;
	u32 freeze; /* 0 if the box has no such register */
	u32 resets;
};

/*
 * Where one kind of box has its registers. A member that is left out means the usual case:
 * one box of MSRs in each domain, with 48-bit counters that lie side by side.
 */
struct pmr_box_type {
	const struct pmr_rules *rules;

	/*
	 * Adds one domain's boxes, in place of pmr_bank_find_msrs(). It runs in a hotplug
	 * callback on a CPU of that domain, and may sleep.
	 */
	int (*find)(struct pmr_bank *bank);
	const void *data; /* for @find and @count */
	void *state;
	unsigned int (*count)(const struct pmr_bank *bank); /* how many exist, if not @max_boxes */
	unsigned int max_boxes; /* how many have a known address */
	u32 first_box; /* The base of box n is @first_box + n * @box_stride, or else @base(n). */
	u32 box_stride;
	u32 (*base)(unsigned int box);

	/* A memory-mapped box sets both of these. Its controls have 32 bits in any case. */
	u32 map_bytes;
	enum pmr_access access;

	/* The addresses are relative to a box's base. */
	u32 select;
	u32 counter;
	u32 stride; /* between selects, and between MSR counters */
	u32 fixed_select;
	u32 fixed_counter;
	u32 filter[2]; /* for the two halves of config1 */
	struct pmr_box_control control;
	bool test_freeze; /* The manual calls the freeze bit write-only, so the probe tests it. */
	bool no_enable; /* Any general select but 0 counts, and the enable bit is not written. */
	u32 (*pmc)(unsigned int counter); /* gives the index, if rdpmc can read the counters */

	/* A free-running unit locates its counters by one of these two. */
	const u32 *offsets;
	u32 (*offset)(unsigned int box, unsigned int counter);
	/* This is for a unit whose counters differ in their scale, width or access. */
	void (*adjust)(unsigned int counter, struct pmr_read *read);

	u8 width;
	u32 max_per_us; /* PMR_RATE_QUEUE unless it is given */
	u32 refresh_ns;
};

struct pmr_bank {
	struct pmr_unit unit; /* find() may correct its counters before it adds a box. */
	struct pmr_box_type type; /* This is a copy, which find() may complete. */
	const struct pmr_global_control *global; /* There is none if this or its MSR is 0. */
	unsigned int cpu; /* on which find() is running */
	bool searched; /* find() has run in some domain. */
	struct list_head node;
};

/* What the boxes under one global control share. */
struct pmr_die {
	struct pmr_gate gate;
	struct list_head boxes; /* those that passed their probe */
	u32 clock_select;
	raw_spinlock_t lock; /* Our other CPUs must not see the clock while a check has it on. */
};

struct pmr_bank_box {
	struct pmr_box box;
	const struct pmr_bank *bank;
	u64 base;
	void __iomem *map;
	struct pmr_die *die; /* NULL if there is no global control */
	struct list_head die_node;
	bool freeze_unreadable; /* Its freeze bit has not been seen to read back. */
};

extern const struct pmr_unit_ops pmr_box_ops;

/* Returns whether a box works. It must run on a CPU of the box's domain. */
bool pmr_box_probe(struct pmr_bank_box *box);

#endif /* PMURING_PMU_BOX_H */
