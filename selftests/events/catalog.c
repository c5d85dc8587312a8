// SPDX-License-Identifier: GPL-2.0
/*
 * The catalog, used as an outside program would: through libpmuring.h alone.
 *
 * run: host
 */
#include <libpmuring.h>

#include "kselftest_harness.h"

#define SKYLAKE "GenuineIntel-6-5E"
#define SKYLAKE_SP "GenuineIntel-6-55-4"
#define ALDER_LAKE "GenuineIntel-6-97"
#define ZEN2 "AuthenticAMD-23-31"

static struct pmuring_catalog *catalog;
/* The callbacks write what they are given here, since it lasts only for their call. */
static char seen[1 << 16];

#define see(...) snprintf(seen + strlen(seen), sizeof(seen) - strlen(seen), __VA_ARGS__)
#define HEX(value) ((unsigned long long)(value))

static void file_write(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	if (!file || fputs(text, file) < 0 || fclose(file))
		abort();
}

static void notice_see(void *context, const char *text)
{
	see("[%s: %s]", (const char *)context, text);
}

/* The test's own folder has a list for Skylake alone, and keeps the installed lists out. */
static int open_model(const char *model, const char *borrowed)
{
	const struct pmuring_options options = {
		.cpu_model = borrowed, .events_dir = ".", .notice = notice_see, .context = "note"
	};

	file_write("mapfile.csv",
		   "Family-model,Version,Filename,EventType\n" SKYLAKE ",V1,/a.json,core\n");
	file_write(
		"a.json",
		"[{\"EventName\": \"OLD.LOADS\", \"EventCode\": \"0xd0\", \"UMask\": \"0x81\","
		"  \"Deprecated\": \"1\", \"Errata\": \"SKL1\", \"BriefDescription\": \"Zebras\"},"
		" {\"EventName\": \"OLD.PRECISE\", \"EventCode\": \"0xcd\", \"PEBS\": \"2\"}]");
	pmuring_catalog_close(catalog);
	*seen = '\0';
	return pmuring_catalog_open(&catalog, model, &options);
}

static int event_see(void *context, const struct pmuring_event_info *event)
{
	see("%s on %s%s%s;", event->name, event->unit, event->deprecated ? " deprecated" : "",
	    event->refusal ? " refused" : "");
	return context ? *(int *)context : 0;
}

static int metric_see(void *context, const struct pmuring_metric_info *metric)
{
	see("%s/%s on %s fits %u: %s;", metric->group, metric->name, metric->unit ?: "all",
	    metric->fits, metric->formula ?: "none");
	return context ? *(int *)context : 0;
}

static int registers_see(void *context, const struct pmuring_explanation *event)
{
	see("%s:%s", event->event, event->refusal ? " refused" : "");
	for (unsigned int i = 0; i < event->nr_parts; i++) {
		const struct pmuring_encoding *part = event->parts[i];

		see(" %s counters %llx", part->unit, HEX(part->counters));
		for (unsigned int j = 0; j < part->nr_selects; j++)
			see(" select %llx/%x", HEX(part->selects[j]), part->msrs[j]);
		see(" %llx,%llx,%llx,%llx", HEX(part->msr_value), HEX(part->fixed_control),
		    HEX(part->merge_select), HEX(part->filters));
	}
	see(";");
	return context ? *(int *)context : 0;
}

static int words_see(void *context, const struct pmuring_explanation *event)
{
	const struct pmuring_encoding *part = event->parts[0];

	see("%s|%s|%s|%s|%u|", part->name ?: "-", part->fields, part->source, part->errata ?: "-",
	    part->deprecated);
	for (unsigned int i = 0; i < part->nr_names; i++)
		see("%s ", part->names[i]);
	see("%s;", part->qualifiers ?: "-");
	return 0;
}

TEST(a_catalog_says_where_its_names_come_from)
{
	const struct pmuring_catalog_info *info;

	ASSERT_EQ(0, open_model(SKYLAKE, NULL));
	ASSERT_EQ(0, pmuring_catalog_describe(catalog, &info));
	EXPECT_STREQ(SKYLAKE "-0", info->model);
	EXPECT_STREQ(".", info->lists);
	EXPECT_TRUE(!info->advice && !info->borrowed_from);
	EXPECT_EQ(24000000, info->xclk_hz);

	ASSERT_EQ(0, open_model("GenuineIntel-6-F0", SKYLAKE_SP));
	ASSERT_EQ(0, pmuring_catalog_describe(catalog, &info));
	ASSERT_EQ(0, pmuring_catalog_describe(catalog, &info));
	EXPECT_STREQ(SKYLAKE_SP, info->borrowed_from);
	EXPECT_EQ(NULL, info->lists);
	EXPECT_STREQ(". has no list for " SKYLAKE_SP
		     ": update it, or borrow a model's names with --cpu-model",
		     info->advice);
}

TEST(a_failed_open_keeps_its_message)
{
	const struct pmuring_catalog_info *info;

	EXPECT_EQ(-EINVAL, open_model("Pentium", NULL));
	EXPECT_EQ(-EBADF, pmuring_catalog_describe(catalog, &info));
	EXPECT_EQ(-EBADF, pmuring_list_events(catalog, NULL, event_see, NULL));
	EXPECT_EQ(-EBADF, pmuring_list_metrics(catalog, NULL, metric_see, NULL));
	EXPECT_EQ(-EBADF, pmuring_explain(catalog, "cycles", registers_see, NULL));
	EXPECT_NE(NULL, strstr(pmuring_catalog_error(catalog), "'Pentium' is no CPU model"));
	EXPECT_STREQ("", seen);
}

TEST(events_are_found_by_name_description_or_unit)
{
	ASSERT_EQ(0, open_model(SKYLAKE, NULL));
	EXPECT_EQ(0, pmuring_list_events(catalog, "old.*", event_see, NULL));
	EXPECT_STREQ("OLD.LOADS on cpu deprecated;OLD.PRECISE on cpu refused;", seen);
	*seen = '\0';
	EXPECT_EQ(0, pmuring_list_events(catalog, "zebra", event_see, NULL));
	EXPECT_STREQ("OLD.LOADS on cpu deprecated;", seen);
	*seen = '\0';
	EXPECT_EQ(0, pmuring_list_events(catalog, "cstate_pkg", event_see, NULL));
	EXPECT_NE(NULL, strstr(seen, "cstate_pkg/c6-residency/ on cstate_pkg;"));
}

TEST(metrics_have_their_formula_on_each_type_of_core)
{
	ASSERT_EQ(0, open_model(ALDER_LAKE, NULL));
	EXPECT_EQ(0, pmuring_list_metrics(catalog, "ip[c]", metric_see, NULL));
	EXPECT_EQ(0, pmuring_list_metrics(catalog, "freq_trans", metric_see, NULL));
	EXPECT_STREQ("ipc/ipc on all fits 1: instructions / cycles;"
		     "freq_trans/freq_trans_share on all fits 0: none;",
		     seen);
	EXPECT_EQ(0, pmuring_list_metrics(catalog, "retiring", metric_see, NULL));
	EXPECT_NE(NULL, strstr(seen, "topdown/retiring on cpu_core fits 1: UOPS_RETIRED.SLOTS"));
	EXPECT_NE(NULL, strstr(seen, "topdown/retiring on cpu_atom fits 1: TOPDOWN_RETIRING"));
}

TEST(an_explanation_has_the_registers)
{
	static const char *const cases[][3] = {
		{ SKYLAKE, "cycles:k", "cpu counters 20000000f select 42003c/0 0,10,0,0" },
		{ SKYLAKE, "LLC-loads",
		  "cpu counters f select 4301b7/1a6 select 4301bb/1a7 10001,0,0,0" },
		{ SKYLAKE, "energy-pkg", "power counters 0 0,0,0,0" },
		{ SKYLAKE, "cpu/nonsense=1/", "refused" },
		{ ALDER_LAKE, "branches",
		  "cpu_core counters ff select 4300c4/0 0,0,0,0 cpu_atom counters 3f select 4300c4/0 0,0,0,0" },
		{ ZEN2, "rff03", "cpu counters 15 select 43ff03/0 0,0,f004000ff,0" },
		{ SKYLAKE_SP, "cha/event=0x34,umask=3,filter_state=1/",
		  "cha counters f select 400334/0 0,0,0,20000" },
	};
	char wanted[256];

	for (unsigned int i = 0; i < sizeof(cases) / sizeof(*cases); i++) {
		ASSERT_EQ(0, open_model(cases[i][0], NULL));
		EXPECT_EQ(0, pmuring_explain(catalog, cases[i][1], registers_see, NULL));
		snprintf(wanted, sizeof(wanted), "%s: %s;", cases[i][1], cases[i][2]);
		EXPECT_STREQ(wanted, seen);
	}
}

TEST(an_explanation_has_the_source_and_the_names)
{
	ASSERT_EQ(0, open_model(SKYLAKE, NULL));
	EXPECT_EQ(0, pmuring_explain(catalog, "old.loads:u,r14081d0", words_see, NULL));
	EXPECT_STREQ("OLD.LOADS|cpu/event=0xd0,umask=0x81/u|./a.json|SKL1|1|-;"
		     "-|cpu/event=0xd0,umask=0x81,cmask=0x1/|raw|-|0|"
		     "L1-dcache-loads dTLB-loads OLD.LOADS cmask=1;",
		     seen);
}

TEST(a_refused_event_stops_nothing_but_a_bad_list_does)
{
	ASSERT_EQ(0, open_model(SKYLAKE, NULL));
	EXPECT_EQ(0, pmuring_explain(catalog, "OLD.PRECISE,tsc", registers_see, NULL));
	EXPECT_STREQ("OLD.PRECISE: refused;tsc: msr counters 0 0,0,0,0;", seen);
	EXPECT_EQ(-EINVAL, pmuring_explain(catalog, "{cycles", registers_see, NULL));
	EXPECT_STREQ("a group of events has no closing brace", pmuring_catalog_error(catalog));
	EXPECT_EQ(-EINVAL, pmuring_explain(catalog, NULL, registers_see, NULL));
}

TEST(notices_reach_the_caller)
{
	ASSERT_EQ(0, open_model("GenuineIntel-6-F0", SKYLAKE));
	EXPECT_EQ(0, pmuring_explain(catalog, "OLD.LOADS", words_see, NULL));
	EXPECT_NE(NULL,
		  strstr(seen, "[note: event names on this GenuineIntel-6-F0-0 are borrowed"));
}

TEST(a_callback_can_end_the_listing)
{
	int stop = 7;

	ASSERT_EQ(0, open_model(SKYLAKE, NULL));
	EXPECT_EQ(7, pmuring_list_events(catalog, NULL, event_see, &stop));
	EXPECT_EQ(7, pmuring_list_metrics(catalog, NULL, metric_see, &stop));
	EXPECT_EQ(7, pmuring_explain(catalog, "tsc,aperf", registers_see, &stop));
	EXPECT_STREQ("cycles on cpu;ipc/ipc on all fits 1: instructions / cycles;"
		     "tsc: msr counters 0 0,0,0,0;",
		     seen);
}

TEST_HARNESS_MAIN
