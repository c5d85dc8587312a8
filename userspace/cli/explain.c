// SPDX-License-Identifier: MIT
/* pmuring explain: what an event would put into which register. */
#include <stdlib.h>
#include <strings.h>

#include "core.h"
#include "events/syntax.h"
#include "names.h"

#define LABEL "  %-12s"
#define MAX_NAMES 12

struct explanation {
	struct pmr_resolver *resolver;
	unsigned int nr_events;
	bool refused;
};

struct names_seen {
	char names[MAX_NAMES][PMR_NAME_SIZE];
	unsigned int count;
};

static const char *const extra_names[PMR_NR_EXTRAS] = {
	[PMR_EXTRA_OFFCORE0] = "0x1a6", [PMR_EXTRA_OFFCORE1] = "0x1a7",
	[PMR_EXTRA_FRONTEND] = "0x3f7", [PMR_EXTRA_SNOOP0] = "0x1328",
	[PMR_EXTRA_SNOOP1] = "0x1329",
};

static void text_line(const char *label, const char *text)
{
	if (!text || !*text || !strcmp(text, "0"))
		return;
	printf(LABEL, label);
	names_text_print(text);
	putchar('\n');
}

static void core_selects_print(const struct pmr_rules *rules, const struct pmuring_event *event)
{
	const struct pmr_extra_rule *rule = pmr_core_extra(rules->core, event->config);
	u64 select = pmr_core_general(rules->core, event->config) | rules->enable;
	u64 extras = pmr_core_extras(rules->core, event);
	const char *label = "select";

	if (!extras)
		printf(LABEL "%#llx\n", label, select);
	while (extras) {
		unsigned int extra = (extras & BIT_ULL(rule->extra)) ? rule->extra :
								       __ffs64(extras);

		printf(LABEL "%#llx with MSR %s = %#llx\n", label,
		       pmr_core_recode(rules->core, select, extra), extra_names[extra],
		       event->config1);
		extras &= ~BIT_ULL(extra);
		label = "or";
	}
}

/* A fixed counter has four bits of the one control register. */
static void fixed_control_print(const struct pmuring_event *event, unsigned int fixed)
{
	u64 mode = ((event->config & PMR_SEL_OS) ? 1 : 0) |
		   ((event->config & PMR_SEL_USR) ? 2 : 0) |
		   ((event->config & PMR_SEL_ANY) ? 4 : 0);

	if (fixed < 16)
		printf(LABEL "%#llx in MSR 0x38d\n", "fixed", mode << (4 * fixed));
}

static void registers_print(const struct pmr_offer *offer, const struct pmuring_event *event)
{
	const struct pmr_rules *rules = offer->rules;
	u64 counters = pmr_event_counters(offer, event);

	if (rules->flags & PMURING_UNIT_FREE_RUNNING) {
		printf(LABEL "none: it runs freely, and is only read\n", "counters");
		return;
	}
	if (!rules->core)
		printf(LABEL "%#llx\n", "select",
		       ((counters & PMR_GENERAL_MASK) ? event->config : 0) | rules->enable);
	else if (counters & PMR_GENERAL_MASK)
		core_selects_print(rules, event);
	if (rules->core && (counters >> PMURING_FIXED))
		fixed_control_print(event, __ffs64(counters >> PMURING_FIXED));
	if (!rules->core && (u32)event->config1)
		printf(LABEL "%#x\n", "filter 0", (u32)event->config1);
	if (!rules->core && (event->config1 >> 32))
		printf(LABEL "%#llx\n", "filter 1", event->config1 >> 32);

	printf(LABEL, "counters");
	pmr_counters_print(stdout, counters);
	if (rules->core && pmr_core_is_paired(rules->core, event->config))
		printf(", with the merge event, %#llx, on the next",
		       PMR_SEL_AMD_EVENT | rules->enable);
	if (rules->core && pmr_core_is_alone(rules->core, event))
		fputs(", and no other event on a general counter", stdout);
	putchar('\n');
}

static void clock_print(const struct pmr_machine *machine, const struct pmr_rules *rules,
			const struct pmuring_event *event)
{
	u64 code = event->config & ~PMR_SEL_MODE, hz;
	const char *clock = "the TSC's";

	if (!rules->core || pmr_core_is_amd(rules->core))
		return;
	if (code == PMR_FIXED_CODE(2) || (code && code == rules->core->twins[2])) {
		hz = machine->tsc_hz;
	} else if (code == 0x013c && machine->xclk_hz) {
		clock = "the reference clock's";
		hz = machine->xclk_hz;
	} else {
		return;
	}
	printf(LABEL "%s", "rate", clock);
	if (hz)
		printf(", %.6g MHz", (double)hz / 1e6);
	puts(", while not halted");
}

static int name_print(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	struct names_seen *seen = context;

	if (seen->count == MAX_NAMES)
		return 0;
	for (unsigned int i = 0; i < seen->count; i++)
		if (!strcasecmp(seen->names[i], name->name))
			return 0;
	if (seen->count)
		fputs(", ", stdout);
	else
		printf(LABEL, "names");
	names_text_print(name->name);
	snprintf(seen->names[seen->count++], PMR_NAME_SIZE, "%s", name->name);
	return 0;
}

static bool is_qualifier(const struct pmr_field *field)
{
	static const char *const names[] = {
		"cmask", "thresh",   "threshold", "inv",	"edge",	    "any",
		"in_tx", "in_tx_cp", "occ_sel",	  "occ_invert", "occ_edge",
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(names); i++)
		if (!strcmp(field->name, names[i]))
			return true;
	return false;
}

/* An encoding with no name of its own may be a named event with a threshold or the like. */
static int nearest_print(struct pmr_resolver *resolver, const struct pmuring_event *event,
			 struct names_seen *seen, struct pmr_error *error)
{
	const struct pmr_field *fields =
		pmr_machine_offer(resolver->machine, event->unit).rules->fields;
	const char *separator = ", with ";
	struct pmuring_event bare = *event;
	int err;

	for (const struct pmr_field *field = fields; field && field->name; field++)
		if (is_qualifier(field))
			bare.config &= ~field->mask;
	if (!fields || bare.config == event->config)
		return 0;
	err = pmr_event_decode(resolver, &bare, name_print, seen, error);
	for (const struct pmr_field *field = fields; seen->count && field->name; field++) {
		if (!is_qualifier(field) || !pmr_field_get(field, event))
			continue;
		printf("%s%s=%llu", separator, field->name, pmr_field_get(field, event));
		separator = ", ";
	}
	return err;
}

static int names_print(struct pmr_resolver *resolver, const struct pmr_part *part,
		       struct pmr_error *error)
{
	struct names_seen seen = {};
	int err = pmr_event_decode(resolver, &part->event, name_print, &seen, error);

	if (!err && !seen.count)
		err = nearest_print(resolver, &part->event, &seen, error);
	if (seen.count)
		putchar('\n');
	else
		printf(LABEL "none is known for this CPU\n", "names");
	return err;
}

static int part_print(struct pmr_resolver *resolver, const struct pmr_part *part,
		      struct pmr_error *error)
{
	const struct pmuring_event *event = &part->event;
	struct pmr_offer offer = pmr_machine_offer(resolver->machine, event->unit);

	printf(LABEL "%s", "unit", offer.rules->name);
	if (event->box != PMURING_NONE)
		printf(", box %u", event->box);
	putchar('\n');
	text_line("name", part->name);
	text_line("description", part->description);
	printf(LABEL, "fields");
	pmr_event_print(stdout, offer.rules, event);
	putchar('\n');
	registers_print(&offer, event);
	clock_print(resolver->machine, offer.rules, event);
	if (part->entry) {
		text_line("errata", pmr_entry_text(part->entry, "Errata"));
		if (!strcmp(pmr_entry_text(part->entry, "Deprecated"), "1"))
			text_line("deprecated", "yes");
	}
	printf(LABEL, "source");
	pmr_part_source_print(stdout, resolver, part);
	putchar('\n');
	return *part->name ? 0 : names_print(resolver, part, error);
}

/* One event's refusal does not keep the rest from being explained. */
static int event_explain(void *context, const char *text, struct pmr_error *error)
{
	struct explanation *explanation = context;
	struct pmr_resolver *resolver = explanation->resolver;
	char id[PMR_MODEL_ID_SIZE];
	struct pmr_meaning meaning;
	int err = 0;

	fflush(stdout);
	if (pmr_event_resolve(resolver, text, &meaning, error)) {
		failure_print();
		explanation->refused = true;
		return 0;
	}
	pmr_meaning_notices(resolver, text, &meaning, false, error);
	printf("%s%s on %s\n", explanation->nr_events++ ? "\n" : "", text,
	       pmr_model_id(&resolver->machine->model, id));
	for (unsigned int i = 0; !err && i < meaning.nr_parts; i++) {
		if (i)
			puts("  plus");
		err = part_print(resolver, &meaning.parts[i], error);
	}
	return err;
}

static int explain(const struct options *options, struct pmr_resolver *resolver,
		   struct pmr_error *error)
{
	struct explanation explanation = { resolver };
	int err = 0;

	for (unsigned int i = 0; !err && i < options->nr_args; i++)
		err = pmr_events_split(options->args[i], event_explain, &explanation, error);
	return err ?: explanation.refused ? EXIT_REFUSED : 0;
}

int cmd_explain(const struct options *options)
{
	return names_run(options, explain);
}
