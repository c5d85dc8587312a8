// SPDX-License-Identifier: MIT
/* This is "pmuring explain", which lays out what each event would put into which register. */
#include <inttypes.h>
#include <stdio.h>

#include "catalog.h"

#define LABEL "  %-12s"

struct progress {
	unsigned int explained;
	bool refused;
};

static void text_line(const char *label, const char *text)
{
	if (!text)
		return;
	printf(LABEL, label);
	catalog_text_print(text);
	putchar('\n');
}

static void registers_print(const struct pmuring_encoding *part)
{
	for (unsigned int i = 0; i < part->nr_selects; i++) {
		printf(LABEL "%#" PRIx64, i ? "or" : "select", part->selects[i]);
		if (part->msrs[i])
			printf(" with MSR %#x = %#" PRIx64, part->msrs[i], part->msr_value);
		putchar('\n');
	}
	if (part->fixed_control)
		printf(LABEL "%#" PRIx64 " in MSR 0x38d\n", "fixed", part->fixed_control);
	if ((u32)part->filters)
		printf(LABEL "%#x\n", "filter 0", (u32)part->filters);
	if (part->filters >> 32)
		printf(LABEL "%#" PRIx64 "\n", "filter 1", part->filters >> 32);

	printf(LABEL "%s", "counters",
	       part->counters ? part->counters_text : "none: it runs freely, and is only read");
	if (part->merge_select)
		printf(", with the merge event, %#" PRIx64 ", on the next", part->merge_select);
	puts(part->alone ? ", and no other event on a general counter" : "");
}

static void clock_print(const struct pmuring_encoding *part)
{
	printf(LABEL "%s", "rate",
	       part->clock == PMURING_TICKS_TSC ? "the TSC's" : "the reference clock's");
	if (part->clock_hz)
		printf(", %.6g MHz", (double)part->clock_hz / 1e6);
	puts(", while not halted");
}

static void names_print(const struct pmuring_encoding *part)
{
	printf(LABEL, "names");
	for (unsigned int i = 0; i < part->nr_names; i++) {
		fputs(i ? ", " : "", stdout);
		catalog_text_print(part->names[i]);
	}
	if (part->qualifiers)
		printf(", with %s", part->qualifiers);
	puts(part->nr_names ? "" : "none is known for this CPU");
}

static void part_print(const struct pmuring_encoding *part)
{
	printf(LABEL "%s", "unit", part->unit);
	if (part->box != PMURING_NONE)
		printf(", box %u", part->box);
	putchar('\n');
	text_line("name", part->name);
	text_line("description", part->description);
	text_line("fields", part->fields);
	registers_print(part);
	if (part->clock != PMURING_TICKS_NONE)
		clock_print(part);
	text_line("errata", part->errata);
	text_line("deprecated", part->deprecated ? "yes" : NULL);
	printf(LABEL "%s\n", "source", part->source);
	if (!part->name)
		names_print(part);
}

/* One event's refusal does not keep the rest from being explained. */
static int event_print(void *context, const struct pmuring_explanation *explanation)
{
	struct progress *progress = context;

	if (explanation->refusal) {
		fail(EINVAL, "%s", explanation->refusal);
		failure_print();
		progress->refused = true;
		return 0;
	}
	printf("%s%s on %s\n", progress->explained++ ? "\n" : "", explanation->event,
	       explanation->model);
	for (unsigned int i = 0; i < explanation->nr_parts; i++) {
		if (i)
			puts("  plus");
		part_print(explanation->parts[i]);
	}
	/* The next event's notices go to standard error, and belong after these lines. */
	fflush(stdout);
	return 0;
}

static int explain(const struct options *options, struct pmuring_catalog *catalog)
{
	struct progress progress = {};
	int err = 0;

	for (unsigned int i = 0; !err && i < options->nr_args; i++)
		err = pmuring_explain(catalog, options->args[i], event_print, &progress);
	return err ?: progress.refused ? EXIT_REFUSED : 0;
}

int cmd_explain(const struct options *options)
{
	return catalog_run(options, explain);
}
