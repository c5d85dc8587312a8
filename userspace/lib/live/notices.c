// SPDX-License-Identifier: MIT
/* This file gives the notices about a run as a whole. */
#include "base/system.h"
#include "base/units.h"
#include "events/events.h"
#include "notices.h"
#include "run/coverage.h"
#include "run/cpuset.h"

/* A core enters its deep states only for a sleep of about a millisecond or more. */
#define DEEP_SLEEP_NS (2 * NSEC_PER_MSEC)

bool pmr_kvm_mediates(void)
{
	static const char *const paths[] = {
		"/sys/module/kvm_intel/parameters/enable_mediated_pmu",
		"/sys/module/kvm_amd/parameters/enable_mediated_pmu",
	};
	char value[8];

	for (unsigned int i = 0; i < ARRAY_SIZE(paths); i++)
		if (pmr_file_line(paths[i], value, sizeof(value)) && *value == 'Y')
			return true;
	return false;
}

static void coverage_notices(const struct pmr_run *run, struct pmr_error *error)
{
	struct pmr_coverage coverage;

	if (!pmr_coverage_init(&coverage, run, error))
		pmr_coverage_notices(&coverage, error);
	pmr_coverage_free(&coverage);
}

static void sleep_notice(const struct pmr_run *run, struct pmr_error *error)
{
	char interval[PMURING_TIME_SIZE];
	struct pmr_cpuset woken = {};
	unsigned int count;

	for (unsigned int i = 0; i < run->nr_streams; i++) {
		const struct pmuring_stream *stream = &run->streams[i].info;

		if (run->machine.cpus[stream->cpu].online &&
		    (stream->kind == PMURING_STREAM_SHARED || !(run->flags & PMURING_CONFIG_TASK)))
			pmr_cpuset_add(&woken, stream->cpu);
	}
	count = pmr_cpuset_count(&woken);
	if (count && run->interval_ns < DEEP_SLEEP_NS)
		pmr_notice(
			error,
			"waking %u CPU%s every %s prevents deep sleep, which changes power and turbo",
			count, count == 1 ? "" : "s",
			pmuring_time_text(run->interval_ns, interval));
}

void pmr_run_notices(const struct pmr_run *run, struct pmr_error *error)
{
	const struct pmr_machine *machine = &run->machine;

	if (!error->notice)
		return;
	coverage_notices(run, error);
	if (machine->flags & PMURING_INFO_HYPERVISOR)
		pmr_notice(
			error,
			"this is a virtual machine: counter reads may trap, which makes each sample slow");
	if ((pmr_run_unit_flags(run) & PMURING_UNIT_CORE_PMU) && pmr_kvm_mediates())
		pmr_notice(
			error,
			"KVM's mediated PMU is on (enable_mediated_pmu): a guest that runs on a sampled CPU overwrites its counters, and those rows are flagged");
	pmr_selection_notices(machine, &run->selection, error);
	sleep_notice(run, error);
}
