// SPDX-License-Identifier: GPL-2.0
/*
 * Scopes, rates, metrics, energy and the summary, on records whose answers are known.
 *
 * run: host
 */
#include "kselftest_harness.h"
#include "synth.h"

#define SAMPLE PMURING_RECORD_SAMPLE
#define BASELINE PMURING_RECORD_BASELINE
#define STOP PMURING_RECORD_STOP
#define OPEN(synth, ...) ASSERT_EQ(0, synth_open(synth, (struct pmr_rows_config){ __VA_ARGS__ }))
#define NEAR(value, want) (fabs((value) / (want)-1) < 1e-9)

static const struct pmuring_row *next(struct synth *synth)
{
	const struct pmuring_row *row;

	return rows_next(synth->rows, &row) == 1 ? row : NULL;
}

static double metric_total(struct synth *synth, unsigned int metric)
{
	return pmr_rows_summary(synth->rows)
		->totals[pmr_rows_layout(synth->rows)->nr_counts + metric]
		->value;
}

/* The rows of the first tick, as "scope@socket=count,count ...". */
static const char *first_tick(struct synth *synth)
{
	static char text[4096];
	FILE *stream = fmemopen(text, sizeof(text), "w");
	const struct pmuring_row *row;

	while ((row = next(synth)) && row->tick == 1) {
		fprintf(stream, "%s@%d", row->scope, (int)row->socket);
		for (unsigned int i = 0; i < pmr_rows_layout(synth->rows)->nr_counts; i++) {
			fputc(i ? ',' : '=', stream);
			if (row->counts[i] != PMURING_EMPTY)
				fprintf(stream, "%lu", row->counts[i]);
		}
		fputc(' ', stream);
	}
	fclose(stream);
	return text;
}

/* CPUs 0, 1, 4 and 8, with an event of each width. */
static struct synth *two_sockets(void)
{
	static const u32 streams[][3] = {
		{ UNIT_IMC, 1, 2 }, { UNIT_CPU, 8, 1 },	 { UNIT_CPU, 0, 1 }, { UNIT_CPU, 1, 1 },
		{ UNIT_CPU, 4, 1 }, { UNIT_CORE, 2, 1 }, { UNIT_L3, 1, 1 },  { UNIT_IMC, 0, 2 },
	};
	struct synth *synth = synth_new(16);

	synth_event(synth, "a", UNIT_CPU);
	synth_event(synth, "c6", UNIT_CORE);
	synth_event(synth, "l3", UNIT_L3);
	synth_event(synth, "cas", UNIT_IMC);
	for (unsigned int i = 0; i < ARRAY_SIZE(streams); i++)
		synth_steady(synth,
			     synth_stream(synth, streams[i][0], streams[i][1], streams[i][2]), 2,
			     10);
	return synth;
}

TEST(each_scope_has_its_rows_and_wider_events_their_own)
{
	static const char *const cases[][2] = {
		{ "system", "system@-1=40,10,10,60 " },
		{ "socket", "socket0@0=30,10,10,30 socket1@1=10,,,30 " },
		{ "die", "socket0.die0@0=30,10,10,30 socket1.die0@1=10,,,30 " },
		{ "l3",
		  "socket0.l3_0@0=20,,, socket0.l3_1@0=10,10,10, socket1.l3_0@1=10,,, socket0@0=,,,30 socket1@1=,,,30 " },
		{ "type", "cpu@-1=40,10,, socket0.l3_1@0=,,10, socket0@0=,,,30 socket1@1=,,,30 " },
		{ "core",
		  "socket0.core0@0=20,,, socket0.core2@0=10,10,, socket1.core0@1=10,,, socket0.l3_1@0=,,10, socket0@0=,,,30 socket1@1=,,,30 " },
		{ "cpu",
		  "cpu0@0=10,,, cpu1@0=10,,, cpu4@0=10,,, cpu8@1=10,,, socket0.core2@0=,10,, socket0.l3_1@0=,,10, socket0@0=,,,30 socket1@1=,,,30 " },
		{ "box",
		  "cpu0@0=10,,, cpu1@0=10,,, cpu4@0=10,,, cpu8@1=10,,, socket0.core2@0=,10,, socket0.l3_1.amd_l3_0@0=,,10, socket0.imc0@0=,,,10 socket0.imc1@0=,,,20 socket1.imc0@1=,,,10 socket1.imc1@1=,,,20 " },
	};

	for (unsigned int i = 0; i < ARRAY_SIZE(cases); i++) {
		struct synth *synth = two_sockets();
		const struct pmuring_total *const *totals;

		OPEN(synth, .per = cases[i][0]);
		EXPECT_STREQ(cases[i][1], first_tick(synth));
		while (next(synth))
			;
		totals = pmr_rows_summary(synth->rows)->totals;
		EXPECT_EQ(100, totals[0]->count);
		EXPECT_EQ(150, totals[3]->count);
		EXPECT_EQ(4, totals[3]->members);
		synth_free(synth);
	}
}

/* Both types count a; only the first counts p, as twice its a. */
static struct synth *hybrid(void)
{
	struct synth *synth = synth_new(2);

	synth->run.machine.units[UNIT_ATOM].flags = PMURING_UNIT_CORE_PMU;
	synth->run.machine.cpus[1].unit = UNIT_ATOM;
	synth_event(synth, "a", UNIT_CPU);
	synth_event(synth, "a", UNIT_ATOM);
	synth_event(synth, "p", UNIT_CPU);
	synth_metric(synth, "ratio", "p/a", PMURING_NONE);
	synth_metric(synth, "flow", "p/dt", UNIT_CPU);
	synth_metric(synth, "flow", "a/dt", UNIT_ATOM);
	synth_metric(synth, "share", "a/p", UNIT_CPU);
	synth_metric(synth, "share", "a/a", UNIT_ATOM);
	synth_steady(synth, synth_stream(synth, UNIT_CPU, 0, 1), 2, 100);
	synth_steady(synth, synth_stream(synth, UNIT_ATOM, 1, 1), 2, 30);
	return synth;
}

TEST(a_hybrid_has_a_row_for_each_type_with_empty_cells)
{
	struct synth *synth = hybrid();

	OPEN(synth);
	EXPECT_STREQ("cpu@0=100,200 cpu_atom@0=30, ", first_tick(synth));
	EXPECT_TRUE(isnan(next(synth)->metrics[0]));
	synth_free(synth);
}

TEST(a_formula_takes_the_cells_as_they_are_shown)
{
	struct synth *synth = hybrid();
	const struct pmuring_row *row;

	OPEN(synth, .per = "system");
	row = next(synth);
	EXPECT_EQ(130, row->counts[0]);
	EXPECT_TRUE(NEAR(row->metrics[0], 200.0 / 130));
	EXPECT_TRUE(NEAR(row->metrics[1], 230 / 100e-6));
	EXPECT_TRUE(isnan(row->metrics[2]));
	EXPECT_TRUE(NEAR(metric_total(synth, 0), 200.0 / 130));
	synth_free(synth);
}

TEST(a_summed_rate_is_the_sum_of_the_members_own)
{
	struct synth *synth = synth_new(2);
	const struct pmuring_row *row;

	synth_event(synth, "a", UNIT_CPU);
	synth->run.selection.columns[0].hidden = true;
	synth_event(synth, "b", UNIT_CPU);
	synth_metric(synth, "each", "a/dt/n(a)", PMURING_NONE);
	for (unsigned int cpu = 0; cpu < 2; cpu++) {
		synth_stream(synth, UNIT_CPU, cpu, 1);
		synth_put(synth, cpu, BASELINE, 0, 0, 0);
		synth_put(synth, cpu, SAMPLE, 1, cpu * 60000ULL, cpu ? 160000 : 300000);
	}
	OPEN(synth, .rates = true);
	row = next(synth);
	EXPECT_EQ(1, pmr_rows_layout(synth->rows)->nr_counts);
	EXPECT_EQ(130000, row->dt_ns);
	EXPECT_EQ(920000, row->counts[0]);
	EXPECT_TRUE(NEAR(row->rates[0], 8e9));
	EXPECT_TRUE(NEAR(row->metrics[0], 2e9));
	synth_free(synth);
}

TEST(a_stall_is_one_long_row_with_an_ordinary_rate)
{
	struct synth *synth = synth_new(1);
	const struct pmuring_summary *summary;
	const struct pmuring_row *row;

	synth_event(synth, "a", UNIT_CPU);
	synth_stream(synth, UNIT_CPU, 0, 1);
	synth_put(synth, 0, BASELINE, 0, 700, 0);
	for (u64 tick = 1; tick <= 300; tick++)
		if (tick <= 100 || tick >= 130)
			synth_put(synth, 0, SAMPLE, tick, 700, tick == 130 ? 6000000 : 200000);
	OPEN(synth, .rates = true);
	while ((row = next(synth))) {
		ASSERT_TRUE(NEAR(row->rates[0], 2e9));
		ASSERT_EQ(row->tick == 130 ? 29 : 0, row->missed);
		ASSERT_EQ(row->tick == 130 ? PMURING_ROW_LATE : 0, row->status);
	}
	summary = pmr_rows_summary(synth->rows);
	EXPECT_EQ(271, summary->rows);
	EXPECT_EQ(271, summary->samples);
	EXPECT_EQ(703, summary->late_median_ns);
	EXPECT_EQ(703, summary->late_p99_ns);
	EXPECT_EQ(2900700, summary->late_worst_ns);
	EXPECT_EQ(50, summary->read_mean_ns);
	EXPECT_EQ(1, summary->nr_late_cpus);
	EXPECT_EQ(29, summary->late_cpus[0].missed);
	synth_free(synth);
}

TEST(a_void_record_empties_only_the_cells_that_it_feeds)
{
	struct synth *synth = two_sockets();
	const struct pmuring_summary *summary;

	synth_at(synth, 0, 1)->status = PMURING_STATUS_GAP;
	OPEN(synth);
	EXPECT_STREQ("system@-1=40,10,10, ", first_tick(synth));
	next(synth);
	summary = pmr_rows_summary(synth->rows);
	EXPECT_TRUE(summary->status & PMURING_STATUS_GAP);
	EXPECT_FALSE(summary->totals[0]->emptied);
	EXPECT_TRUE(summary->totals[3]->emptied);
	EXPECT_EQ(90, summary->totals[3]->count);
	synth_free(synth);
}

TEST(a_total_that_falls_is_a_fault_and_never_a_huge_count)
{
	struct synth *synth = synth_new(1);
	const struct pmuring_row *row;

	synth_event(synth, "a", UNIT_CPU);
	synth_steady(synth, synth_stream(synth, UNIT_CPU, 0, 1), 8, 10);
	synth_at(synth, 0, 5)->total[0] = 3;
	OPEN(synth);
	while ((row = next(synth)) && row->tick < 5)
		ASSERT_EQ(10, row->counts[0]);
	EXPECT_EQ(PMURING_STATUS_FAULT, row->status);
	EXPECT_EQ(PMURING_EMPTY, row->counts[0]);
	synth_free(synth);
}

/* 100 W, from a counter that moves every 976.5625 us. */
TEST(watts_are_steady_at_any_interval_and_joules_add_up)
{
	static const u64 intervals[] = { 10000, 100000, 500000, 1000000, 2000000, 10000000 };

	for (unsigned int i = 0; i < ARRAY_SIZE(intervals); i++) {
		u64 ticks = 200000000 / intervals[i], sum = 0, empty_ns = 0, jumps = 0;
		struct synth *synth = synth_new(1);
		const struct pmuring_row *row;

		synth->run.interval_ns = intervals[i];
		synth_event(synth, "e", UNIT_POWER);
		synth_metric(synth, "watts", "e/dt", PMURING_NONE);
		synth_put(synth, synth_stream(synth, UNIT_POWER, 0, 1), BASELINE, 0, 0, 0);
		for (u64 tick = 1; tick <= ticks; tick++) {
			jumps = (tick * intervals[i] + 300000) * 1024 / 1000000000;
			synth_put(synth, 0, SAMPLE, tick, 0, 0)->total[0] = jumps * 6400;
		}
		OPEN(synth);
		while ((row = next(synth))) {
			sum += row->counts[0];
			if (isnan(row->metrics[0]))
				empty_ns = row->time_ns;
			else
				ASSERT_TRUE(fabs(row->metrics[0] - 100) < 5);
		}
		EXPECT_LT(empty_ns, 20000000);
		EXPECT_EQ(jumps * 100000000 / 1024, sum);
		EXPECT_EQ(sum, pmr_rows_summary(synth->rows)->totals[0]->count);
		synth_free(synth);
	}
}

/* 100 W. At one tick the counter is read 3 ms after the sample's time. */
TEST(a_slow_read_gives_no_wrong_watts)
{
	struct synth *synth = synth_new(1);
	const struct pmuring_row *row;
	unsigned int good = 0;

	synth->run.interval_ns = 20000000;
	synth_event(synth, "e", UNIT_POWER);
	synth_metric(synth, "watts", "e/dt", PMURING_NONE);
	synth_put(synth, synth_stream(synth, UNIT_POWER, 0, 1), BASELINE, 0, 0, 0);
	for (u64 tick = 1; tick <= 20; tick++) {
		struct pmuring_record *record = synth_put(synth, 0, SAMPLE, tick, 0, 0);

		record->read_ns += tick == 10 ? 3000000 : 0;
		record->total[0] = (tick * 20 + (tick == 10 ? 3 : 0)) * 65536 / 10;
	}
	OPEN(synth);
	while ((row = next(synth)))
		good += fabs(row->metrics[0] - 100) < 5;
	EXPECT_EQ(20, good);
	synth_free(synth);
}

/* It counts two a nanosecond: on CPU 0 for half a tick, then on CPU 1, whose tick is late. */
TEST(a_followed_task_that_moves_in_a_late_row_keeps_its_rate)
{
	struct synth *synth = synth_new(2);

	synth->run.flags = PMURING_CONFIG_TASK;
	synth_event(synth, "a", UNIT_CPU);
	synth_put(synth, synth_stream(synth, UNIT_CPU, 0, 1), BASELINE, 0, 0, 0);
	synth_put(synth, synth_stream(synth, UNIT_CPU, 1, 1), BASELINE, 0, 0, 0)->read_ns = 0;
	synth_idle(synth, 0, 1, 1, 100000);
	synth_put(synth, 1, SAMPLE, 1, 90000, 280000);
	OPEN(synth, .rates = true);
	EXPECT_TRUE(NEAR(next(synth)->rates[0], 2e9));
	synth_free(synth);
}

TEST(baselines_with_no_read_time_as_in_older_captures_give_their_mean)
{
	struct synth *synth = synth_new(2);

	synth_event(synth, "a", UNIT_CPU);
	for (u32 cpu = 0; cpu < 2; cpu++) {
		synth_steady(synth, synth_stream(synth, UNIT_CPU, cpu, 1), 2, 10);
		synth_at(synth, cpu, 0)->read_ns = 0;
	}
	synth_at(synth, 1, 0)->time_ns += 60000;
	OPEN(synth);
	EXPECT_EQ(70000, next(synth)->dt_ns);
	synth_free(synth);
}

TEST(a_run_too_short_for_the_energy_counter_has_no_watts)
{
	struct synth *synth = synth_new(1);

	synth_event(synth, "e", UNIT_POWER);
	synth_metric(synth, "watts", "e/dt", PMURING_NONE);
	synth_steady(synth, synth_stream(synth, UNIT_POWER, 0, 1), 5, 0);
	OPEN(synth, .total = true);
	EXPECT_TRUE(isnan(next(synth)->metrics[0]));
	EXPECT_TRUE(isnan(metric_total(synth, 0)));
	synth_free(synth);
}

TEST(aligned_ticks_count_from_the_epoch_and_every_follows_them)
{
	struct synth *synth = synth_new(1);

	synth->run.flags = PMURING_CONFIG_ALIGN;
	synth->run.t0_realtime_ns = 1000007 * SYNTH_INTERVAL;
	synth_event(synth, "a", UNIT_CPU);
	synth_steady(synth, synth_stream(synth, UNIT_CPU, 0, 1), 20, 10);
	OPEN(synth, .every_ns = 10 * SYNTH_INTERVAL);
	EXPECT_EQ(1000010, next(synth)->tick);
	EXPECT_EQ(100, next(synth)->counts[0]);
	synth_free(synth);
}

TEST(a_window_begins_where_it_says_though_an_idle_record_reaches_further)
{
	struct synth *synth = synth_new(1);

	synth->run.from_ns = 990 * SYNTH_INTERVAL;
	synth_event(synth, "a", UNIT_CPU);
	synth_idle(synth, synth_stream(synth, UNIT_CPU, 0, 1), 1000, 1000, 5);
	OPEN(synth);
	EXPECT_EQ(991, next(synth)->tick);
	synth_free(synth);
}

TEST(a_void_idle_record_is_void_on_each_of_its_ticks_and_no_other)
{
	for (u64 every = 1; every <= 2; every++) {
		struct synth *synth = synth_new(1);

		synth_event(synth, "a", UNIT_CPU);
		synth_put(synth, synth_stream(synth, UNIT_CPU, 0, 1), BASELINE, 0, 0, 0);
		synth_idle(synth, 0, 2, 2, 0);
		synth_idle(synth, 0, 8, 6, 0);
		synth_at(synth, 0, 2)->status = PMURING_STATUS_GAP;
		synth_idle(synth, 0, 12, 4, 0);
		OPEN(synth, .every_ns = every * SYNTH_INTERVAL);
		for (u64 tick = every; tick <= 12; tick += every) {
			const struct pmuring_row *row = next(synth);
			bool is_void = tick > 2 && tick <= 8;

			EXPECT_EQ(is_void ? PMURING_STATUS_GAP : 0, row->status);
			EXPECT_EQ(is_void ? PMURING_EMPTY : 0, row->counts[0]);
		}
		synth_free(synth);
	}
}

TEST(every_must_be_a_multiple_of_the_interval)
{
	struct synth *synth = two_sockets();

	EXPECT_EQ(-EINVAL, synth_open(synth, (struct pmr_rows_config){ .every_ns = 250000 }));
	EXPECT_NE(NULL, strstr(synth->error.text, "try 200us"));
	synth_free(synth);
}

TEST(a_slot_that_is_no_count_is_never_shown_as_one)
{
	struct synth *synth = two_sockets();

	synth->run.streams[0].slots[1].kind = PMURING_SLOT_GAUGE;
	EXPECT_EQ(-EPROTO, synth_open(synth, (struct pmr_rows_config){}));
	EXPECT_NE(NULL, strstr(synth->error.text, "cas is not a count"));
	synth_free(synth);
}

/* Tick by tick, this would outlast the harness's patience. */
TEST(idle_runs_cost_nothing_where_they_show_no_rows)
{
	struct synth *synth = synth_new(64);

	synth_event(synth, "a", UNIT_CPU);
	for (unsigned int cpu = 0; cpu < 64; cpu++) {
		synth_put(synth, synth_stream(synth, UNIT_CPU, cpu, 1), BASELINE, 0, 0, 0);
		synth_idle(synth, cpu, 4000000000, 4000000000, cpu);
		synth_put(synth, cpu, STOP, 4000000000, 10, 0);
	}
	OPEN(synth, .total = true);
	EXPECT_EQ(63 * 32, next(synth)->counts[0]);
	EXPECT_EQ(4000000000, pmr_rows_summary(synth->rows)->rows);
	synth_free(synth);
}

TEST(rows_keep_their_order_until_a_ring_is_half_full)
{
	struct synth *synth = synth_new(2);
	unsigned int rows = 0;

	synth_event(synth, "a", UNIT_CPU);
	for (unsigned int cpu = 0; cpu < 2; cpu++)
		synth_steady(synth, synth_stream(synth, UNIT_CPU, cpu, 1), 100, 10);
	synth->live = true;
	synth->streams[0].published = 1;
	synth->streams[1].published = SYNTH_RING / 4;
	OPEN(synth, .per = "cpu");
	EXPECT_EQ(NULL, next(synth));

	for (; synth->streams[1].published <= 100; synth->streams[1].published++) {
		while (next(synth))
			rows++;
		ASSERT_LE(synth_backlog(&synth->source, 1), SYNTH_RING / 2);
	}
	synth->live = false;
	while (next(synth))
		rows++;
	EXPECT_EQ(202, rows);
	synth_free(synth);
}

TEST(an_offline_cpu_holds_no_other_back)
{
	struct synth *synth = synth_new(2);

	synth_event(synth, "a", UNIT_CPU);
	synth_put(synth, synth_stream(synth, UNIT_CPU, 0, 1), BASELINE, 0, 0, 0);
	synth_put(synth, 0, PMURING_RECORD_PAUSE, 0, 500, 7);
	synth_steady(synth, synth_stream(synth, UNIT_CPU, 1, 1), 5, 10);
	synth->live = true;
	synth->streams[0].published = 2;
	synth->streams[1].published = 3;
	OPEN(synth, .per = "cpu");
	EXPECT_STREQ("cpu1@0=10 ", first_tick(synth));
	synth_free(synth);
}

static unsigned int peeks_until_return;

/* All records appear just after one peek, as if the reader had been switched out there. */
static long peek_and_publish(struct pmr_source *source, unsigned int index, const void **records,
			     struct pmr_error *error)
{
	long count = synth_peek(source, index, records, error);
	struct synth *synth = (struct synth *)source;

	if (peeks_until_return && !--peeks_until_return)
		for (unsigned int i = 0; i < synth->run.nr_streams; i++)
			synth->streams[i].published = synth->streams[i].nr;
	return count;
}

TEST(a_cpu_that_returns_while_the_others_are_read_keeps_its_place_in_the_order)
{
	struct synth *synth = synth_new(2);
	const struct pmuring_row *row;
	u64 tick = 0, rows = 0;

	synth_event(synth, "a", UNIT_CPU);
	synth_put(synth, synth_stream(synth, UNIT_CPU, 0, 1), BASELINE, 0, 0, 0);
	synth_put(synth, 0, PMURING_RECORD_PAUSE, 0, 500, 7);
	synth_put(synth, 0, BASELINE, 12, 500, 0);
	for (u64 i = 13; i <= 20; i++)
		synth_put(synth, 0, SAMPLE, i, 0, 10);
	synth_steady(synth, synth_stream(synth, UNIT_CPU, 1, 1), 20, 10);
	synth->live = true;
	synth->streams[0].published = 2;
	synth->streams[1].published = 11;
	synth->source.peek = peek_and_publish;
	OPEN(synth, .per = "cpu");
	while (next(synth))
		rows++;
	for (peeks_until_return = 1; (row = next(synth)); rows++) {
		ASSERT_GE(row->tick, tick);
		tick = row->tick;
	}
	EXPECT_EQ(28, rows);
	synth_free(synth);
}

/* The second peek fails, and every other succeeds. */
static long peek_failing_once(struct pmr_source *source, unsigned int index, const void **records,
			      struct pmr_error *error)
{
	static unsigned int peeks;

	return ++peeks == 2 ? -ENOMEM : synth_peek(source, index, records, error);
}

TEST(a_failure_that_does_not_recur_is_told_after_the_rows_before_it)
{
	struct synth *synth = synth_new(1);
	const struct pmuring_row *row;
	int ret, rows = 0;

	synth_event(synth, "a", UNIT_CPU);
	synth_steady(synth, synth_stream(synth, UNIT_CPU, 0, 1), 20, 10);
	synth->source.peek = peek_failing_once;
	OPEN(synth);
	while ((ret = rows_next(synth->rows, &row)) == 1)
		rows++;
	EXPECT_EQ(-ENOMEM, ret);
	EXPECT_EQ(SYNTH_RING / 8, rows);
	synth_free(synth);
}

TEST_HARNESS_MAIN
