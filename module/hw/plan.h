/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A plan is a stream compiled to flat lists: the registers to set and the counters
 * to read. Families only describe them. Saving, writing, checking and restoring
 * happen here, in the same way for every unit.
 */
#ifndef PMURING_PLAN_H
#define PMURING_PLAN_H

#include <linux/spinlock.h>

#include "hw/unit.h"

/* A box's plan may hold this many settings for each event, and this many more. */
#define PMR_SETTINGS_PER_EVENT 3
#define PMR_SETTINGS_PER_BOX 8

/*
 * Given to a setting whose register serves several units, such as a die's global
 * enable. The first user writes it and the last restores it. Starts zeroed.
 */
struct pmr_gate {
	unsigned int users;
	u64 saved;
};

enum pmr_setting_kind {
	/* Written, read back, checked during the run, and restored if still ours. */
	PMR_SETTING_CONTROL,
	/* Never written, and checked during the run for a change. */
	PMR_SETTING_WATCH,
	/* A counter's first value: written and forgotten. */
	PMR_SETTING_LOAD,
	/* Written when the run ends, and only then. */
	PMR_SETTING_ON_STOP,
};

struct pmr_setting {
	struct pmr_reg reg;
	enum pmr_setting_kind kind;
	u64 value;
	u64 keep; /* bits that keep the value they had */
	u64 ignore; /* bits that need not read back as written */
	u64 late; /* bits that only a second write sets */
	bool whole; /* leave it alone at the end if any bit has changed, even a kept one */
	struct pmr_gate *gate;

	/* Optional: a further test at each check of a run, for a state that does not read back. */
	bool (*confirm)(const struct pmr_setting *setting, const struct pmr_plan *plan);
	/* Optional: whether another tool has come to rely on our value, which then stays. */
	bool (*needed)(const struct pmr_setting *setting);
	const void *data; /* for those two */
	raw_spinlock_t *lock; /* optional: held while the register is saved, written or restored */

	/* Not the family's */
	u64 saved;
	u64 written;
	u32 unit;
	u32 box;
};

struct pmr_read {
	struct pmr_reg reg;
	u8 width;
	bool saturates; /* sets the bit above its width and sticks; zeroed at half way */
	u32 max_per_us; /* 0 means its unit's */
	u32 scale_num; /* 0 means 1 */
	u32 scale_den;

	/* Not the family's */
	u64 mask;
	u64 last;
	u64 total;
};

struct pmr_plan {
	struct pmr_read *reads; /* one for each slot of the stream */
	struct pmr_read *pmc_end; /* those before this are rdpmc */
	struct pmr_read *end;
	unsigned int max_reads;
	u64 *spare; /* two for each read, for pmr_plan_skip() */
	struct pmr_setting *settings;
	unsigned int nr_settings;
	unsigned int max_settings;
	bool overflowed;
	bool applied;
};

/* For families. */
int pmr_setting_write(const struct pmr_setting *setting, u64 value);
void pmr_plan_set(struct pmr_plan *plan, const struct pmr_setting *setting);
void pmr_plan_read(struct pmr_plan *plan, const struct pmr_read *read);
/* Whether the busiest counter has moved since the last walk. */
bool pmr_plan_advances(const struct pmr_plan *plan);

static inline void pmr_plan_set_msr(struct pmr_plan *plan, enum pmr_setting_kind kind, u32 msr,
				    u64 value)
{
	pmr_plan_set(plan,
		     &(struct pmr_setting){ .reg = PMR_MSR(msr), .kind = kind, .value = value });
}

int pmr_plan_init(struct pmr_plan *plan, unsigned int nr_reads, unsigned int nr_settings, int node);
void pmr_plan_uninit(struct pmr_plan *plan);

/* The rest run on a CPU that can reach the registers, with interrupts off. */

/* Empties the lists, and keeps the totals for when they are filled again. */
void pmr_plan_clear(struct pmr_plan *plan);
/* Appends a box. Returns 0, or -EIO if one of its counters cannot be read. */
int pmr_plan_add(struct pmr_plan *plan, const struct pmr_request *request);
/* Returns NULL, or the setting that failed after undoing all. One plan at a time. */
const struct pmr_setting *pmr_plan_apply(struct pmr_plan *plan);
/* Does nothing unless it is applied. */
void pmr_plan_restore(struct pmr_plan *plan);
bool pmr_plan_intact(const struct pmr_plan *plan);
/* Reads the counters, and leaves what they gained out of the totals. */
void pmr_plan_skip(struct pmr_plan *plan);

/*
 * Reads the counters and stores their totals. Returns their gains or'ed together,
 * which is less than twice the largest, or U64_MAX if a read failed.
 */
u64 pmr_plan_walk(struct pmr_plan *plan, u64 *total);

#endif /* PMURING_PLAN_H */
