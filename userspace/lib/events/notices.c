// SPDX-License-Identifier: MIT
/* What a user should know about events that will be counted all the same. */
#include "core.h"
#include "meaning.h"

#define HT_LEAK_FIRST 0xd0
#define HT_LEAK_LAST 0xd3
/* The umasks of event 0xd1 for hits and misses in the last-level cache. */
#define LLC_LOADS 0x2400

static void borrowed_notice(struct pmr_resolver *resolver, const struct pmr_meaning *meaning,
			    struct pmr_error *error)
{
	char own[PMR_MODEL_ID_SIZE], lender[PMR_MODEL_ID_SIZE];

	if (!resolver->borrowed || resolver->told_borrowed || !meaning->parts[0].catalog)
		return;
	resolver->told_borrowed = true;
	pmr_model_id(&resolver->machine->model, own);
	if (resolver->nr_catalogs > 1)
		pmr_notice(
			error,
			"Cannon Lake has no event list: names are borrowed from Skylake, and the AVX-512 ones from Skylake-SP");
	else
		pmr_notice(error, "event names on this %s are borrowed from %s", own,
			   pmr_model_id(pmr_resolver_model(resolver), lender));
}

static int found(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	return 1;
}

struct probe {
	const struct pmr_machine *machine;
	const struct pmuring_event *event;
};

static int is_same(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	const struct probe *probe = context;

	return pmr_event_same(probe->machine, name->parts, probe->event);
}

static void hybrid_notice(struct pmr_resolver *resolver, const char *text,
			  const struct pmr_meaning *meaning, struct pmr_error *error)
{
	const struct pmr_machine *machine = resolver->machine;
	const struct pmr_part *first = &meaning->parts[0];
	struct probe probe = { machine, &first->event };
	const struct pmr_walk walk = { resolver, NULL, is_same, &probe, error };

	if (!meaning->all_cores ||
	    !(machine->units[first->event.unit].flags & PMURING_UNIT_CORE_PMU))
		return;
	if (!*first->name && meaning->nr_parts > 1 &&
	    !pmr_names_walk(&walk, PMR_ORIGIN_ARCHITECTURAL))
		pmr_notice(
			error,
			"%s goes to every type of core, and its code may mean another event on each: cpu_core/.../ and cpu_atom/.../ choose one",
			text);

	for (u32 unit = 0; unit < machine->nr_units; unit++) {
		bool lacks = machine->units[unit].flags & PMURING_UNIT_CORE_PMU;

		for (unsigned int i = 0; i < meaning->nr_parts; i++)
			lacks &= meaning->parts[i].event.unit != unit;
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
static void label_notice(struct pmr_resolver *resolver, const struct pmr_meaning *meaning,
			 struct pmr_error *error)
{
	const struct pmr_machine *machine = resolver->machine;
	const struct pmuring_event *event = &meaning->parts[0].event;
	const char *label = meaning->label;
	struct pmr_error quiet = {};
	struct pmr_meaning named = {};
	struct pmr_reading reading = {
		resolver, machine, label, { .box = PMURING_NONE }, &named, &quiet,
	};
	int err;

	/* Only what looks like a vendor's name is worth opening a list for. */
	if (!looks_listed(label) && !pmr_builtin_excuse(label))
		return;
	err = pmr_reading_find(&reading, label);
	for (unsigned int i = 0; !err && i < named.nr_parts; i++)
		if (pmr_event_same(machine, event, &named.parts[i].event))
			return;
	if (!err)
		pmr_notice(error,
			   "name=%s is only a label: the event of that name has another encoding",
			   label);
	else if (err == -ENOENT && looks_listed(label) &&
		 !pmr_event_decode(resolver, event, found, NULL, &quiet))
		pmr_notice(
			error,
			"name=%s is only a label: no event of that name or encoding is known for this CPU",
			label);
}

void pmr_meaning_notices(struct pmr_resolver *resolver, const char *text,
			 const struct pmr_meaning *meaning, bool hidden, struct pmr_error *error)
{
	if (!error->notice)
		return;
	borrowed_notice(resolver, meaning, error);
	if (hidden)
		return;
	hybrid_notice(resolver, text, meaning, error);
	if (strchr(text, '/') && !strstr(meaning->label, "/"))
		label_notice(resolver, meaning, error);
}

/* Loads that Sandy Bridge-EP serves by a short cut are not credited to their source. */
static bool misses_bypassed_loads(const struct pmr_model *model, u64 config)
{
	u64 code = config & PMR_SEL_EVENT;

	if (!pmr_model_has(model, PMR_MODEL_LOAD_BYPASS))
		return false;
	return code == 0xd2 || code == 0xd3 || (code == 0xd1 && (config & LLC_LOADS));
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
