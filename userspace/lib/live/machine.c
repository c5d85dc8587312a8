// SPDX-License-Identifier: MIT
/* This file asks the module for the description of this machine. */
#include <sched.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "device.h"
#include "events/events.h"
#include "machine.h"

static int query_failed(struct pmr_error *error)
{
	return pmr_fail(error, errno, "%s does not describe this machine: %m", PMURING_DEVICE);
}

/* Firmware treats all CPUs alike, so this asks only the present one and wakes no other. */
static bool mperf_preferred(const struct pmr_machine *machine, int device)
{
	const u64 both = BIT_ULL(PMR_SOURCE_APERF) | BIT_ULL(PMR_SOURCE_MPERF);
	u32 unit = pmr_machine_unit(machine, pmr_msr_rules.name);
	struct pmuring_probe probe = { .cpu = sched_getcpu() };

	if (unit == PMURING_NONE || (machine->units[unit].counters & both) != both)
		return false;
	return !ioctl(device, PMURING_IOC_PROBE, &probe) && !probe.owner &&
	       (probe.enabled & BIT_ULL(PMURING_FIXED + 2));
}

static int failed_boxes_read(struct pmr_machine *machine, int device, struct pmr_error *error)
{
	unsigned int room = 0;

	for (u32 unit = 0; unit < machine->nr_units; unit++)
		room += machine->units[unit].nr_failed;
	machine->failed_boxes = calloc(room + 1, sizeof(*machine->failed_boxes));
	if (!machine->failed_boxes)
		return pmr_no_memory(error);
	for (u32 unit = 0; unit < machine->nr_units; unit++) {
		const struct pmuring_unit *info = &machine->units[unit];

		for (u32 i = 0; info->nr_failed && i < info->nr_boxes + info->nr_failed; i++) {
			struct pmuring_box box = { .unit = unit, .index = i };

			if (ioctl(device, PMURING_IOC_GET_BOX, &box))
				return query_failed(error);
			if (box.failed && machine->nr_failed_boxes < room)
				machine->failed_boxes[machine->nr_failed_boxes++] = box;
		}
	}
	return 0;
}

int pmr_machine_read(struct pmr_machine *machine, int device, struct pmr_error *error)
{
	struct pmuring_info info = {};

	*machine = (struct pmr_machine){};
	if (ioctl(device, PMURING_IOC_GET_INFO, &info))
		return query_failed(error);
	if (info.abi_version != PMURING_ABI_VERSION)
		return pmr_fail(
			error, EPROTO,
			"the loaded module speaks ABI %u and this library %u: install both from one release, then 'sudo rmmod pmuring'",
			info.abi_version, PMURING_ABI_VERSION);

	machine->model = (struct pmr_model){ info.vendor, info.family, info.model, info.stepping };
	machine->flags = info.flags;
	machine->tsc_hz = info.tsc_khz * 1000ULL;
	machine->units = calloc(info.nr_units + 1, sizeof(*machine->units));
	machine->cpus = calloc(info.nr_cpus, sizeof(*machine->cpus));
	if (!machine->units || !machine->cpus)
		return pmr_no_memory(error);

	for (unsigned int i = 0; i < info.nr_units; i++, machine->nr_units++) {
		machine->units[i].index = i;
		if (ioctl(device, PMURING_IOC_GET_UNIT, &machine->units[i]))
			return query_failed(error);
	}
	for (unsigned int i = 0; i < info.nr_cpus; i++, machine->nr_cpus++) {
		machine->cpus[i].cpu = i;
		if (ioctl(device, PMURING_IOC_GET_CPU, &machine->cpus[i]))
			return query_failed(error);
	}
	if (mperf_preferred(machine, device))
		machine->flags |= PMR_MACHINE_PREFER_MPERF;
	pmr_machine_describe_clocks(machine, pmr_cpuid_here);
	return failed_boxes_read(machine, device, error);
}

int pmr_machine_live(struct pmr_machine *machine, struct pmr_error *error)
{
	int device = pmr_module_open(false, error);
	int ret;

	*machine = (struct pmr_machine){};
	if (device < 0)
		return device;
	ret = pmr_machine_read(machine, device, error);
	close(device);
	if (ret)
		pmr_machine_free(machine);
	return ret;
}
