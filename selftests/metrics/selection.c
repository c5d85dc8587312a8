// SPDX-License-Identifier: GPL-2.0
// run: host
/* What -M adds to a selection. */
#include "fixture.h"

/* The columns, hidden ones in brackets, and then each metric. */
static const char *selected(void)
{
	static char text[8192];
	FILE *out = fmemopen(text, sizeof(text), "w");

	for (unsigned int i = 0; i < selection->nr_columns; i++)
		fprintf(out, selection->columns[i].hidden ? "[%s] " : "%s ",
			selection->columns[i].name);
	for (const struct pmr_metric *m = selection->metrics;
	     m < selection->metrics + selection->nr_metrics; m++)
		fprintf(out, "| %s%s%s=%s ", m->name, m->unit == PMURING_NONE ? "" : "@",
			m->unit == PMURING_NONE ? "" : run.machine.units[m->unit].name, m->formula);
	fputc('.', out);
	fclose(out);
	return text;
}

#define EXPECT_SELECTS(events, metrics, expected)                                    \
	do {                                                                         \
		EXPECT_EQ(0, select_anew(events, metrics)) TH_LOG("%s", error.text); \
		EXPECT_STREQ(expected, selected());                                  \
	} while (0)

TEST(equal_events_are_reused)
{
	machine_use(SKL);
	EXPECT_SELECTS(NULL, " IPC, ipc,", "[instructions] [cycles] | ipc=instructions / cycles .");
	EXPECT_SELECTS("0x0043003c,INST_RETIRED.ANY_P", "ipc",
		       "0x0043003c INST_RETIRED.ANY_P | ipc=INST_RETIRED.ANY_P / {0x0043003c} .");
	EXPECT_SELECTS("cycles", "a={r3c}/dt,b = max(CYCLES,{cpu/event=0x3c,umask=0/})",
		       "cycles | a=cycles/dt | b=max(cycles,cycles) .");
	EXPECT_SELECTS("cpu/event=0xc4,name=read/", "x=read-cycles",
		       "read [cycles] | x=read-cycles .");
	EXPECT_SELECTS("cycles:u", "kernel",
		       "cycles:u [cycles:k] [cycles] | kernel_share={cycles:k} / cycles .");
}

TEST(a_label_does_not_stand_in_for_an_event)
{
	machine_use(SKL);
	EXPECT_SELECTS(
		"cpu/event=0xc4,name=cycles/", "ipc,mine=cycles",
		"cycles [instructions] [cycles#2] | ipc=instructions / {cycles#2} | mine=cycles .");
}

TEST(refusals_add_nothing)
{
	static const char *const refusals[][2] = {
		{ "ipc,icp", "one of ipc ghz" },
		{ "instructions/cycles", "NAME=FORMULA" },
		{ "=cycles", "needs a name" },
		{ "x=ref-cycles/cycles", "in braces" },
		{ "x=cycles/ref-cycles", "in braces" },
		{ "x=branch-misses/branches", "in braces" },
		{ "x=read/dt", "write r0ead" },
		{ "x=cycles/time", "did you mean dt," },
		{ "x=cycles/duration_time", "did you mean dt," },
		{ "x=cycles/dt_ns", "did you mean dt," },
		{ "x={cycles:D}", "perf's :D" },
		{ "x=1/dt", "uses no event" },
		{ "x=branches/nonesuch", "nonesuch" },
		{ "x=branches,x=cycles", "already named 'x'" },
		{ "ipc=branches,ipc", "already named 'ipc'" },
		{ "tick=branches", "already named 'tick'" },
		{ "cycles=branches", "already named 'cycles'" },
		{ "a\nb=cycles", "control characters" },
		{ "smt_contention", "lacks the counters" },
		{ " , ", "no metric is given" },
	};

	machine_use(SKL);
	for (unsigned int i = 0; i < ARRAY_SIZE(refusals); i++) {
		EXPECT_TRUE(refused(select_anew("cycles", refusals[i][0]), refusals[i][1]));
		EXPECT_STREQ("cycles .", selected());
	}
}

TEST(hybrids_get_a_formula_for_each_type_that_needs_one)
{
	machine_use(ADL);
	EXPECT_SELECTS(NULL, "ipc", "[instructions] [cycles] | ipc=instructions / cycles .");
	EXPECT_EQ(4, selection->nr_events);
	EXPECT_SELECTS(
		NULL, "l2bw",
		"[L1D.REPLACEMENT] | l2_read_GBps@cpu_core=64 * L1D.REPLACEMENT / dt / 1e9 .");
	EXPECT_EQ(0, select_anew(NULL, "retiring"));
	EXPECT_TRUE(!!strstr(selected(), "retiring@cpu_core=UOPS_RETIRED.SLOTS / TOPDOWN.SLOTS"));
	EXPECT_TRUE(
		!!strstr(selected(), "retiring@cpu_atom=TOPDOWN_RETIRING.ALL_P / (5 * cycles)"));
}

static const char *defaults_with(u64 counters, u64 sources)
{
	machine_use(SKL);
	run.machine.units[pmr_machine_unit(&run.machine, "cpu")].counters = counters;
	run.machine.units[pmr_machine_unit(&run.machine, "msr")].counters = sources;
	return pmr_metrics_add_default(resolver, selection, &error) ? error.text : selected();
}

TEST(defaults_are_trimmed)
{
	EXPECT_STREQ("cycles instructions [ref-cycles] | ipc=instructions / cycles "
		     "| ghz=cycles / {ref-cycles} * tsc_hz / 1e9 "
		     "| busy={ref-cycles} / n({ref-cycles}) / (tsc_hz * dt) .",
		     defaults_with(0x70000000f, 0xf));
	EXPECT_STREQ("cycles instructions [aperf] [mperf] | ipc=instructions / cycles "
		     "| ghz=aperf / mperf * tsc_hz / 1e9 | busy=mperf / n(mperf) / (tsc_hz * dt) .",
		     defaults_with(0x10000000f, 0xf));
	EXPECT_STREQ("instructions .", defaults_with(0x100000000, 1));
	EXPECT_STREQ("cycles .", defaults_with(1, 1));
	EXPECT_TRUE(!!strstr(defaults_with(0, 1), "no core counters"));
}

TEST(a_capture_offers_only_its_columns)
{
	machine_use(SKL);
	ASSERT_EQ(0, select_anew("cpu/event=0xc4,name=B/,r00c5,aperf,mperf", "ipc"));
	EXPECT_EQ(0, pmr_metrics_add_recorded(&run, "ipc,branch,ghz,x=b/Cycles/branches", &error));
	EXPECT_TRUE(
		refused(pmr_metrics_add_recorded(&run, "kernel", &error), "record with -M kernel"));
	EXPECT_TRUE(refused(pmr_metrics_add_recorded(&run, "y={cycles:u}", &error),
			    "does not have 'cycles:u'; it has B, r00c5, aperf"));
	EXPECT_STREQ("B r00c5 aperf mperf [instructions] [cycles] | ipc=instructions / cycles "
		     "| branch_miss_rate=r00c5 / B | ghz=aperf / mperf * tsc_hz / 1e9 "
		     "| x=B/cycles/B .",
		     selected());
}

TEST_HARNESS_MAIN
