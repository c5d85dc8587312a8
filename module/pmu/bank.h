/* SPDX-License-Identifier: GPL-2.0 */
/* Keeps this machine's banks, and finds their boxes as CPUs come online. */
#ifndef PMURING_PMU_BANK_H
#define PMURING_PMU_BANK_H

#include "box.h"

/* pmr_banks_uninit() also follows a failed init. */
int pmr_banks_init(void);
void pmr_banks_uninit(void);

/* Adds a bank, which becomes a unit with these @counters once a domain proves to have it. */
int pmr_bank_add(const struct pmr_box_type *type, u64 counters,
		 const struct pmr_global_control *global);

/* Finds every bank's boxes in those of @cpu's domains that are new. It runs on @cpu. */
int pmr_banks_add_cpu(unsigned int cpu);

/* The rest serve a box type's find() and count(). */

#define PMR_BOX_OPTIONAL BIT(0) /* Nothing says that it exists, so a failure is not reported. */
#define PMR_BOX_UNREACHABLE BIT(1) /* It exists, but its address is not known. */

/* Probes and adds a box of the present domain. @base is an MSR number or a physical address. */
int pmr_bank_add_box(struct pmr_bank *bank, unsigned int id, u64 base, unsigned int flags);
u32 pmr_bank_base(const struct pmr_bank *bank, unsigned int id);
int pmr_bank_find_msrs(struct pmr_bank *bank);

/* Counts one box for each of an Intel package's cores, whether it is online or not. */
unsigned int pmr_bank_count_cores(const struct pmr_bank *bank);

#endif /* PMURING_PMU_BANK_H */
