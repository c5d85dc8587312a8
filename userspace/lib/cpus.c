// SPDX-License-Identifier: MIT
#include <ctype.h>
#include <stdlib.h>

#include "cpus.h"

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

int pmr_cpus_parse(struct pmr_cpus *cpus, const char *list, const struct pmr_machine *machine,
		   struct pmr_error *error)
{
	const char *next = list;

	*cpus = (struct pmr_cpus){};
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
			pmr_cpus_add(cpus, cpu);
		}
	} while (*next++);
	return 0;
}
