// SPDX-License-Identifier: GPL-2.0
/* A machine with no uncore. */
#include "model.h"

void uncore_init(void)
{
}

void uncore_reset(void)
{
}

void uncore_cpuid(int cpu, uint32_t leaf, uint32_t subleaf, struct model_cpuid *regs)
{
}

enum model_result uncore_rdmsr(int cpu, uint32_t msr, uint64_t *value)
{
	return MODEL_DECLINED;
}

enum model_result uncore_wrmsr(int cpu, uint32_t msr, uint64_t value)
{
	return MODEL_DECLINED;
}

enum model_result uncore_rdpmc(int cpu, uint32_t index, uint64_t *value)
{
	return MODEL_DECLINED;
}

uint32_t uncore_pci_read(unsigned int bdf, unsigned int offset, unsigned int size, uint32_t value)
{
	return value;
}

bool uncore_pci_write(unsigned int bdf, unsigned int offset, unsigned int size, uint32_t value)
{
	return false;
}

bool uncore_control(int argc, char **argv)
{
	control_reply("this machine has no uncore\n");
	return false;
}

void uncore_snapshot(void)
{
}
