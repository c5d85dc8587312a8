// SPDX-License-Identifier: GPL-2.0
/* Prints each CPU's socket, and each unit with its boxes, as the module describes them. */
#include <err.h>
#include <stdio.h>
#include <sys/ioctl.h>

#include "live/device.h"
#include "live/machine.h"

static u32 domain_socket(const struct pmr_machine *machine, u32 scope, u32 domain)
{
	for (unsigned int cpu = 0; cpu < machine->nr_cpus; cpu++)
		if (machine->cpus[cpu].domain[scope] == domain)
			return machine->cpus[cpu].domain[PMURING_SCOPE_SOCKET];
	return PMURING_NONE;
}

static void unit_print(const struct pmr_machine *machine, int device,
		       const struct pmuring_unit *unit)
{
	printf("unit %s%s\n", unit->name,
	       unit->flags & PMURING_UNIT_OTHER_MEMORY ? " other-memory" : "");
	for (u32 i = 0; i < unit->nr_boxes + unit->nr_failed; i++) {
		struct pmuring_box box = { .unit = unit->index, .index = i };

		if (ioctl(device, PMURING_IOC_GET_BOX, &box))
			err(1, "box %u of %s", i, unit->name);
		printf("box %s socket %d domain %u id %u%s\n", unit->name,
		       (int)domain_socket(machine, unit->scope, box.domain), box.domain, box.box,
		       box.failed ? " failed" : "");
	}
}

int main(void)
{
	struct pmr_error error = {};
	struct pmr_machine machine;
	int device = pmr_module_open(false, &error);

	if (device < 0 || pmr_machine_read(&machine, device, &error))
		errx(1, "the module does not describe the machine");
	for (unsigned int cpu = 0; cpu < machine.nr_cpus; cpu++)
		printf("cpu %u socket %d\n", cpu,
		       (int)machine.cpus[cpu].domain[PMURING_SCOPE_SOCKET]);
	for (unsigned int i = 0; i < machine.nr_units; i++)
		unit_print(&machine, device, &machine.units[i]);
	pmr_machine_free(&machine);
	return 0;
}
