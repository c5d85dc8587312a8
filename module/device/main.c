// SPDX-License-Identifier: GPL-2.0
/* Loads and unloads the module. */
#define pr_fmt(fmt) KBUILD_MODNAME ": " fmt

#include <linux/module.h>
#include <asm/tsc.h>

#include "device/clock.h"
#include "device/device.h"
#include "rules/describe.h"
#include "sampler/hotplug.h"
#include "sampler/task.h"
#include "sampler/watchdog.h"

#ifndef CONFIG_X86_64
#error "pmuring needs an x86-64 kernel"
#endif

/* Each of these may follow an init that failed, or that was never reached. */
static void pmr_uninit(void)
{
	pmr_watchdog_uninit();
	pmr_hotplug_uninit();
	pmr_clock_uninit();
	destroy_workqueue(pmr_workqueue);
}

/* It loads on a machine with no PMU too, so that the tool can say what is wrong. */
static int __init pmr_init(void)
{
	int err;

	if (boot_cpu_has(X86_FEATURE_XENPV)) {
		pr_err("Xen PV guests cannot reach the counters directly\n");
		return -ENODEV;
	}
	if (!tsc_khz) {
		pr_err("the kernel has not calibrated the TSC\n");
		return -ENODEV;
	}
	pmr_cycle_ns = div_u64((u64)NSEC_PER_MSEC << PMR_CYCLE_SHIFT, tsc_khz);
	pmr_model = pmr_cpuid_model(pmr_cpuid_here);
	pmr_topology_init();
	pmr_task_init();

	pmr_workqueue = alloc_workqueue("pmuring", WQ_UNBOUND | WQ_HIGHPRI, 0);
	if (!pmr_workqueue)
		return -ENOMEM;
	err = pmr_clock_init() ?: pmr_hotplug_init();
	err = err ?: pmr_watchdog_init();
	err = err ?: misc_register(&pmr_device);
	if (err)
		pmr_uninit();
	return err;
}

static void __exit pmr_exit(void)
{
	misc_deregister(&pmr_device);
	pmr_uninit();
}

module_init(pmr_init);
module_exit(pmr_exit);
MODULE_DESCRIPTION("Samples x86 performance counters on an exact time grid");
MODULE_LICENSE("GPL");
