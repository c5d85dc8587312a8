// SPDX-License-Identifier: MIT
/* This file reads lists of CPUs, and drops the events that those CPUs cannot count. */
#include <ctype.h>
#include <stdlib.h>

#include "cpuset.h"

static bool number_take(const char **text, unsigned long *number)
{
	char *end;

	*text += strspn(*text, " ");
	if (!isdigit((unsigned char)**text))
		return false;
	*number = strtoul(*text, &end, 10);
	*text = end + strspn(end, " \r\n");
	return true;
}

/* Takes @mark and the number after it, if the mark is there. */
static bool part_take(const char **text, char mark, unsigned long *number)
{
	if (**text != mark)
		return true;
	++*text;
	return number_take(text, number);
}

static int cpu_check(const struct pmr_machine *machine, unsigned long cpu, struct pmr_error *error)
{
	unsigned int last = machine->nr_cpus - 1;

	if (cpu <= last && machine->cpus[cpu].online)
		return 0;
	if (cpu <= last)
		return pmr_fail(error, ENXIO,
				"CPU %lu is offline: leave it out, or run 'sudo chcpu -e %lu'", cpu,
				cpu);
	return pmr_fail(error, ENXIO, "there is no CPU %lu: choose from 0-%u", cpu, last);
}

int pmr_cpuset_parse(struct pmr_cpuset *cpus, const char *list, const struct pmr_machine *machine,
		     struct pmr_error *error)
{
	const char *next = list;

	*cpus = (struct pmr_cpuset){};
	do {
		unsigned long first = 0, last, step = 1;
		bool good = number_take(&next, &first);

		last = first;
		if (!good || !part_take(&next, '-', &last) || !part_take(&next, ':', &step) ||
		    (*next && *next != ',') || last < first || !step || step > PMR_MAX_CPUS)
			return pmr_fail(error, EINVAL,
					"'%s' is not a list of CPUs: write one such as 0-3,8",
					list);
		for (unsigned long cpu = first; cpu <= last; cpu += step) {
			int ret = cpu_check(machine, cpu, error);

			if (ret)
				return ret;
			pmr_cpuset_add(cpus, cpu);
		}
	} while (*next++);
	return 0;
}

static bool unit_present(const struct pmr_machine *machine, const struct pmr_cpuset *cpus, u32 unit)
{
	for (unsigned int cpu = 0; cpu < machine->nr_cpus; cpu++) {
		const struct pmuring_cpu *info = &machine->cpus[cpu];

		if (info->unit == unit && (!cpus || pmr_cpuset_has(cpus, cpu)))
			return true;
	}
	return !(machine->units[unit].flags & PMURING_UNIT_CORE_PMU);
}

static bool event_needless(const struct pmr_selection *selection, const struct pmr_machine *machine,
			   const struct pmr_cpuset *cpus, unsigned int event)
{
	u32 column = selection->event_column[event];

	if (unit_present(machine, cpus, selection->events[event].unit))
		return false;
	for (unsigned int i = 0; i < selection->nr_events; i++)
		if ((selection->event_column[i] == column || selection->columns[column].hidden) &&
		    unit_present(machine, cpus, selection->events[i].unit))
			return true;
	return false;
}

void pmr_selection_confine(struct pmr_selection *selection, const struct pmr_machine *machine,
			   const struct pmr_cpuset *cpus)
{
	for (unsigned int i = selection->nr_events; i--;) {
		size_t after = selection->nr_events - i - 1;

		if (!event_needless(selection, machine, cpus, i))
			continue;
		memmove(&selection->events[i], &selection->events[i + 1],
			after * sizeof(*selection->events));
		memmove(&selection->event_column[i], &selection->event_column[i + 1],
			after * sizeof(*selection->event_column));
		selection->nr_events--;
	}
}
