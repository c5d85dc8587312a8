// SPDX-License-Identifier: GPL-2.0
/* Reads and writes registers, and survives an access that faults. */
#include <linux/timex.h>

#include "hw/reg.h"

/* A fault resumes after the instruction that would have cleared the error. */
#define PMR_CHECKED(insn) "1: " insn "; xorl %[err], %[err]\n2:\n" _ASM_EXTABLE(1b, 2b)

/* The low half belongs with the high one only if that is the same before and after. */
static u64 pmr_halves_read(void __iomem *addr)
{
	u32 before = readl(addr + 4), low = readl(addr), high = readl(addr + 4);

	if (high != before)
		low = readl(addr);
	return (u64)high << 32 | low;
}

int pmr_reg_read(const struct pmr_reg *reg, u64 *value)
{
	u64 low = 0, high = 0;
	int err = -EIO;

	switch (reg->access) {
	case PMR_ACCESS_PMC:
		asm volatile(PMR_CHECKED("rdpmc")
			     : [err] "+r"(err), "+a"(low), "+d"(high)
			     : "c"(reg->index));
		break;
	case PMR_ACCESS_MSR:
		asm volatile(PMR_CHECKED("rdmsr")
			     : [err] "+r"(err), "+a"(low), "+d"(high)
			     : "c"(reg->index));
		break;
	case PMR_ACCESS_TSC:
		*value = get_cycles();
		return 0;
	case PMR_ACCESS_MMIO32:
		*value = readl(reg->addr);
		return 0;
	case PMR_ACCESS_MMIO64:
		*value = readq(reg->addr);
		return 0;
	case PMR_ACCESS_HALVES:
		*value = pmr_halves_read(reg->addr);
		return 0;
	}
	*value = low | high << 32;
	return err;
}

int pmr_reg_write(const struct pmr_reg *reg, u64 value)
{
	int err = -EIO;

	switch (reg->access) {
	case PMR_ACCESS_MSR:
		asm volatile(PMR_CHECKED("wrmsr")
			     : [err] "+r"(err)
			     : "c"(reg->index), "a"((u32)value), "d"((u32)(value >> 32))
			     : "memory");
		return err;
	case PMR_ACCESS_MMIO32:
		writel(value, reg->addr);
		return 0;
	case PMR_ACCESS_MMIO64:
		writeq(value, reg->addr);
		return 0;
	case PMR_ACCESS_HALVES:
		writel(value >> 32, reg->addr + 4);
		writel(value, reg->addr);
		return 0;
	default:
		return -EIO;
	}
}
