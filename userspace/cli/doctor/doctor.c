// SPDX-License-Identifier: MIT
/* pmuring doctor describes this machine, and runs each check in turn. */
#include <sched.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "loop.h"
#include "common/options.h"
#include "proof.h"
#include "setup.h"
#include "timing.h"
#include "watchdog.h"

/* The kernel can be built for this many. */
#define MAX_CPUS 8192

static void title_print(struct pmuring *machine)
{
	struct utsname system;

	uname(&system);
	printf("pmuring %s on Linux %s, %s, CPUs online: %ld\n\n", PMURING_VERSION, system.release,
	       pmuring_describe(machine)->cpu_model, sysconf(_SC_NPROCESSORS_ONLN));
}

static void timers_check(void)
{
	char resolution[PMURING_TIME_SIZE];
	struct timespec step;

	clock_getres(CLOCK_MONOTONIC, &step);
	if (step.tv_nsec == 1)
		doctor_say(RESULT_OK, "timers", "high-resolution");
	else
		doctor_say(
			RESULT_FAIL, "timers",
			"they fire only every %s: boot without highres=off, on a kernel with CONFIG_HIGH_RES_TIMERS",
			pmuring_time_text(step.tv_nsec, resolution));
}

static void names_check(const struct options *options)
{
	const struct pmuring_options names = { .cpu_model = options->run.cpu_model,
					       .events_dir = options->run.events_dir };
	const struct pmuring_catalog_info *info;
	struct pmuring_catalog *catalog;

	if (pmuring_catalog_open(&catalog, NULL, &names) ||
	    pmuring_catalog_describe(catalog, &info)) {
		doctor_say(RESULT_FAIL, "names", "%s", pmuring_catalog_error(catalog));
	} else if (info->lists) {
		doctor_say(RESULT_OK, "names", "from %s", info->lists);
	} else {
		doctor_say(RESULT_NOTE, "names", "only those built in, and libpfm4's");
		printf("%*s%s\n", RESULT_WIDTH + TOPIC_WIDTH, "", info->advice);
	}
	pmuring_catalog_close(catalog);
}

static void sources_print(const struct pmuring *machine, const struct pmuring_unit *unit)
{
	char names[1024] = "";
	size_t length = 0;
	const char *name;

	for (unsigned int i = 0; (name = pmuring_counter_name(machine, unit->index, i)); i++)
		if ((unit->counters >> i & 1) && length < sizeof(names))
			length += snprintf(names + length, sizeof(names) - length, " %s", name);
	doctor_say(RESULT_OK, "unit", "%s:%s", unit->name, names);
}

static void unit_print(struct pmuring *machine, const struct pmuring_unit *unit)
{
	const struct pmuring_box *box;
	char kind[32];

	if (unit->flags & PMURING_UNIT_CORE_PMU)
		snprintf(kind, sizeof(kind), "version %u,", unit->version);
	else
		snprintf(kind, sizeof(kind), "%u box%s with", unit->nr_boxes,
			 unit->nr_boxes == 1 ? "" : "es");
	if (unit->flags & PMURING_UNIT_FREE_RUNNING)
		sources_print(machine, unit);
	else
		doctor_say(RESULT_OK, "unit",
			   "%s: %s %d general and %d fixed counters, %u bits wide", unit->name,
			   kind, __builtin_popcount((u32)unit->counters),
			   __builtin_popcount(unit->counters >> PMURING_FIXED),
			   unit->width ?: unit->fixed_width);
	if (unit->flags & PMURING_UNIT_TSX_COUNTER3)
		doctor_say(RESULT_NOTE, "unit", "%s: counter 3 is left out, as TSX may corrupt it",
			   unit->name);
	if (unit->flags & PMURING_UNIT_UNRESERVED)
		doctor_say(RESULT_NOTE, "unit",
			   "%s: perf cannot be kept off; rows that it disturbs are flagged",
			   unit->name);
	for (unsigned int i = 0; (box = pmuring_get_failed_box(machine, i)); i++)
		if (box->unit == unit->index)
			doctor_say(RESULT_NOTE, "unit", "%s failed its probe, and is left out",
				   pmuring_box_name(machine, box));
}

static void machine_print(struct pmuring *machine)
{
	const struct pmuring_description *about = pmuring_describe(machine);
	const struct pmuring_unit *unit;

	for (unsigned int i = 0; (unit = pmuring_get_unit(machine, i)); i++)
		unit_print(machine, unit);
	if (pmuring_check_pmu(machine))
		doctor_say(RESULT_FAIL, "pmu", "%s", pmuring_error(machine));
	else if (about->machine_flags & PMURING_INFO_HYPERVISOR)
		doctor_say(RESULT_NOTE, "pmu", "a virtual one: no uncore, and reads may be slow");
	if (pmuring_neighbours() & PMURING_NEIGHBOUR_KVM)
		doctor_say(
			RESULT_NOTE, "pmu",
			"KVM's guests overwrite the counters: load KVM without enable_mediated_pmu");
	if (about->nominal_hz && about->xclk_hz)
		doctor_say(RESULT_OK, "clocks", "nominal %.5g MHz, TSC %.5g MHz, REF_XCLK %.5g MHz",
			   about->nominal_hz / 1e6, about->tsc_hz / 1e6, about->xclk_hz / 1e6);
	else
		doctor_say(RESULT_OK, "clocks", "TSC %.5g MHz", about->tsc_hz / 1e6);
}

/* The one sure way to learn whether a run would be refused is to start one. */
static bool neighbours_check(void)
{
	const struct pmuring_options options = { .flags = TRIAL_FLAGS };
	struct pmuring *run;
	int ret = pmuring_open(&run, &options) ?: pmuring_start(run);

	if (ret)
		doctor_say(RESULT_FAIL, "neighbours", "%s", pmuring_error(run));
	else
		doctor_say(RESULT_OK, "neighbours", "nobody keeps a run from starting");
	pmuring_close(run);
	return !ret;
}

static bool registers_digest(const struct pmuring *machine, u64 *digest)
{
	const struct pmuring_cpu *cpu;

	*digest = 0;
	for (unsigned int i = 0; (cpu = pmuring_get_cpu(machine, i)); i++) {
		struct pmuring_probe probe = { .cpu = i };

		if (!cpu->online || cpu->unit == PMURING_NONE)
			continue;
		if (ioctl(pmuring_device_fd(machine), PMURING_IOC_PROBE, &probe)) {
			doctor_say(RESULT_FAIL, "registers", "those of CPU %u cannot be read: %m",
				   i);
			return false;
		}
		*digest = *digest * 31 + probe.digest;
	}
	return true;
}

/* Moves to the last CPU of @unit that we may use, since the first gets most interrupts. */
static int cpu_take(const struct pmuring *machine, u32 unit)
{
	for (int i = MAX_CPUS - 1; i >= 0; i--) {
		const struct pmuring_cpu *cpu = pmuring_get_cpu(machine, i);
		cpu_set_t only[MAX_CPUS / CPU_SETSIZE];

		if (!cpu || cpu->unit != unit)
			continue;
		CPU_ZERO_S(sizeof(only), only);
		CPU_SET_S(i, sizeof(only), only);
		if (!sched_setaffinity(0, sizeof(only), only))
			return i;
	}
	return -1;
}

static void hardware_prove(const struct pmuring *machine)
{
	const struct pmuring_unit *unit;
	bool tested = false;
	u64 before, after;

	if (!registers_digest(machine, &before) || !neighbours_check())
		return;
	for (unsigned int i = 0; (unit = pmuring_get_unit(machine, i)); i++) {
		int cpu;

		if (!(unit->flags & PMURING_UNIT_CORE_PMU))
			continue;
		cpu = cpu_take(machine, i);
		tested |= cpu >= 0;
		if (cpu < 0)
			doctor_say(RESULT_NOTE, "counters",
				   "%s: untested, as we may run on none of its CPUs", unit->name);
		else if (doctor_prove(unit, cpu))
			doctor_time(cpu);
	}
	if (!tested)
		doctor_say(RESULT_FAIL, "counters",
			   "none could be tested: run this where it may use a CPU that has them");
	if (!registers_digest(machine, &after))
		return;
	if (after == before)
		doctor_say(RESULT_OK, "registers", "as they were, on every CPU");
	else
		doctor_say(RESULT_FAIL, "registers",
			   "not as they were: if no other tool ran meanwhile, please report this");
}

int cmd_doctor(const struct options *options)
{
	struct pmuring *machine;
	int ret = pmuring_open_machine(&machine, PMURING_LOAD_MODULE);

	if (!pmuring_describe(machine)) {
		checked(machine, ret);
		pmuring_close(machine);
		return failure_print();
	}
	title_print(machine);
	if (!ret)
		doctor_say(RESULT_OK, "module", "loaded, and open to this user");
	else
		doctor_say(RESULT_FAIL, ret == -EACCES ? "permission" : "module", "%s",
			   pmuring_error(machine));
	if (access("/sys/module/pmuring", F_OK))
		doctor_setup();
	timers_check();
	names_check(options);
	if (!ret) {
		machine_print(machine);
		if (!pmuring_check_pmu(machine) && doctor_watchdog(machine))
			hardware_prove(machine);
	}
	/* This also ends the watchdog's pause. */
	pmuring_close(machine);
	return doctor_conclude() ? 0 : EXIT_REFUSED;
}
