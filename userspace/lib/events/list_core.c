// SPDX-License-Identifier: MIT
/* This file turns an entry of a vendor's list into a core event, and allows for lists' quirks. */
#include "core.h"
#include "event_check.h"
#include "list_core.h"
#include "message.h"
#include "syntax.h"

#define MSR_OFFCORE0 0x1a6
#define MSR_OFFCORE1 0x1a7
#define MSR_LOAD_LATENCY 0x3f6
#define MSR_FRONTEND 0x3f7
#define PEBS_ONLY 2
#define FIXED_PREFIX "Fixed counter "

static const struct pmr_key_field fields[] = {
	{ "EventCode", "event" },   { "UMask", "umask" },
	{ "UMaskExt", "umask2" },   { "UMask2", "umask2" },
	{ "CounterMask", "cmask" }, { "Invert", "inv" },
	{ "EdgeDetect", "edge" },   { "AnyThread", "any" },
	{ "Equal", "eq" },	    {},
};

/*
 * Lists number their fixed counters from 0 or from 1, and one gives a wrong number,
 * so the umask decides. Those too old to have such a umask all count from 1.
 */
static int fixed_set(const struct pmr_entry *entry, struct pmuring_event *event,
		     struct pmr_error *error)
{
	const char *counter = pmr_entry_text(entry, "Counter");
	size_t prefix = strlen(FIXED_PREFIX);
	u64 number;

	if (strncasecmp(counter, FIXED_PREFIX, prefix) != 0 || (event->config & PMR_SEL_UMASK))
		return 0;
	if (!pmr_number_parse(counter + prefix, &number) || number < 1 || number > 3)
		return pmr_fail(error, EINVAL, "%s does not say which fixed counter counts it",
				entry->file->path);
	event->config = (event->config & ~PMR_SEL_CODE) | PMR_FIXED_CODE(number - 1);
	return 0;
}

/* The list's address only says which kind of register is meant. It never reaches the module. */
static int extra_set(const struct pmr_core *core, struct pmr_entry *entry,
		     struct pmuring_event *event, struct pmr_error *error)
{
	const struct pmr_extra_rule *rule = pmr_core_extra(core, event->config);
	u64 msr = pmr_entry_number(entry, "MSRIndex");

	if (!msr)
		return 0;
	if (msr == MSR_LOAD_LATENCY)
		return pmr_fail(error, EOPNOTSUPP, PMR_NEEDS_PEBS);
	if (msr != MSR_OFFCORE0 && msr != MSR_OFFCORE1 && msr != MSR_FRONTEND)
		return pmr_fail(error, EOPNOTSUPP,
				"it needs MSR %#llx, which pmuring does not write: use perf for it",
				msr);
	if (!rule || (msr == MSR_FRONTEND) != (rule->extra == PMR_EXTRA_FRONTEND))
		return pmr_fail(
			error, EOPNOTSUPP,
			"it needs MSR %#llx, which pmuring does not know for this event on this CPU: use perf for it",
			msr);
	event->config1 = pmr_entry_number(entry, "MSRValue");
	return 0;
}

/*
 * Goldmont's lists mark every event that PEBS can sample as one that needs it. They count without
 * it, and Linux uses them for plain counts. So does the architectural instruction count.
 */
static bool needs_pebs(const struct pmr_core *core, struct pmr_entry *entry)
{
	return strcasecmp(entry->name, "INST_RETIRED.ANY_P") != 0 &&
	       pmr_entry_number(entry, "PEBS") == PEBS_ONLY && core->uarch != PMR_UARCH_GOLDMONT &&
	       core->uarch != PMR_UARCH_GOLDMONT_PLUS;
}

/*
 * Lists before Ice Lake give the counters with Hyper-Threading on and off. Those of perf
 * keep only the first, which says nothing about the upper four.
 */
static u64 listed_counters(const struct pmr_core *core, const struct pmr_entry *entry)
{
	u64 counters = pmr_entry_counters(entry, "Counter");

	if (counters == 0xf && core->uarch >= PMR_UARCH_SANDY_BRIDGE &&
	    core->uarch <= PMR_UARCH_SKYLAKE_512)
		counters = 0;
	return pmr_entry_counters(entry, "CounterHTOff") ?: counters;
}

int pmr_list_core_encode(const struct pmr_offer *offer, struct pmr_entry *entry,
			 struct pmuring_event *event, struct pmr_error *error)
{
	const struct pmr_core *core = offer->rules->core;
	u64 counters = listed_counters(core, entry);
	int err;

	event->config = PMR_SEL_RINGS;
	err = pmr_entry_fields(entry, fields, offer->rules, event, error);
	err = err ?: fixed_set(entry, event, error);
	err = err ?: extra_set(core, entry, event, error);
	if (err)
		return err;
	if (needs_pebs(core, entry))
		return pmr_fail(error, EOPNOTSUPP, PMR_NEEDS_PEBS);
	if (pmr_entry_number(entry, "TakenAlone"))
		event->flags |= PMURING_EVENT_ALONE;
	/* A fixed counter that counts the same stays open to the event. */
	if (counters && (pmr_event_counters(offer, event) & PMR_GENERAL_MASK & ~counters))
		event->counters = counters | ~PMR_GENERAL_MASK;
	return 0;
}
