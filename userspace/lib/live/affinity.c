// SPDX-License-Identifier: MIT
/* This file keeps a measured program on the sampled CPUs, and the reader off them. */
#include "affinity.h"

/* The kernel silently drops the CPUs that a cpuset forbids, so this reads the mask back. */
int pmr_affinity_pin(const struct pmr_cpuset *cpus, pid_t pid, struct pmr_error *error)
{
	struct pmr_cpuset given = {};

	if (!pmr_cpuset_count(cpus))
		return 0;
	if (!sched_setaffinity(pid, sizeof(*cpus), cpus->bits))
		sched_getaffinity(pid, sizeof(given), given.bits);
	else if (errno != EINVAL)
		return pmr_fail(error, errno, "cannot pin the command: %m");
	for (unsigned int cpu = 0; cpu < PMR_MAX_CPUS; cpu++)
		if (pmr_cpuset_has(cpus, cpu) && !pmr_cpuset_has(&given, cpu))
			return pmr_fail(
				error, EINVAL,
				"CPU %u is online, but outside the cpuset of this job or container: leave out --pin, or choose from 'grep Cpus_allowed_list /proc/self/status'",
				cpu);
	return 0;
}

/* Keeps to the allowed CPUs whose domain in @scope takes no samples. Returns whether any does. */
static bool reader_confine(const struct pmr_run *run, enum pmuring_scope scope, bool shared_too)
{
	const struct pmr_machine *machine = &run->machine;
	struct pmr_cpuset allowed, sampled = {}, chosen = {};

	if (sched_getaffinity(0, sizeof(allowed), allowed.bits))
		return false;
	for (unsigned int i = 0; i < run->nr_streams; i++) {
		const struct pmuring_stream *stream = &run->streams[i].info;

		if (stream->cpu < machine->nr_cpus &&
		    (stream->kind == PMURING_STREAM_CPU || shared_too))
			pmr_cpuset_add(&sampled, machine->cpus[stream->cpu].domain[scope]);
	}
	for (unsigned int cpu = 0; cpu < machine->nr_cpus; cpu++)
		if (pmr_cpuset_has(&allowed, cpu) &&
		    !pmr_cpuset_has(&sampled, machine->cpus[cpu].domain[scope]))
			pmr_cpuset_add(&chosen, cpu);
	return pmr_cpuset_count(&chosen) && !sched_setaffinity(0, sizeof(chosen), chosen.bits);
}

/* Whole cores come first, since a sibling thread shares the sampled one's pipeline and caches. */
void pmr_affinity_avoid(const struct pmr_run *run)
{
	if (!reader_confine(run, PMURING_SCOPE_CORE, false))
		reader_confine(run, PMURING_SCOPE_THREAD, false);
	reader_confine(run, PMURING_SCOPE_THREAD, true);
}
