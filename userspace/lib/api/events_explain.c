// SPDX-License-Identifier: MIT
/* This file works out what an event would put into which register, and what else is known of it. */
#include <stdio.h>

#include "event_check.h"
#include "events.h"
#include "events/decode.h"
#include "events/events.h"
#include "events/fields.h"
#include "events/resolve.h"
#include "events/split.h"

#define MAX_NAMES 12
#define QUALIFIERS "cmask thresh threshold inv edge any in_tx in_tx_cp occ_sel occ_invert occ_edge"

/* This holds an encoding that is handed out, and all that it points to. */
struct encoding {
	struct pmuring_encoding out;
	uint64_t selects[PMR_NR_EXTRAS];
	uint32_t msrs[PMR_NR_EXTRAS];
	const char *names[MAX_NAMES];
	char name_texts[MAX_NAMES][PMR_NAME_SIZE];
	char fields[PMR_TEXT_SIZE];
	char counters[PMR_TEXT_SIZE];
	char source[PMR_TEXT_SIZE];
	char qualifiers[PMR_TEXT_SIZE];
};

struct explainer {
	struct pmuring_catalog *catalog;
	pmuring_explanation_fn *each;
	void *context;
	struct encoding *encodings; /* There is one for each part. */
};

static void core_selects_find(struct encoding *encoding, const struct pmr_rules *rules,
			      const struct pmuring_event *event)
{
	static const u32 msrs[PMR_NR_EXTRAS] = {
		[PMR_EXTRA_OFFCORE0] = 0x1a6, [PMR_EXTRA_OFFCORE1] = 0x1a7,
		[PMR_EXTRA_FRONTEND] = 0x3f7, [PMR_EXTRA_SNOOP0] = 0x1328,
		[PMR_EXTRA_SNOOP1] = 0x1329,
	};
	const struct pmr_extra_rule *rule = pmr_core_extra(rules->core, event->config);
	u64 select = pmr_core_general(rules->core, event->config) | rules->enable;
	u64 extras = pmr_core_extras(rules->core, event);
	uint32_t *count = &encoding->out.nr_selects;

	if (!extras)
		encoding->selects[(*count)++] = select;
	/* The register that the event's own code names comes first. */
	while (extras) {
		unsigned int extra = (extras & BIT_ULL(rule->extra)) ? rule->extra :
								       __ffs64(extras);

		encoding->selects[*count] = pmr_core_recode(rules->core, select, extra);
		encoding->msrs[(*count)++] = msrs[extra];
		extras &= ~BIT_ULL(extra);
	}
}

static void core_registers_find(struct encoding *encoding, const struct pmr_rules *rules,
				const struct pmuring_event *event)
{
	struct pmuring_encoding *out = &encoding->out;
	u64 fixed = out->counters >> PMURING_FIXED;
	/* A fixed counter has these of its four bits in the one control register. */
	u64 mode = ((event->config & PMR_SEL_OS) ? 1 : 0) |
		   ((event->config & PMR_SEL_USR) ? 2 : 0) |
		   ((event->config & PMR_SEL_ANY) ? 4 : 0);

	if (out->counters & PMR_GENERAL_MASK)
		core_selects_find(encoding, rules, event);
	if (fixed && __ffs64(fixed) < 16)
		out->fixed_control = mode << (4 * __ffs64(fixed));
	if (pmr_core_is_paired(rules->core, event->config))
		out->merge_select = PMR_SEL_AMD_EVENT | rules->enable;
	out->msr_value = event->config1;
	out->alone = pmr_core_is_alone(rules->core, event);
}

static void clock_find(struct pmuring_encoding *out, const struct pmr_machine *machine,
		       const struct pmr_core *core, const struct pmuring_event *event)
{
	u64 code = event->config & ~PMR_SEL_MODE;

	if (code == PMR_FIXED_CODE(2) || (code && code == core->twins[2])) {
		out->clock = PMURING_TICKS_TSC;
		out->clock_hz = machine->tsc_hz;
	} else if (code == 0x013c && machine->xclk_hz) {
		out->clock = PMURING_TICKS_XCLK;
		out->clock_hz = machine->xclk_hz;
	}
}

static int name_keep(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	struct encoding *encoding = context;
	unsigned int count = encoding->out.nr_names;

	if (count == MAX_NAMES)
		return 0;
	for (unsigned int i = 0; i < count; i++)
		if (!strcasecmp(encoding->names[i], name->name))
			return 0;
	snprintf(encoding->name_texts[count], PMR_NAME_SIZE, "%s", name->name);
	encoding->names[encoding->out.nr_names++] = encoding->name_texts[count];
	return 0;
}

/* An encoding with no name of its own may be a named event with a threshold or the like. */
static int names_find(struct encoding *encoding, struct pmr_resolver *resolver,
		      const struct pmuring_event *event, struct pmr_error *error)
{
	const struct pmr_field *field = pmr_unit_rules(resolver->machine, event->unit)->fields;
	int err = pmr_event_decode(resolver, event, name_keep, encoding, error);
	struct pmuring_event bare = *event;
	char *text = encoding->qualifiers;

	if (err || encoding->out.nr_names)
		return err;
	for (; field && field->name; field++) {
		if (!pmr_is_among(field->name, QUALIFIERS) || !pmr_field_get(field, event))
			continue;
		pmr_append(text, "%s%s=%llu", *text ? ", " : "", field->name,
			   pmr_field_get(field, event));
		bare.config &= ~field->mask;
	}
	err = *text ? pmr_event_decode(resolver, &bare, name_keep, encoding, error) : 0;
	if (encoding->out.nr_names)
		encoding->out.qualifiers = text;
	return err;
}

/* The lists write 0 where they have nothing to say. */
static const char *text_or_null(const char *text)
{
	return text && *text && strcmp(text, "0") != 0 ? text : NULL;
}

static int part_explain(struct encoding *encoding, struct pmr_resolver *resolver,
			const struct pmr_event_part *part, struct pmr_error *error)
{
	const struct pmuring_event *event = &part->event;
	struct pmr_offer offer = pmr_machine_offer(resolver->machine, event->unit);
	struct pmuring_encoding *out = &encoding->out;
	const struct pmr_rules *rules = offer.rules;

	memset(encoding->msrs, 0, sizeof(encoding->msrs));
	*encoding->fields = *encoding->counters = *encoding->source = *encoding->qualifiers = '\0';
	*out = (struct pmuring_encoding){
		.unit = rules->name,
		.box = event->box,
		.name = *part->name ? part->name : NULL,
		.description = text_or_null(part->description),
		.errata = text_or_null(pmr_entry_text(part->entry, "Errata")),
		.deprecated = pmr_entry_is_deprecated(part->entry),
		.source = encoding->source,
		.fields = encoding->fields,
		.counters = (rules->flags & PMURING_UNIT_FREE_RUNNING) ?
				    0 :
				    pmr_event_counters(&offer, event),
		.counters_text = encoding->counters,
		.selects = encoding->selects,
		.msrs = encoding->msrs,
		.names = encoding->names,
	};
	pmr_part_source_append(encoding->source, resolver, part);
	pmr_event_append(encoding->fields, rules, event);
	pmr_counters_append(encoding->counters, out->counters);
	if (rules->core) {
		core_registers_find(encoding, rules, event);
	} else if (out->counters) {
		/* A box's fixed counter needs only to be enabled. */
		encoding->selects[out->nr_selects++] =
			((out->counters & PMR_GENERAL_MASK) ? event->config : 0) | rules->enable;
		out->filters = event->config1;
	}
	if (rules->core && !pmr_core_is_amd(rules->core))
		clock_find(out, resolver->machine, rules->core, event);
	return out->name ? 0 : names_find(encoding, resolver, event, error);
}

static int event_explain(void *context, const char *text, struct pmr_error *error)
{
	const struct explainer *explainer = context;
	struct pmr_resolver *resolver = explainer->catalog->resolver;
	const struct pmuring_encoding *parts[PMR_MAX_PARTS];
	struct pmuring_explanation explanation = { text, explainer->catalog->model,
						   .parts = parts };
	struct pmr_resolved resolved;
	int err = 0, ret;

	if (pmr_event_resolve(resolver, text, &resolved, error)) {
		explanation.refusal = error->text;
		return explainer->each(explainer->context, &explanation);
	}
	pmr_event_notices(resolver, text, &resolved, false, error);
	for (unsigned int i = 0; !err && i < resolved.nr_parts; i++) {
		err = part_explain(&explainer->encodings[i], resolver, &resolved.parts[i], error);
		parts[explanation.nr_parts++] = &explainer->encodings[i].out;
	}
	/* A damaged list only costs a raw event its names, so the rest is still given. */
	ret = explainer->each(explainer->context, &explanation);
	return err ?: ret;
}

int pmuring_explain(struct pmuring_catalog *catalog, const char *events,
		    pmuring_explanation_fn *each, void *context)
{
	struct explainer explainer = { catalog, each, context };
	int ret;

	if (!pmr_catalog_is_open(catalog))
		return -EBADF;
	explainer.encodings = malloc(PMR_MAX_PARTS * sizeof(*explainer.encodings));
	if (!explainer.encodings)
		return pmr_no_memory(&catalog->error);
	ret = pmr_events_split(events ?: "", event_explain, &explainer, &catalog->error);
	free(explainer.encodings);
	return ret;
}
