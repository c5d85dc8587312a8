// SPDX-License-Identifier: GPL-2.0
/* CPUs that come and go, and a machine that sleeps or restarts, in the middle of a run. */
#include <linux/cpu.h>
#include <linux/cpuhotplug.h>
#include <linux/reboot.h>
#include <linux/suspend.h>

#include "pmu/core_pmu.h"
#include "pmu/sources.h"
#include "pmu/uncore.h"
#include "sampler/hotplug.h"
#include "sampler/sampler.h"
#include "hw/topology.h"

static enum cpuhp_state pmr_hotplug_state;
static enum cpuhp_state pmr_boxes_state;

static void pmr_cpu_learn(unsigned int cpu)
{
	if (pmr_cpu(cpu)->known)
		return;
	pmr_topology_learn(cpu);
	pmr_cpu(cpu)->core = pmr_core_find();
}

static int pmr_cpu_online(unsigned int cpu)
{
	pmr_cpu_learn(cpu);
	cpumask_set_cpu(cpu, &pmr_usable_cpus);
	pmr_run_rehome_all();
	return 0;
}

/* Runs before the kernel would move our timer, pinned or not, to another CPU. */
static int pmr_cpu_offline(unsigned int cpu)
{
	cpumask_clear_cpu(cpu, &pmr_usable_cpus);
	pmr_run_rehome_all();
	return 0;
}

/* An error keeps the CPU offline, so that no domain runs with its boxes missing from totals. */
static int pmr_cpu_find_boxes(unsigned int cpu)
{
	/* The kernel may have put our two states in either order. */
	pmr_cpu_learn(cpu);
	return pmr_sources_add_cpu(cpu) ?: pmr_uncore_add_cpu(cpu);
}

static void pmr_boxes_free(void)
{
	pmr_uncore_uninit();
	pmr_sources_uninit();
}

/* A state of its own lets all core PMUs be found first, and so have the first unit numbers. */
static int pmr_boxes_init(void)
{
	int err;

	cpus_read_lock();
	err = pmr_sources_init() ?: pmr_uncore_init();
	cpus_read_unlock();
	if (!err)
		err = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "pmuring:boxes", pmr_cpu_find_boxes,
					NULL);
	if (err < 0) {
		pmr_boxes_free();
		return err;
	}
	pmr_boxes_state = err;
	return 0;
}

static void pmr_boxes_uninit(void)
{
	cpuhp_remove_state_nocalls(pmr_boxes_state);
	pmr_boxes_free();
}

static int pmr_suspend(bool suspend)
{
	pmr_lock();
	pmr_run_suspend_all(suspend);
	pmr_unlock();
	return NOTIFY_OK;
}

/* The boot CPU loses its registers in sleep without ever going offline. */
static int pmr_power_event(struct notifier_block *block, unsigned long event, void *data)
{
	return pmr_suspend(event == PM_SUSPEND_PREPARE || event == PM_HIBERNATION_PREPARE ||
			   event == PM_RESTORE_PREPARE);
}

/* After kexec, counters left running would look like the firmware's to the next kernel. */
static int pmr_reboot_event(struct notifier_block *block, unsigned long event, void *data)
{
	return pmr_suspend(true);
}

static struct notifier_block pmr_power_notifier = { .notifier_call = pmr_power_event };
static struct notifier_block pmr_reboot_notifier = { .notifier_call = pmr_reboot_event };

int pmr_hotplug_init(void)
{
	int err = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "pmuring:online", pmr_cpu_online,
				    pmr_cpu_offline);

	if (err < 0)
		return err;
	pmr_hotplug_state = err;
	err = pmr_boxes_init();
	if (err)
		goto err_hotplug;
	err = register_pm_notifier(&pmr_power_notifier);
	if (err)
		goto err_boxes;
	err = register_reboot_notifier(&pmr_reboot_notifier);
	if (err)
		goto err_power;
	return 0;

err_power:
	unregister_pm_notifier(&pmr_power_notifier);
err_boxes:
	pmr_boxes_uninit();
err_hotplug:
	cpuhp_remove_state_nocalls(pmr_hotplug_state);
	return err;
}

void pmr_hotplug_uninit(void)
{
	unregister_reboot_notifier(&pmr_reboot_notifier);
	unregister_pm_notifier(&pmr_power_notifier);
	pmr_boxes_uninit();
	cpuhp_remove_state_nocalls(pmr_hotplug_state);
}
