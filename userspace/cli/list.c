// SPDX-License-Identifier: MIT
/* This is "pmuring list", which lays out a machine's events or metrics, one after the other. */
#include <stdio.h>

#include "catalog.h"

#define NAME_WIDTH 44

struct listing {
	const char *pattern;
	unsigned int shown;
	unsigned int refused;
};

static int event_print(void *context, const struct pmuring_event_info *event)
{
	int length = (int)strlen(event->name);
	struct listing *listing = context;

	/* Only someone who searches for an event wants to know why it cannot be had. */
	if (event->refusal && !listing->pattern) {
		listing->refused++;
		return 0;
	}
	listing->shown++;
	catalog_text_print(event->name);
	printf("%*s %-12s %s%s%s", length < NAME_WIDTH ? NAME_WIDTH - length : 0, "",
	       event->unit ?: "-", event->experimental ? "[experimental] " : "",
	       event->deprecated ? "[deprecated] " : "", event->refusal ? "[refused] " : "");
	catalog_text_print(event->refusal ?: event->description);
	putchar('\n');
	return 0;
}

static void clock_print(const char *name, u64 hz)
{
	if (hz)
		fprintf(stderr, "; %s %.6g MHz", name, (double)hz / 1e6);
}

static int summary_print(const struct listing *listing, struct pmuring_catalog *catalog)
{
	const struct pmuring_catalog_info *info;
	int err = pmuring_catalog_describe(catalog, &info);

	if (err)
		return err;
	fflush(stdout);
	fprintf(stderr, "%u event%s for %s", listing->shown, listing->shown == 1 ? "" : "s",
		info->model);
	if (info->borrowed_from)
		fprintf(stderr, ", borrowed from %s", info->borrowed_from);
	fprintf(stderr, ", from %s", info->lists ?: "libpfm4 and those built in");
	clock_print("nominal frequency", info->nominal_hz);
	clock_print("TSC and ref-cycles", info->tsc_hz);
	clock_print("bus-cycles", info->xclk_hz);
	fputc('\n', stderr);
	if (listing->refused)
		fprintf(stderr,
			"%u more are refused as they stand: with a pattern, each says why\n",
			listing->refused);
	if (info->advice)
		fprintf(stderr, "%s\n", info->advice);
	return 0;
}

static int metric_print(void *context, const struct pmuring_metric_info *metric)
{
	struct listing *listing = context;

	listing->shown++;
	printf("%s (-M %s", metric->name, metric->group);
	if (metric->unit)
		printf(", on %s", metric->unit);
	printf("): %s\n", metric->description);
	if (!metric->formula)
		puts("    not here: this machine lacks its events");
	else
		printf("    = %s\n    %s\n", metric->formula,
		       metric->fits ? "fits in one run" : "does not fit in one run");
	return 0;
}

static int list(const struct options *options, struct pmuring_catalog *catalog)
{
	struct listing listing = { options->nr_args ? options->args[0] : NULL };
	int err;

	if (options->list_metrics)
		err = pmuring_list_metrics(catalog, listing.pattern, metric_print, &listing);
	else
		err = pmuring_list_events(catalog, listing.pattern, event_print, &listing) ?:
			      summary_print(&listing, catalog);
	if (err || listing.shown || !listing.pattern)
		return err;
	fail(ENOENT, "nothing matches '%s': try a shorter pattern", listing.pattern);
	return failure_print();
}

int cmd_list(const struct options *options)
{
	return catalog_run(options, list);
}
