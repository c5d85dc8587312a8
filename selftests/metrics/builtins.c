// SPDX-License-Identifier: GPL-2.0
// run: host
/* Which built-ins each CPU has, and what they make of known counts. */
#include <math.h>

#include "api/events.h"
#include "events/decode.h"
#include "fixture.h"
#include "metrics/builtins.h"
#include "scalar.h"

/* A metric's value on one type of core, over half a second in which events count by @law. */
static double value_by(double (*law)(u64 config), const char *name, u32 unit)
{
	double values[PMURING_MAX_EVENTS] = {}, members[PMURING_MAX_EVENTS], value = NAN;

	for (unsigned int i = 0; i < selection->nr_events; i++) {
		members[selection->event_column[i]] = 1;
		if (selection->events[i].unit == unit)
			values[selection->event_column[i]] += law(selection->events[i].config);
	}
	for (unsigned int i = 0; i < selection->nr_metrics; i++) {
		const struct pmr_metric *metric = &selection->metrics[i];
		struct pmr_formula *formula;

		if (strcmp(metric->name, name) ||
		    (metric->unit != unit && metric->unit != PMURING_NONE) ||
		    pmr_formula_of_metric(&run, i, &formula, &error))
			continue;
		value = formula_value(formula, values, members, 0.5);
		pmr_formula_free(formula);
	}
	return value;
}

static unsigned int vector_bits;

/*
 * Bit n of event 0xc7's umask counts one kind of instruction: double and single precision in
 * turn, from scalar to 512 bits. Each kind runs 16^n times, so that a result's digits are weights.
 */
static double law_flops(u64 config)
{
	static const u8 from_sandy_bridge[][3] = {
		{ 0x10, 0x80, 0 }, { 0x10, 0x20, 1 }, { 0x10, 0x10, 2 },
		{ 0x10, 0x40, 3 }, { 0x11, 0x02, 4 }, { 0x11, 0x01, 5 },
	};
	u8 event = config, umask = config >> 8;
	double count = 0;

	for (unsigned int n = 0; event == 0xc7 && n < (vector_bits == 512 ? 8 : 6); n++)
		count += (umask >> n & 1) * pow(16, n);
	for (unsigned int i = 0; i < ARRAY_SIZE(from_sandy_bridge); i++)
		if (event == from_sandy_bridge[i][0] && umask == from_sandy_bridge[i][1])
			count = pow(16, from_sandy_bridge[i][2]);
	return count * 0.5e9;
}

TEST(flops_weigh_each_instruction_by_its_lanes)
{
	static const struct {
		const char *id;
		unsigned int bits;
	} machines[] = { { SNB_EP, 256 }, { SKL, 256 }, { SKX, 512 }, { "GenuineIntel-6-66", 512 },
			 { SPR, 512 },	  { ADL, 256 }, { LNL, 256 } };

	for (unsigned int i = 0; i < ARRAY_SIZE(machines); i++) {
		double dp = 0x40201, sp = 0x804010;
		u32 unit;

		machine_use(machines[i].id);
		vector_bits = machines[i].bits;
		dp += vector_bits == 512 ? 8.0 * 0x1000000 : 0;
		sp += vector_bits == 512 ? 16.0 * 0x10000000 : 0;
		unit = pmr_machine_unit(&run.machine, "cpu");
		if (unit == PMURING_NONE)
			unit = pmr_machine_unit(&run.machine, "cpu_core");
		ASSERT_EQ(0, select_anew(NULL, "flops,flops_dp,flops_sp"));
		EXPECT_TRUE(fabs(value_by(law_flops, "dp_gflops", unit) - dp) < 0.01 &&
			    fabs(value_by(law_flops, "sp_gflops", unit) - sp) < 0.01 &&
			    fabs(value_by(law_flops, "gflops", unit) - dp - sp) < 0.01)
		TH_LOG("%s", machines[i].id);
	}
}

/* What each event counts when 40% of 12000 slots retire, 10% are wasted, 20% starve, 30% stall. */
static const struct pipeline {
	const char *id, *unit;
	struct {
		u64 config;
		double count;
	} counts[7];
} pipelines[] = {
	{ SNB_EP,
	  "cpu",
	  { { 0x20003c, 3000 },
	    { 0x2002c2, 4800 },
	    { 0x20019c, 2400 },
	    { 0x20010e, 5600 },
	    { 0x120030d, 100 } } },
	{ SKL,
	  "cpu",
	  { { 0x20003c, 3000 },
	    { 0x2002c2, 4800 },
	    { 0x20019c, 2400 },
	    { 0x20010e, 5600 },
	    { 0x20010d, 100 } } },
	{ "GenuineIntel-6-6A",
	  "cpu",
	  { { 0x400, 12000 },
	    { 0x2c2, 4800 },
	    { 0x19c, 2500 },
	    { 0x100d, 100 },
	    { 0x2a4, 3500 },
	    { 0x104010d, 20 } } },
	{ SPR,
	  "cpu",
	  { { 0x400, 12000 },
	    { 0x2c2, 4800 },
	    { 0x19c, 2500 },
	    { 0x10ad, 100 },
	    { 0x2a4, 3600 } } },
	{ LNL,
	  "cpu_core",
	  { { 0x400, 12000 }, { 0x2c2, 4800 }, { 0x19c, 2400 }, { 0x2a4, 3600 } } },
	{ LNL, "cpu_atom", { { 0x2c2, 4800 }, { 0x73, 1200 }, { 0x19c, 2400 }, { 0x2a4, 3600 } } },
	{ ADL, "cpu_atom", { { 0x3c, 2400 }, { 0xc2, 4800 }, { 0x71, 2400 }, { 0x74, 3600 } } },
	{ "GenuineIntel-6-AF",
	  "cpu",
	  { { 0x72, 4800 }, { 0x73, 1200 }, { 0x71, 2400 }, { 0x74, 3600 } } },
	{ "GenuineIntel-6-86",
	  "cpu",
	  { { 0xc2, 4800 }, { 0x673, 1200 }, { 0x71, 2400 }, { 0x74, 3600 } } },
	{ "GenuineIntel-6-5C",
	  "cpu",
	  { { 0x3c, 4000 }, { 0xc2, 4800 }, { 0x9c, 2400 }, { 0x0e, 5600 }, { 0x2ca, 400 } } },
	{ "GenuineIntel-6-7A",
	  "cpu",
	  { { 0x3c, 3000 }, { 0xc2, 4800 }, { 0x9c, 2400 }, { 0x0e, 5600 }, { 0x2ca, 400 } } },
	{ ZEN4,
	  "cpu",
	  { { 0x76, 2000 },
	    { 0xc1, 4800 },
	    { 0x7aa, 6000 },
	    { 0x1000001a0, 2400 },
	    { 0x100001ea0, 3600 } } },
	{ "AuthenticAMD-26-2",
	  "cpu",
	  { { 0x76, 1500 },
	    { 0xc1, 4800 },
	    { 0x7aa, 6000 },
	    { 0x1000001a0, 2400 },
	    { 0x100001ea0, 3600 } } },
};

static const struct pipeline *pipeline;

static double law_pipeline(u64 config)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(pipeline->counts); i++)
		if ((pipeline->counts[i].config | 0x430000) == (config | 0x430000))
			return pipeline->counts[i].count;
	return NAN;
}

TEST(topdown_finds_each_share_and_fits)
{
	static const char *const names[] = { "bad_speculation", "frontend_bound", "backend_bound",
					     "retiring" };

	for (pipeline = pipelines; pipeline < pipelines + ARRAY_SIZE(pipelines); pipeline++) {
		machine_use(pipeline->id);
		ASSERT_EQ(0, select_anew(NULL, "topdown")) TH_LOG("%s", error.text);
		EXPECT_TRUE(fits()) TH_LOG("%s", pipeline->id);
		for (unsigned int i = 0; i < ARRAY_SIZE(names); i++) {
			double value = value_by(law_pipeline, names[i],
						pmr_machine_unit(&run.machine, pipeline->unit));

			EXPECT_TRUE(fabs(value - (i + 1) * 0.1) < 1e-9)
			TH_LOG("%s %s: %s is %g", pipeline->id, pipeline->unit, names[i], value);
		}
	}
}

TEST(topdown_needs_no_any_thread_without_siblings)
{
	machine_use(SKL);
	run.machine.nr_cpus = 2;
	run.machine.cpus = calloc(2, sizeof(*run.machine.cpus));
	run.machine.cpus[0].online = run.machine.cpus[1].online = 1;
	ASSERT_EQ(0, select_anew(NULL, "retiring"));
	EXPECT_EQ(0x2302c2, selection->events[0].config);
	run.machine.cpus[1].domain[PMURING_SCOPE_CORE] = 1;
	ASSERT_EQ(0, select_anew(NULL, "retiring"));
	EXPECT_EQ(0x0302c2, selection->events[0].config);
}

TEST(a_metric_does_without_a_fixed_counter_that_is_absent_or_taken)
{
	static const char *const with_slots[] = { "GenuineIntel-6-6A", SPR, ADL, LNL };

	for (unsigned int i = 0; i < ARRAY_SIZE(with_slots); i++) {
		machine_use(with_slots[i]);
		ASSERT_EQ(0, select_anew("slots:u", "topdown"));
		EXPECT_TRUE(fits()) TH_LOG("%s", with_slots[i]);
		run.machine.units[0].counters &= ~BIT_ULL(PMURING_FIXED + 3);
		ASSERT_EQ(0, select_anew(NULL, "topdown"));
		EXPECT_TRUE(fits()) TH_LOG("%s", with_slots[i]);
	}

	machine_use(SKL);
	ASSERT_EQ(0, select_anew("ref-cycles:u", "ghz,busy"));
	EXPECT_TRUE(fits());
	EXPECT_STREQ("aperf / mperf * tsc_hz / 1e9", selection->metrics[0].formula);
	ASSERT_EQ(0, select_anew("ref-cycles", "ghz"));
	EXPECT_STREQ("cycles / {ref-cycles} * tsc_hz / 1e9", selection->metrics[0].formula);
}

/* Of 1000 loads and stores, 100 miss L1 and 25 of those L2. Prefetches make 300 more requests. */
static double law_zen_caches(u64 config)
{
	u8 event = config, umask = config >> 8;

	if (event == 0x43)
		return (umask & 0x01 ? 75 : 0) + (umask & 0x02 ? 15 : 0) + (umask & 0x08 ? 10 : 0);
	if (event == 0x60 || event == 0x64)
		return event == 0x60 ? 400 : 325;
	return event == 0x40 || (event == 0x29 && umask == 0x07) ? 1000 : NAN;
}

TEST(prefetches_are_no_misses_from_zen_2_on)
{
	static const char *const zens[] = { ZEN2, "AuthenticAMD-25-1", ZEN4, "AuthenticAMD-26-2" };

	for (unsigned int i = 0; i < ARRAY_SIZE(zens); i++) {
		machine_use(zens[i]);
		ASSERT_EQ(0, select_anew(NULL, "l1,l2"));
		EXPECT_TRUE(fabs(value_by(law_zen_caches, "l1_miss_rate", 0) - 0.1) < 1e-9 &&
			    fabs(value_by(law_zen_caches, "l2_miss_rate", 0) - 0.25) < 1e-9)
		TH_LOG("%s", zens[i]);
	}
}

/* Whether a column has an event for this type of core, or one that is not a core's. */
static bool column_covers(unsigned int column, u32 unit)
{
	for (unsigned int i = 0; i < selection->nr_events; i++) {
		u32 its = selection->events[i].unit;

		if (selection->event_column[i] == column &&
		    (its == unit || !(run.machine.units[its].flags & PMURING_UNIT_CORE_PMU)))
			return true;
	}
	return false;
}

static bool inputs_cover(unsigned int metric, u32 unit)
{
	const unsigned int *inputs;
	struct pmr_formula *formula;
	bool covered = true;

	if (pmr_formula_of_metric(&run, metric, &formula, &error))
		return false;
	for (unsigned int n = pmr_formula_inputs(formula, &inputs); n--;)
		covered &= column_covers(inputs[n], unit);
	pmr_formula_free(formula);
	return covered;
}

/* Rows rely on this to tell which types of core a metric leaves out. */
TEST(a_metric_names_its_type_of_core_unless_it_covers_all)
{
	static const char *const hybrids[] = { ADL,
					       "GenuineIntel-6-AA",
					       LNL,
					       "GenuineIntel-6-C5",
					       "GenuineIntel-6-CC",
					       "GenuineIntel-18-1" };
	unsigned int typed = 0;

	for (unsigned int i = 0; i < ARRAY_SIZE(hybrids); i++) {
		machine_use(hybrids[i]);
		pmr_selection_free(selection);
		for (const struct pmr_builtin *builtin = pmr_builtins; builtin->name; builtin++)
			pmr_metrics_add(resolver, selection, builtin->name, &error);
		for (unsigned int m = 0; m < selection->nr_metrics; m++) {
			u32 own = selection->metrics[m].unit;

			typed += own != PMURING_NONE;
			for (u32 unit = 0; run.machine.units[unit].flags & PMURING_UNIT_CORE_PMU;
			     unit++)
				EXPECT_TRUE(inputs_cover(m, own == PMURING_NONE ? unit : own))
			TH_LOG("%s %s", hybrids[i], selection->metrics[m].name);
		}
	}
	EXPECT_LT(80, typed);
}

struct groups {
	char text[1024];
	const char *last;
};

/* Lists the groups that are there, with a star after one that takes several runs. */
static int note_group(void *context, const struct pmuring_metric_info *info)
{
	struct groups *groups = context;

	if (!info->formula || (groups->last && !strcmp(groups->last, info->group)))
		return 0;
	sprintf(strchr(groups->text, 0), " %s%s", info->group, info->fits ? "" : "*");
	groups->last = info->group;
	return 0;
}

#define BASIC " ipc ghz busy kernel branch"
#define MISSES BASIC " l1 l2 llc"
#define CACHES MISSES " l2bw l3bw"
#define PRECISIONS " flops_dp flops_sp topdown"
#define CLIENT " membw watts uncore_ghz"
#define XEON CLIENT " freq_trans"

TEST(each_family_has_its_metrics_with_no_list)
{
	static const char *const machines[][2] = {
		{ "GenuineIntel-6-1A", CACHES },
		{ SNB_EP, CACHES " flops*" PRECISIONS XEON },
		{ "GenuineIntel-6-3F", CACHES " topdown" XEON },
		{ "GenuineIntel-6-4F", CACHES " flops" PRECISIONS XEON },
		{ SKL, CACHES " flops" PRECISIONS CLIENT },
		{ SKX, CACHES " flops*" PRECISIONS XEON },
		{ "GenuineIntel-6-66", CACHES " flops*" PRECISIONS " watts" },
		{ "GenuineIntel-6-6A", CACHES " flops" PRECISIONS XEON },
		{ SPR, CACHES " flops" PRECISIONS XEON },
		{ ADL, CACHES " flops" PRECISIONS CLIENT },
		{ LNL, CACHES " flops" PRECISIONS " watts" },
		{ "GenuineIntel-6-37", MISSES " watts" },
		{ "GenuineIntel-6-5C", MISSES " topdown watts" },
		{ "GenuineIntel-6-AF", MISSES " flops" PRECISIONS XEON },
		{ "GenuineIntel-6-FE", BASIC " llc" },
		{ "GenuineIntel-19-1", BASIC " llc" },
		{ ZEN2, CACHES " flops membw* membw_0_3 membw_4_7 watts" },
		{ "AuthenticAMD-25-21", CACHES " flops membw watts" },
		{ ZEN4, CACHES " flops topdown membw watts" },
		{ "AuthenticAMD-26-2", CACHES " flops topdown membw watts" },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(machines); i++) {
		struct pmuring_catalog *catalog;
		struct groups groups = {};

		ASSERT_EQ(0, pmuring_catalog_open(&catalog, machines[i][0], NULL));
		EXPECT_EQ(0, pmuring_list_metrics(catalog, NULL, note_group, &groups));
		EXPECT_FALSE(catalog->resolver->sets[0].searched);
		pmuring_catalog_close(catalog);
		EXPECT_STREQ(machines[i][1], groups.text) TH_LOG("%s", machines[i][0]);
	}
}

TEST(only_an_unknown_model_borrows_recipes)
{
	static const char *const machines[] = { "GenuineIntel-6-FE", SNB_EP };

	for (unsigned int i = 0; i < ARRAY_SIZE(machines); i++) {
		machine_use(machines[i]);
		pmr_resolver_free(resolver);
		ASSERT_EQ(0, pmr_resolver_new(&resolver, &run.machine, SPR, NULL, &error));
		ASSERT_EQ(0, select_anew(NULL, "l3bw"));
		EXPECT_EQ(i ? 0x307f1 : 0x31f25, selection->events->config);
	}
}

TEST_HARNESS_MAIN
