// SPDX-License-Identifier: MIT
/* Which streams make which rows, and what those rows are called. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>

#include "engine.h"

/* The first are those of enum pmuring_scope. */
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

/* The number of @cpu's domain among those of its socket; *@nr is how many they are. */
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

/* A capture may hold any bytes here, and formats write scopes unquoted. */
void pmr_type_name(const struct pmr_machine *machine, u32 unit, char name[PMURING_UNIT_NAME_SIZE])
{
	const char *text = unit < machine->nr_units ? machine->units[unit].name : "cpu";
	unsigned int i;

	for (i = 0; i < PMURING_UNIT_NAME_SIZE - 1 && text[i]; i++)
		name[i] = isascii(text[i]) && isalnum(text[i]) ? text[i] : '_';
	name[i] = 0;
}

bool pmr_machine_has_types(const struct pmr_machine *machine)
{
	unsigned int nr = 0;

	for (unsigned int i = 0; i < machine->nr_units; i++)
		nr += !!(machine->units[i].flags & PMURING_UNIT_CORE_PMU);
	return nr > 1;
}

/* "die1", but "l3_1". */
static void name_append(struct pmr_scope *scope, const char *word, u32 number)
{
	size_t used = strlen(scope->name), length = strlen(word);

	snprintf(scope->name + used, sizeof(scope->name) - used, "%s%s%s%u", used ? "." : "", word,
		 length && isdigit(word[length - 1]) ? "_" : "", number);
}

static void name_domain(const struct pmr_machine *machine, struct pmr_scope *scope,
			const struct pmuring_cpu *cpu, u32 level)
{
	unsigned int nr;

	scope->socket = cpu_socket(cpu);
	if (level == PMURING_SCOPE_THREAD) {
		name_append(scope, "cpu", cpu - machine->cpus);
		return;
	}
	name_append(scope, "socket", scope->socket);
	if (level == PMURING_SCOPE_CORE)
		name_append(scope, "core", cpu->core_id);
	else if (level != PMURING_SCOPE_SOCKET)
		name_append(scope, level_names[level], domain_rank(machine, cpu, level, &nr));
}

static void name_group(const struct pmr_run *run, struct group *group, const struct place *places)
{
	struct pmr_scope *scope = group->scopes;

	group->nr_scopes = 1;
	if (places->level == LEVEL_SYSTEM) {
		*scope = (struct pmr_scope){ .name = "system", .socket = PMURING_NONE };
	} else if (places->level == LEVEL_TYPE) {
		pmr_type_name(&run->machine, places->cpu->unit, scope->name);
		scope->socket = cpu_socket(places->cpu);
		for (unsigned int i = 1; i < group->nr_members; i++)
			if (cpu_socket(places[i].cpu) != scope->socket)
				scope->socket = PMURING_NONE;
	} else {
		name_domain(&run->machine, scope, places->cpu, places->level);
	}
}

/* Gives each box of the group's one stream a scope, and notes in @box_scopes which. */
static void name_boxes(const struct pmr_run *run, struct group *group, const struct place *place,
		       u32 box_scopes[PMURING_MAX_BOXES])
{
	const struct pmr_stream_desc *stream = &run->streams[place->stream];
	u32 level = own_level(&run->machine, place->cpu, stream->info.scope);
	char unit[PMURING_UNIT_NAME_SIZE];

	pmr_type_name(&run->machine, stream_unit(run, stream), unit);
	for (unsigned int i = 0; i < stream->info.nr_slots; i++)
		box_scopes[pmr_slot_box(&stream->slots[i])] = 1;
	for (u32 box = 0; box < PMURING_MAX_BOXES; box++) {
		struct pmr_scope *scope = &group->scopes[group->nr_scopes];

		if (!box_scopes[box])
			continue;
		box_scopes[box] = group->nr_scopes++;
		name_domain(&run->machine, scope, place->cpu, level);
		name_append(scope, unit, box);
	}
}

static int per_parse(struct pmr_rows *rows)
{
	const char *per = rows->config.per;

	if (!per)
		return pmr_machine_has_types(&rows->run->machine) ? LEVEL_TYPE : LEVEL_SYSTEM;
	for (int level = 0; level < NR_LEVELS; level++)
		if (!strcasecmp(per, level_names[level]))
			return level;
	return pmr_fail(
		rows->error, EINVAL,
		"rows cannot be per '%s': choose system, socket, die, l3, type, core, cpu or box",
		per);
}

/* Returns how many scopes the places can make at most. */
static long places_find(struct pmr_rows *rows, struct place *places, u32 per)
{
	const struct pmr_run *run = rows->run;
	long nr_scopes = 0;

	for (u32 i = 0; i < run->nr_streams; i++) {
		const struct pmuring_stream *info = &run->streams[i].info;
		struct place *place = &places[rows->nr_members];

		if (info->kind == PMURING_STREAM_MARKER)
			continue;
		place->stream = i;
		place->cpu = pmr_domain_cpu(&run->machine, info->scope, info->domain);
		if (!place->cpu)
			return pmr_fail(
				rows->error, EBADMSG,
				"the run's description is damaged: stream %u lies on no CPU", i);
		place_find(run, place, info->scope, stream_unit(run, &run->streams[i]), per);
		nr_scopes += place->level == LEVEL_BOX ? info->nr_slots : 1;
		rows->nr_members++;
	}
	qsort(places, rows->nr_members, sizeof(*places), place_compare);
	return nr_scopes;
}

/* Makes a group of the places from @first on that share its key. */
static int group_gather(struct pmr_rows *rows, const struct place *places, unsigned int first,
			struct pmr_scope *scopes)
{
	struct group *group = &rows->groups[rows->nr_groups++];
	u32 box_scopes[PMURING_MAX_BOXES] = {};

	group->members = &rows->members[first];
	group->scopes = &scopes[rows->layout.nr_scopes];
	for (unsigned int i = first; i < rows->nr_members; i++) {
		if (memcmp(places[i].key, places[first].key, sizeof(places->key)))
			break;
		rows->members[i].stream = &rows->run->streams[places[i].stream];
		rows->members[i].unit = places[i].cpu->unit;
		group->nr_members++;
	}
	if (places[first].level == LEVEL_BOX)
		name_boxes(rows->run, group, &places[first], box_scopes);
	else
		name_group(rows->run, group, &places[first]);
	for (unsigned int i = 0; i < group->nr_scopes; i++)
		group->scopes[i].index = rows->layout.nr_scopes++;
	return pmr_group_init(rows, group, box_scopes);
}

/*
 * A shortfall belongs to the rows that would have summed what is missing. A type of core that
 * counts nothing has no rows, and nobody would miss them, so it belongs to the other types'.
 */
static void shortfall_place(struct pmr_rows *rows, const struct place *places,
			    const struct pmr_shortfall *shortfall, u32 per)
{
	struct place place = { .stream = PMURING_NONE, .cpu = shortfall->cpu };
	const struct pmr_run *run = rows->run;

	place_find(run, &place, run->machine.units[shortfall->unit].scope, shortfall->unit, per);
	for (struct group *group = rows->groups; group < rows->groups + rows->nr_groups; group++) {
		if (!memcmp(places[group->members - rows->members].key, place.key,
			    sizeof(place.key))) {
			group->status = PMURING_STATUS_INCOMPLETE;
			return;
		}
	}
	for (unsigned int i = 0; place.level == LEVEL_TYPE && i < rows->nr_members; i++)
		if (places[i].level == LEVEL_TYPE)
			rows->members[i].group->status = PMURING_STATUS_INCOMPLETE;
}

int pmr_groups_build(struct pmr_rows *rows)
{
	unsigned int nr_streams = rows->run->nr_streams;
	int ret, per = per_parse(rows);
	struct pmr_scope *scopes;
	struct place *places;
	long nr_scopes;

	if (per < 0)
		return per;
	places = pmr_rows_alloc(rows, nr_streams, sizeof(*places));
	rows->members = pmr_rows_alloc(rows, nr_streams, sizeof(*rows->members));
	rows->groups = pmr_rows_alloc(rows, nr_streams, sizeof(*rows->groups));
	if (!places || !rows->members || !rows->groups)
		return pmr_no_memory(rows->error);
	nr_scopes = places_find(rows, places, per);
	if (nr_scopes < 0)
		return (int)nr_scopes;
	scopes = pmr_rows_alloc(rows, nr_scopes, sizeof(*scopes));
	if (!scopes)
		return pmr_no_memory(rows->error);
	rows->layout.scopes = scopes;

	for (unsigned int i = 0; i < rows->nr_members;) {
		ret = group_gather(rows, places, i, scopes);
		if (ret)
			return ret;
		i += rows->groups[rows->nr_groups - 1].nr_members;
	}
	for (unsigned int i = 0; i < rows->coverage.nr_shortfalls; i++)
		shortfall_place(rows, places, &rows->coverage.shortfalls[i], per);
	return 0;
}
