// SPDX-License-Identifier: MIT
/* One event string, in any of the spellings that users bring from other tools. */
#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

#include "core.h"
#include "meaning.h"
#include "syntax.h"

#define HEX_DIGITS "0123456789abcdefABCDEF"

static bool is_core(const struct pmr_machine *machine, u32 unit)
{
	return unit < machine->nr_units && (machine->units[unit].flags & PMURING_UNIT_CORE_PMU);
}

/* perf's uncore_imc/data_reads/ lies on a unit whose name only begins with imc. */
static bool target_covers(const struct pmr_reading *reading, u32 unit)
{
	const struct pmuring_unit *units = reading->machine->units;
	const struct pmr_target *target = &reading->target;

	if (target->kind != PMR_TARGET_UNIT)
		return target->kind == PMR_TARGET_ANY || is_core(reading->machine, unit);
	if (unit == PMURING_NONE)
		return !is_core(reading->machine, target->unit);
	return unit == target->unit || (!is_core(reading->machine, unit) &&
					!strncmp(units[unit].name, units[target->unit].name,
						 strlen(units[target->unit].name)));
}

/* The first source to know a name on a unit has the word. Only a hybrid's units add up. */
static bool is_settled(const struct pmr_reading *reading, u32 unit)
{
	for (unsigned int i = 0; i < reading->meaning->nr_parts; i++) {
		u32 earlier = reading->meaning->parts[i].event.unit;

		if (earlier == unit || !is_core(reading->machine, earlier) ||
		    !is_core(reading->machine, unit))
			return true;
	}
	return false;
}

static bool is_complete(const struct pmr_reading *reading)
{
	for (u32 unit = 0; unit < reading->machine->nr_units; unit++)
		if (target_covers(reading, unit) && !is_settled(reading, unit))
			return false;
	return true;
}

static int name_take(void *context, const struct pmr_name *name, struct pmr_error *error)
{
	struct pmr_reading *reading = context;
	struct pmr_meaning *meaning = reading->meaning;
	struct pmuring_event events[PMR_MAX_PARTS];
	int count;

	if (!target_covers(reading, name->unit) || is_settled(reading, name->unit) ||
	    (name->qualified && reading->target.kind != PMR_TARGET_UNIT))
		return 0;
	count = pmr_name_encode(reading->resolver, name, events, error);
	if (count < 0)
		return count;
	if (!target_covers(reading, events[0].unit))
		return pmr_fail(error, EINVAL, "%s is an event of %s: give its name alone",
				name->name, reading->machine->units[events[0].unit].name);

	for (int i = 0; i < count && meaning->nr_parts < PMR_MAX_PARTS; i++) {
		struct pmr_part *part = &meaning->parts[meaning->nr_parts++];

		*part = (struct pmr_part){ events[i],	      "",
					   name->description, name->source,
					   name->catalog,     name->entry };
		snprintf(part->name, sizeof(part->name), "%s", name->name);
		if (reading->target.box != PMURING_NONE)
			part->event.box = reading->target.box;
	}
	return is_complete(reading);
}

static int origins_ask(struct pmr_reading *reading, const char *name, enum pmr_origin first,
		       enum pmr_origin last)
{
	const struct pmr_walk walk = { reading->resolver, name, name_take, reading,
				       reading->error };

	reading->meaning->nr_parts = 0;
	for (enum pmr_origin origin = first; origin <= last; origin++) {
		int err = pmr_names_walk(&walk, origin);

		if (err || reading->meaning->nr_parts)
			return err < 0 ? err : 0;
	}
	return -ENOENT;
}

/* To perf, LLC-misses is LLC-load-misses. Returns the full name of one such, or else @name. */
static const char *cache_name(const char *name, char full[PMR_NAME_SIZE])
{
	const char *last = strrchr(name, '-');

	if (!last || strcasecmp(last, "-misses") != 0 || pmr_builtin_excuse(name))
		return name;
	snprintf(full, PMR_NAME_SIZE, "%.*s-load-misses", (int)(last - name), name);
	return pmr_builtin_excuse(full) ? full : name;
}

int pmr_reading_find(struct pmr_reading *reading, const char *name)
{
	char respelt[PMR_NAME_SIZE], *colon;
	int err;

	if (!*name || strlen(name) >= sizeof(respelt))
		return -ENOENT;
	name = cache_name(name, respelt);
	/* No list has perf's own names, and a metric may try one that this CPU lacks. */
	if (pmr_builtin_excuse(name))
		return origins_ask(reading, name, PMR_ORIGIN_BUILT_IN, PMR_ORIGIN_BUILT_IN);
	err = origins_ask(reading, name, PMR_ORIGIN_BUILT_IN, PMR_ORIGIN_LIST);
	colon = strchr(name, ':');
	if (err == -ENOENT && colon && !strchr(colon + 1, ':')) {
		/* libpfm4's EVENT:UMASK is the vendor's EVENT.UMASK. */
		snprintf(respelt, sizeof(respelt), "%.*s.%s", (int)(colon - name), name, colon + 1);
		err = origins_ask(reading, respelt, PMR_ORIGIN_LIST, PMR_ORIGIN_ARCHITECTURAL);
	}
	if (err == -ENOENT)
		err = origins_ask(reading, name, PMR_ORIGIN_LIBPFM, PMR_ORIGIN_ARCHITECTURAL);
	return err;
}

/*
 * If @name is an event with a colon and more after it, the fault lies in what follows. Returns an
 * errno that says so, or else 0.
 */
static int suffix_refuse(struct pmr_reading *reading, const char *name)
{
	struct pmr_reading quiet = *reading;
	char stem[PMR_MAX_EVENT_TEXT + 1], *colon;
	struct pmr_error ignored = {};
	u64 word;

	quiet.error = &ignored;
	snprintf(stem, sizeof(stem), "%s", name);
	while ((colon = strrchr(stem, ':'))) {
		*colon = '\0';
		if (pmr_raw_parse(stem, &word) || !pmr_reading_find(&quiet, stem))
			return pmr_modifier_refuse(strrchr(name, ':') + 1, reading->error);
		if (pmr_builtin_excuse(stem))
			return pmr_name_unknown(reading->resolver, stem, reading->error);
	}
	return 0;
}

int pmr_reading_name(struct pmr_reading *reading, const char *name)
{
	const char *colon = pmr_likwid_counter(name) ? NULL : strrchr(name, ':');
	struct pmr_reading anywhere = *reading;
	int err = pmr_reading_find(reading, name), refused = 0;

	/* libpfm4 refuses what it takes for a umask, and is left to say so unless perf has the word. */
	if (colon && (err == -ENOENT || (err == -EINVAL && pmr_modifier_is_perfs(colon + 1))))
		refused = suffix_refuse(reading, name);
	if (refused)
		return refused;
	if (err != -ENOENT)
		return err;
	anywhere.target = (struct pmr_target){ PMR_TARGET_ANY, .box = PMURING_NONE };
	if (reading->target.kind != PMR_TARGET_ANY && !pmr_reading_find(&anywhere, name))
		return pmr_fail(reading->error, ENOENT, "only %s has %s: give the name alone",
				reading->machine->units[reading->meaning->parts[0].event.unit].name,
				name);
	return pmr_name_unknown(reading->resolver, name, reading->error);
}

int pmr_reading_raw(struct pmr_reading *reading)
{
	const struct pmr_target *target = &reading->target;
	struct pmr_meaning *meaning = reading->meaning;

	meaning->nr_parts = 0;
	for (u32 unit = 0; unit < reading->machine->nr_units; unit++) {
		bool chosen = target->kind == PMR_TARGET_UNIT ? unit == target->unit :
								is_core(reading->machine, unit);

		if (chosen && meaning->nr_parts < PMR_MAX_PARTS &&
		    pmr_machine_offer(reading->machine, unit).rules)
			meaning->parts[meaning->nr_parts++] = (struct pmr_part){
				.event = { .unit = unit, .box = target->box },
				.source = "raw",
			};
	}
	if (!meaning->nr_parts)
		return pmr_fail(reading->error, ENODEV, PMR_NO_PMU);
	return 0;
}

bool pmr_raw_parse(const char *text, u64 *word)
{
	const char *digits = text + 1;
	size_t length;

	if (tolower((unsigned char)*text) != 'r')
		return false;
	if (!strncasecmp(digits, "0x", 2))
		digits += 2;
	length = strlen(digits);
	/* A word such as "read" is a mistake, and not event 0xad with umask 0xe. */
	if (!length || length != strspn(digits, HEX_DIGITS) ||
	    (length > 2 && digits == text + 1 && !strpbrk(digits, "0123456789")))
		return false;
	errno = 0;
	*word = strtoull(digits, NULL, 16);
	return !errno;
}

int pmr_reading_word(struct pmr_reading *reading, u64 word, bool whole)
{
	for (unsigned int i = 0; i < reading->meaning->nr_parts; i++) {
		struct pmuring_event *event = &reading->meaning->parts[i].event;

		event->config = word;
		if (!is_core(reading->machine, event->unit))
			continue;
		event->config &= ~(PMR_SEL_INT | PMR_SEL_PIN | PMR_SEL_ENABLE);
		if (!whole && !(word & PMR_SEL_RINGS))
			event->config |= PMR_SEL_RINGS;
	}
	return 0;
}

static const char *rings_text(u64 rings)
{
	if (rings == PMR_SEL_RINGS)
		return "user and kernel mode";
	return rings == PMR_SEL_USR ? "user mode only" : "kernel mode only";
}

static void rings_notice(struct pmr_reading *reading, u64 carried, u64 asked, bool from_perf)
{
	if (carried && asked && carried != asked)
		pmr_notice(reading->error, "%s counts %s: its modifier wins over its own bits",
			   reading->text, rings_text(asked));
	else if (carried && !asked && from_perf && carried != PMR_SEL_RINGS)
		pmr_notice(
			reading->error,
			"%s counts %s, as its own bits say: perf ignores them, and :uk does the same",
			reading->text, rings_text(carried));
}

static int plain_read(struct pmr_reading *reading, char *text, struct pmr_modifiers *modifiers)
{
	int err = pmr_modifiers_cut(text, modifiers, reading->error);
	char *pfm_name = strstr(text, "::");
	bool hex = !strncasecmp(text, "0x", 2);
	u64 word;

	if (err)
		return err;
	if (hex && strchr(text, ':'))
		return pmr_modifier_refuse(strrchr(text, ':') + 1, reading->error);
	if (hex && !pmr_number_parse(text, &word))
		return pmr_fail(reading->error, EINVAL,
				"a control word is up to 16 hex digits, as in 0x0043003c");
	if (hex || pmr_raw_parse(text, &word)) {
		reading->target.kind = PMR_TARGET_CORES;
		rings_notice(reading, word & PMR_SEL_RINGS, modifiers->rings, !hex);
		return pmr_reading_raw(reading) ?: pmr_reading_word(reading, word, hex);
	}
	if (pfm_name) {
		*pfm_name = '\0';
		if (!pmr_pfm_has_pmu(reading->resolver, text))
			return pmr_fail(
				reading->error, EINVAL,
				"%.64s is not libpfm4's name for this CPU's cores: did you mean %.200s?",
				text, pfm_name + 2);
		text = pfm_name + 2;
	}
	return pmr_reading_name(reading, text);
}

static int slashes_read(struct pmr_reading *reading, char *text, struct pmr_modifiers *modifiers)
{
	char *terms = strchr(text, '/'), *end;
	bool quoted = false;
	int err = 0;

	*terms++ = '\0';
	for (end = terms; *end && (quoted || *end != '/'); end++)
		quoted ^= *end == '\'';
	if (quoted)
		return pmr_fail(reading->error, EINVAL, "a quote is not closed");
	/* pcm-raw leaves out the closing slash. */
	if (*end) {
		*end = '\0';
		err = pmr_modifiers_read(end + 1, modifiers, reading->error);
	}
	return err ?: pmr_reading_terms(reading, pmr_trim(text), terms);
}

static int part_finish(struct pmr_reading *reading, const struct pmr_modifiers *modifiers,
		       struct pmr_part *part)
{
	struct pmr_offer offer = pmr_machine_offer(reading->machine, part->event.unit);
	const struct pmr_rules *rules = offer.rules;
	struct pmuring_refusal why = {};
	int err;

	if (!rules)
		return pmr_fail(reading->error, ENODEV,
				"its unit is newer than this library: update pmuring");
	err = pmr_modifiers_apply(modifiers, rules, &part->event, reading->error);
	if (!err && !rules->core && !pmr_is_source(rules))
		err = pmr_uncore_finish(reading->machine, part->entry, &part->event,
					reading->error);
	if (err)
		return err == -ENOENT ? -EINVAL : err;
	offer = pmr_machine_offer(reading->machine, part->event.unit);
	if (pmr_event_check(&offer, &part->event, &why))
		return pmr_event_refuse(reading->machine, &part->event, &why, reading->error);
	return 0;
}

static int text_read(struct pmr_reading *reading, char *text)
{
	struct pmr_meaning *meaning = reading->meaning;
	struct pmr_modifiers modifiers = {};
	int err;

	if (!*text)
		return pmr_fail(reading->error, EINVAL, "no event is named: try cycles");
	for (const char *c = text; *c; c++)
		if (iscntrl((unsigned char)*c) && *c != '\t')
			return pmr_fail(reading->error, EINVAL,
					"it holds the control character %#x: type it again", *c);
	snprintf(meaning->label, sizeof(meaning->label), "%s", text);
	err = strchr(text, '/') ? slashes_read(reading, text, &modifiers) :
				  plain_read(reading, text, &modifiers);
	for (unsigned int i = 0; !err && i < meaning->nr_parts; i++)
		err = part_finish(reading, &modifiers, &meaning->parts[i]);
	meaning->all_cores = reading->target.kind != PMR_TARGET_UNIT;
	return err;
}

int pmr_event_resolve(struct pmr_resolver *resolver, const char *text, struct pmr_meaning *meaning,
		      struct pmr_error *error)
{
	struct pmr_reading reading = {
		resolver, resolver->machine, text, { .box = PMURING_NONE }, meaning, error,
	};
	char copy[PMR_MAX_EVENT_TEXT + 1];
	int err;

	meaning->nr_parts = 0;
	if (snprintf(copy, sizeof(copy), "%s", text) > PMR_MAX_EVENT_TEXT)
		err = pmr_fail(error, E2BIG, "it is longer than the limit of %d bytes",
			       PMR_MAX_EVENT_TEXT);
	else
		err = text_read(&reading, pmr_trim(copy));
	return err && *text ? pmr_fail_about(error, err, text) : err;
}

void pmr_part_source_print(FILE *stream, const struct pmr_resolver *resolver,
			   const struct pmr_part *part)
{
	char id[PMR_MODEL_ID_SIZE];

	fputs(part->source, stream);
	if (part->entry && part->entry->file->experimental)
		fputs(" (experimental: Intel has not verified it)", stream);
	if (resolver->borrowed && part->catalog)
		fprintf(stream, " (borrowed from %s)", pmr_model_id(&part->catalog->model, id));
}
