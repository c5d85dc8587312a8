// SPDX-License-Identifier: MIT
/* This file notices events that can be counted, but perhaps not as the user expects. */
#include "core.h"
#include "decode.h"
#include "event_check.h"
#include "generic.h"
#include "message.h"
#include "notices.h"

#define HT_LEAK_FIRST 0xd0
#define HT_LEAK_LAST 0xd3
/* These are the umasks of event 0xd1 for hits and misses in the last-level cache. */
#define LLC_LOADS 0x2400

static void borrowed_notice(struct pmr_resolver *resolver, const struct pmr_resolved *resolved,
			    struct pmr_error *error)
{
	char own[PMR_MODEL_ID_SIZE], lender[PMR_MODEL_ID_SIZE];

	if (!resolver->borrowed || resolver->told_borrowed || !resolved->parts[0].set)
		return;
	resolver->told_borrowed = true;
	pmr_model_id(&resolver->machine->model, own);
	if (resolver->nr_sets > 1)
		pmr_notice(
			error,
			"Cannon Lake has no event list: names are borrowed from Skylake, and the AVX-512 ones from Skylake-SP");
	else
		pmr_notice(error, "event names on this %s are borrowed from %s", own,
			   pmr_model_id(&resolver->sets[0].model, lender));
}

static void hybrid_notice(struct pmr_resolver *resolver, const char *text,
			  const struct pmr_resolved *resolved, struct pmr_error *error)
{
	const struct pmr_machine *machine = resolver->machine;
	const struct pmr_event_part *first = &resolved->parts[0];

	if (!resolved->all_cores || !pmr_unit_is_core(machine, first->event.unit))
		return;
	if (!*first->name && resolved->nr_parts > 1 &&
	    !pmr_event_is_architectural(resolver, &first->event, error))
		pmr_notice(
			error,
			"%s goes to every type of core, and its code may mean another event on each: cpu_core/.../ and cpu_atom/.../ choose one",
			text);

	for (u32 unit = 0; unit < machine->nr_units; unit++) {
		bool lacks = pmr_unit_is_core(machine, unit);

		for (unsigned int i = 0; i < resolved->nr_parts; i++)
			lacks &= resolved->parts[i].event.unit != unit;
		if (lacks)
			pmr_notice(error, "%s has no %s: its cells stay empty",
				   machine->units[unit].name, text);
	}
}

static bool looks_listed(const char *label)
{
	return (strchr(label, '.') && strchr(label, '_')) || !strncmp(label, "UNC_", 4);
}

/* A name= is only a label, but one that is pasted from another CPU's list would mislead. */
static void label_notice(struct pmr_resolver *resolver, const struct pmr_resolved *resolved,
			 struct pmr_error *error)
{
	const struct pmr_machine *machine = resolver->machine;
	const struct pmuring_event *event = &resolved->parts[0].event;
	const char *label = resolved->label;
	struct pmr_error quiet = {};
	struct pmr_resolved named = {};
	int err;

	/* Only what looks like a vendor's name is worth opening a list for. */
	if (!looks_listed(label) && !pmr_perf_name_refusal(label))
		return;
	err = pmr_lookup_find(&PMR_LOOKUP(resolver, label, &named, &quiet), label);
	for (unsigned int i = 0; !err && i < named.nr_parts; i++)
		if (pmr_event_same(machine, event, &named.parts[i].event))
			return;
	if (!err)
		pmr_notice(error,
			   "name=%s is only a label: the event of that name has another encoding",
			   label);
	else if (err == -ENOENT && looks_listed(label) &&
		 !pmr_event_decode(resolver, event, NULL, NULL, &quiet))
		pmr_notice(
			error,
			"name=%s is only a label: no event of that name or encoding is known for this CPU",
			label);
}

void pmr_event_notices(struct pmr_resolver *resolver, const char *text,
		       const struct pmr_resolved *resolved, bool hidden, struct pmr_error *error)
{
	if (!error->notice)
		return;
	borrowed_notice(resolver, resolved, error);
	if (hidden)
		return;
	hybrid_notice(resolver, text, resolved, error);
	if (strchr(text, '/') && !strstr(resolved->label, "/"))
		label_notice(resolver, resolved, error);
}

/* Loads that Sandy Bridge-EP serves by a short cut are not credited to their source. */
static bool misses_bypassed_loads(const struct pmr_model *model, u64 config)
{
	u64 code = config & PMR_SEL_EVENT;

	return pmr_model_has(model, PMR_MODEL_LOAD_BYPASS) &&
	       (code == 0xd2 || code == 0xd3 || (code == 0xd1 && (config & LLC_LOADS)));
}

void pmr_selection_notices(const struct pmr_machine *machine, const struct pmr_selection *selection,
			   struct pmr_error *error)
{
	bool told_leak = false, told_tsx = false, told_bypass = false;

	for (unsigned int i = 0; i < selection->nr_events; i++) {
		const struct pmuring_event *event = &selection->events[i];
		struct pmr_offer offer = pmr_machine_offer(machine, event->unit);
		u32 flags = offer.rules ? machine->units[event->unit].flags : 0;
		u64 code = event->config & PMR_SEL_EVENT;

		if ((flags & PMURING_UNIT_HT_LEAK) && code >= HT_LEAK_FIRST &&
		    code <= HT_LEAK_LAST && !told_leak) {
			pmr_notice(
				error,
				"with Hyper-Threading on, %s leaks counts to and from the sibling CPU (errata BJ122, BV98, HSD29): keep the sibling idle, or turn SMT off",
				selection->columns[selection->event_column[i]].name);
			told_leak = true;
		}
		if ((flags & PMURING_UNIT_CORE_PMU) && !told_bypass &&
		    misses_bypassed_loads(&machine->model, event->config)) {
			pmr_notice(
				error,
				"on Sandy Bridge-EP, %s may count too few unless the cache's short cuts are off: see latego.py in pmu-tools, which turns them off and slows memory",
				selection->columns[selection->event_column[i]].name);
			told_bypass = true;
		}
		if ((flags & PMURING_UNIT_TSX_COUNTER3) && !told_tsx &&
		    !(pmr_event_counters(&offer, event) & ~PMR_GENERAL_MASK)) {
			pmr_notice(error, PMR_TSX_COUNTER3);
			told_tsx = true;
		}
	}
}
