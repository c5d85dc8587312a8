// SPDX-License-Identifier: MIT
/* This file reads PMU/TERM,TERM/ as perf, pcm-core and pcm-raw spell it. */
#include <stdio.h>

#include "fields.h"
#include "terms.h"
#include "uncore_units.h"

#define MAX_TERMS 32
#define PCM_DIFFERENCE 1

struct term {
	const char *key;
	const char *value; /* This is NULL if the term has none. */
	bool done;
};

struct terms {
	struct term all[MAX_TERMS];
	unsigned int count;
	bool from_pcm_raw; /* They follow core/ or atom/. */
};

/* pcm-raw's users name these registers by address, and the module reads them as sources. */
static const struct pcm_msr {
	u16 address;
	u8 source;
	const struct pmr_rules *rules;
} pcm_msrs[] = {
	{ 0x010, PMR_SOURCE_TSC, &pmr_msr_rules },
	{ 0x0e8, PMR_SOURCE_APERF, &pmr_msr_rules },
	{ 0x0e7, PMR_SOURCE_MPERF, &pmr_msr_rules },
	{ 0x034, PMR_SOURCE_SMI, &pmr_msr_rules },
	{ 0x660, PMR_CORE_C1, &pmr_cstate_core_rules },
	{ 0x3fc, PMR_CORE_C3, &pmr_cstate_core_rules },
	{ 0x3fd, PMR_CORE_C6, &pmr_cstate_core_rules },
	{ 0x3fe, PMR_CORE_C7, &pmr_cstate_core_rules },
	{ 0x60d, PMR_PKG_C2, &pmr_cstate_pkg_rules },
	{ 0x3f8, PMR_PKG_C3, &pmr_cstate_pkg_rules },
	{ 0x3f9, PMR_PKG_C6, &pmr_cstate_pkg_rules },
	{ 0x3fa, PMR_PKG_C7, &pmr_cstate_pkg_rules },
	{ 0x630, PMR_PKG_C8, &pmr_cstate_pkg_rules },
	{ 0x631, PMR_PKG_C9, &pmr_cstate_pkg_rules },
	{ 0x632, PMR_PKG_C10, &pmr_cstate_pkg_rules },
};

static bool is_source(const struct pmr_rules *rules)
{
	return rules == &pmr_msr_rules || rules == &pmr_cstate_core_rules ||
	       rules == &pmr_cstate_pkg_rules;
}

static int terms_split(struct terms *terms, char *text, struct pmr_error *error)
{
	char *key, *value;

	while ((key = pmr_term_next(&text, &value))) {
		if (terms->count == MAX_TERMS)
			return pmr_fail(error, E2BIG, "it has more than the limit of %d terms",
					MAX_TERMS);
		for (unsigned int i = 0; i < terms->count; i++)
			if (!strcasecmp(terms->all[i].key, key))
				return pmr_fail(error, EINVAL, "%.64s is given twice: drop one",
						key);
		terms->all[terms->count++] = (struct term){ key, value };
	}
	return 0;
}

static const struct term *term_take(struct terms *terms, const char *key)
{
	for (unsigned int i = 0; i < terms->count; i++) {
		if (strcasecmp(terms->all[i].key, key) != 0)
			continue;
		terms->all[i].done = true;
		return &terms->all[i];
	}
	return NULL;
}

/* Returns 1 if the term is there. */
static int number_take(struct terms *terms, const char *key, u64 *value, struct pmr_error *error)
{
	const struct term *term = term_take(terms, key);

	*value = 0;
	if (term && (!term->value || !pmr_number_parse(term->value, value)))
		return pmr_fail(error, EINVAL,
				"%s needs a number of up to 64 bits, in decimal or in hex after 0x",
				key);
	return !!term;
}

static int target_find(struct pmr_lookup *lookup, const char *pmu)
{
	struct pmuring_event event = { .box = PMURING_NONE };
	const struct pmr_rules *rules;

	/* On a hybrid, pcm-raw's core/ means the P-cores and its atom/ the E-cores. */
	if (!strcasecmp(pmu, "core"))
		pmu = pmr_machine_unit(lookup->machine, "cpu_core") == PMURING_NONE ? "cpu" :
										      "cpu_core";
	else if (!strcasecmp(pmu, "atom"))
		pmu = "cpu_atom";
	if (!strcasecmp(pmu, "cpu")) {
		lookup->target.kind = PMR_TARGET_CORES;
		return 0;
	}
	event.unit = pmr_machine_unit(lookup->machine, pmu);
	rules = pmr_unit_rules(lookup->machine, event.unit);
	if (!rules && !strncasecmp(pmu, "cpu_", 4))
		return pmr_fail(lookup->error, ENODEV,
				"this machine has no %.64s: cpu/.../ means every core that it has",
				pmu);
	if (!(rules && (rules->core || is_source(rules))) &&
	    pmr_uncore_pmu(lookup->machine, pmu, &event, lookup->error))
		return -ENODEV;
	lookup->target = (struct pmr_target){ PMR_TARGET_UNIT, event.unit, event.box };
	return 0;
}

/* pcm-raw prints a register's value unless config1 is 1, which asks for its difference. */
static int pcm_source_read(struct pmr_lookup *lookup, const char *pmu, struct terms *terms,
			   const struct pcm_msr *msr, u32 unit)
{
	const char *source = msr->rules->sources[msr->source];
	bool is_msr = msr->rules == &pmr_msr_rules;
	char name[PMR_NAME_SIZE];
	u64 type;
	int ret = number_take(terms, "config1", &type, lookup->error);

	if (ret < 0)
		return ret;
	if (is_msr)
		snprintf(name, sizeof(name), "%s", source);
	else
		snprintf(name, sizeof(name), "%s/%s/", msr->rules->name, source);
	if (type != PCM_DIFFERENCE)
		return pmr_fail(
			lookup->error, EOPNOTSUPP,
			"pcm-raw gives the register's value for this, and pmuring gives only its difference over each row: write config1=1, or %s",
			name);
	if (!strcasecmp(pmu, "package_msr") && msr->rules->scope < PMURING_SCOPE_DIE) {
		/* One CPU's count stands for its whole socket only in the case of SMIs. */
		if (!is_msr || msr->source != PMR_SOURCE_SMI)
			return pmr_fail(
				lookup->error, EOPNOTSUPP,
				"pcm-raw reads this on one CPU of each socket, and pmuring would add up all: write %s, and choose the CPUs with -C",
				name);
		pmr_notice(lookup->error,
			   "%s is read on each CPU and not once a socket: -A shows them apart",
			   lookup->text);
	}
	lookup->target = (struct pmr_target){ PMR_TARGET_UNIT, unit, PMURING_NONE };
	return pmr_lookup_name(lookup, source);
}

static int pcm_msr_read(struct pmr_lookup *lookup, const char *pmu, struct terms *terms)
{
	u64 address;
	int ret = number_take(terms, "config", &address, lookup->error);

	if (ret < 0)
		return ret;
	for (const struct pcm_msr *msr = pcm_msrs; msr < pcm_msrs + ARRAY_SIZE(pcm_msrs); msr++) {
		u32 unit = pmr_machine_unit(lookup->machine, msr->rules->name);

		if (msr->address == address && unit != PMURING_NONE)
			return pcm_source_read(lookup, pmu, terms, msr, unit);
	}
	return pmr_fail(
		lookup->error, EOPNOTSUPP,
		"pmuring reads no MSR by its address: it has tsc, aperf, mperf, smi, C-states and energy, which 'pmuring list' shows");
}

/* Fills in the parts from the one term that says which event this is, if there is one. */
static int base_read(struct pmr_lookup *lookup, struct terms *terms)
{
	const struct pmr_rules *rules;
	struct term *base = NULL;
	u64 word = 0;
	int ret = pmr_lookup_raw(lookup, 0, false);

	if (ret)
		return ret;
	rules = pmr_unit_rules(lookup->machine, lookup->resolved->parts[0].event.unit);
	for (struct term *term = terms->all; term < terms->all + terms->count; term++) {
		bool config = !strcasecmp(term->key, "config");

		if (rules->core && !strcasecmp(term->key, "fixed"))
			return pmr_fail(
				lookup->error, EINVAL,
				"name the fixed counters one by one, as instructions,cycles,ref-cycles");
		if (term->done || (!config && (term->value || pmr_field_find(rules, term->key))))
			continue;
		if (base)
			return pmr_fail(
				lookup->error, EINVAL,
				"%.64s and %.64s are not both fields of %s: give each event its own %s/.../",
				base->key, term->key, rules->name, rules->name);
		base = term;
	}

	if (base && !base->value && !pmr_raw_parse(base->key, &word)) {
		base->done = true;
		ret = pmr_lookup_name(lookup, base->key);
		/* Among other terms, it may as well be a field that is misspelt. */
		return ret && terms->count > 1 ? pmr_fail_about(lookup->error, ret, base->key) :
						 ret;
	}
	/* perf numbers these counters in another order, so a number would name the wrong one. */
	if (is_source(rules))
		return pmr_fail(lookup->error, EINVAL, "%s takes only names, as in %s/%s/",
				rules->name, rules->name, rules->sources[0]);
	if (!base)
		return 0;
	base->done = true;
	ret = base->value ? number_take(terms, "config", &word, lookup->error) : 0;
	return ret < 0 ? ret : pmr_lookup_raw(lookup, word, word & PMR_SEL_ENABLE);
}

/* A box has two filters, which pcm-raw gives in config1 and config2, and perf both in config1. */
static int filter_words_read(struct terms *terms, struct pmuring_event *event,
			     struct pmr_error *error)
{
	u64 low, high = 0;
	int has_low = number_take(terms, "config1", &low, error);
	int has_high = has_low < 0 ? has_low : number_take(terms, "config2", &high, error);

	if (has_high < 0)
		return has_high;
	if (high > 0xffffffff)
		return pmr_fail(error, ERANGE, "config2 is too wide: a filter has 32 bits");
	if (has_low || has_high)
		event->config1 = high << 32 | low;
	return 0;
}

/*
 * perf gives a core event's second register in config1. pcm-raw has a word for each register, and
 * its first event carries the words of all the others, so only the event's own word counts.
 */
static int extra_words_read(const struct pmr_core *core, struct terms *terms,
			    struct pmuring_event *event, struct pmr_error *error)
{
	static const char *const keys[] = { "config1", "config2", "config4" };
	const struct pmr_extra_rule *rule = pmr_core_extra(core, event->config);
	unsigned int own = 0, nr_keys = terms->from_pcm_raw ? ARRAY_SIZE(keys) : 1;
	u64 words[ARRAY_SIZE(keys)], any = 0;

	for (unsigned int i = 0; i < nr_keys; i++) {
		int ret = number_take(terms, keys[i], &words[i], error);

		if (ret < 0)
			return ret;
		any |= words[i];
	}
	if (rule && terms->from_pcm_raw && rule->extra == PMR_EXTRA_OFFCORE1)
		own = 1;
	else if (rule && terms->from_pcm_raw && rule->extra == PMR_EXTRA_FRONTEND)
		own = 2;
	if (!rule && any != words[own])
		return pmr_fail(
			error, EINVAL,
			"this event has no second register: give config2 or config4 with the event that uses it");
	if (any && !words[own])
		return pmr_fail(
			error, EINVAL,
			"this event takes its second register from %s: give the value there",
			keys[own]);
	if (any)
		event->config1 = words[own];
	return 0;
}

static int term_apply(const struct pmr_rules *rules, const struct term *term,
		      struct pmuring_event *event, struct pmr_error *error)
{
	u64 value;

	/* pcm-core's strings spell out every field, wanted or not. */
	if (rules->core && !pmr_field_find(rules, term->key) && term->value &&
	    pmr_number_parse(term->value, &value) && !value &&
	    pmr_is_among(term->key, "pc config3"))
		return 0;
	if (pmr_is_among(term->key, "ldlat config3"))
		return pmr_fail(error, EOPNOTSUPP, PMR_NEEDS_PEBS);
	if (!strcasecmp(term->key, "offcore_rsp") && term->value &&
	    pmr_number_parse(term->value, &value) && value > 9 && !strpbrk(term->value, "xX"))
		return pmr_fail(
			error, EINVAL,
			"perf reads offcore_rsp=%s as decimal, and pcm-core as hex: write it in hex, after 0x",
			term->value);
	return pmr_term_apply(rules, event, term->key, term->value, error);
}

/* perf would OR two values for the same bits into a third event, so they are refused. */
static int raw_term_apply(const struct pmr_rules *rules, const struct term *term,
			  struct pmuring_event *event, struct pmr_error *error)
{
	const struct pmr_field *field = pmr_field_find(rules, term->key);
	struct pmuring_event alone = {};
	int err = term_apply(rules, term, &alone, error);
	u64 bits;

	if (err || !field)
		return err;
	bits = field->mask;
	/* A umask of one byte leaves the second to umask2. */
	if (rules->core && !field->config1 && (bits & PMR_SEL_UMASK) &&
	    !(alone.config & PMR_SEL_UMASK2))
		bits = PMR_SEL_UMASK;
	if (bits & (field->config1 ? event->config1 : event->config))
		return pmr_fail(error, EINVAL, "%s sets bits that another term has set: drop one",
				field->name);
	event->config |= alone.config;
	event->config1 |= alone.config1;
	return 0;
}

static int part_amend(struct pmr_lookup *lookup, struct terms *terms, struct pmr_event_part *part)
{
	const struct pmr_rules *rules = pmr_unit_rules(lookup->machine, part->event.unit);
	u64 code = part->event.config & PMR_SEL_CODE;
	int err = 0;

	if (rules->core)
		err = extra_words_read(rules->core, terms, &part->event, lookup->error);
	else if (!is_source(rules))
		err = filter_words_read(terms, &part->event, lookup->error);
	for (unsigned int i = 0; !err && i < terms->count; i++)
		if (!terms->all[i].done)
			err = (*part->name ? term_apply : raw_term_apply)(rules, &terms->all[i],
									  &part->event,
									  lookup->error);
	/* With another code it is another event, of which the list says nothing. */
	if (*part->name && code != (part->event.config & PMR_SEL_CODE)) {
		part->event.counters = 0;
		part->event.flags = 0;
		*part = (struct pmr_event_part){ .event = part->event };
	}
	return err;
}

static int label_read(struct pmr_lookup *lookup, struct terms *terms)
{
	const struct term *term = term_take(terms, "name");

	if (!term)
		return 0;
	if (!term->value || !*term->value)
		return pmr_fail(lookup->error, EINVAL, "name= is empty: give a label, or drop it");
	snprintf(lookup->resolved->label, sizeof(lookup->resolved->label), "%s", term->value);
	return 0;
}

static int pmu_read(struct pmr_lookup *lookup, const char *pmu, struct terms *terms)
{
	unsigned int left = 0;
	int err;

	if (pmr_is_among(pmu, "package_msr thread_msr"))
		return pcm_msr_read(lookup, pmu, terms);
	err = target_find(lookup, pmu);
	if (err) {
		/* perf also takes terms after an event's name, as in cycles/name=all/. */
		int named = pmr_lookup_find(lookup, pmu);

		return named == -ENOENT ? err : named;
	}

	for (unsigned int i = 0; i < terms->count; i++)
		left += !terms->all[i].done;
	if (!left)
		return pmr_fail(lookup->error, EINVAL,
				"it names no event: write %s/NAME/ or %s/event=0x3c,umask=0/", pmu,
				pmu);
	return base_read(lookup, terms);
}

int pmr_terms_read(struct pmr_lookup *lookup, const char *pmu, char *text)
{
	struct pmr_resolved *resolved = lookup->resolved;
	struct terms terms = { .from_pcm_raw = pmr_is_among(pmu, "core atom") };
	int err;

	err = terms_split(&terms, text, lookup->error) ?: label_read(lookup, &terms);
	/* perf list prints a sampling period with each event. It means nothing to a count. */
	term_take(&terms, "period");
	err = err ?: pmu_read(lookup, pmu, &terms);
	for (unsigned int i = 0; !err && i < resolved->nr_parts; i++)
		err = part_amend(lookup, &terms, &resolved->parts[i]);
	return err;
}
