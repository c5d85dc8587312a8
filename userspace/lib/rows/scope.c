// SPDX-License-Identifier: MIT
/* These functions give each stream a key, make a group of each key, and name its scopes. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "scope.h"

#define SCOPE_NAME_SIZE 96

/* The first levels are those of enum pmuring_scope. */
enum level {
	LEVEL_TYPE = PMURING_NR_SCOPES,
	LEVEL_SYSTEM,
	LEVEL_BOX,
	NR_LEVELS,
};

static const char *const level_names[NR_LEVELS] = {
	"cpu", "core", "l3", "die", "socket", "type", "system", "box",
};

/* Streams whose keys are equal make one group. Groups are shown in the order of their keys. */
struct place {
	u32 key[4];
	u32 stream;
	u32 level;
	const struct pmuring_cpu *cpu; /* one that lies in the stream's domain */
};

static u32 cpu_socket(const struct pmuring_cpu *cpu)
{
	return cpu->domain[PMURING_SCOPE_SOCKET];
}

/* Returns the number of @cpu's domain among those of its socket, and sets *@nr to how many. */
static unsigned int domain_rank(const struct pmr_machine *machine, const struct pmuring_cpu *cpu,
				u32 scope, unsigned int *nr)
{
	unsigned int rank = 0;
	u64 floor = 0;

	for (*nr = 0;; ++*nr) {
		u64 least = NEVER;

		for (unsigned int i = 0; i < machine->nr_cpus; i++) {
			const struct pmuring_cpu *other = &machine->cpus[i];

			if (cpu_socket(other) == cpu_socket(cpu) && other->domain[scope] >= floor &&
			    other->domain[scope] != PMURING_NONE)
				least = min_u64(least, other->domain[scope]);
		}
		if (least == NEVER)
			return rank;
		rank += least < cpu->domain[scope];
		floor = least + 1;
	}
}

/* An L3 or a die that is the only one of its socket goes by the socket's name. */
static u32 own_level(const struct pmr_machine *machine, const struct pmuring_cpu *cpu, u32 scope)
{
	unsigned int nr;

	if (scope != PMURING_SCOPE_L3 && scope != PMURING_SCOPE_DIE)
		return scope;
	domain_rank(machine, cpu, scope, &nr);
	return nr > 1 ? scope : PMURING_SCOPE_SOCKET;
}

static u32 stream_unit(const struct pmr_run *run, const struct pmr_stream_desc *stream)
{
	return stream->info.nr_slots ? run->selection.events[stream->slots->event].unit : 0;
}

/* Works out the level and the key of a place whose counters have this @scope. */
static void place_find(const struct pmr_run *run, struct place *place, u32 scope, u32 unit, u32 per)
{
	const struct pmuring_cpu *cpu = place->cpu;
	u32 level = per;

	if (scope <= PMURING_SCOPE_CORE && per == LEVEL_BOX)
		level = scope;
	else if (scope > (per == LEVEL_TYPE ? PMURING_SCOPE_CORE : per))
		level = own_level(&run->machine, cpu, scope);
	place->level = level;

	place->key[0] = level == LEVEL_TYPE ? 0 : level + 1;
	if (level == LEVEL_TYPE) {
		place->key[1] = cpu->unit;
	} else if (level == PMURING_SCOPE_THREAD) {
		place->key[1] = cpu - run->machine.cpus;
	} else if (level == LEVEL_BOX) {
		place->key[1] = cpu_socket(cpu);
		place->key[2] = unit;
		place->key[3] = place->stream;
	} else if (level != LEVEL_SYSTEM) {
		place->key[1] = cpu_socket(cpu);
		place->key[2] = level == PMURING_SCOPE_CORE ? cpu->core_id : cpu->domain[level];
	}
}

static int place_compare(const void *left, const void *right)
{
	const struct place *a = left, *b = right;

	for (unsigned int i = 0; i < ARRAY_SIZE(a->key); i++)
		if (a->key[i] != b->key[i])
			return a->key[i] < b->key[i] ? -1 : 1;
	return (a->stream > b->stream) - (a->stream < b->stream);
}

/* A capture may hold any bytes in a unit's name, and formats write scopes unquoted. */
static void unit_name(const struct pmr_machine *machine, u32 unit,
		      char name[PMURING_UNIT_NAME_SIZE])
{
	const char *text = unit < machine->nr_units ? machine->units[unit].name : "cpu";
	unsigned int i;

	for (i = 0; i < PMURING_UNIT_NAME_SIZE - 1 && text[i]; i++)
		name[i] = isascii(text[i]) && isalnum(text[i]) ? text[i] : '_';
	name[i] = 0;
}

static bool machine_is_hybrid(const struct pmr_machine *machine)
{
	unsigned int nr = 0;

	for (unsigned int i = 0; i < machine->nr_units; i++)
		nr += !!(machine->units[i].flags & PMURING_UNIT_CORE_PMU);
	return nr > 1;
}

const char *pmr_core_type_scope(struct engine *engine, u32 unit)
{
	char *name;

	if (!machine_is_hybrid(&engine->run->machine))
		return "system";
	if (pmr_arena_array(&engine->arena, name, PMURING_UNIT_NAME_SIZE))
		unit_name(&engine->run->machine, unit, name);
	return name;
}

struct named_scope {
	struct pmuring_row_scope shown;
	char name[SCOPE_NAME_SIZE];
};

/* Appends such as ".die1", or ".l3_1" after a word that ends in a digit. */
static void name_append(struct named_scope *scope, const char *word, u32 number)
{
	size_t used = strlen(scope->name), length = strlen(word);

	snprintf(scope->name + used, sizeof(scope->name) - used, "%s%s%s%u", used ? "." : "", word,
		 length && isdigit(word[length - 1]) ? "_" : "", number);
}

static void name_domain(const struct pmr_machine *machine, struct named_scope *scope,
			const struct pmuring_cpu *cpu, u32 level)
{
	unsigned int nr;

	scope->shown.socket = cpu_socket(cpu);
	if (level == PMURING_SCOPE_THREAD) {
		name_append(scope, "cpu", cpu - machine->cpus);
		return;
	}
	name_append(scope, "socket", cpu_socket(cpu));
	if (level == PMURING_SCOPE_CORE)
		name_append(scope, "core", cpu->core_id);
	else if (level != PMURING_SCOPE_SOCKET)
		name_append(scope, level_names[level], domain_rank(machine, cpu, level, &nr));
}

/* Gives a sum over the streams at @places its one scope. */
static void name_sum(const struct pmr_run *run, struct sum *sum, const struct place *places,
		     struct named_scope *scope)
{
	sum->nr_scopes = 1;
	if (places->level == LEVEL_SYSTEM) {
		*scope = (struct named_scope){ { .socket = PMURING_NONE }, "system" };
	} else if (places->level == LEVEL_TYPE) {
		unit_name(&run->machine, places->cpu->unit, scope->name);
		scope->shown.socket = cpu_socket(places->cpu);
		for (unsigned int i = 1; i < sum->nr_parts; i++)
			if (cpu_socket(places[i].cpu) != scope->shown.socket)
				scope->shown.socket = PMURING_NONE;
	} else {
		name_domain(&run->machine, scope, places->cpu, places->level);
	}
}

/* Gives each box of the sum's one stream a scope of its own. */
static void name_boxes(const struct pmr_run *run, struct sum *sum, const struct place *place,
		       struct named_scope *scopes)
{
	const struct pmr_stream_desc *stream = &run->streams[place->stream];
	u32 level = own_level(&run->machine, place->cpu, stream->info.scope);
	char unit[PMURING_UNIT_NAME_SIZE];

	unit_name(&run->machine, stream_unit(run, stream), unit);
	for (u32 box = 0; box < PMURING_MAX_BOXES; box++) {
		bool present = false;

		for_each_counter(counter, &sum->parts->counters) {
			if (counter->box == box)
				counter->scope_index = sum->nr_scopes;
			present |= counter->box == box;
		}
		if (!present)
			continue;
		name_domain(&run->machine, &scopes[sum->nr_scopes], place->cpu, level);
		name_append(&scopes[sum->nr_scopes++], unit, box);
	}
}

static int per_parse(const struct engine *engine, const char *per)
{
	if (!per)
		return machine_is_hybrid(&engine->run->machine) ? LEVEL_TYPE : LEVEL_SYSTEM;
	for (int level = 0; level < NR_LEVELS; level++)
		if (!strcasecmp(per, level_names[level]))
			return level;
	return pmr_fail(
		engine->error, EINVAL,
		"rows cannot be per '%s': choose system, socket, die, l3, type, core, cpu or box",
		per);
}

/* Finds and sorts the places of the grid's streams, and returns how many there are, or an errno. */
static int places_find(const struct engine *engine, struct place *places, u32 per)
{
	const struct pmr_run *run = engine->run;
	int nr = 0;

	for (u32 i = 0; i < run->nr_streams; i++) {
		const struct pmuring_stream *info = &run->streams[i].info;

		if (info->kind == PMURING_STREAM_MARKER)
			continue;
		places[nr].stream = i;
		places[nr].cpu = pmr_domain_cpu(&run->machine, info->scope, info->domain);
		if (!places[nr].cpu)
			return pmr_fail(
				engine->error, EBADMSG,
				"the run's description is damaged: stream %u lies on no CPU", i);
		if (per == LEVEL_BOX && info->scope > PMURING_SCOPE_CORE && !info->nr_slots)
			continue;
		place_find(run, &places[nr++], info->scope, stream_unit(run, &run->streams[i]),
			   per);
	}
	qsort(places, nr, sizeof(*places), place_compare);
	return nr;
}

static bool same_key(const struct place *a, const struct place *b)
{
	return !memcmp(a->key, b->key, sizeof(a->key));
}

/* Makes a group of those of the @nr @places that share the first one's key. */
static int group_gather(struct engine *engine, struct group *group, const struct place *places,
			size_t nr, struct named_scope *scopes)
{
	struct sum *sum = &group->sum;

	for (; sum->nr_parts < nr && same_key(places, &places[sum->nr_parts]); sum->nr_parts++) {
		const struct place *place = &places[sum->nr_parts];
		int ret = pmr_contribution_init(engine, &sum->parts[sum->nr_parts], place->stream,
						place->cpu->unit);

		if (ret)
			return ret;
	}
	sum->first_scope = engine->columns.layout.nr_scopes;
	if (places->level == LEVEL_BOX)
		name_boxes(engine->run, sum, places, scopes + sum->first_scope);
	else
		name_sum(engine->run, sum, places, scopes + sum->first_scope);
	engine->columns.layout.nr_scopes += sum->nr_scopes;
	return pmr_group_init(engine, group);
}

/*
 * A shortfall belongs to the rows that would have summed what is missing. A type of core that
 * counts nothing has no rows, and nobody would miss them, so it belongs to the other types'.
 */
static void shortfall_place(const struct pmr_run *run, const struct groups *groups,
			    const struct place *places, const struct pmr_shortfall *shortfall,
			    u32 per)
{
	struct place missing = { .stream = PMURING_NONE, .cpu = shortfall->cpu };
	const struct contribution *parts = groups->list->sum.parts;

	place_find(run, &missing, run->machine.units[shortfall->unit].scope, shortfall->unit, per);
	for_each_group(group, groups) {
		if (same_key(&places[group->sum.parts - parts], &missing)) {
			group->sum.status = PMURING_STATUS_INCOMPLETE;
			return;
		}
	}
	for_each_group(group, groups)
		if (missing.level == LEVEL_TYPE &&
		    places[group->sum.parts - parts].level == LEVEL_TYPE)
			group->sum.status = PMURING_STATUS_INCOMPLETE;
}

int pmr_groups_init(struct engine *engine, struct groups *groups, const char *per_name)
{
	size_t nr_streams = engine->run->nr_streams, most_scopes = 0;
	int ret, nr, per = per_parse(engine, per_name);
	const struct pmuring_row_scope **shown;
	struct arena *arena = &engine->arena;
	struct contribution *parts;
	struct named_scope *scopes;
	struct place *places;

	if (per < 0)
		return per;
	if (!pmr_arena_array(arena, places, nr_streams))
		return -ENOMEM;
	nr = places_find(engine, places, per);
	if (nr < 0)
		return nr;
	for (int i = 0; i < nr; i++)
		most_scopes += places[i].level == LEVEL_BOX ?
				       engine->run->streams[places[i].stream].info.nr_slots :
				       1;
	if (!pmr_arena_array(arena, parts, nr) || !pmr_arena_array(arena, scopes, most_scopes) ||
	    !pmr_arena_array(arena, shown, most_scopes) ||
	    !pmr_arena_array(arena, groups->list, nr + 1))
		return -ENOMEM;
	engine->columns.layout.scopes = shown;

	groups->end = groups->list;
	for (size_t i = 0; i < (size_t)nr; i += groups->end++->sum.nr_parts) {
		groups->end->sum.parts = parts + i;
		ret = group_gather(engine, groups->end, places + i, nr - i, scopes);
		if (ret)
			return ret;
	}
	for (size_t i = 0; i < most_scopes; i++) {
		scopes[i].shown.name = scopes[i].name;
		shown[i] = &scopes[i].shown;
	}
	for (unsigned int i = 0; i < engine->coverage.nr_shortfalls; i++)
		shortfall_place(engine->run, groups, places, &engine->coverage.shortfalls[i], per);
	return 0;
}
