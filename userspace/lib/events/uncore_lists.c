// SPDX-License-Identifier: MIT
/* Encodes the uncore entries of Intel's lists and of perf's. */
#include <fnmatch.h>
#include <stdio.h>
#include <strings.h>

#include "events.h"
#include "uncore.h"

#define UBOX_FILTER_MATCH 0x41
#define SPR_PORT_MASK GENMASK_ULL(47, 36)

/* Keys that hold one of perf's fields. */
static const struct {
	const char *key;
	const char *field;
} keys[] = {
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

static bool has_lost_ext_sel(const struct pmr_model *model, const struct pmr_entry *entry)
{
	for (size_t i = 0; entry->from_perf && i < ARRAY_SIZE(lost_ext_sel); i++) {
		if (lost_ext_sel[i].family == pmr_uncore_family(model) &&
		    !fnmatch(lost_ext_sel[i].pattern, entry->name, FNM_CASEFOLD))
			return true;
	}
	return false;
}

/*
 * perf's lists also lose UMaskExt wherever the low byte of the umask is 0, and lack some of
 * Sapphire Rapids' port masks. Nothing in the entry says what they were.
 */
static bool has_lost_mask(const struct pmr_model *model, const struct pmr_entry *entry, u64 umask,
			  u64 config)
{
	enum pmr_uncore_family family = pmr_uncore_family(model);

	if (!entry->from_perf)
		return false;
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

static int encode_free_running(const struct pmr_machine *machine, const struct pmr_entry *entry,
			       struct pmuring_event *event, struct pmr_error *error)
{
	char name[PMURING_UNIT_NAME_SIZE];
	const char *controller = strstr(entry->name, "_MC");
	int err;

	snprintf(name, sizeof(name), "%s_free_running", entry->unit);
	err = pmr_uncore_pmu(machine, name, event, error);
	if (err)
		return err;
	if (!strcasecmp(entry->unit, "iio"))
		return pmr_entry_number(entry, "Counter", &event->config, error);

	if (controller && controller[3] >= '0' && controller[3] <= '9')
		event->box = controller[3] - '0';
	event->config = imc_source_for_name(entry->name);
	return 0;
}

/* The lists put a client's clock in the ARB, the NCU or the first CBo. */
static int encode_fixed(const struct pmr_machine *machine, const struct pmr_entry *entry,
			struct pmuring_event *event, struct pmr_error *error)
{
	bool client = pmr_uncore_rules_named(&machine->model, "clock");

	event->config = PMR_UNCORE_FIXED;
	return pmr_uncore_pmu(machine, client ? "clock" : entry->unit, event, error);
}

static int encode_fields(const struct pmr_rules *rules, const struct pmr_entry *entry,
			 struct pmuring_event *event, struct pmr_error *error)
{
	for (size_t i = 0; i < ARRAY_SIZE(keys); i++) {
		const char *field = keys[i].field;
		u64 value;
		int err = pmr_entry_number(entry, keys[i].key, &value, error);

		if (!strcmp(field, "cmask") && !pmr_uncore_field_mask(rules, field))
			field = "threshold";
		if (!err && value)
			err = pmr_field_set(rules, event, field, value, error);
		if (err)
			return err;
	}
	return 0;
}

/*
 * Intel's umask goes on at bit 32. perf appends that part to UMask, and Intel gives it as
 * UMaskExt. An IIO has its port masks there, which some lists give both ways.
 */
static int encode_intel(const struct pmr_model *model, const struct pmr_entry *entry, u64 umask,
			struct pmuring_event *event, struct pmr_error *error)
{
	u64 extension, ext_sel, filter;
	int err = pmr_entry_number(entry, "UMaskExt", &extension, error)     ?:
			  pmr_entry_number(entry, "ExtSel", &ext_sel, error) ?:
			  pmr_entry_number(entry, "FILTER_VALUE", &filter, error);

	if (err)
		return err;
	if (has_lost_mask(model, entry, umask, event->config))
		return pmr_fail(error, EINVAL,
				"perf's list lacks part of its encoding; " PMR_USE_PERFMON);
	extension |= umask >> 8;
	if ((extension | filter) >> 32)
		return pmr_fail(error, ERANGE, "its umask or filter is wider than its register");

	event->config |= (umask & 0xff) << 8 | extension << 32;
	if (ext_sel || has_lost_ext_sel(model, entry))
		event->config |= PMR_UNCORE_EXT_SEL;
	event->config1 = strcasecmp(pmr_entry_text(entry, "Filter"), "Filter1") ? filter :
										  filter << 32;
	return 0;
}

/* Intel's "Filter" only names a register. perf's holds terms. */
static int encode_filter(const struct pmr_rules *rules, const struct pmr_entry *entry,
			 struct pmuring_event *event, struct pmr_error *error)
{
	const char *filter = pmr_entry_text(entry, "Filter");
	int err;

	if (!strcmp(rules->name, "ubox") && !rules->filters && strstr(entry->name, "ENABLE") &&
	    (event->config & PMR_UNCORE_EVENT) == UBOX_FILTER_MATCH)
		return pmr_fail(error, EINVAL,
				"needs the UBox's thread filter, which is unsupported on this CPU");
	if (!strchr(filter, '='))
		return 0;

	err = pmr_terms_apply(rules, event, filter, error);
	/* perf's entries name a thread, and forget to turn that filter on. */
	if (event->config1 & pmr_uncore_field_mask(rules, "filter_tid"))
		event->config |= pmr_uncore_field_mask(rules, "tid_en");
	return err;
}

static int encode_select(const struct pmr_machine *machine, const struct pmr_entry *entry,
			 struct pmuring_event *event, struct pmr_error *error)
{
	struct pmr_offer offer = pmr_machine_offer(machine, event->unit);
	u64 umask, counters = pmr_entry_counters(entry, "Counter");
	int err = encode_fields(offer.rules, entry, event, error) ?:
			  pmr_entry_number(entry, "UMask", &umask, error);

	if (err)
		return err;
	if (machine->model.vendor == PMURING_VENDOR_INTEL)
		err = encode_intel(&machine->model, entry, umask, event, error);
	else if (umask)
		err = pmr_field_set(offer.rules, event, "umask", umask, error);
	if (err)
		return err;

	/* Ice Lake's ARB has one counter, which Intel calls 1 and which is 0 here. */
	if (!(offer.rules->flags & PMURING_UNIT_FREE_RUNNING) && (counters & offer.rules->counters))
		event->counters = counters;
	return encode_filter(offer.rules, entry, event, error);
}

int pmr_uncore_from_entry(const struct pmr_machine *machine, const struct pmr_entry *entry,
			  struct pmuring_event *event, struct pmr_error *error)
{
	const char *type = pmr_entry_text(entry, "CounterType");

	if (!strcasecmp(type, "FREERUN"))
		return encode_free_running(machine, entry, event, error);
	if (!strcasecmp(type, "FIXED") || !strcasecmp(pmr_entry_text(entry, "Counter"), "FIXED"))
		return encode_fixed(machine, entry, event, error);

	return pmr_uncore_pmu(machine, entry->unit, event, error) ?:
		       encode_select(machine, entry, event, error);
}
