/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Every uncore and energy unit is a bank of like boxes. A family describes each kind
 * of box with a struct pmr_box_type; probing and programming them is common code.
 */
#ifndef PMURING_BOX_H
#define PMURING_BOX_H

#include <linux/list.h>
#include <linux/spinlock.h>

#include "hw/plan.h"
#include "rules/uncore_intel.h"

#define PMR_MAX_FAMILY_UNITS 8

struct pmr_bank;

/*
 * Bounds for max_per_us: the most that one clock can add, times a clock that no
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
	u64 enable; /* must be set */
	u64 freeze; /* must be clear */
	u64 unfreeze; /* is written as 1 to end a freeze, and need not read back */
	/* If @freeze does not read back: the select of the UBox's clock, whose counter is next. */
	u32 witness;
};

/* A box's own control register. Its reset bits are never written as 1. */
struct pmr_box_control {
	u32 offset;
	u32 freeze; /* 0 if the box has no such register */
	u32 resets;
};

/* Addresses are relative to a box's base, which for an MSR box 0 is usually 0. */
struct pmr_box_type {
	const char *name; /* of its rules */
	/* Adds one domain's boxes. It runs in a hotplug callback there, and may sleep. */
	int (*find)(struct pmr_bank *bank);

	enum pmr_access access; /* of the counters. Memory-mapped controls have 32 bits. */
	u32 map_bytes;
	struct pmr_box_control control;
	bool doubt_freeze; /* the manual calls the freeze bit write-only, so the probe tests that */
	const struct pmr_global_control *global;
	u32 select;
	u32 counter;
	u32 stride; /* between selects, and between MSR counters; 0 means the next register */
	u32 fixed_select;
	u32 fixed_counter;
	u32 filter[2]; /* for the two halves of config1 */
	bool no_enable; /* any general select but 0 counts; the enable bit is not written */
	/* Optional: the rdpmc index of a counter. */
	u32 (*pmc)(unsigned int counter);
	/* Free-running units: where a counter lies. It may set a scale in @read. */
	u32 (*source)(unsigned int box, unsigned int source, struct pmr_read *read);

	u8 width;
	u8 fixed_width;
	u32 max_per_us;
	u32 refresh_ns;

	/* For pmr_bank_find_msrs() */
	unsigned int (*count)(void); /* NULL for @max_boxes */
	unsigned int max_boxes; /* 0 means 1 */
	u32 box_stride;
	u32 (*base)(unsigned int box); /* in place of a stride */

	const void *data; /* for another find() */
	void *state;
};

struct pmr_bank {
	struct pmr_unit unit; /* find() may narrow its counters before it adds a box */
	struct pmr_box_type type; /* a copy, which find() may complete */
	unsigned int cpu; /* that find() is running on */
	bool searched; /* find() has run in some domain */
	struct list_head node;
};

/* Adds a bank for each of @types, which ends in NULL or after PMR_MAX_FAMILY_UNITS entries. */
int pmr_banks_add(const struct pmr_box_type *const *types);
void pmr_banks_free(void);

#define PMR_BOX_OPTIONAL BIT(0) /* nothing says that it exists, so its failure is no news */
#define PMR_BOX_UNREACHABLE BIT(1) /* it exists, but we have no way to it */

/* Probes a box of the present domain. @base is an MSR number or a physical address. */
int pmr_bank_add_box(struct pmr_bank *bank, unsigned int id, u64 base, unsigned int flags);
unsigned int pmr_bank_count(const struct pmr_bank *bank);
u32 pmr_bank_base(const struct pmr_bank *bank, unsigned int id);
int pmr_bank_find_msrs(struct pmr_bank *bank);

/* From CPUID, so that offline cores count too. Intel only. */
unsigned int pmr_cores_per_package(void);

/* Between bank.c, which finds the boxes, and box.c, which knows their registers. */
struct pmr_die {
	struct pmr_gate gate;
	u32 witness;
	raw_spinlock_t lock; /* hides a witness that is briefly enabled from our other CPUs */
};

struct pmr_bank_box {
	struct pmr_box box;
	const struct pmr_bank *bank;
	u64 base;
	void __iomem *map;
	struct pmr_die *die; /* NULL if there is no global control */
	bool hides_freeze; /* its freeze bit has not been seen to read back */
};

extern const struct pmr_unit_ops pmr_box_ops;
bool pmr_box_probe(const struct pmr_bank *bank, struct pmr_bank_box *box);
/* Whether a select is enabled in @box, or in any box of @die. Both run on a CPU of the die. */
bool pmr_box_in_use(const struct pmr_bank_box *box);
bool pmr_die_in_use(const struct pmr_die *die);

/* The families. Each adds the units of this machine's model. */
int pmr_xeon_init(enum pmr_uncore_family family);
int pmr_discovery_init(void);
void pmr_discovery_uninit(void);
bool pmr_discovery_has_hbm(void);
int pmr_client_init(enum pmr_uncore_family family);
int pmr_zen_init(void);
int pmr_rapl_init(void);

#endif /* PMURING_BOX_H */
