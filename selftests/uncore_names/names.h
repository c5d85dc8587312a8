/* SPDX-License-Identifier: GPL-2.0 */
/* Resolves uncore events for a model, with no module. */
#ifndef PMURING_SELFTESTS_NAMES_H
#define PMURING_SELFTESTS_NAMES_H

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "events/events.h"
#include "events/uncore_units.h"

struct names {
	struct pmr_machine machine;
	struct pmr_resolver *resolver;
	struct pmr_selection selection;
	struct pmr_error error;
};

/* A checkout of intel/perfmon, or NULL. */
static inline const char *perfmon_dir(void)
{
	static char dir[4096];

	snprintf(dir, sizeof(dir), "%s/../shared/perfmon", getenv("TOP") ?: ".");
	return access(dir, R_OK) ? NULL : dir;
}

static inline int names_open(struct names *names, const char *model, const char *dir)
{
	memset(names, 0, sizeof(*names));
	return pmr_machine_for_model(&names->machine, model, &names->error) ?:
		       pmr_resolver_new(&names->resolver, &names->machine, NULL, dir,
					&names->error);
}

static inline void names_close(struct names *names)
{
	pmr_selection_free(&names->selection);
	pmr_resolver_free(names->resolver);
	pmr_machine_free(&names->machine);
}

/* Replaces the selection with the events of @list. */
static inline int names_resolve(struct names *names, const char *list)
{
	pmr_selection_truncate(&names->selection, 0, 0);
	names->error.text[0] = '\0';
	return pmr_events_add(names->resolver, &names->selection, list, &names->error);
}

static inline struct pmr_offer names_offer(const struct names *names, unsigned int event)
{
	return pmr_machine_offer(&names->machine, names->selection.events[event].unit);
}

/* An event's control word with its enable bit, or a free-running counter's number. */
static inline u64 names_select(const struct names *names, unsigned int event)
{
	return names->selection.events[event].config | names_offer(names, event).rules->enable;
}

#endif /* PMURING_SELFTESTS_NAMES_H */
