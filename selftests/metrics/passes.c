// SPDX-License-Identifier: GPL-2.0
// run: host
/* The split into passes. */
#include <wordexp.h>

#include "fixture.h"
#include "metrics/passes.h"

static int split(const char *events, const char *metrics, char ***passes)
{
	return pmr_passes_split(resolver, &events, !!events, &metrics, !!metrics, passes, &error);
}

TEST(passes_are_ready_commands)
{
	char **passes;

	machine_use(SKL);
	ASSERT_EQ(2, split("r1d1,r2d1,r4d1,r8d1,cpu/event=0xd1,umask=0x10,name=L2/,cycles",
			   "it's=L2/{r20d1},ipc", &passes))
	TH_LOG("%s", error.text);
	EXPECT_STREQ("-e r1d1,r2d1,cpu/event=0xd1,umask=0x10,name=L2/,cycles "
		     "-M 'it'\\''s=L2/{r20d1},ipc'",
		     passes[0]);
	EXPECT_STREQ("-e r4d1,r8d1", passes[1]);
	pmr_passes_free(passes);
	EXPECT_TRUE(refused(split(NULL, "x=r1d1+r2d1+r4d1+r8d1+r10d1", &passes),
			    "the metric 'x' does not fit even alone"));

	machine_use(SKX);
	ASSERT_EQ(2, split(NULL, "flops", &passes));
	EXPECT_STREQ("-M flops_dp", passes[0]);
	EXPECT_STREQ("-M flops_sp", passes[1]);
	pmr_passes_free(passes);

	machine_use(ZEN2);
	ASSERT_EQ(2, split(NULL, "membw,watts", &passes));
	EXPECT_STREQ("-M membw_0_3,watts", passes[0]);
	EXPECT_STREQ("-M membw_4_7", passes[1]);
	pmr_passes_free(passes);

	machine_use(ZEN4);
	run.machine.units[pmr_machine_unit(&run.machine, "cpu")].counters = 0xf;
	ASSERT_EQ(2, split(NULL, "topdown", &passes));
	EXPECT_STREQ("-M retiring,bad_speculation,frontend_bound", passes[0]);
	EXPECT_STREQ("-M backend_bound,smt_contention", passes[1]);
	pmr_passes_free(passes);
}

/* Selects a pass as a shell would hand it over. */
static int pass_select(const char *pass)
{
	const char *arguments[2] = {};
	wordexp_t words;
	int err;

	if (wordexp(pass, &words, WRDE_NOCMD))
		return -EINVAL;
	for (size_t i = 0; i + 1 < words.we_wordc; i += 2)
		arguments[!strcmp(words.we_wordv[i], "-M")] = words.we_wordv[i + 1];
	err = select_anew(arguments[0], arguments[1]);
	wordfree(&words);
	return err;
}

TEST(random_sets_split_into_passes_that_fit_and_lose_nothing)
{
	static const char *const machines[] = { SNB_EP, SKL, SPR, ADL, ZEN2, ZEN4 };

	srandom(1);
	for (unsigned int round = 0; round < 120; round++) {
		unsigned int nr_events = 1 + random() % 20, nr_metrics = 1 + random() % 6;
		char events[1024] = "cycles", metrics[1024] = "ghz", **passes;
		u64 events_seen = 0, metrics_seen = 0;

		machine_use(machines[round % ARRAY_SIZE(machines)]);
		for (unsigned int i = 0; i < nr_events; i++)
			sprintf(strchr(events, 0), ",cpu/event=%#x,umask=%u,name=e%u/",
				random() % 2 ? 0xd1 : 0xc4, i + 1, i);
		for (unsigned int i = 0; i < nr_metrics; i++)
			sprintf(strchr(metrics, 0), ",m%u=(e%lu+e%lu)/branches", i,
				random() % nr_events, random() % nr_events);
		ASSERT_GT(split(events, metrics, &passes), 0) TH_LOG("%s", error.text);
		for (char **pass = passes; *pass; pass++) {
			ASSERT_TRUE(!pass_select(*pass) && fits()) TH_LOG("%s", *pass);
			for (unsigned int i = 0; i < selection->nr_columns; i++)
				if (*selection->columns[i].name == 'e')
					events_seen |=
						BIT_ULL(atoi(selection->columns[i].name + 1));
			for (unsigned int i = 0; i < selection->nr_metrics; i++)
				if (*selection->metrics[i].name == 'm')
					metrics_seen |=
						BIT_ULL(atoi(selection->metrics[i].name + 1));
		}
		ASSERT_EQ(BIT_ULL(nr_events) - 1, events_seen);
		ASSERT_EQ(BIT_ULL(nr_metrics) - 1, metrics_seen);
		pmr_passes_free(passes);
	}
}

TEST_HARNESS_MAIN
