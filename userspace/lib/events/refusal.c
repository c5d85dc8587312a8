// SPDX-License-Identifier: MIT
/* This file turns the rules' refusal of one event, or of several together, into a message. */
#include "event_check.h"
#include "fields.h"
#include "refusal.h"

#define MAX_NAMED 12

static void ranges_append(char *text, const char *kind, u64 mask)
{
	pmr_append(text, "%scounter%s", kind, hweight64(mask) > 1 ? "s" : "");
	for (char separator = ' '; mask; separator = ',') {
		unsigned int first = __ffs64(mask), last = first + __ffs64(~(mask >> first)) - 1;

		pmr_append(text, "%c%u", separator, first);
		if (last != first)
			pmr_append(text, "-%u", last);
		mask &= ~GENMASK_ULL(last, first);
	}
}

void pmr_counters_append(char *text, u64 counters)
{
	u64 fixed = counters >> PMURING_FIXED, general = counters & PMR_GENERAL_MASK;

	if (fixed)
		ranges_append(text, "fixed ", fixed);
	if (general)
		ranges_append(text, fixed ? " or " : "", general);
}

/* Appends the fields that hold any of @bits, or else the bits. */
static void bits_append(char *text, const struct pmr_rules *rules, u64 bits, bool config1)
{
	const char *separator = "";

	for (const struct pmr_field *field = rules->fields; field && field->name; field++) {
		/* Part of a field is no reason to name it, unless a box's filters are at issue. */
		if (field->config1 != config1 || !(field->mask & bits) ||
		    (rules->core && (config1 || (field->mask & rules->config_mask & PMR_SEL_CODE))))
			continue;
		pmr_append(text, "%s%s", separator, field->name);
		separator = ", ";
		bits &= ~field->mask;
	}
	if (bits)
		pmr_append(text, "%s%sbits %#llx", separator, config1 ? "config1's " : "", bits);
}

static void needs_config1_append(char *text, const struct pmr_rules *rules,
				 const struct pmuring_event *event, u64 bits)
{
	const struct pmr_extra_rule *rule = rules->core ?
						    pmr_core_extra(rules->core, event->config) :
						    NULL;

	pmr_append(text, "it counts nothing without ");
	if (rule) {
		pmr_append(text, "a value for its second register: add %s=, or use a fuller name",
			   pmr_extra_field(rule->extra));
	} else if (rules->core) {
		pmr_append(text, "umask=1 and an offcore_rsp=: add them, or use a name");
	} else {
		bits_append(text, rules, bits, true);
		pmr_append(text, ": give that too, as in %s/NAME,FIELD=1/", rules->name);
	}
}

static void no_counter_append(char *text, const struct pmr_machine *machine,
			      const struct pmuring_event *event)
{
	struct pmr_offer offer = pmr_machine_offer(machine, event->unit);
	const struct pmr_rules *rules = offer.rules;
	u64 wanted;

	offer.counters = ~0ULL;
	wanted = pmr_event_counters(&offer, event);
	if (rules->sources) {
		pmr_append(text, "this machine's %s lacks it: 'pmuring list' shows what it has",
			   rules->name);
	} else if (wanted) {
		pmr_append(text, "it needs ");
		pmr_counters_append(text, wanted);
		if ((machine->units[event->unit].flags & PMURING_UNIT_TSX_COUNTER3) && (wanted & 8))
			pmr_append(text, ", and " PMR_TSX_COUNTER3);
		else
			pmr_append(text, ", which %s lacks here: choose another event",
				   rules->name);
	} else if (rules->core && !pmr_core_is_amd(rules->core) &&
		   !(event->config & PMR_SEL_EVENT)) {
		pmr_append(
			text,
			"event 0 only names a fixed counter, by umask 1 to 7 and with no cmask, inv or edge: give an event code");
	} else {
		pmr_append(text, "no counter of %s can count it: check its fields", rules->name);
	}
}

static int event_refuse(const struct pmr_machine *machine, const struct pmuring_event *event,
			const struct pmuring_refusal *why, struct pmr_error *error)
{
	const struct pmr_rules *rules = pmr_unit_rules(machine, event->unit);
	char *text = error->text;

	*text = '\0';
	switch (rules ? why->reason : PMURING_REASON_NO_UNIT) {
	case PMURING_REASON_NO_UNIT:
		if (rules && machine->units[event->unit].nr_failed &&
		    !machine->units[event->unit].nr_boxes)
			return pmr_fail(
				error, ENODEV,
				"every %s box failed its probe: 'pmuring doctor' names them",
				rules->name);
		return pmr_fail(
			error, ENODEV,
			"none of the chosen CPUs has its unit%s%s: choose others with -C, or drop it",
			rules ? ", " : "", rules ? rules->name : "");
	case PMURING_REASON_NO_BOX:
		return pmr_fail(error, ENODEV,
				"%s has no working box %u: 'pmuring doctor' shows the boxes",
				rules->name, event->box);
	case PMURING_REASON_CONFIG_BITS:
	case PMURING_REASON_CONFIG1_BITS:
		pmr_append(text, "this CPU's %s does not take ", rules->name);
		bits_append(text, rules, why->value, why->reason == PMURING_REASON_CONFIG1_BITS);
		pmr_append(
			text,
			" with this event: drop that, or check that the event is meant for this CPU");
		break;
	case PMURING_REASON_NO_PRIVILEGE:
		pmr_append(
			text,
			"a whole control word with neither the user bit (0x10000) nor the kernel bit (0x20000) counts nothing: set one, or add :uk");
		break;
	case PMURING_REASON_NEEDS_CONFIG1:
		needs_config1_append(text, rules, event, why->value);
		break;
	case PMURING_REASON_NEEDS_PEBS:
		pmr_append(text, PMR_NEEDS_PEBS);
		break;
	case PMURING_REASON_PRESET:
		pmr_append(text,
			   "its counter cannot be loaded with that value: use one below 2^31");
		break;
	default:
		no_counter_append(text, machine, event);
	}
	return -EINVAL;
}

int pmr_event_verify(const struct pmr_machine *machine, const struct pmuring_event *event,
		     struct pmr_error *error)
{
	struct pmr_offer offer = pmr_machine_offer(machine, event->unit);
	struct pmuring_refusal why = {};

	if (offer.rules && !pmr_event_check(&offer, event, &why))
		return 0;
	return event_refuse(machine, event, &why, error);
}

static const char *event_name(const struct pmr_selection *selection, u32 event)
{
	if (event >= selection->nr_events)
		return "another event";
	return selection->columns[selection->event_column[event]].name;
}

/* Names the events that can go nowhere but on the counters that ran out. */
static void too_many_append(char *text, const struct pmr_machine *machine,
			    const struct pmr_selection *selection,
			    const struct pmuring_refusal *why)
{
	const struct pmuring_event *refused = &selection->events[why->event];
	struct pmr_offer offer = pmr_machine_offer(machine, refused->unit);
	unsigned int count = 0;
	bool paired = false;

	pmr_append(text, "too many events: ");
	for (unsigned int i = 0; i < selection->nr_events; i++) {
		const struct pmuring_event *event = &selection->events[i];

		if (event->unit != refused->unit ||
		    (pmr_event_counters(&offer, event) & ~why->value) ||
		    (event->box != refused->box && event->box != PMURING_NONE &&
		     refused->box != PMURING_NONE))
			continue;
		paired |= offer.rules->core && pmr_core_is_paired(offer.rules->core, event->config);
		if (count++ < MAX_NAMED)
			pmr_append(text, "%s%.200s", count > 1 ? ", " : "",
				   event_name(selection, i));
	}
	if (count > MAX_NAMED)
		pmr_append(text, " and %u more", count - MAX_NAMED);
	pmr_append(text, " need more than %s's ", offer.rules->name);
	pmr_counters_append(text, why->value);
	if (paired)
		pmr_append(text, " (event 0x003 takes two)");
	if (machine->units[refused->unit].flags & PMURING_UNIT_TSX_COUNTER3)
		pmr_append(text, " (" PMR_TSX_COUNTER3 ")");
}

int pmr_refusal_describe(const struct pmr_machine *machine, const struct pmr_selection *selection,
			 const struct pmuring_refusal *why, struct pmr_error *error)
{
	const char *name = event_name(selection, why->event);
	const char *other = event_name(selection, why->other);
	const struct pmuring_event *event;
	const struct pmr_rules *rules;
	char *text = error->text;

	if (why->reason < PMURING_REASON_NO_UNIT || why->reason > PMURING_REASON_PRESET ||
	    why->reason == PMURING_REASON_CPU_OFFLINE || why->event >= selection->nr_events)
		return 0;
	event = &selection->events[why->event];
	rules = pmr_unit_rules(machine, event->unit);
	if (why->reason < PMURING_REASON_TOO_MANY || why->reason == PMURING_REASON_PRESET || !rules)
		return pmr_fail_about(error, event_refuse(machine, event, why, error), name);

	*text = '\0';
	if (why->reason == PMURING_REASON_TOO_MANY) {
		too_many_append(text, machine, selection, why);
	} else if (why->reason == PMURING_REASON_ALONE) {
		pmr_append(text, "%s must have the general counters to itself, and %s needs one",
			   name, other);
	} else if (rules->core) {
		u64 extras = pmr_core_extras(rules->core, event);

		pmr_append(text, "%s and %s need different values of %s, and %s", other, name,
			   pmr_extra_field(extras ? __ffs64(extras) : PMR_EXTRA_NONE),
			   hweight64(extras) > 1 ? "a third holds the other register" :
						   "only one register takes them");
	} else {
		pmr_append(text, "%s and %s need different values of ", other, name);
		bits_append(text, rules, why->value, true);
		pmr_append(text, ", which the counters of a %s box share", rules->name);
	}
	pmr_append(text, ": count them in separate runs");
	return -ENOSPC;
}
