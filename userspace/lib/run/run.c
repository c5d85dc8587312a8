// SPDX-License-Identifier: MIT
/* These functions free a run's description, and answer questions about it. */
#include <stdlib.h>

#include "run.h"

void pmr_run_free(struct pmr_run *run)
{
	for (unsigned int i = 0; i < run->nr_streams; i++)
		free(run->streams[i].slots);
	free(run->streams);
	free(run->unsampled_cpus);
	free(run->clock_steps);
	free(run->host);
	free(run->command);
	pmr_machine_free(&run->machine);
	pmr_selection_free(&run->selection);
	*run = (struct pmr_run){};
}

u32 pmr_run_unit_flags(const struct pmr_run *run)
{
	u32 flags = 0;

	for (unsigned int i = 0; i < run->selection.nr_events; i++)
		flags |= run->machine.units[run->selection.events[i].unit].flags;
	return flags;
}

int pmr_run_add_clock_step(struct pmr_run *run, const struct pmuring_clock_step *step)
{
	if (!pmr_resize(&run->clock_steps, run->nr_clock_steps + 1))
		return -ENOMEM;
	run->clock_steps[run->nr_clock_steps++] = *step;
	return 0;
}

u64 pmr_run_realtime_base(const struct pmr_run *run, u64 time_ns)
{
	const struct pmuring_clock_step *steps = run->clock_steps;
	unsigned int past = 0, end = run->nr_clock_steps;

	while (past < end) {
		unsigned int middle = past + (end - past) / 2;

		if (steps[middle].time_ns <= run->t0_ns + time_ns)
			past = middle + 1;
		else
			end = middle;
	}
	if (!past)
		return run->t0_realtime_ns;
	return run->t0_ns + steps[past - 1].realtime_ns - steps[past - 1].time_ns;
}
