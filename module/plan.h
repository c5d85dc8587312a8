/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A plan is a stream compiled to flat lists: the registers to set and the counters
 * to read. Families only describe them. Saving, writing, checking and restoring
 * happen here, in the same way for every unit.
 */
#ifndef PMURING_PLAN_H
#define PMURING_PLAN_H

#include "unit.h"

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
	struct pmr_gate *gate;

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
	u32 scale_num; /* 0 means 1 */
	u32 scale_den;

	/* Not the family's */
	u64 mask;
	u64 last;
	u64 total;
};

void pmr_plan_set(struct pmr_plan *plan, const struct pmr_setting *setting);
void pmr_plan_read(struct pmr_plan *plan, const struct pmr_read *read);

#endif /* PMURING_PLAN_H */
