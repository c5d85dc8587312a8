// SPDX-License-Identifier: MIT
/* This file puts the module's refusals into words, and finds the process that is in the way. */
#include <signal.h>
#include <stdio.h>

#include "base/system.h"
#include "base/units.h"
#include "events/events.h"
#include "refusal.h"
#include "watchdog.h"

#define PLACE_SIZE (PMR_BOX_NAME_SIZE + 32)

static const char *place_name(const struct pmr_machine *machine, const struct pmuring_refusal *why,
			      char text[PLACE_SIZE])
{
	const struct pmuring_unit *unit;
	char box[PMR_BOX_NAME_SIZE];

	if (why->unit >= machine->nr_units || why->cpu >= machine->nr_cpus)
		return "the counters";
	unit = &machine->units[why->unit];
	if (unit->scope <= PMURING_SCOPE_CORE)
		snprintf(text, PLACE_SIZE, "the counters of CPU %u", why->cpu);
	else
		snprintf(text, PLACE_SIZE, "the counters of %s",
			 pmr_box_name(machine, why->unit,
				      machine->cpus[why->cpu].domain[unit->scope], why->box, box));
	return text;
}

static int perf_explain(int errnum, struct pmr_error *error)
{
	char holders[PMR_HOLDERS_SIZE];

	if (pmr_nmi_watchdog_on())
		return pmr_fail(
			error, errnum,
			"the NMI watchdog holds the core counters: turn it off with " PMR_WATCHDOG_CURE);
	if (pmr_holders_find(PMR_HOLDS_PERF, holders))
		return pmr_fail(
			error, errnum,
			"the core counters are held through perf events by %s: end that, or wait for it",
			holders);
	return pmr_fail(
		error, errnum,
		"the core counters are held through perf events, by another user or a KVM guest: 'sudo pmuring doctor' names the process to end");
}

static int busy_explain(const char *place, int errnum, struct pmr_error *error)
{
	char holders[PMR_HOLDERS_SIZE];

	if (pmr_holders_find(PMR_HOLDS_MSR, holders) || pmr_holders_find(PMR_HOLDS_PERF, holders))
		return pmr_fail(error, errnum,
				"%s are in use, probably by %s: end that, or wait for it", place,
				holders);
	return pmr_fail(
		error, errnum,
		"%s are in use by the firmware or by a tool such as PCM or LIKWID: end that tool; if it was killed, repeat its command with likwid-perfctr's -f or pcm's -r, and let it end by itself",
		place);
}

/* A program that uses the ABI alone may have passed its descriptor on, and died. */
static int owner_explain(const char *place, pid_t pid, int errnum, struct pmr_error *error)
{
	char names[PMR_HOLDERS_SIZE];

	if (pid && kill(pid, 0) && errno == ESRCH)
		return pmr_fail(
			error, errnum,
			"%s belong to another run, whose process has ended: end what still has " PMURING_DEVICE
			" open (%s)",
			place,
			pmr_holders_find(PMURING_DEVICE, names) ? names :
								  "'sudo pmuring doctor' names it");
	return pmr_fail(error, errnum,
			"%s belong to another run, %s: wait for it, or choose other CPUs and units",
			place, pid ? pmr_process_name(pid, names) : "in another PID namespace");
}

static int interval_explain(const struct pmr_run *run, const struct pmuring_refusal *why,
			    int errnum, struct pmr_error *error)
{
	char asked[PMURING_TIME_SIZE], shortest[PMURING_TIME_SIZE];
	u64 step = 1;

	if (!(run->machine.flags & PMURING_INFO_HIGH_RES))
		return pmr_fail(
			error, errnum,
			"an interval of %s cannot be held without high-resolution timers: use %s or more, or boot without highres=off",
			pmuring_time_text(run->interval_ns, asked),
			pmuring_time_text(why->value, shortest));
	/* It is rounded up to two digits, as the next trial will not take exactly as long. */
	while (why->value / step >= 100)
		step *= 10;
	return pmr_fail(
		error, errnum,
		"an interval of %s cannot be held with these events: the shortest that can is %s",
		pmuring_time_text(run->interval_ns, asked),
		pmuring_time_text((why->value / step + 1) * step, shortest));
}

int pmr_refusal_explain(const struct pmr_run *run, const struct pmuring_refusal *why, int errnum,
			struct pmr_error *error)
{
	char text[PLACE_SIZE];
	const char *place = place_name(&run->machine, why, text);

	if (pmr_refusal_describe(&run->machine, &run->selection, why, error))
		return -errnum;

	switch (why->reason) {
	case PMURING_REASON_CPU_OFFLINE:
		return pmr_fail(error, errnum,
				"CPU %u is offline: leave it out, or run 'sudo chcpu -e %u'",
				why->cpu, why->cpu);
	case PMURING_REASON_INTERVAL:
		return interval_explain(run, why, errnum, error);
	case PMURING_REASON_MEMORY:
		return pmr_fail(
			error, errnum,
			"the rings do not fit in the %llu MiB left for them: use fewer CPUs or events%s",
			why->value >> 20,
			run->flags & PMURING_CONFIG_OVERWRITE ? ", or keep less" : "");
	case PMURING_REASON_SAMPLERS:
		return pmr_fail(error, errnum, "%u samplers are open, which is the limit: end one",
				PMURING_MAX_SAMPLERS);
	case PMURING_REASON_PERF:
		return perf_explain(errnum, error);
	case PMURING_REASON_OWNED:
		return owner_explain(place, (pid_t)why->value, errnum, error);
	case PMURING_REASON_BUSY:
		return busy_explain(place, errnum, error);
	case PMURING_REASON_HARDWARE:
		return pmr_fail(
			error, errnum,
			"%s do not keep what is written to them: the firmware or a hypervisor locks them; 'pmuring doctor' shows what works",
			place);
	case PMURING_REASON_NO_TASK:
		return pmr_fail(error, errnum, "the process to count has ended: check its ID");
	case PMURING_REASON_NO_READER:
		return pmr_fail(
			error, errnum,
			"no CPU is online that could read %s in domain %llu: bring one online with 'sudo chcpu -e CPU'",
			run->machine.units[why->unit].name, why->value);
	default:
		return pmr_fail(error, errnum, "the module refused the run: %s", strerror(errnum));
	}
}
