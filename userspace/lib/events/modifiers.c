// SPDX-License-Identifier: MIT
/* This file reads the modifiers after an event, and applies them to its encoding. */
#include "fields.h"
#include "modifiers.h"
#include "syntax.h"

#define MODE_LETTERS "ukUKhpPGH"
/*
 * To perf these mean pinned, group read, weak group, exclusive, non-idle, BPF, retirement latency
 * and no regrouping.
 */
#define PERF_ONLY_LETTERS "DSWeIbRX"

/* Returns 1 if @word is perf's letters. Other capitals would be mistaken for libpfm4's umasks. */
static int letters_read(const char *word, struct pmr_modifiers *modifiers, struct pmr_error *error)
{
	if (!*word || word[strspn(word, MODE_LETTERS)])
		return 0;
	if (strpbrk(word, "pP"))
		return pmr_fail(
			error, EOPNOTSUPP,
			":p asks for PEBS or IBS samples, and pmuring only counts: drop it");
	if (strpbrk(word, "GH") || !strpbrk(word, "ukUK"))
		return pmr_fail(
			error, EOPNOTSUPP,
			"pmuring does not tell host, guest and hypervisor apart: use only :u and :k");
	if (strpbrk(word, "uU"))
		modifiers->rings |= PMR_SEL_USR;
	if (strpbrk(word, "kK"))
		modifiers->rings |= PMR_SEL_OS;
	return 1;
}

/* Reads KEY=N or KEYN. */
static bool value_read(const char *word, const char *key, u64 *value)
{
	size_t length = strlen(key);

	return !strncmp(word, key, length) &&
	       pmr_number_parse(word + length + (word[length] == '='), value);
}

static int field_read(const char *word, struct pmr_modifiers *modifiers, struct pmr_error *error)
{
	static const char *const spellings[ARRAY_SIZE(modifiers->fields)][2] = {
		{ "c", "cmask" }, { "e", "edge" },  { "i", "inv" },
		{ "t", "t" },	  { "amt", "any" }, { "eq", "eq" },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(spellings); i++) {
		u64 value;

		if (!value_read(word, spellings[i][0], &value) &&
		    !value_read(word, spellings[i][1], &value))
			continue;
		for (unsigned int j = 0; j < modifiers->nr_fields; j++)
			if (modifiers->fields[j].field == spellings[i][1])
				return pmr_fail(error, EINVAL, "%s is given twice: drop one",
						spellings[i][1]);
		modifiers->fields[modifiers->nr_fields].field = spellings[i][1];
		modifiers->fields[modifiers->nr_fields++].value = value;
		return 1;
	}
	return 0;
}

/* Returns 1 if @word is a modifier. */
static int modifier_read(const char *word, struct pmr_modifiers *modifiers, struct pmr_error *error)
{
	if (!strcasecmp(word, "USER"))
		word = "u";
	else if (!strcasecmp(word, "SUP"))
		word = "k";
	return letters_read(word, modifiers, error) ?: field_read(word, modifiers, error);
}

int pmr_modifiers_cut(char *text, struct pmr_modifiers *modifiers, struct pmr_error *error)
{
	char *colon;

	while ((colon = strrchr(text, ':'))) {
		int ret = modifier_read(colon + 1, modifiers, error);

		if (ret <= 0)
			return ret;
		*colon = '\0';
	}
	return 0;
}

int pmr_modifiers_read(char *text, struct pmr_modifiers *modifiers, struct pmr_error *error)
{
	int ret = pmr_modifiers_cut(text, modifiers, error);

	if (ret || !*text)
		return ret;
	ret = modifier_read(text, modifiers, error);
	if (!ret)
		return pmr_modifier_refuse(strchr(text, ':') ? strrchr(text, ':') + 1 : text,
					   error);
	return ret < 0 ? ret : 0;
}

bool pmr_modifier_is_perfs(const char *word)
{
	return strpbrk(word, PERF_ONLY_LETTERS) &&
	       !word[strspn(word, MODE_LETTERS PERF_ONLY_LETTERS)];
}

int pmr_modifier_refuse(const char *word, struct pmr_error *error)
{
	struct pmr_modifiers unused = {};

	if (pmr_modifier_is_perfs(word))
		return pmr_fail(
			error, EOPNOTSUPP,
			"perf's :%c means nothing here, where every event counts all the time: drop it",
			*strpbrk(word, PERF_ONLY_LETTERS));
	if (modifier_read(word, &unused, error))
		return pmr_fail(error, EINVAL,
				"modifiers go after the last slash, as in cpu/cycles/u");
	return pmr_fail(
		error, EINVAL,
		"':%.64s' is no modifier: there are :u and :k, and fields such as :c1, :e1 and :i1",
		word);
}

static const char *threshold_field(const struct pmr_rules *rules)
{
	if (pmr_field_find(rules, "cmask"))
		return "cmask";
	return pmr_field_find(rules, "threshold") ? "threshold" : "thresh";
}

int pmr_modifiers_apply(const struct pmr_modifiers *modifiers, const struct pmr_rules *rules,
			struct pmuring_event *event, struct pmr_error *error)
{
	if (modifiers->rings && !rules->core)
		return pmr_fail(error, EINVAL,
				"%s cannot tell user from kernel mode: drop the :u or :k",
				rules->name);
	if (modifiers->rings)
		event->config = (event->config & ~PMR_SEL_RINGS) | modifiers->rings;

	for (unsigned int i = 0; i < modifiers->nr_fields; i++) {
		const char *field = modifiers->fields[i].field;
		int err;

		/* On an uncore box, Intel's :c and the :t of PCM and libpfm4 are its threshold. */
		if (!rules->core && (!strcmp(field, "cmask") || !strcmp(field, "t")))
			field = threshold_field(rules);
		else if (!strcmp(field, "t"))
			field = "any";
		err = pmr_field_set(rules, event, field, modifiers->fields[i].value, error);
		if (err)
			return err;
	}
	return 0;
}
