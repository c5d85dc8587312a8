// SPDX-License-Identifier: MIT
/* This file takes the fields of any unit's event from perf's spelling, and back to it. */
#include "fields.h"
#include "syntax.h"

/* Core PMUs share one table of fields, of which each has those that its mask admits. */
static u64 field_bits(const struct pmr_rules *rules, const struct pmr_field *field)
{
	return rules->core && !field->config1 ? field->mask & rules->config_mask : field->mask;
}

const struct pmr_field *pmr_field_find(const struct pmr_rules *rules, const char *name)
{
	for (const struct pmr_field *field = rules->fields; field && field->name; field++)
		if (!strcasecmp(field->name, name))
			return field;
	return NULL;
}

u64 pmr_field_mask(const struct pmr_rules *rules, const char *name)
{
	const struct pmr_field *field = pmr_field_find(rules, name);

	return field ? field_bits(rules, field) : 0;
}

u64 pmr_field_get(const struct pmr_field *field, const struct pmuring_event *event)
{
	u64 word = field->config1 ? event->config1 : event->config;
	unsigned int bit = 0;
	u64 value = 0;

	for (u64 mask = field->mask; mask; mask &= mask - 1, bit++)
		if (word & mask & -mask)
			value |= BIT_ULL(bit);
	return value;
}

static int field_unknown(const struct pmr_rules *rules, const char *name, struct pmr_error *error)
{
	unsigned int count = 0;

	pmr_fail(error, EINVAL, "%s has no field '%.64s' on this CPU", rules->name, name);
	for (const struct pmr_field *field = rules->fields; field && field->name; field++)
		if (field_bits(rules, field))
			pmr_append(error->text, "%s%s", count++ ? ", " : ": it has ", field->name);
	return -EINVAL;
}

int pmr_field_set(const struct pmr_rules *rules, struct pmuring_event *event, const char *name,
		  u64 value, struct pmr_error *error)
{
	const struct pmr_field *field = pmr_field_find(rules, name);
	u64 bits = field ? field_bits(rules, field) : 0;
	u64 spread = 0, rest = value, *word;

	/* A field that this CPU lacks may still be spelt out as zero. */
	if (!field || (!bits && value))
		return field_unknown(rules, name, error);
	for (u64 mask = bits; mask; mask &= mask - 1, rest >>= 1)
		if (rest & 1)
			spread |= mask & -mask;
	if (rest)
		return pmr_fail(error, ERANGE, "%s=%#llx is too wide: the most on %s is %#llx",
				field->name, value, rules->name, BIT_ULL(hweight64(bits)) - 1);
	word = field->config1 ? &event->config1 : &event->config;
	*word = (*word & ~bits) | spread;
	return 0;
}

int pmr_term_apply(const struct pmr_rules *rules, struct pmuring_event *event, const char *key,
		   const char *value, struct pmr_error *error)
{
	u64 number = 1;

	if (value && pmr_field_find(rules, key) && !pmr_number_parse(value, &number))
		return pmr_fail(
			error, EINVAL,
			"%s needs a number of up to 64 bits, in decimal or in hex after 0x, not '%.64s'",
			key, value);
	return pmr_field_set(rules, event, key, number, error);
}

const char *pmr_extra_field(enum pmr_extra extra)
{
	if (extra == PMR_EXTRA_FRONTEND)
		return "frontend";
	return extra >= PMR_EXTRA_SNOOP0 ? "snoop_rsp" : "offcore_rsp";
}

static void fields_append(char *text, const struct pmr_rules *rules, struct pmuring_event rest)
{
	const struct pmr_extra_rule *rule = rules->core ? pmr_core_extra(rules->core, rest.config) :
							  NULL;
	const char *separator = "";

	rest.config &= ~(rules->enable | (rules->core ? PMR_SEL_RINGS : 0));
	for (const struct pmr_field *field = rules->fields; field && field->name; field++) {
		u64 value = pmr_field_get(field, &rest);

		if (rule && field->config1 &&
		    strcmp(field->name, pmr_extra_field(rule->extra)) != 0)
			continue;
		if (!value && strcmp(field->name, "event") != 0)
			continue;
		pmr_append(text, hweight64(field->mask) == 1 ? "%s%s=%llu" : "%s%s=0x%llx",
			   separator, field->name, value);
		separator = ",";
		*(field->config1 ? &rest.config1 : &rest.config) &= ~field->mask;
	}
	/* Bits that lie in no field go into the whole words, on top of which fields are applied. */
	if (rest.config)
		pmr_append(text, "%sconfig=0x%llx", separator, rest.config);
	if (rest.config1)
		pmr_append(text, "%sconfig1=0x%llx", separator, rest.config1);
}

void pmr_event_append(char *text, const struct pmr_rules *rules, const struct pmuring_event *event)
{
	u64 rings = rules->core ? event->config & PMR_SEL_RINGS : 0;

	pmr_append(text, "%s/", rules->name);
	if (rules->sources)
		pmr_append(text, "%s", rules->sources[event->config]);
	else
		fields_append(text, rules, *event);
	pmr_append(text, "/%s", rings == PMR_SEL_USR ? "u" : rings == PMR_SEL_OS ? "k" : "");
}
