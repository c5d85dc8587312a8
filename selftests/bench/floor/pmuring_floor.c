// SPDX-License-Identifier: GPL-2.0
/*
 * The least that sampling can cost: a pinned hrtimer that reads the counters and keeps
 * nothing. It programs none, and runs on the CPU that loads it until it is unloaded.
 */
#include <linux/hrtimer.h>
#include <linux/module.h>
#include <asm/processor.h>

#define RDPMC_FIXED BIT(30)
#define MAX_COUNTERS 16

static unsigned int interval_ns = 100000;
module_param(interval_ns, uint, 0444);
MODULE_PARM_DESC(interval_ns, "Between ticks, 5000 or more");

static unsigned int general = 4;
module_param(general, uint, 0444);
MODULE_PARM_DESC(general, "How many general counters to read");

static unsigned int fixed = 3;
module_param(fixed, uint, 0444);
MODULE_PARM_DESC(fixed, "How many fixed counters to read");

static struct hrtimer timer;
static u32 counters[MAX_COUNTERS];
static u64 values[MAX_COUNTERS];
static unsigned int nr_counters;

static enum hrtimer_restart floor_tick(struct hrtimer *self)
{
	unsigned int i, nr = nr_counters;
	u64 low, high;

	for (i = 0; i < nr; i++) {
		asm volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(counters[i]));
		WRITE_ONCE(values[i], low | high << 32);
	}
	hrtimer_forward_now(self, ns_to_ktime(interval_ns));
	return HRTIMER_RESTART;
}

/* Reading a counter that does not exist would fault. */
static bool floor_counters_exist(void)
{
	u32 eax, ebx, ecx, edx;

	if (boot_cpu_has(X86_FEATURE_PERFCTR_CORE))
		return general <= 6 && !fixed;
	if (!boot_cpu_has(X86_FEATURE_ARCH_PERFMON))
		return false;
	asm("cpuid" : "=a"(eax), "=b"(ebx), "=c"(ecx), "=d"(edx) : "a"(0xa), "c"(0));
	return general <= (eax >> 8 & 0xff) && fixed <= (edx & 0x1f) &&
	       general + fixed <= MAX_COUNTERS;
}

static int __init floor_init(void)
{
	unsigned int i;

	if (interval_ns < 5000 || !floor_counters_exist())
		return -EINVAL;
	for (i = 0; i < general; i++)
		counters[nr_counters++] = i;
	for (i = 0; i < fixed; i++)
		counters[nr_counters++] = RDPMC_FIXED | i;
#ifdef HAVE_HRTIMER_SETUP
	hrtimer_setup(&timer, floor_tick, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
#else
	hrtimer_init(&timer, CLOCK_MONOTONIC, HRTIMER_MODE_REL_PINNED_HARD);
	timer.function = floor_tick;
#endif
	hrtimer_start(&timer, ns_to_ktime(interval_ns), HRTIMER_MODE_REL_PINNED_HARD);
	return 0;
}

static void __exit floor_exit(void)
{
	hrtimer_cancel(&timer);
}

module_init(floor_init);
module_exit(floor_exit);
MODULE_DESCRIPTION("A bare hrtimer that reads the counters, for pmuring's benchmark");
MODULE_LICENSE("GPL");
