/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A plan is a pair of flat lists: the control registers to set, and the counters to read.
 *
 * A family in pmu/ only describes a box's registers, by adding them to a plan. The code here saves,
 * writes, verifies and restores them, in the same way for every unit:
 *
 *	clear, add each box, apply  ->  walk and intact, any number of times  ->  restore
 */
#ifndef PMURING_PLAN_H
#define PMURING_PLAN_H

#include <linux/spinlock.h>

#include "hw/topology.h"

/* A box's plan may hold this many settings for each event, and this many more. */
#define PMR_SETTINGS_PER_EVENT 3
#define PMR_SETTINGS_PER_BOX 8

/*
 * A gate counts the users of a register that serves several units, such as a die's global
 * enable. The first user writes the register and the last restores it. It starts zeroed.
 */
struct pmr_gate {
	unsigned int users;
	u64 saved;
};

enum pmr_setting_kind {
	/* It is written, read back, checked during the run, and restored if still ours. */
	PMR_SETTING_CONTROL,
	/* It is never written, and is checked during the run for a change. */
	PMR_SETTING_WATCH,
	/* It is written and forgotten, as a counter's first value is. */
	PMR_SETTING_LOAD,
	/* It is written when the run ends, and only then. */
	PMR_SETTING_ON_STOP,
};

struct pmr_setting {
	struct pmr_reg reg;
	enum pmr_setting_kind kind;
	u64 value;
	u64 keep; /* These bits keep the value that they had. */
	u64 ignore; /* These bits need not read back as they were written. */
	u64 late; /* These bits are set only by a second write. */
	bool whole; /* It is not restored if any bit has changed, even a kept one. */
	struct pmr_gate *gate;

	/* If set, this is a further test at each check, for a state that does not read back. */
	bool (*confirm)(const struct pmr_setting *setting, const struct pmr_plan *plan);
	/* If set, this says whether another tool now relies on our value, which then stays. */
	bool (*needed)(const struct pmr_setting *setting);
	const void *data; /* Those two functions may use this. */
	raw_spinlock_t *lock; /* If set, it is held to save, write or restore the register. */

	/* The plan fills in the rest. */
	u64 saved;
	u64 written;
	u32 unit;
	u32 box;
};

/* How to read the value of one slot. */
struct pmr_read {
	struct pmr_reg reg;
	enum pmuring_slot_kind kind;
	u8 width;
	bool saturates; /* It sets the bit above its width and sticks, so we zero it at half way. */
	u32 max_per_us; /* If this is 0, the unit's limit holds. */
	u32 scale_num; /* For these two, 0 means 1. */
	u32 scale_den;

	/* The plan fills in the rest. */
	u64 mask;
	u64 last; /* The counter read this last, in the bits of the mask at least. */
};

struct pmr_plan {
	struct pmr_read *pmc_end; /* Those before this accumulate, and rdpmc reads them. */
	struct pmr_read *end;
	unsigned int max_reads;
	const u64 *totals; /* For pmr_plan_advances(), these are what each read has counted. */
	struct pmr_setting *settings;
	unsigned int nr_settings;
	unsigned int max_settings;
	bool overflowed;
	bool applied;
	struct pmr_read reads[]; /* The settings follow these. */
};

/* The families use these. */
int pmr_setting_write(const struct pmr_setting *setting, u64 value);
void pmr_plan_set(struct pmr_plan *plan, const struct pmr_setting *setting);
void pmr_plan_read(struct pmr_plan *plan, const struct pmr_read *read);
/* Returns whether the busiest counter has moved since the last walk. */
bool pmr_plan_advances(const struct pmr_plan *plan);

static inline void pmr_plan_set_msr(struct pmr_plan *plan, enum pmr_setting_kind kind, u32 msr,
				    u64 value)
{
	pmr_plan_set(plan,
		     &(struct pmr_setting){ .reg = PMR_MSR(msr), .kind = kind, .value = value });
}

/* Returns a plan that kvfree() frees, or NULL. */
struct pmr_plan *pmr_plan_alloc(unsigned int nr_reads, unsigned int nr_settings, int node);

/* The rest run on a CPU that can reach the registers, with interrupts off. */

void pmr_plan_clear(struct pmr_plan *plan);
/* Appends a box. Returns 0, or -EIO if one of its counters cannot be read. */
int pmr_plan_add(struct pmr_plan *plan, const struct pmr_request *request);
/*
 * Writes the settings and returns NULL, or undoes them all and returns the one that failed. Gates
 * have no lock, so only one plan may be applied or restored at a time.
 */
const struct pmr_setting *pmr_plan_apply(struct pmr_plan *plan);
/* Gives the registers of an applied plan their old values. */
void pmr_plan_restore(struct pmr_plan *plan);
/* Returns whether every register is still as the plan left it. */
bool pmr_plan_intact(const struct pmr_plan *plan);

/* This is the part of pmr_plan_walk() that comes after the rdpmc counters. */
u64 pmr_plan_walk_slow(struct pmr_plan *plan, u64 *values, u64 *copy, u64 gains);

/*
 * Reads every counter, brings its entry in @values up to date, and stores that in @copy too.
 * Returns the totals' gains or'ed together, which is less than twice the largest, or U64_MAX if a
 * read failed.
 */
static __always_inline u64 pmr_plan_walk(struct pmr_plan *plan, u64 *values, u64 *copy)
{
	struct pmr_read *read = plan->reads;
	u64 gains = 0;

	for (unsigned long i = 0; read < plan->pmc_end; i++, read++) {
		u64 gain = (pmr_rdpmc(read->reg.index) - read->last) & read->mask;

		/* These two have the compiler add in place, which saves it a move each time. */
		barrier();
		read->last += gain;
		gains |= gain;
		OPTIMIZER_HIDE_VAR(gains);
		values[i] += gain;
		copy[i] = values[i];
	}
	return likely(read == plan->end) ? gains : pmr_plan_walk_slow(plan, values, copy, gains);
}

#endif /* PMURING_PLAN_H */
