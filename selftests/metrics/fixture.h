/* SPDX-License-Identifier: GPL-2.0 */
/* A model with no module, and a selection on it. Each test runs in a process of its own. */
#ifndef METRICS_FIXTURE_H
#define METRICS_FIXTURE_H

#include "kselftest_harness.h"
#include "metrics/metrics.h"

#define SNB_EP "GenuineIntel-6-2D"
#define SKL "GenuineIntel-6-5E"
#define SKX "GenuineIntel-6-55-4"
#define SPR "GenuineIntel-6-8F"
#define ADL "GenuineIntel-6-97"
#define LNL "GenuineIntel-6-BD"
#define ZEN2 "AuthenticAMD-23-31"
#define ZEN4 "AuthenticAMD-25-11"

static struct pmr_run run;
static struct pmr_selection *const selection = &run.selection;
static struct pmr_resolver *resolver;
static struct pmr_error error;

static inline void machine_use(const char *id)
{
	pmr_resolver_free(resolver);
	pmr_run_free(&run);
	if (pmr_machine_for_model(&run.machine, id, &error) ||
	    pmr_resolver_new(&resolver, &run.machine, NULL, NULL, &error)) {
		fprintf(stderr, "%s: %s\n", id, error.text);
		abort();
	}
	run.machine.tsc_hz = 2000000000;
}

static inline int select_anew(const char *events, const char *metrics)
{
	pmr_selection_free(selection);
	return (events ? pmr_events_add(resolver, selection, events, &error) : 0) ?:
		       (metrics ? pmr_metrics_add(resolver, selection, metrics, &error) : 0);
}

static inline bool fits(void)
{
	struct pmuring_refusal why;

	return !pmr_selection_fit(&run.machine, selection, &why);
}

static inline bool refused(int err, const char *cause)
{
	if (err < 0 && strstr(error.text, cause))
		return true;
	printf("# got %d, %s\n# expected %s\n", err, error.text, cause);
	return false;
}

#endif /* METRICS_FIXTURE_H */
