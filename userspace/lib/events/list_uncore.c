// SPDX-License-Identifier: MIT
/* This file turns an entry of a vendor's list into an uncore event, allowing for its quirks. */
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>

#include "fields.h"
#include "list_uncore.h"
#include "syntax.h"
#include "uncore_units.h"

#define UBOX_FILTER_MATCH 0x41
#define SPR_PORT_MASK GENMASK_ULL(47, 36)

static const struct pmr_key_field fields[] = {
	{ "EventCode", "event" },
	{ "EdgeDetect", "edge" },
	{ "Invert", "inv" },
	{ "CounterMask", "cmask" },
	{ "PortMask", "ch_mask" },
	{ "FCMask", "fc_mask" },
	{ "RdWrMask", "rdwrmask" },
	{ "SliceId", "sliceid" },
	{ "ThreadMask", "threadmask" },
	{ "EnAllCores", "enallcores" },
	{ "EnAllSlices", "enallslices" },
	{},
};

/* perf's lists have lost ExtSel, without which each of these is another event. */
static const struct {
	enum pmr_uncore_family family;
	const char *pattern;
} lost_ext_sel[] = {
	{ PMR_UNCORE_SNBEP, "UNC_P_*_TRANSITION_CYCLES" },
	{ PMR_UNCORE_SNBEP, "UNC_P_FREQ_MIN_*" },
	{ PMR_UNCORE_SNBEP, "UNC_P_FREQ_TRANS_CYCLES" },
	{ PMR_UNCORE_SNBEP, "UNC_U_MSG_CHNL_SIZE_COUNT*" },
	{ PMR_UNCORE_SNBEP, "UNC_U_PHOLD_CYCLES*" },
	{ PMR_UNCORE_SNBEP, "UNC_U_RACU_REQUESTS*" },
	{ PMR_UNCORE_IVBEP, "UNC_P_DELAYED_C_STATE_ABORT_*" },
	{ PMR_UNCORE_IVBEP, "UNC_P_PKG_C_*" },
};

static bool has_lost_ext_sel(enum pmr_uncore_family family, const struct pmr_entry *entry)
{
	for (size_t i = 0; i < ARRAY_SIZE(lost_ext_sel); i++)
		if (lost_ext_sel[i].family == family &&
		    !fnmatch(lost_ext_sel[i].pattern, entry->name, FNM_CASEFOLD))
			return true;
	return false;
}

/*
 * perf's lists also lose UMaskExt wherever the low byte of the umask is 0, and lack some of
 * Sapphire Rapids' port masks. Nothing in the entry says what they were.
 */
static bool has_lost_mask(enum pmr_uncore_family family, const struct pmr_entry *entry, u64 umask,
			  u64 config)
{
	if (!strcasecmp(entry->unit, "cha"))
		return family >= PMR_UNCORE_ICX && !umask && strchr(entry->name, '.');
	return family == PMR_UNCORE_SPR && !(config & SPR_PORT_MASK) &&
	       (strstr(entry->name, "_COMP_BUF_OCCUPANCY") ||
		strstr(entry->name, "_NUM_TGT_MATCHED_"));
}

/* Intel numbers a memory controller's counters differently in each list, so the name decides. */
static int imc_source_for_name(const char *name)
{
	if (strstr(name, "_RDCAS_"))
		return PMR_IMC_READ;
	if (strstr(name, "_WRCAS_"))
		return PMR_IMC_WRITE;
	if (strstr(name, "_TOTAL_"))
		return PMR_IMC_TOTAL;
	return strstr(name, "_CLOCKTICKS") ? PMR_IMC_DCLK : -1;
}

static int free_running_encode(const struct pmr_machine *machine, struct pmr_entry *entry,
			       struct pmuring_event *event, struct pmr_error *error)
{
	const char *controller = strstr(entry->name, "_MC");
	char name[PMURING_UNIT_NAME_SIZE];
	int err;

	snprintf(name, sizeof(name), "%s_free_running", entry->unit);
	err = pmr_uncore_pmu(machine, name, event, error);
	if (err)
		return err;
	if (!strcasecmp(entry->unit, "iio")) {
		event->config = pmr_entry_number(entry, "Counter");
		return 0;
	}
	if (controller && controller[3] >= '0' && controller[3] <= '9')
		event->box = controller[3] - '0';
	event->config = imc_source_for_name(entry->name);
	return 0;
}

/*
 * Intel's umask goes on at bit 32. perf appends that part to UMask, and Intel gives it as
 * UMaskExt. An IIO has its port masks there, which some lists give both ways.
 */
static int intel_encode(enum pmr_uncore_family family, struct pmr_entry *entry, u64 umask,
			struct pmuring_event *event, struct pmr_error *error)
{
	u64 extension = pmr_entry_number(entry, "UMaskExt") | umask >> 8;
	bool ext_sel = pmr_entry_number(entry, "ExtSel");
	u64 filter = pmr_entry_number(entry, "FILTER_VALUE");

	if (entry->file->from_perf && has_lost_mask(family, entry, umask, event->config))
		return pmr_fail(error, EINVAL,
				"perf's list lacks part of its encoding; " PMR_USE_PERFMON);
	if ((extension | filter) >> 32)
		return pmr_fail(error, ERANGE, "its umask or filter is wider than its register");

	event->config |= (umask & 0xff) << 8 | extension << 32;
	if (ext_sel || (entry->file->from_perf && has_lost_ext_sel(family, entry)))
		event->config |= PMR_UNCORE_EXT_SEL;
	event->config1 = strcasecmp(pmr_entry_text(entry, "Filter"), "Filter1") ? filter :
										  filter << 32;
	return 0;
}

/* In Intel's lists "Filter" only names a register. In perf's it holds terms. */
static int filter_encode(const struct pmr_rules *rules, const struct pmr_entry *entry,
			 struct pmuring_event *event, struct pmr_error *error)
{
	const char *filter = pmr_entry_text(entry, "Filter");
	char *copy, *rest, *key, *value;
	int err = 0;

	if (!strcmp(rules->name, "ubox") && !rules->filters && strstr(entry->name, "ENABLE") &&
	    (event->config & PMR_UNCORE_EVENT) == UBOX_FILTER_MATCH)
		return pmr_fail(error, EINVAL,
				"needs the UBox's thread filter, which is unsupported on this CPU");
	if (!strchr(filter, '='))
		return 0;
	copy = strdup(filter);
	if (!copy)
		return pmr_no_memory(error);
	for (rest = copy; !err && (key = pmr_term_next(&rest, &value));) {
		if (strcmp(key, "config1") != 0)
			err = pmr_term_apply(rules, event, key, value, error);
		else if (!value || !pmr_number_parse(value, &event->config1))
			err = pmr_fail(error, EINVAL, "config1 needs a number");
	}
	free(copy);
	/* perf's entries name a thread, and forget to turn that filter on. */
	if (event->config1 & pmr_field_mask(rules, "filter_tid"))
		event->config |= pmr_field_mask(rules, "tid_en");
	return err;
}

static int select_encode(const struct pmr_machine *machine, struct pmr_entry *entry,
			 struct pmuring_event *event, struct pmr_error *error)
{
	const struct pmr_rules *rules = pmr_unit_rules(machine, event->unit);
	u64 umask, counters = pmr_entry_counters(entry, "Counter");
	int err = pmr_entry_fields(entry, fields, rules, event, error);

	if (err)
		return err;
	umask = pmr_entry_number(entry, "UMask");
	if (machine->model.vendor == PMURING_VENDOR_INTEL)
		err = intel_encode(pmr_uncore_family(&machine->model), entry, umask, event, error);
	else if (umask)
		err = pmr_field_set(rules, event, "umask", umask, error);
	/* Ice Lake's ARB has one counter, which Intel calls 1 and which is 0 here. */
	if (!(rules->flags & PMURING_UNIT_FREE_RUNNING) && (counters & rules->counters))
		event->counters = counters;
	return err ?: filter_encode(rules, entry, event, error);
}

int pmr_list_uncore_encode(const struct pmr_machine *machine, struct pmr_entry *entry,
			   struct pmuring_event *event, struct pmr_error *error)
{
	const char *type = pmr_entry_text(entry, "CounterType");

	if (!strcasecmp(type, "FREERUN"))
		return free_running_encode(machine, entry, event, error);
	if (!strcasecmp(type, "FIXED") || !strcasecmp(pmr_entry_text(entry, "Counter"), "FIXED")) {
		/* The lists put a client's clock in the ARB, the NCU or the first CBo. */
		bool client = pmr_uncore_rules_named(&machine->model, "clock");

		event->config = PMR_UNCORE_FIXED;
		return pmr_uncore_pmu(machine, client ? "clock" : entry->unit, event, error);
	}
	return pmr_uncore_pmu(machine, entry->unit, event, error) ?:
		       select_encode(machine, entry, event, error);
}
