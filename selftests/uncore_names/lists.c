// SPDX-License-Identifier: GPL-2.0
/*
 * Every uncore event of Intel's lists encodes as its fields say, or is refused with a
 * reason. Where libpfm4 or perf's lists know the same name, they give the same event.
 *
 * run: host --no-sanitizers
 * run-all: host
 */
#include <glob.h>
#include <json-c/json.h>
#include <strings.h>
#include <sys/stat.h>

#include "events/lookup.h"
#include "kselftest_harness.h"
#include "names.h"

static const struct list {
	const char *folder;
	const char *model;
	unsigned int fc_shift; /* of an IIO's FCMask */
} lists[] = {
	{ "JKT", "GenuineIntel-6-2D" },	      { "IVT", "GenuineIntel-6-3E" },
	{ "HSX", "GenuineIntel-6-3F" },	      { "BDX", "GenuineIntel-6-4F" },
	{ "BDW-DE", "GenuineIntel-6-56" },    { "SKX", "GenuineIntel-6-55-4", 44 },
	{ "CLX", "GenuineIntel-6-55-7", 44 }, { "ICX", "GenuineIntel-6-6A", 48 },
	{ "SPR", "GenuineIntel-6-8F", 48 },   { "EMR", "GenuineIntel-6-CF", 48 },
	{ "GNR", "GenuineIntel-6-AD", 48 },   { "SRF", "GenuineIntel-6-AF", 48 },
	{ "GRR", "GenuineIntel-6-B6", 48 },   { "CWF", "GenuineIntel-6-DD", 48 },
	{ "SNB", "GenuineIntel-6-2A" },	      { "IVB", "GenuineIntel-6-3A" },
	{ "HSW", "GenuineIntel-6-3C" },	      { "BDW", "GenuineIntel-6-3D" },
	{ "SKL", "GenuineIntel-6-5E" },	      { "ICL", "GenuineIntel-6-7E" },
	{ "TGL", "GenuineIntel-6-8C" },	      { "RKL", "GenuineIntel-6-A7" },
	{ "ADL", "GenuineIntel-6-97" },
};

struct walk {
	const struct list *list;
	struct names names;
	unsigned int encoded, refused, wrong;
};

static const char *text(json_object *entry, const char *key)
{
	return json_object_get_string(json_object_object_get(entry, key)) ?: "";
}

static u64 number(json_object *entry, const char *key)
{
	return strtoull(text(entry, key), NULL, 0);
}

static bool is_programmable(json_object *entry)
{
	return strcasecmp(text(entry, "Counter"), "fixed") &&
	       strcmp(text(entry, "CounterType"), "FREERUN");
}

static u64 listed_select(const struct list *list, json_object *entry)
{
	return number(entry, "EventCode") | number(entry, "UMask") << 8 |
	       number(entry, "EdgeDetect") << 18 | number(entry, "ExtSel") << 21 | 1 << 22 |
	       number(entry, "Invert") << 23 | number(entry, "CounterMask") << 24 |
	       number(entry, "UMaskExt") << 32 | number(entry, "PortMask") << 36 |
	       number(entry, "FCMask") << list->fc_shift;
}

static void report(struct walk *walk, json_object *entry, const char *what)
{
	if (walk->wrong++ < 20)
		printf("# %s %s: %s\n", walk->list->folder, text(entry, "EventName"), what);
}

/* The module's own constraints must be as narrow as the list's, since raw events rely on them. */
static bool constraint_holds(const struct names *names, json_object *entry)
{
	struct pmuring_event raw = names->selection.events[0];
	struct pmr_offer offer = names_offer(names, 0);
	u64 listed = 0;

	for (const char *c = text(entry, "Counter"); *c; c++)
		listed |= *c >= '0' && *c <= '9' ? BIT_ULL(*c - '0') : 0;
	raw.counters = 0;
	/* Ice Lake's only ARB counter is 1 to Intel and 0 here. Rocket Lake's list copies that. */
	return !(pmr_event_counters(&offer, &raw) & ~listed) ||
	       (!strcmp(offer.rules->name, "arb") && listed == 0x2);
}

static bool unit_is_supported(const struct names *names, json_object *entry)
{
	struct pmuring_event event = {};
	struct pmr_error error;

	return !pmr_uncore_pmu(&names->machine, text(entry, "Unit"), &event, &error);
}

static bool refusal_is_due(struct walk *walk, json_object *entry)
{
	const char *reason = walk->names.error.text, *filter = text(entry, "Filter");

	if (strstr(reason, "filter"))
		return (*filter && strcmp(filter, "na") && strcmp(filter, "null")) ||
		       strstr(text(entry, "EventName"), "_TOR_") ||
		       strstr(text(entry, "EventName"), "_LOOKUP");
	if (strstr(reason, "no such counter"))
		return strstr(text(entry, "EventName"), "BANDWIDTH_OUT");
	return strstr(reason, "not supported") && !unit_is_supported(&walk->names, entry);
}

static void check_own(struct walk *walk, json_object *entry)
{
	struct names *names = &walk->names;

	if (names_resolve(names, text(entry, "EventName"))) {
		walk->refused++;
		if (!refusal_is_due(walk, entry))
			report(walk, entry, names->error.text);
		return;
	}
	walk->encoded++;
	if (!is_programmable(entry))
		return;
	if (names_select(names, 0) != listed_select(walk->list, entry) ||
	    names->selection.events[0].config1 != number(entry, "FILTER_VALUE") << 32)
		report(walk, entry, "wrong encoding");
	else if (!constraint_holds(names, entry))
		report(walk, entry, "a raw event could take a counter that the list forbids");
}

/* Unlike a failed resolve, this does not search for similar names. */
static bool is_known(struct names *names, const char *name)
{
	struct pmr_resolved resolved;

	return !pmr_lookup_find(&PMR_LOOKUP(names->resolver, name, &resolved, &names->error), name);
}

/* A unit's clock may be counted by its fixed counter or by an event. */
static void check_other(struct walk *walk, json_object *entry)
{
	struct names *names = &walk->names;
	const char *name = text(entry, "EventName");

	if (!is_programmable(entry) || number(entry, "Deprecated") ||
	    !unit_is_supported(names, entry) || !is_known(names, name) ||
	    names_resolve(names, name))
		return;
	walk->encoded++;
	if (names_select(names, 0) != listed_select(walk->list, entry) &&
	    !(names_select(names, 0) == 0x4000ff && strstr(name, "CLOCKTICKS")))
		report(walk, entry, "another event");
}

static void walk_list(struct walk *walk, void (*check)(struct walk *, json_object *))
{
	char pattern[4200];
	glob_t files;

	snprintf(pattern, sizeof(pattern), "%s/%s/events/*uncore*.json", perfmon_dir(),
		 walk->list->folder);
	if (glob(pattern, 0, NULL, &files))
		return;
	for (size_t f = 0; f < files.gl_pathc; f++) {
		json_object *root = json_object_from_file(files.gl_pathv[f]);
		json_object *entries = json_object_object_get(root, "Events");

		for (size_t i = 0; i < json_object_array_length(entries); i++)
			check(walk, json_object_array_get_idx(entries, i));
		json_object_put(root);
	}
	globfree(&files);
}

/* Walks the first @nr lists, resolving each name from @dir. */
static struct walk walk_all(size_t nr, const char *dir, void (*check)(struct walk *, json_object *))
{
	struct walk walk = {};

	for (walk.list = lists; walk.list < lists + nr; walk.list++) {
		if (names_open(&walk.names, walk.list->model, dir))
			walk.wrong++;
		else
			walk_list(&walk, check);
		names_close(&walk.names);
	}
	printf("# %u encoded, %u refused, %u wrong\n", walk.encoded, walk.refused, walk.wrong);
	return walk;
}

TEST(every_event_encodes_or_is_refused_with_a_reason)
{
	struct walk walk;

	if (!perfmon_dir())
		SKIP(return, "no checkout of intel/perfmon");
	walk = walk_all(ARRAY_SIZE(lists), perfmon_dir(), check_own);
	EXPECT_EQ(0, walk.wrong);
	EXPECT_LT(10000, walk.encoded);
}

TEST(libpfm4_never_gives_another_event)
{
	struct walk walk;

	if (!perfmon_dir())
		SKIP(return, "no checkout of intel/perfmon");
	/* It knows the Xeons up to Cascade Lake. */
	walk = walk_all(7, NULL, check_other);
	EXPECT_EQ(0, walk.wrong);
	EXPECT_LT(1000, walk.encoded);
}

/* Opens a folder in perf's layout that holds @entries for one model. */
static int perf_list_open(struct names *names, const char *model, const char *entries)
{
	FILE *map, *list;

	mkdir("perf", 0700);
	mkdir("perf/cpu", 0700);
	map = fopen("perf/mapfile.csv", "w");
	list = fopen("perf/cpu/uncore.json", "w");
	if (!map || !list)
		abort();
	fprintf(map, "Family-model,Version,Filename,EventType\n%s,v1,cpu,core\n", model);
	for (const char *c = entries; *c; c++)
		fputc(*c == '\'' ? '"' : *c, list);
	return fclose(map) | fclose(list) | names_open(names, model, "perf");
}

TEST(perfs_lists_get_their_select_bit_back)
{
	static const char entries[] =
		"[{'EventName':'UNC_P_CORE0_TRANSITION_CYCLES','EventCode':'0x3','Unit':'PCU'},"
		"{'EventName':'UNC_P_VOLT','EventCode':'0x3','Unit':'PCU'},"
		"{'EventName':'UNC_P_C3','EventCode':'0x80','Filter':'occ_sel=2','Unit':'PCU'}]";
	struct names names;

	ASSERT_EQ(0, perf_list_open(&names, "GenuineIntel-6-2D", entries));
	ASSERT_EQ(0, names_resolve(&names, "UNC_P_CORE0_TRANSITION_CYCLES,UNC_P_VOLT,UNC_P_C3"));
	EXPECT_EQ(0x600003, names_select(&names, 0));
	EXPECT_EQ(0x400003, names_select(&names, 1));
	EXPECT_EQ(0x408080, names_select(&names, 2));
	names_close(&names);
}

TEST(perfs_long_umasks_are_unfolded_or_missed)
{
	static const char entries[] =
		"[{'EventName':'UNC_A.B','EventCode':'0x35','UMask':'0xc816fe01','Unit':'CHA'},"
		"{'EventName':'UNC_A.LOST','EventCode':'0x35','Unit':'CHA'}]";
	struct names names;

	ASSERT_EQ(0, perf_list_open(&names, "GenuineIntel-6-8F", entries));
	ASSERT_EQ(0, names_resolve(&names, "UNC_A.B"));
	EXPECT_EQ(0x00c816fe00400135, names_select(&names, 0));
	EXPECT_GT(0, names_resolve(&names, "UNC_A.LOST"));
	EXPECT_NE(NULL, strstr(names.error.text, "intel/perfmon"));
	names_close(&names);
}

TEST(amds_fields_from_perfs_lists)
{
	static const char entries[] =
		"[{'EventName':'umc.rd','EventCode':'0x0a','RdWrMask':'0x1','Unit':'UMCPMC'},"
		"{'EventName':'df.cs4','EventCode':'0x11f','UMask':'0x7fe','Unit':'DFPMC'},"
		"{'EventName':'l3.lat','EventCode':'0xac','UMask':'0x3f','EnAllCores':'0x1',"
		"'EnAllSlices':'0x1','SliceId':'0x3','ThreadMask':'0x3','Unit':'L3PMC'}]";
	struct names names;

	ASSERT_EQ(0, perf_list_open(&names, "AuthenticAMD-25-11", entries));
	ASSERT_EQ(0, names_resolve(&names, "umc.rd,df.cs4,l3.lat"));
	EXPECT_EQ(0x8000010a, names_select(&names, 0));
	EXPECT_EQ(0x10740fe1f, names_select(&names, 1));
	EXPECT_EQ(0x0303c00000403fac, names_select(&names, 2));
	names_close(&names);
}

TEST(a_whole_tree_of_perfs_lists_never_gives_another_event)
{
	const char *dir = getenv("PERF_PMU_EVENTS");

	if (!perfmon_dir() || !dir)
		SKIP(return, "needs intel/perfmon, and PERF_PMU_EVENTS set to perf's pmu-events");
	EXPECT_EQ(0, walk_all(ARRAY_SIZE(lists), dir, check_other).wrong);
}

TEST_HARNESS_MAIN
