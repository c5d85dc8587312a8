// SPDX-License-Identifier: MIT
/* These functions answer questions about a machine's description, wherever that came from. */
#include <stdio.h>
#include <stdlib.h>

#include "machine.h"

void pmr_machine_free(struct pmr_machine *machine)
{
	free(machine->units);
	free(machine->cpus);
	free(machine->failed_boxes);
	*machine = (struct pmr_machine){};
}

bool pmr_machine_has_core_pmu(const struct pmr_machine *machine)
{
	for (unsigned int i = 0; i < machine->nr_units; i++)
		if (machine->units[i].flags & PMURING_UNIT_CORE_PMU)
			return true;
	return false;
}

int pmr_machine_no_pmu(const struct pmr_machine *machine, struct pmr_error *error)
{
	if (machine->flags & PMURING_INFO_HYPERVISOR)
		return pmr_fail(
			error, ENODEV,
			"this virtual machine has no PMU: have the hypervisor pass one through (QEMU: -cpu host,pmu=on), or use a bare-metal machine");
	return pmr_fail(
		error, ENODEV,
		"this CPU reports no PMU: if this is a virtual machine, have the hypervisor pass one through; if not, look in the firmware's settings");
}

const struct pmuring_cpu *pmr_domain_cpu(const struct pmr_machine *machine, u32 scope, u32 domain)
{
	if (scope == PMURING_SCOPE_THREAD)
		return domain < machine->nr_cpus ? &machine->cpus[domain] : NULL;
	for (unsigned int i = 0; i < machine->nr_cpus; i++)
		if (machine->cpus[i].domain[scope] == domain)
			return &machine->cpus[i];
	return NULL;
}

const char *pmr_box_name(const struct pmr_machine *machine, u32 unit, u32 domain, u32 box,
			 char text[PMR_BOX_NAME_SIZE])
{
	const struct pmuring_unit *info = &machine->units[unit];
	const struct pmuring_cpu *cpu = pmr_domain_cpu(machine, info->scope, domain);
	int length = cpu ? sprintf(text, "socket%u.", cpu->domain[PMURING_SCOPE_SOCKET]) : 0;

	snprintf(text + length, PMR_BOX_NAME_SIZE - length, box == PMURING_NONE ? "%s" : "%s%u",
		 info->name, box);
	return text;
}
