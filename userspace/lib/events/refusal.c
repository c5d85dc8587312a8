// SPDX-License-Identifier: MIT
/* The rules' refusals, as a cause and a cure. */
#include "core.h"
#include "meaning.h"
#include "syntax.h"

#define MAX_NAMED 12

/* Writes the fields that hold any of @bits, or else the bits. */
static void bits_print(FILE *stream, const struct pmr_rules *rules, u64 bits, bool config1)
{
	const char *separator = "";

	for (const struct pmr_field *field = rules->fields; field && field->name; field++) {
		/* Part of a field is no reason to name it, unless a box's filters are at issue. */
		if (field->config1 != config1 || !(field->mask & bits) ||
		    (rules->core && (config1 || (field->mask & rules->config_mask & PMR_SEL_CODE))))
			continue;
		fprintf(stream, "%s%s", separator, field->name);
		separator = ", ";
		bits &= ~field->mask;
	}
	if (bits)
		fprintf(stream, "%s%sbits %#llx", separator, config1 ? "config1's " : "", bits);
}

static void needs_config1_print(FILE *stream, const struct pmr_rules *rules,
				const struct pmuring_event *event, u64 bits)
{
	const struct pmr_extra_rule *rule;

	fputs("it counts nothing without ", stream);
	if (!rules->core) {
		bits_print(stream, rules, bits, true);
		fprintf(stream, ": give that too, as in %s/NAME,FIELD=1/", rules->name);
		return;
	}
	rule = pmr_core_extra(rules->core, event->config);
	if (!rule)
		fprintf(stream, "umask=1 and an offcore_rsp=: add them, or use a name");
	else
		fprintf(stream, "a value for its second register: add %s=, or use a fuller name",
			pmr_extra_field(rule->extra));
}

static void no_counter_print(FILE *stream, const struct pmr_machine *machine,
			     const struct pmr_offer *offer, const struct pmuring_event *event)
{
	const struct pmr_offer roomy = { offer->rules, ~0ULL, offer->config_mask };
	u64 wanted = pmr_event_counters(&roomy, event);
	const struct pmr_core *core = offer->rules->core;

	if (offer->rules->sources) {
		fprintf(stream, "this machine's %s lacks it: 'pmuring list' shows what it has",
			offer->rules->name);
	} else if (wanted) {
		fputs("it needs ", stream);
		pmr_counters_print(stream, wanted);
		if ((machine->units[event->unit].flags & PMURING_UNIT_TSX_COUNTER3) && (wanted & 8))
			fputs(", and " PMR_TSX_COUNTER3, stream);
		else
			fprintf(stream, ", which %s lacks here: choose another event",
				offer->rules->name);
	} else if (core && !pmr_core_is_amd(core) && !(event->config & PMR_SEL_EVENT)) {
		fputs("event 0 only names a fixed counter, by umask 1 to 7 and with no cmask, inv or edge: give an event code",
		      stream);
	} else {
		fprintf(stream, "no counter of %s can count it: check its fields",
			offer->rules->name);
	}
}

static void event_cause_print(FILE *stream, const struct pmr_machine *machine,
			      const struct pmuring_event *event, const struct pmuring_refusal *why)
{
	struct pmr_offer offer = pmr_machine_offer(machine, event->unit);
	const struct pmr_rules *rules = offer.rules;

	switch (rules ? why->reason : PMURING_REASON_NO_UNIT) {
	case PMURING_REASON_NO_UNIT:
		if (rules && machine->units[event->unit].nr_failed &&
		    !machine->units[event->unit].nr_boxes) {
			fprintf(stream,
				"every %s box failed its probe: 'pmuring doctor' names them",
				rules->name);
			break;
		}
		fprintf(stream,
			"none of the chosen CPUs has its unit%s%s: choose others with -C, or drop it",
			rules ? ", " : "", rules ? rules->name : "");
		break;
	case PMURING_REASON_NO_BOX:
		fprintf(stream, "%s has no working box %u: 'pmuring doctor' shows the boxes",
			rules->name, event->box);
		break;
	case PMURING_REASON_CONFIG_BITS:
	case PMURING_REASON_CONFIG1_BITS:
		fprintf(stream, "this CPU's %s does not take ", rules->name);
		bits_print(stream, rules, why->value, why->reason == PMURING_REASON_CONFIG1_BITS);
		fputs(" with this event: drop that, or check that the event is meant for this CPU",
		      stream);
		break;
	case PMURING_REASON_NO_PRIVILEGE:
		fputs("a whole control word with neither the user bit (0x10000) nor the kernel bit (0x20000) counts nothing: set one, or add :uk",
		      stream);
		break;
	case PMURING_REASON_NEEDS_CONFIG1:
		needs_config1_print(stream, rules, event, why->value);
		break;
	case PMURING_REASON_NEEDS_PEBS:
		fputs(PMR_NEEDS_PEBS, stream);
		break;
	case PMURING_REASON_PRESET:
		fputs("its counter cannot be loaded with that value: use one below 2^31", stream);
		break;
	default:
		no_counter_print(stream, machine, &offer, event);
	}
}

int pmr_event_refuse(const struct pmr_machine *machine, const struct pmuring_event *event,
		     const struct pmuring_refusal *why, struct pmr_error *error)
{
	bool absent = why->reason == PMURING_REASON_NO_UNIT || why->reason == PMURING_REASON_NO_BOX;
	FILE *stream;

	error->text[0] = '\0';
	stream = pmr_error_append(error);
	if (!stream)
		return pmr_no_memory(error);
	event_cause_print(stream, machine, event, why);
	fclose(stream);
	return absent ? -ENODEV : -EINVAL;
}

static const char *event_name(const struct pmr_selection *selection, u32 event)
{
	if (event >= selection->nr_events)
		return "another event";
	return selection->columns[selection->event_column[event]].name;
}

/* Names the events that can go nowhere but on the counters fought over. */
static void too_many_print(FILE *stream, const struct pmr_machine *machine,
			   const struct pmr_selection *selection, const struct pmuring_refusal *why)
{
	const struct pmuring_event *loser = &selection->events[why->event];
	struct pmr_offer offer = pmr_machine_offer(machine, loser->unit);
	unsigned int count = 0;
	bool paired = false;

	fputs("too many events: ", stream);
	for (unsigned int i = 0; i < selection->nr_events; i++) {
		const struct pmuring_event *event = &selection->events[i];

		if (event->unit != loser->unit ||
		    (pmr_event_counters(&offer, event) & ~why->value) ||
		    (event->box != loser->box && event->box != PMURING_NONE &&
		     loser->box != PMURING_NONE))
			continue;
		paired |= offer.rules->core && pmr_core_is_paired(offer.rules->core, event->config);
		if (count++ < MAX_NAMED)
			fprintf(stream, "%s%.200s", count > 1 ? ", " : "",
				event_name(selection, i));
	}
	if (count > MAX_NAMED)
		fprintf(stream, " and %u more", count - MAX_NAMED);
	fprintf(stream, " need more than %s's ", offer.rules->name);
	pmr_counters_print(stream, why->value);
	if (paired)
		fputs(" (event 0x003 takes two)", stream);
	if (machine->units[loser->unit].flags & PMURING_UNIT_TSX_COUNTER3)
		fputs(" (" PMR_TSX_COUNTER3 ")", stream);
}

static void clash_print(FILE *stream, const struct pmr_machine *machine,
			const struct pmr_selection *selection, const struct pmuring_refusal *why)
{
	const struct pmuring_event *event = &selection->events[why->event];
	const struct pmr_rules *rules = pmr_machine_offer(machine, event->unit).rules;
	const char *name = event_name(selection, why->event);
	const char *other = event_name(selection, why->other);

	if (why->reason == PMURING_REASON_TOO_MANY) {
		too_many_print(stream, machine, selection, why);
	} else if (why->reason == PMURING_REASON_ALONE) {
		fprintf(stream, "%s must have the general counters to itself, and %s needs one",
			name, other);
	} else if (rules->core) {
		u64 extras = pmr_core_extras(rules->core, event);

		fprintf(stream, "%s and %s need different values of %s, and %s", other, name,
			pmr_extra_field(extras ? __ffs64(extras) : PMR_EXTRA_NONE),
			hweight64(extras) > 1 ? "a third holds the other register" :
						"only one register takes them");
	} else {
		fprintf(stream, "%s and %s need different values of ", other, name);
		bits_print(stream, rules, why->value, true);
		fprintf(stream, ", which the counters of a %s box share", rules->name);
	}
	fputs(": count them in separate runs", stream);
}

int pmr_refusal_describe(const struct pmr_machine *machine, const struct pmr_selection *selection,
			 const struct pmuring_refusal *why, struct pmr_error *error)
{
	const struct pmuring_event *event;
	FILE *stream;

	if (why->reason < PMURING_REASON_NO_UNIT || why->reason > PMURING_REASON_PRESET ||
	    why->reason == PMURING_REASON_CPU_OFFLINE || why->event >= selection->nr_events)
		return 0;
	event = &selection->events[why->event];
	if (why->reason < PMURING_REASON_TOO_MANY || why->reason == PMURING_REASON_PRESET ||
	    !pmr_machine_offer(machine, event->unit).rules)
		return pmr_fail_about(error, pmr_event_refuse(machine, event, why, error),
				      event_name(selection, why->event));

	error->text[0] = '\0';
	stream = pmr_error_append(error);
	if (!stream)
		return pmr_no_memory(error);
	clash_print(stream, machine, selection, why);
	fclose(stream);
	return -ENOSPC;
}
