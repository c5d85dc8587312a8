// SPDX-License-Identifier: MIT
/* This file chooses what a run counts, and finds passes if that does not fit on the counters. */
#include "configure.h"
#include "metrics/metrics.h"
#include "metrics/passes.h"
#include "open.h"

static int raw_event_add(struct pmr_run *run, const struct pmuring_options *options,
			 struct pmr_error *error)
{
	const struct pmr_column column = { (char *)options->raw_event_name ?: "raw", "the caller" };
	int ret;

	if (options->raw_event->unit >= run->machine.nr_units)
		return pmr_fail(error, ENODEV, "there is no unit %u", options->raw_event->unit);
	ret = pmr_column_append(&run->selection, column, options->raw_event, 1, error);
	return ret < 0 ? ret : 0;
}

static int selection_resolve(struct pmr_run *run, struct pmr_resolver *resolver,
			     const struct pmuring_options *options, struct pmr_error *error)
{
	int ret = 0;

	if (options->raw_event)
		ret = raw_event_add(run, options, error);
	else if (!options->nr_event_lists && !options->nr_metric_lists)
		ret = pmr_metrics_add_default(resolver, &run->selection, error);
	for (unsigned int i = 0; i < options->nr_event_lists && !ret; i++)
		ret = pmr_events_add(resolver, &run->selection, options->event_lists[i], error);
	for (unsigned int i = 0; i < options->nr_metric_lists && !ret; i++)
		ret = pmr_metrics_add(resolver, &run->selection, options->metric_lists[i], error);
	if (!ret && !run->selection.nr_events)
		ret = pmr_fail(error, EINVAL, "there is nothing to count: name an event");
	if (ret && !run->selection.nr_events && !pmr_machine_has_core_pmu(&run->machine))
		return pmr_machine_no_pmu(&run->machine, error);
	return ret;
}

static void passes_find(struct pmr_live *live, struct pmr_resolver *resolver,
			const struct pmuring_options *options)
{
	struct pmr_error ignored = {};
	int count = pmr_passes_split(resolver, options->event_lists, options->nr_event_lists,
				     options->metric_lists, options->nr_metric_lists, &live->passes,
				     &ignored);

	live->nr_passes = count < 0 ? 0 : count;
}

int pmr_live_open(struct pmr_live *live, const struct pmuring_options *options,
		  struct pmr_error *error)
{
	struct pmr_resolver *resolver;
	int ret;

	live->run.command = options->command ? strdup(options->command) : NULL;
	if (options->command && !live->run.command)
		return pmr_no_memory(error);
	ret = pmr_resolver_new(&resolver, &live->run.machine, options->cpu_model,
			       options->events_dir, error);
	if (ret)
		return ret;
	ret = selection_resolve(&live->run, resolver, options, error);
	ret = ret ?: pmr_live_configure(live, options, error);
	/* A raw event has no spelling that a pass could give. */
	if (ret == -ENOSPC && !options->raw_event)
		passes_find(live, resolver, options);
	pmr_resolver_free(resolver);
	return ret;
}
