/* SPDX-License-Identifier: GPL-2.0 */
/*
 * Register access. The MSR instructions are spelt out because the kernel's
 * wrappers change names between releases and rdpmc has no checked form. That
 * bypasses paravirt, so the module declines to load under Xen PV.
 */
#ifndef PMURING_REG_H
#define PMURING_REG_H

#include <linux/errno.h>
#include <linux/io.h>
#include <linux/types.h>
#include <asm/asm.h>

enum pmr_access {
	PMR_ACCESS_PMC, /* rdpmc; read-only */
	PMR_ACCESS_TSC, /* rdtsc; read-only */
	PMR_ACCESS_MSR,
	PMR_ACCESS_MMIO32, /* also PCI config space, through ECAM */
	PMR_ACCESS_MMIO64,
	PMR_ACCESS_HALVES, /* a 64-bit counter that allows only 32-bit accesses */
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

/* Only for an index that pmr_reg_read() has accepted on this CPU: a bad one is an oops. */
static __always_inline u64 pmr_rdpmc(u32 index)
{
	u64 low, high;

	asm volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(index));
	return low | high << 32;
}

/* All of these return 0, or -EIO if the access faults. MSRs are this CPU's. */
int pmr_reg_read(const struct pmr_reg *reg, u64 *value);
int pmr_reg_write(const struct pmr_reg *reg, u64 value);

static inline int pmr_msr_read(u32 msr, u64 *value)
{
	return pmr_reg_read(&PMR_MSR(msr), value);
}

#endif /* PMURING_REG_H */
