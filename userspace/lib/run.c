// SPDX-License-Identifier: MIT
#include <stdlib.h>

#include "run.h"

void pmr_machine_free(struct pmr_machine *machine)
{
	free(machine->units);
	free(machine->cpus);
	*machine = (struct pmr_machine){};
}

void pmr_selection_free(struct pmr_selection *selection)
{
	for (unsigned int i = 0; i < selection->nr_columns; i++) {
		free(selection->columns[i].name);
		free(selection->columns[i].source);
	}
	for (unsigned int i = 0; i < selection->nr_metrics; i++) {
		free(selection->metrics[i].name);
		free(selection->metrics[i].formula);
	}
	free(selection->columns);
	free(selection->events);
	free(selection->event_column);
	free(selection->metrics);
	*selection = (struct pmr_selection){};
}

void pmr_run_free(struct pmr_run *run)
{
	for (unsigned int i = 0; i < run->nr_streams; i++)
		free(run->streams[i].slots);
	free(run->streams);
	free(run->host);
	free(run->command);
	pmr_machine_free(&run->machine);
	pmr_selection_free(&run->selection);
	*run = (struct pmr_run){};
}
