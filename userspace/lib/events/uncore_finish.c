// SPDX-License-Identifier: MIT
/* This file brings an uncore event from perf's or PCM's form to the one that the rules take. */
#include "fields.h"
#include "uncore_finish.h"
#include "uncore_units.h"

/* perf's umask for a free-running counter is its group, from 1, and its place in the group. */
static int source_for_umask(const struct pmr_model *model, const struct pmr_rules *rules, u64 umask)
{
	enum pmr_uncore_family family = pmr_uncore_family(model);
	unsigned int inbound = family == PMR_UNCORE_SKX ? 4 : PMR_IIO_PORTS;
	bool icx = family == PMR_UNCORE_ICX;
	unsigned int place = umask & 0xf;

	if (rules->sources != pmr_imc_sources) {
		if (umask == 0x10)
			return PMR_IIO_CLOCK;
		if (umask >> 4 != 2 || place >= PMR_IIO_PORTS)
			return -1;
		return (int)(place < inbound ? PMR_IIO_IN + place : PMR_IIO_OUT + place - inbound);
	}

	if (umask == 0x10)
		return icx ? PMR_IMC_DCLK : PMR_IMC_TOTAL;
	if (umask == 0x20)
		return PMR_IMC_READ;
	return umask == (icx ? 0x21 : 0x30) ? PMR_IMC_WRITE : -1;
}

static int finish_free_running(const struct pmr_machine *machine, const struct pmr_offer *offer,
			       struct pmuring_event *event, struct pmr_error *error)
{
	if ((event->config & PMR_UNCORE_EVENT) == PMR_UNCORE_FIXED &&
	    !(offer->rules->flags & PMURING_UNIT_ENERGY))
		event->config = source_for_umask(&machine->model, offer->rules, event->config >> 8);

	if (event->config >= PMR_MAX_COUNTERS || !(offer->counters & BIT_ULL(event->config)))
		return pmr_fail(error, ENODEV,
				"%s has no such counter on this CPU; see \"pmuring list %s\"",
				offer->rules->name, offer->rules->name);
	return 0;
}

/* With these masks empty, the L3 counts no request at all. The defaults are perf's. */
static void finish_amd_l3(const struct pmr_rules *rules, struct pmuring_event *event)
{
	u64 threads = pmr_field_mask(rules, "threadmask");
	u64 slices = pmr_field_mask(rules, "slicemask");

	if (!(event->config & slices))
		event->config |= slices;
	if (event->config & threads)
		return;
	event->config |= threads;
	/* perf would go on to count all cores and slices even if the user had named one. */
	if (!(event->config & pmr_field_mask(rules, "coreid")))
		event->config |= pmr_field_mask(rules, "enallcores");
	if (!(event->config & pmr_field_mask(rules, "sliceid")))
		event->config |= pmr_field_mask(rules, "enallslices");
}

static int fail_needs_filter(const struct pmr_rules *rules, const struct pmr_entry *entry,
			     u64 needs, struct pmr_error *error)
{
	const struct pmr_field *field = rules->fields;
	char terms[PMR_TEXT_SIZE] = "";
	const char *purpose = "";

	while (field[1].name && !(field->config1 && (field->mask & needs)))
		field++;
	if (!strcmp(field->name, "filter_rem") || !strcmp(field->name, "filter_nm")) {
		purpose = "for all requests, ";
		pmr_append(terms, "filter_rem,filter_loc,filter_nm,filter_not_nm,filter_all_op");
	} else if (!strcmp(field->name, "filter_state")) {
		purpose = "for all states, ";
		pmr_append(terms, "%s=%#llx", field->name, field->mask >> __ffs64(field->mask));
	} else {
		pmr_append(terms, "%s=N", field->name);
	}
	if (!entry)
		return pmr_fail(error, EINVAL, "it needs a filter: %sadd %s", purpose, terms);
	return pmr_fail(error, EINVAL, "it needs a filter: %swrite %s/%s,%s/", purpose, rules->name,
			entry->name, terms);
}

static int finish_filters(const struct pmr_rules *rules, const struct pmr_entry *entry,
			  const struct pmuring_event *event, struct pmr_error *error)
{
	for (const struct pmr_filter *filter = rules->filters; filter && filter->bits; filter++) {
		u64 needs = filter->needs;

		/* A band from 0 MHz up is legal, but is not what FREQ_BAND0_CYCLES suggests. */
		if (entry && !strcmp(rules->name, "pcu"))
			needs = filter->bits;
		if ((event->config & filter->mask) == filter->match && needs &&
		    !(event->config1 & needs))
			return fail_needs_filter(rules, entry, needs, error);
	}
	return 0;
}

static int finish_intel(const struct pmr_machine *machine, const struct pmr_rules *rules,
			const struct pmr_entry *entry, struct pmuring_event *event,
			struct pmr_error *error)
{
	u64 dropped = event->config & (PMR_UNCORE_RESET | PMR_UNCORE_OVERFLOW);

	if (dropped)
		pmr_notice(error, "%s control word %#llx: dropped its %s", rules->name,
			   event->config,
			   dropped == PMR_UNCORE_RESET	  ? "reset bit (17)" :
			   dropped == PMR_UNCORE_OVERFLOW ? "interrupt bit (20)" :
							    "reset and interrupt bits (17, 20)");
	event->config &= ~dropped;

	/* Before Ice Lake, perf shows a client's clock as a fixed counter of its first CBo. */
	if ((event->config & ~rules->enable) == PMR_UNCORE_FIXED && !strcmp(rules->name, "cbox") &&
	    pmr_uncore_rules_named(&machine->model, "clock")) {
		event->box = PMURING_NONE;
		return pmr_uncore_unit(machine, "clock", event, error);
	}
	return finish_filters(rules, entry, event, error);
}

int pmr_uncore_finish(const struct pmr_machine *machine, const struct pmr_entry *entry,
		      struct pmuring_event *event, struct pmr_error *error)
{
	struct pmr_offer offer = pmr_machine_offer(machine, event->unit);

	if (!offer.rules || !pmr_uncore_rules_named(&machine->model, offer.rules->name))
		return 0;
	if (offer.rules->flags & PMURING_UNIT_FREE_RUNNING)
		return finish_free_running(machine, &offer, event, error);
	if (machine->model.vendor == PMURING_VENDOR_INTEL)
		return finish_intel(machine, offer.rules, entry, event, error);
	if (offer.rules->scope == PMURING_SCOPE_L3)
		finish_amd_l3(offer.rules, event);
	return 0;
}
