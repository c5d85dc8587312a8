// SPDX-License-Identifier: GPL-2.0
/* CPUs that come and go, and a machine that sleeps or restarts, in the middle of a run. */
#include <linux/cpuhotplug.h>
#include <linux/reboot.h>
#include <linux/suspend.h>

#include "hotplug.h"
#include "sampler.h"
#include "topology.h"

static enum cpuhp_state pmr_hotplug_state;

static int pmr_cpu_online(unsigned int cpu)
{
	pmr_topology_learn(cpu);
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
	err = register_pm_notifier(&pmr_power_notifier);
	if (err)
		goto err_hotplug;
	err = register_reboot_notifier(&pmr_reboot_notifier);
	if (err)
		goto err_power;
	return 0;

err_power:
	unregister_pm_notifier(&pmr_power_notifier);
err_hotplug:
	cpuhp_remove_state_nocalls(pmr_hotplug_state);
	return err;
}

void pmr_hotplug_uninit(void)
{
	unregister_reboot_notifier(&pmr_reboot_notifier);
	unregister_pm_notifier(&pmr_power_notifier);
	cpuhp_remove_state_nocalls(pmr_hotplug_state);
}
