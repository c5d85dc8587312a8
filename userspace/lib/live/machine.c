// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <grp.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "run/cpuset.h"
#include "events/events.h"
#include "machine.h"
#include "base/system.h"

static bool device_absent(int errnum)
{
	return errnum == ENOENT || errnum == ENODEV || errnum == ENXIO;
}

/* Leaves errno as it was. */
static bool locked_down(void)
{
	int errnum = errno;
	char modes[128];
	bool locked = pmr_file_line("/sys/kernel/security/lockdown", modes, sizeof(modes)) &&
		      strstr(modes, "[confidentiality]");

	errno = errnum;
	return locked;
}

static int device_denied(struct pmr_error *error)
{
	struct group entry, *group = NULL;
	char buffer[4096];
	struct stat node;

	if (!stat(PMURING_DEVICE, &node) && node.st_gid)
		getgrgid_r(node.st_gid, &entry, buffer, sizeof(buffer), &group);
	if (group)
		return pmr_fail(
			error, EACCES,
			"no permission to use %s: run as root, or join its group with 'sudo usermod -aG %s $USER' and log in again",
			PMURING_DEVICE, group->gr_name);
	return pmr_fail(
		error, EACCES,
		"no permission to use %s: run as root outside any user namespace, or have the device given to a group of yours with 'sudo chgrp GROUP %s'",
		PMURING_DEVICE, PMURING_DEVICE);
}

/* @modprobe is what modprobe said, if it was tried and failed. */
static int device_missing(const char *modprobe, struct pmr_error *error)
{
	if (!access("/sys/module/pmuring", F_OK))
		return pmr_fail(
			error, ENODEV,
			"the module is loaded but %s is missing: in a container, pass the device in",
			PMURING_DEVICE);
	if (*modprobe)
		return pmr_fail(
			error, ENODEV,
			"the pmuring module is not loaded, and loading it failed (%s): mend the build or signature as 'pmuring doctor' shows",
			modprobe);
	return pmr_fail(
		error, ENODEV,
		"the pmuring module is not loaded: run 'sudo modprobe pmuring', or 'sudo insmod pmuring.ko' where it was built");
}

int pmr_module_open(bool load, struct pmr_error *error)
{
	static const char *const modprobe[] = { "/sbin/modprobe", "pmuring", NULL };
	int device = open(PMURING_DEVICE, O_RDWR | O_CLOEXEC);
	char said[256] = "";

	if (device < 0 && device_absent(errno) && load && !geteuid()) {
		pmr_program_line(modprobe, said, sizeof(said));
		device = open(PMURING_DEVICE, O_RDWR | O_CLOEXEC);
	}
	if (device >= 0)
		return device;
	if (device_absent(errno))
		return device_missing(said, error);
	if (errno == EPERM && locked_down())
		return pmr_fail(
			error, EPERM,
			"the kernel is locked down for confidentiality, which forbids sampling: boot with lockdown=integrity");
	if (errno == EACCES || errno == EPERM)
		return device_denied(error);
	return pmr_fail(error, errno, "cannot open %s: %m", PMURING_DEVICE);
}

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
	pmr_machine_find_clocks(machine);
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
