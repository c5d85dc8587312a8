// SPDX-License-Identifier: GPL-2.0
/* Writes one MSR from a module's own code, to show that the model catches what it must. */
#include <linux/module.h>
#include <asm/asm.h>

static uint msr;
static uint value;
module_param(msr, uint, 0);
module_param(value, uint, 0);

static int __init rogue_init(void)
{
	int err = -EIO;

	asm volatile("1: wrmsr; xor %0, %0; 2:" _ASM_EXTABLE(1b, 2b)
		     : "+r"(err)
		     : "c"(msr), "a"(value), "d"(0));
	return err;
}

static void __exit rogue_exit(void)
{
}

module_init(rogue_init);
module_exit(rogue_exit);
MODULE_DESCRIPTION("Writes an MSR, for the test of the PMU model");
MODULE_LICENSE("GPL");
