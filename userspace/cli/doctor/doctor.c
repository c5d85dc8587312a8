// SPDX-License-Identifier: MIT
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "../options.h"
#include "run/cpuset.h"
#include "doctor.h"
#include "events/names.h"
#include "live/machine.h"
#include "live/refusal.h"
#include "live/live.h"
#include "base/system.h"
#include "base/units.h"
#include "live/watchdog.h"

#define VERDICT_WIDTH 5
#define TOPIC_WIDTH 11

static unsigned int failures;

void doctor_say(enum verdict verdict, const char *topic, const char *format, ...)
{
	static const char *const words[] = { "ok", "note", "FAIL" };
	va_list args;

	failures += verdict == VERDICT_FAIL;
	printf("%-*s%-*s", VERDICT_WIDTH, words[verdict], TOPIC_WIDTH, topic);
	va_start(args, format);
	vprintf(format, args);
	va_end(args);
	putchar('\n');
	/* If a proof takes the machine down, the report shows how far it got. */
	fflush(stdout);
}

static void notice_say(void *topic, const char *text)
{
	doctor_say(VERDICT_NOTE, topic, "%s", text);
}

static void title_print(const struct pmr_machine *machine)
{
	char id[PMR_MODEL_ID_SIZE];
	struct utsname system;

	uname(&system);
	printf("pmuring %s on Linux %s, %s, CPUs online: %ld\n\n", PMURING_VERSION, system.release,
	       pmr_model_id(&machine->model, id), sysconf(_SC_NPROCESSORS_ONLN));
}

static void timers_check(void)
{
	char resolution[PMURING_TIME_SIZE];
	struct timespec step;

	clock_getres(CLOCK_MONOTONIC, &step);
	if (step.tv_nsec == 1)
		doctor_say(VERDICT_OK, "timers", "high-resolution");
	else
		doctor_say(
			VERDICT_FAIL, "timers",
			"they fire only every %s: boot without highres=off, on a kernel with CONFIG_HIGH_RES_TIMERS",
			pmuring_time_text(step.tv_nsec, resolution));
}

static void names_check(const struct pmr_machine *machine, const struct options *options)
{
	struct pmr_error error = { .notice = notice_say, .context = "names" };
	const struct pmr_vendor_list *list = NULL;
	struct pmr_resolver *resolver = NULL;

	if (!pmr_resolver_new(&resolver, machine, options->cpu_model, options->events_dir, &error))
		list = pmr_resolver_list(resolver, &error);
	if (!list) {
		doctor_say(VERDICT_FAIL, "names", "%s", error.text);
	} else if (list->folder) {
		doctor_say(VERDICT_OK, "names", "from %s", list->folder);
	} else {
		doctor_say(VERDICT_NOTE, "names", "only those built in, and libpfm4's");
		printf("%*s", VERDICT_WIDTH + TOPIC_WIDTH, "");
		pmr_list_advice_print(stdout, resolver);
		putchar('\n');
	}
	if (resolver)
		pmr_resolver_free(resolver);
}

static void sources_print(const struct pmr_machine *machine, const struct pmuring_unit *unit)
{
	const struct pmr_rules *rules = pmr_machine_offer(machine, unit->index).rules;
	char names[1024] = "";
	size_t length = 0;

	for (unsigned int i = 0; rules && rules->sources && rules->sources[i]; i++)
		if ((unit->counters & BIT_ULL(i)) && length < sizeof(names))
			length += snprintf(names + length, sizeof(names) - length, " %s",
					   rules->sources[i]);
	doctor_say(VERDICT_OK, "unit", "%s:%s", unit->name, names);
}

static void unit_print(const struct pmr_machine *machine, u32 index)
{
	struct pmr_error error = { .notice = notice_say, .context = "unit" };
	const struct pmuring_unit *unit = &machine->units[index];
	char kind[32];

	if (unit->flags & PMURING_UNIT_CORE_PMU)
		snprintf(kind, sizeof(kind), "version %u,", unit->version);
	else
		snprintf(kind, sizeof(kind), "%u box%s with", unit->nr_boxes,
			 unit->nr_boxes == 1 ? "" : "es");
	if (unit->flags & PMURING_UNIT_FREE_RUNNING)
		sources_print(machine, unit);
	else
		doctor_say(VERDICT_OK, "unit",
			   "%s: %s %u general and %u fixed counters, %u bits wide", unit->name,
			   kind, hweight64(unit->counters & PMR_GENERAL_MASK),
			   hweight64(unit->counters >> PMURING_FIXED),
			   unit->width ?: unit->fixed_width);
	if (unit->flags & PMURING_UNIT_TSX_COUNTER3)
		pmr_notice(&error, "%s: counter 3 is left out, as TSX may corrupt it", unit->name);
	if (unit->flags & PMURING_UNIT_UNRESERVED)
		pmr_notice(&error, "%s: perf cannot be kept off; rows that it disturbs are flagged",
			   unit->name);
	for (unsigned int i = 0; i < machine->nr_failed_boxes; i++) {
		const struct pmuring_box *box = &machine->failed_boxes[i];
		char name[PMR_BOX_NAME_SIZE];

		if (box->unit == index)
			pmr_notice(&error, "%s failed its probe, and is left out",
				   pmr_box_name(machine, index, box->domain, box->box, name));
	}
}

static void machine_print(const struct pmr_machine *machine)
{
	struct pmr_error error = {};

	for (u32 unit = 0; unit < machine->nr_units; unit++)
		unit_print(machine, unit);
	if (!pmr_machine_has_core_pmu(machine)) {
		pmr_machine_no_pmu(machine, &error);
		doctor_say(VERDICT_FAIL, "pmu", "%s", error.text);
	} else if (machine->flags & PMURING_INFO_HYPERVISOR) {
		doctor_say(VERDICT_NOTE, "pmu", "a virtual one: no uncore, and reads may be slow");
	}
	if (pmr_kvm_mediates())
		doctor_say(
			VERDICT_NOTE, "pmu",
			"KVM's guests overwrite the counters: load KVM without enable_mediated_pmu");
	if (machine->nominal_hz && machine->xclk_hz)
		doctor_say(VERDICT_OK, "clocks",
			   "nominal %.5g MHz, TSC %.5g MHz, REF_XCLK %.5g MHz",
			   machine->nominal_hz / 1e6, machine->tsc_hz / 1e6,
			   machine->xclk_hz / 1e6);
	else
		doctor_say(VERDICT_OK, "clocks", "TSC %.5g MHz", machine->tsc_hz / 1e6);
}

/* The one sure way to learn whether a run would be refused is to start one. */
static bool neighbours_check(void)
{
	const struct pmr_live_request request = { .pause_watchdog = true };
	struct pmr_error error = {};
	struct pmr_live sampler;
	int ret = pmr_live_open(&sampler, &request, &error) ?: pmr_live_start(&sampler, &error);

	pmr_live_close(&sampler);
	if (ret)
		doctor_say(VERDICT_FAIL, "neighbours", "%s", error.text);
	else
		doctor_say(VERDICT_OK, "neighbours", "nobody keeps a run from starting");
	return !ret;
}

static bool registers_digest(const struct pmr_machine *machine, int device, u64 *digest)
{
	*digest = 0;
	for (u32 cpu = 0; cpu < machine->nr_cpus; cpu++) {
		struct pmuring_probe probe = { .cpu = cpu };

		if (!machine->cpus[cpu].online || machine->cpus[cpu].unit == PMURING_NONE)
			continue;
		if (ioctl(device, PMURING_IOC_PROBE, &probe)) {
			doctor_say(VERDICT_FAIL, "registers", "those of CPU %u cannot be read: %m",
				   cpu);
			return false;
		}
		*digest = *digest * 31 + probe.digest;
	}
	return true;
}

/* Moves to the last CPU of @unit that we may use: the first gets most interrupts. */
static int cpu_take(const struct pmr_machine *machine, u32 unit)
{
	for (int cpu = (int)machine->nr_cpus - 1; cpu >= 0; cpu--) {
		struct pmr_cpuset only = {};

		pmr_cpuset_add(&only, cpu);
		if (machine->cpus[cpu].unit == unit &&
		    !sched_setaffinity(0, sizeof(only), only.bits))
			return cpu;
	}
	return -1;
}

static void hardware_prove(const struct pmr_machine *machine, int device)
{
	bool tested = false;
	u64 before, after;

	if (!registers_digest(machine, device, &before) || !neighbours_check())
		return;
	for (u32 unit = 0; unit < machine->nr_units; unit++) {
		int cpu;

		if (!(machine->units[unit].flags & PMURING_UNIT_CORE_PMU))
			continue;
		cpu = cpu_take(machine, unit);
		tested |= cpu >= 0;
		if (cpu < 0)
			doctor_say(VERDICT_NOTE, "counters",
				   "%s: untested, as we may run on none of its CPUs",
				   machine->units[unit].name);
		else if (doctor_prove(machine, unit, cpu))
			doctor_time(cpu);
	}
	if (!tested)
		doctor_say(VERDICT_FAIL, "counters",
			   "none could be tested: run this where it may use a CPU that has them");
	if (!registers_digest(machine, device, &after))
		return;
	if (after == before)
		doctor_say(VERDICT_OK, "registers", "as they were, on every CPU");
	else
		doctor_say(VERDICT_FAIL, "registers",
			   "not as they were: if no other tool ran meanwhile, please report this");
}

static void live_check(const struct pmr_machine *machine, int device)
{
	machine_print(machine);
	if (pmr_machine_has_core_pmu(machine) && doctor_watchdog(machine, device))
		hardware_prove(machine, device);
	pmr_nmi_watchdog_resume(device);
}

int cmd_doctor(const struct options *options)
{
	struct pmr_error error = {}, ignored = {};
	int device = pmr_module_open(true, &error);
	struct pmr_machine machine = {};
	int ret = device < 0 ? device : pmr_machine_read(&machine, device, &error);

	if (ret) {
		pmr_machine_free(&machine);
		pmr_machine_for_model(&machine, NULL, &ignored);
	}
	title_print(&machine);
	if (!ret)
		doctor_say(VERDICT_OK, "module", "loaded, and open to this user");
	else
		doctor_say(VERDICT_FAIL, ret == -EACCES ? "permission" : "module", "%s",
			   error.text);
	if (access("/sys/module/pmuring", F_OK))
		doctor_setup();
	timers_check();
	names_check(&machine, options);
	if (!ret)
		live_check(&machine, device);

	if (failures)
		printf("\n%u check%s failed.\n", failures, failures == 1 ? "" : "s");
	else
		printf("\nAll checks passed.\n");
	pmr_machine_free(&machine);
	if (device >= 0)
		close(device);
	return failures ? EXIT_REFUSED : 0;
}
