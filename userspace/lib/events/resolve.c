// SPDX-License-Identifier: MIT
/* This file reads one event string, in any of the spellings that users bring from other tools. */
#include <ctype.h>
#include <stdio.h>

#include "core.h"
#include "message.h"
#include "modifiers.h"
#include "pfm.h"
#include "refusal.h"
#include "resolve.h"
#include "terms.h"
#include "uncore_finish.h"

static const char *rings_text(u64 rings)
{
	if (rings == PMR_SEL_RINGS)
		return "user and kernel mode";
	return rings == PMR_SEL_USR ? "user mode only" : "kernel mode only";
}

static void rings_notice(struct pmr_lookup *lookup, u64 carried, u64 asked, bool from_perf)
{
	if (carried && asked && carried != asked)
		pmr_notice(lookup->error, "%s counts %s: its modifier wins over its own bits",
			   lookup->text, rings_text(asked));
	else if (carried && !asked && from_perf && carried != PMR_SEL_RINGS)
		pmr_notice(
			lookup->error,
			"%s counts %s, as its own bits say: perf ignores them, and :uk does the same",
			lookup->text, rings_text(carried));
}

static int plain_read(struct pmr_lookup *lookup, char *text, struct pmr_modifiers *modifiers)
{
	int err = pmr_modifiers_cut(text, modifiers, lookup->error);
	char *pfm_name = strstr(text, "::");
	bool hex = !strncasecmp(text, "0x", 2);
	u64 word;

	if (err)
		return err;
	if (hex && strchr(text, ':'))
		return pmr_modifier_refuse(strrchr(text, ':') + 1, lookup->error);
	if (hex && !pmr_number_parse(text, &word))
		return pmr_fail(lookup->error, EINVAL,
				"a control word is up to 16 hex digits, as in 0x0043003c");
	if (hex || pmr_raw_parse(text, &word)) {
		lookup->target.kind = PMR_TARGET_CORES;
		rings_notice(lookup, word & PMR_SEL_RINGS, modifiers->rings, !hex);
		return pmr_lookup_raw(lookup, word, hex);
	}
	if (pfm_name) {
		*pfm_name = '\0';
		if (!pmr_pfm_has_pmu(lookup->resolver, text))
			return pmr_fail(
				lookup->error, EINVAL,
				"%.64s is not libpfm4's name for this CPU's cores: did you mean %.200s?",
				text, pfm_name + 2);
		text = pfm_name + 2;
	}
	return pmr_lookup_name(lookup, text);
}

static int slashes_read(struct pmr_lookup *lookup, char *text, struct pmr_modifiers *modifiers)
{
	char *terms = strchr(text, '/'), *end;
	bool quoted = false;
	int err = 0;

	*terms++ = '\0';
	for (end = terms; *end && (quoted || *end != '/'); end++)
		quoted ^= *end == '\'';
	if (quoted)
		return pmr_fail(lookup->error, EINVAL, "a quote is not closed");
	/* pcm-raw leaves out the closing slash. */
	if (*end) {
		*end = '\0';
		err = pmr_modifiers_read(end + 1, modifiers, lookup->error);
	}
	return err ?: pmr_terms_read(lookup, pmr_trim(text), terms);
}

static int part_finish(struct pmr_lookup *lookup, const struct pmr_modifiers *modifiers,
		       struct pmr_event_part *part)
{
	const struct pmr_rules *rules = pmr_unit_rules(lookup->machine, part->event.unit);
	int err;

	if (!rules)
		return pmr_fail(lookup->error, ENODEV,
				"its unit is newer than this library: update pmuring");
	err = pmr_modifiers_apply(modifiers, rules, &part->event, lookup->error);
	err = err ?: pmr_uncore_finish(lookup->machine, part->entry, &part->event, lookup->error);
	return err ?: pmr_event_verify(lookup->machine, &part->event, lookup->error);
}

static int text_read(struct pmr_lookup *lookup, char *text)
{
	struct pmr_resolved *resolved = lookup->resolved;
	struct pmr_modifiers modifiers = {};
	int err;

	if (!*text)
		return pmr_fail(lookup->error, EINVAL, "no event is named: try cycles");
	for (const char *c = text; *c; c++)
		if (iscntrl((unsigned char)*c) && *c != '\t')
			return pmr_fail(lookup->error, EINVAL,
					"it holds the control character %#x: type it again", *c);
	snprintf(resolved->label, sizeof(resolved->label), "%s", text);
	err = strchr(text, '/') ? slashes_read(lookup, text, &modifiers) :
				  plain_read(lookup, text, &modifiers);
	for (unsigned int i = 0; !err && i < resolved->nr_parts; i++)
		err = part_finish(lookup, &modifiers, &resolved->parts[i]);
	resolved->all_cores = lookup->target.kind != PMR_TARGET_UNIT;
	return err;
}

int pmr_event_resolve(struct pmr_resolver *resolver, const char *text,
		      struct pmr_resolved *resolved, struct pmr_error *error)
{
	struct pmr_lookup lookup = PMR_LOOKUP(resolver, text, resolved, error);
	char copy[PMR_MAX_EVENT_TEXT + 1];
	int err;

	resolved->nr_parts = 0;
	if (snprintf(copy, sizeof(copy), "%s", text) > PMR_MAX_EVENT_TEXT)
		err = pmr_fail(error, E2BIG, "it is longer than the limit of %d bytes",
			       PMR_MAX_EVENT_TEXT);
	else
		err = text_read(&lookup, pmr_trim(copy));
	return err && *text ? pmr_fail_about(error, err, text) : err;
}
