// SPDX-License-Identifier: GPL-2.0
/*
 * event_dump MODEL FOLDER: resolves each line of standard input, and prints for it
 * either "ok" and UNIT:CONFIG:CONFIG1:COUNTERS:ALONE for each part, or "refused" and why.
 */
#include <stdio.h>
#include <stdlib.h>

#include "core.h"
#include "events/resolve.h"

static void part_dump(const struct pmr_machine *machine, const struct pmuring_event *event)
{
	struct pmr_offer offer = pmr_machine_offer(machine, event->unit);
	const struct pmr_core *core = offer.rules->core;

	printf(" %s:%llx:%llx:%llx:%d", offer.rules->name,
	       core ? pmr_core_general(core, event->config) : event->config, event->config1,
	       pmr_event_counters(&offer, event), core && pmr_core_is_alone(core, event));
}

int main(int argc, char **argv)
{
	struct pmr_resolver *resolver;
	struct pmr_error error = {};
	struct pmr_machine machine;
	struct pmr_resolved resolved;
	char line[PMR_MAX_EVENT_TEXT];

	if (argc != 3 || pmr_machine_for_model(&machine, argv[1], &error) ||
	    pmr_resolver_new(&resolver, &machine, NULL, argv[2], &error)) {
		fprintf(stderr, "usage: event_dump MODEL FOLDER: %s\n", error.text);
		return 1;
	}
	for (unsigned int i = 0; i < machine.nr_units; i++) {
		const struct pmr_core *core = pmr_machine_offer(&machine, i).rules->core;

		/* As with Hyper-Threading off, so that every constraint shows. */
		if (core && core->uarch >= PMR_UARCH_SANDY_BRIDGE &&
		    core->uarch <= PMR_UARCH_SKYLAKE_512)
			machine.units[i].counters |= 0xff;
	}
	while (fgets(line, sizeof(line), stdin)) {
		line[strcspn(line, "\n")] = '\0';
		if (pmr_event_resolve(resolver, line, &resolved, &error)) {
			printf("refused %s\n", error.text);
			continue;
		}
		fputs("ok", stdout);
		for (unsigned int i = 0; i < resolved.nr_parts; i++)
			part_dump(&machine, &resolved.parts[i].event);
		putchar('\n');
	}
	pmr_resolver_free(resolver);
	pmr_machine_free(&machine);
	return 0;
}
