/* SPDX-License-Identifier: GPL-2.0 */
/*
 * A register of any kind, and the ways to read and write it.
 *
 * The MSR instructions are spelt out because the kernel's wrappers change names between releases
 * and rdpmc has no checked form. That bypasses paravirt, so the module does not load under Xen PV.
 */
#ifndef PMURING_REG_H
#define PMURING_REG_H

#include <linux/errno.h>
#include <linux/io.h>
#include <asm/asm.h>

enum pmr_access {
	PMR_ACCESS_PMC, /* It is read with rdpmc, and cannot be written. */
	PMR_ACCESS_TSC, /* It is read with rdtsc, and cannot be written. */
	PMR_ACCESS_MSR,
	PMR_ACCESS_MMIO32, /* This also serves PCI config space, through ECAM. */
	PMR_ACCESS_MMIO64,
	PMR_ACCESS_HALVES, /* It is a 64-bit counter that allows only 32-bit accesses. */
};

struct pmr_reg {
	union {
		u32 index;
		void __iomem *addr;
	};
	enum pmr_access access;
};

#define PMR_MSR(msr) ((struct pmr_reg){ .index = (msr), .access = PMR_ACCESS_MSR })
#define PMR_PMC(pmc) ((struct pmr_reg){ .index = (pmc), .access = PMR_ACCESS_PMC })

/* A bad index causes an oops, so pmr_reg_read() must have accepted it on this CPU before. */
static __always_inline u64 pmr_rdpmc(u32 index)
{
	u64 value;

	/* If the compiler joins the halves, it spends another move on each counter of a tick. */
	asm volatile("rdpmc; shlq $32, %%rdx; orq %%rdx, %0" : "=a"(value) : "c"(index) : "rdx");
	return value;
}

/* All of these return 0, or -EIO if the access faults. MSRs are this CPU's. */
int pmr_reg_read(const struct pmr_reg *reg, u64 *value);
int pmr_reg_write(const struct pmr_reg *reg, u64 value);

static inline int pmr_msr_read(u32 msr, u64 *value)
{
	return pmr_reg_read(&PMR_MSR(msr), value);
}

#endif /* PMURING_REG_H */
