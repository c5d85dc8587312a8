// SPDX-License-Identifier: MIT
/*
 * This file suggests a name for one that is unknown. Events whose names differ by a letter or a
 * word often count opposite things, so only a name that is surely meant is offered: the same one
 * with other punctuation, or the only one that is a single typing mistake away.
 */
#include <ctype.h>
#include <stdio.h>

#include "generic.h"
#include "message.h"
#include "names.h"
#include "suggest.h"

#define NR_SUGGESTIONS 3
#define LETTERS "abcdefghijklmnopqrstuvwxyz"
/* Shorter words are abbreviations in which each letter matters: HIT and HITM, DRD and CRD. */
#define MIN_TYPO_WORD 5
#define MIN_PLURAL_WORD 3

/* A known name differs from the typed one in one of these ways, of which the closest is first. */
enum likeness {
	SAME_WORDS,
	SAME_LETTERS,
	LACKS_UNIT, /* An example is CAS_COUNT_RD for UNC_M_CAS_COUNT.RD. */
	PLURAL,
	TYPO,
	UNLIKE,
};

struct search {
	const struct pmr_machine *machine;
	char typed[PMR_NAME_SIZE]; /* It has been through fold(). */
	bool known[PMR_NAME_SIZE]; /* Some name has the word that begins here in @typed. */
	enum likeness best;
	size_t typo_word; /* If the best is a typo, the mistyped word begins here. */
	char names[NR_SUGGESTIONS][PMR_SPELLING_SIZE]; /* These are as close as the best. */
	unsigned int nr_names;
};

/* Tools disagree about case and about where the dots go. */
static void fold(char folded[PMR_NAME_SIZE], const char *name)
{
	size_t i;

	for (i = 0; name[i] && i < PMR_NAME_SIZE - 1; i++)
		folded[i] = strchr(".:- ", name[i]) ? '_' : (char)tolower((unsigned char)name[i]);
	folded[i] = '\0';
}

static size_t word_length(const char *word)
{
	return strcspn(word, "_");
}

static const char *word_next(const char *word)
{
	word += word_length(word);
	return word + !!*word;
}

static bool same_word(const char *a, const char *b)
{
	return word_length(a) == word_length(b) && !strncmp(a, b, word_length(a));
}

static bool same_letters(const char *a, const char *b)
{
	for (;; a++, b++) {
		a += strspn(a, "_");
		b += strspn(b, "_");
		if (*a != *b || !*a)
			return *a == *b;
	}
}

static bool is_plural(const char *word, const char *singular)
{
	size_t length = word_length(singular);

	return length >= MIN_PLURAL_WORD && !strncmp(word, singular, length) &&
	       (same_word(word + length, "s") || same_word(word + length, "es"));
}

/* In a typo, one letter is missing, added or wrong, or two are swapped. A digit is no typo. */
static bool is_typo(const char *typed, const char *word)
{
	size_t at = 0, typed_end = word_length(typed), end = word_length(word);
	bool is_short = end < MIN_TYPO_WORD;

	while (at < end && typed[at] == word[at])
		at++;
	while (typed_end > at && end > at && typed[typed_end - 1] == word[end - 1]) {
		typed_end--;
		end--;
	}
	if (at + strspn(typed + at, LETTERS) < typed_end || at + strspn(word + at, LETTERS) < end)
		return false;
	if (typed_end == at + 2 && end == at + 2)
		return typed[at] == word[at + 1] && typed[at + 1] == word[at];
	/* A first letter often gives the unit or direction: iTLB and dTLB, RxR and TxR. */
	return !is_short && at && typed_end <= at + 1 && end <= at + 1;
}

/* Compares two folded names. If one word differs, sets @at to where it begins in both. */
static enum likeness likeness_of(const char *typed, const char *name, size_t *at)
{
	if (!strcmp(typed, name))
		return SAME_WORDS;
	if (same_letters(typed, name))
		return SAME_LETTERS;
	if (same_word(name, "unc") && same_letters(typed, word_next(word_next(name))))
		return LACKS_UNIT;

	for (*at = 0; typed[*at] && name[*at] && same_word(typed + *at, name + *at);) {
		*at += word_length(typed + *at);
		if (typed[*at] != name[*at])
			return UNLIKE;
		++*at;
	}
	typed += *at;
	name += *at;
	if (strcmp(typed + word_length(typed), name + word_length(name)) != 0)
		return UNLIKE;
	if (is_plural(typed, name) || is_plural(name, typed))
		return PLURAL;
	return is_typo(typed, name) ? TYPO : UNLIKE;
}

static void known_words_note(struct search *search, const char *name)
{
	for (const char *typed = search->typed; *typed; typed = word_next(typed)) {
		bool *known = &search->known[typed - search->typed];

		for (const char *word = name; *word && !*known; word = word_next(word))
			*known = same_word(typed, word);
	}
}

static int consider(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	struct search *search = context;
	char folded[PMR_NAME_SIZE], text[PMR_SPELLING_SIZE];
	const char *spelling;
	enum likeness likeness;
	size_t at = 0;

	fold(folded, name->name);
	known_words_note(search, folded);
	likeness = likeness_of(search->typed, folded, &at);
	if (likeness == UNLIKE || likeness > search->best)
		return 0;
	if (likeness < search->best) {
		search->best = likeness;
		search->typo_word = at;
		search->nr_names = 0;
	}

	spelling = pmr_name_spell(search->machine, name, text);
	for (unsigned int i = 0; i < search->nr_names; i++)
		if (!strcasecmp(search->names[i], spelling))
			return 0;
	if (search->nr_names < NR_SUGGESTIONS)
		snprintf(search->names[search->nr_names++], PMR_SPELLING_SIZE, "%s", spelling);
	return 0;
}

/* A word that occurs in some known name is no typo, and two near names leave a doubt. */
static bool is_sure(const struct search *search)
{
	if (search->best <= SAME_LETTERS)
		return true;
	return search->nr_names == 1 && !(search->best == TYPO && search->known[search->typo_word]);
}

/* LIKWID writes NAME:COUNTER, with counters such as PMC0, FIXC1 and MBOX0C0. */
static bool is_likwid_counter(const char *text)
{
	size_t letters = strspn(text, "ABCDEFGHIJKLMNOPQRSTUVWXYZ");

	return isdigit((unsigned char)text[letters]) &&
	       ((letters == 3 && (!strncmp(text, "PMC", 3) || !strncmp(text, "PWR", 3))) ||
		(letters == 4 && (!strncmp(text, "FIXC", 4) || !strncmp(text + 1, "BOX", 3))));
}

const char *pmr_likwid_counter(const char *name)
{
	const char *colon = strchr(name, ':');

	return colon && is_likwid_counter(colon + 1) ? colon : NULL;
}

/* Appends the modifiers that mean what LIKWID's counter and options do. */
static void likwid_modifiers_append(char *text, const char *options)
{
	const char *threshold = strstr(options, ":THRESHOLD=");

	if (strncmp(options, ":PMC", 4) != 0 && strncmp(options, ":FIXC", 5) != 0)
		return;
	if (threshold) {
		threshold = strchr(threshold, '=') + 1;
		pmr_append(text, ":c=%.*s", (int)strcspn(threshold, ":"), threshold);
	}
	if (strstr(options, ":INVERT"))
		pmr_append(text, ":i=1");
	if (strstr(options, ":EDGEDETECT"))
		pmr_append(text, ":e=1");
	/* LIKWID counts only user mode unless it is told otherwise. */
	if (!strstr(options, ":KERNEL"))
		pmr_append(text, ":u");
}

int pmr_name_unknown(struct pmr_resolver *resolver, const char *name, struct pmr_error *error)
{
	const char *likwid = pmr_likwid_counter(name), *refusal = pmr_perf_name_refusal(name);
	struct search search = { .machine = resolver->machine, .best = UNLIKE };
	int err;

	if (!pmr_machine_has_core_pmu(resolver->machine))
		return pmr_fail(error, ENOENT, PMR_NO_PMU);
	if (refusal)
		return pmr_fail(error, ENOENT, "%s", refusal);
	fold(search.typed, name);
	if (likwid && likwid - name < PMR_NAME_SIZE)
		search.typed[likwid - name] = '\0';
	/* LIKWID has its own word for the first fixed counter's event. */
	if (likwid && !strcmp(search.typed, "instr_retired_any"))
		fold(search.typed, "INST_RETIRED.ANY");
	err = pmr_names_walk_all(&(struct pmr_walk){ resolver, NULL, consider, &search, error });
	if (err)
		return err;

	pmr_fail(error, ENOENT, "%s", likwid ? "that is LIKWID's spelling; " : "no such event; ");
	for (unsigned int i = 0; is_sure(&search) && i < search.nr_names; i++) {
		pmr_append(error->text, "%s%s", i ? " or " : "did you mean ", search.names[i]);
		if (likwid)
			likwid_modifiers_append(error->text, likwid);
	}
	pmr_append(error->text,
		   is_sure(&search) ? "?" : "'pmuring list PATTERN' searches the names.");
	if (!resolver->sets[0].list.folder) {
		pmr_append(error->text, " ");
		pmr_list_advice_append(error->text, resolver);
	}
	return -ENOENT;
}
