// SPDX-License-Identifier: GPL-2.0
/* Tells the runs of CPUs that come and go, and of a machine that sleeps or restarts. */
#include <linux/cpu.h>
#include <linux/reboot.h>
#include <linux/suspend.h>

#include "pmu/core_pmu.h"
#include "pmu/uncore.h"
#include "sampler/hotplug.h"
#include "sampler/run.h"

static enum cpuhp_state pmr_hotplug_state;

static int pmr_cpu_learn(void *unused)
{
	unsigned int cpu = smp_processor_id();

	if (!pmr_cpu(cpu)->known) {
		pmr_topology_learn(cpu);
		pmr_cpu(cpu)->core = pmr_core_find();
	}
	return 0;
}

/* An error keeps the CPU offline, so that no domain runs with its boxes missing from totals. */
static int pmr_cpu_online(unsigned int cpu)
{
	int err;

	pmr_cpu_learn(NULL);
	err = pmr_banks_add_cpu(cpu);
	if (err)
		return err;
	cpumask_set_cpu(cpu, &pmr_usable_cpus);
	pmr_run_migrate_all();
	return 0;
}

/* This runs before the kernel would move our timer, pinned or not, to another CPU. */
static int pmr_cpu_offline(unsigned int cpu)
{
	cpumask_clear_cpu(cpu, &pmr_usable_cpus);
	pmr_run_migrate_all();
	return 0;
}

static struct notifier_block pmr_reboot_notifier;

/*
 * Runs pause for a sleep, in which the boot CPU loses its registers without ever going offline.
 * They pause for a reboot too: after kexec, running counters would look like the firmware's.
 */
static int pmr_power_event(struct notifier_block *block, unsigned long event, void *data)
{
	pmr_lock();
	pmr_suspended = block == &pmr_reboot_notifier || event == PM_SUSPEND_PREPARE ||
			event == PM_HIBERNATION_PREPARE || event == PM_RESTORE_PREPARE;
	pmr_run_migrate_all();
	pmr_unlock();
	return NOTIFY_OK;
}

static struct notifier_block pmr_power_notifier = { .notifier_call = pmr_power_event };
static struct notifier_block pmr_reboot_notifier = { .notifier_call = pmr_power_event };

int pmr_hotplug_init(void)
{
	unsigned int cpu;
	int err;

	/* The core PMUs are found before any box is, so that they get the first unit numbers. */
	cpus_read_lock();
	for_each_online_cpu(cpu)
		smp_call_on_cpu(cpu, pmr_cpu_learn, NULL, false);
	err = pmr_uncore_init();
	cpus_read_unlock();
	if (err)
		return err;

	err = cpuhp_setup_state(CPUHP_AP_ONLINE_DYN, "pmuring:online", pmr_cpu_online,
				pmr_cpu_offline);
	if (err < 0)
		return err;
	pmr_hotplug_state = err;
	return register_pm_notifier(&pmr_power_notifier) ?:
		       register_reboot_notifier(&pmr_reboot_notifier);
}

/* It does no harm to unregister a notifier that was never registered. */
void pmr_hotplug_uninit(void)
{
	unregister_reboot_notifier(&pmr_reboot_notifier);
	unregister_pm_notifier(&pmr_power_notifier);
	if (pmr_hotplug_state)
		cpuhp_remove_state_nocalls(pmr_hotplug_state);
	pmr_uncore_uninit();
}
