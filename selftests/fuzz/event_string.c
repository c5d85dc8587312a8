// SPDX-License-Identifier: GPL-2.0
/* What -e takes. The first byte picks the CPU. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "events/decode.h"
#include "events/events.h"
#include "events/fields.h"
#include "events/resolve.h"

#define SILVERMONT 0x37

static const char *const models[] = {
	"GenuineIntel-6-2D", "GenuineIntel-6-55", "GenuineIntel-6-66", "GenuineIntel-6-8F",
	"GenuineIntel-6-C5", "GenuineIntel-6-37", "GenuineIntel-6-F0", "AuthenticAMD-25-11",
};

static void notice(void *context, const char *text)
{
}

/* The fields that explain prints for an event must mean that event. */
static void round_trip(struct pmr_resolver *resolver, const struct pmuring_event *event)
{
	struct pmr_offer offer = pmr_machine_offer(resolver->machine, event->unit);
	char text[PMR_TEXT_SIZE] = "";
	struct pmr_error error = {};
	struct pmr_resolved again;

	pmr_event_append(text, offer.rules, event);
	if (pmr_event_resolve(resolver, text, &again, &error) ||
	    !pmr_event_same(resolver->machine, event, &again.parts[0].event)) {
		fprintf(stderr, "%s is not %#llx, %#llx: %s\n", text, event->config, event->config1,
			error.text);
		abort();
	}
}

static void list_try(struct pmr_resolver *resolver, const char *list)
{
	struct pmr_error error = { .notice = notice };
	struct pmr_selection selection = {};
	struct pmuring_refusal why;

	if (pmr_events_add(resolver, &selection, list, &error)) {
		if (selection.nr_events || !error.text[0] || strchr(error.text, '\n'))
			abort();
	} else if (pmr_selection_fit(resolver->machine, &selection, &why) &&
		   !pmr_refusal_describe(resolver->machine, &selection, &why, &error)) {
		abort();
	}
	for (unsigned int i = 0; i < selection.nr_events; i++)
		round_trip(resolver, &selection.events[i]);
	pmr_selection_free(&selection);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	struct pmr_resolver *resolver;
	struct pmr_error error = {};
	struct pmr_machine machine;
	char *list;

	/* An @ would open whatever file the fuzzer came up with. */
	if (!size || memchr(data, '@', size))
		return 0;
	list = strndup((const char *)data + 1, size - 1);
	if (pmr_machine_for_model(&machine, models[data[0] % ARRAY_SIZE(models)], &error) ||
	    pmr_resolver_new(&resolver, &machine, NULL, NULL, &error))
		abort();
	/* An empty list keeps libpfm4's large tables out of the suggestions, which are slow. */
	resolver->sets[0].searched = true;
	if (machine.model.model != SILVERMONT)
		resolver->sets[0].list.folder = strdup("");
	list_try(resolver, list);
	pmr_resolver_free(resolver);
	pmr_machine_free(&machine);
	free(list);
	return 0;
}
