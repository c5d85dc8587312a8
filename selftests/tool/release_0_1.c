// SPDX-License-Identifier: GPL-2.0
/*
 * A program that was written for the header of release 0.1.0 still works. exports.sh links it too.
 * run: vm
 */
#include "release_0_1.h"
#include "kselftest_harness.h"
#include "workload.h"

/* Whatever follows the old options in memory must not be taken for newer fields. */
static struct pmuring *run_start(struct pmuring_options options)
{
	struct pmuring_options padded[4];
	struct pmuring *run;

	memset(padded, 0xff, sizeof(padded));
	padded[0] = options;
	padded[0].flags |= PMURING_PAUSE_WATCHDOG;
	if (pmuring_open(&run, padded) || pmuring_start(run))
		printf("# %s\n", pmuring_error(run));
	return run;
}

TEST(rows_have_each_field_in_its_old_place)
{
	struct pmuring *run = run_start((struct pmuring_options){
		.events = "cycles,ref-cycles",
		.metrics = "x=cycles/{ref-cycles}",
		.interval_ns = 1000000,
		.duration_ns = 2500000,
		.per = "socket",
		.flags = PMURING_RATES,
	});
	const struct pmuring_row *row;

	workload_loop(3000000 / WORKLOAD_PASS);
	ASSERT_EQ(pmuring_next(run, &row, -1), 1);
	ASSERT_EQ(pmuring_next(run, &row, -1), 1);
	EXPECT_EQ(row->tick, 2);
	EXPECT_EQ(row->time_ns / 100000, 20);
	EXPECT_EQ((row->dt_ns + 50000) / 100000, 10);
	EXPECT_TRUE(row->read_ns && !row->missed && !row->lost && !row->status);
	EXPECT_STREQ(row->scope, "socket0");
	EXPECT_EQ(row->socket, 0);
	EXPECT_TRUE(row->nr_counts == 2 && row->nr_metrics == 1);
	EXPECT_EQ((row->counts[1] + 50000) / 100000, 10);
	EXPECT_EQ((int)(row->rates[0] / 1e8 + 0.5), 20);
	EXPECT_EQ((int)(row->metrics[0] * 10 + 0.5), 20);
	EXPECT_STREQ(pmuring_count_name(run, 1), "ref-cycles");
	EXPECT_STREQ(pmuring_metric_name(run, 0), "x");
	ASSERT_EQ(pmuring_next(run, &row, -1), 1);
	EXPECT_EQ(row->status, PMURING_ROW_PARTIAL);
	EXPECT_EQ(pmuring_next(run, &row, -1), 0);
	pmuring_close(run);
}

TEST(the_other_calls_answer_as_they_did)
{
	struct pmuring *run = run_start((struct pmuring_options){ .events = "cycles" });
	const struct pmuring_record *record;

	EXPECT_GE(pmuring_fd(run), 0);
	EXPECT_EQ(pmuring_wait(run, 0), 1);
	ASSERT_EQ(pmuring_stop(run), 0);
	EXPECT_EQ(pmuring_wait(run, -1), 0);
	EXPECT_EQ(pmuring_get_stream(run, 0)->nr_slots, 1);
	EXPECT_STREQ(pmuring_slot_name(run, 0, 0), "cycles");
	ASSERT_EQ(pmuring_peek(run, 0, &record), 2);
	EXPECT_GE(record->time_ns, pmuring_t0_ns(run));
	EXPECT_EQ(pmuring_consume(run, 0, 2), 0);
	EXPECT_EQ(pmuring_region_begin("a") | pmuring_region_end("a") | pmuring_trigger(), 0);
	EXPECT_NE(pmuring_version(), NULL);
	pmuring_close(run);
}

TEST_HARNESS_MAIN
