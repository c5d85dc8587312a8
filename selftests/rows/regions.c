// SPDX-License-Identifier: GPL-2.0
/*
 * Markers, paired and added up. Throughout, a CPU counts 10 events a nanosecond.
 *
 * run: host
 */
#include "kselftest_harness.h"
#include "rows/regions.h"
#include "synth.h"
#include "base/units.h"

enum {
	OUTER,
	INNER
};

FIXTURE(regions)
{
	struct synth *synth;
	u64 last_ns[2];
	unsigned int calls;
};

static void note_call(void *context, const struct pmuring_call *call)
{
	++*(unsigned int *)context;
}

/* Streams 0 and 1 are the marker streams of CPUs 0 and 1. */
FIXTURE_SETUP(regions)
{
	struct synth *synth = synth_new(2);

	self->synth = synth;
	synth->regions[OUTER] = "outer";
	synth->regions[INNER] = "inner";
	synth_event(synth, "a", UNIT_CPU);
	synth_metric(synth, "per_ns", "a/dt/1e9", PMURING_NONE);
	synth_marker_stream(synth, UNIT_CPU, 0);
	synth_marker_stream(synth, UNIT_CPU, 1);
	synth_steady(synth, synth_stream(synth, UNIT_CPU, 0, 1), 3, 10);
	ASSERT_EQ(0, synth_open(synth, (struct pmr_rows_config){ .regions = true }));
	pmr_rows_on_call(synth->rows, note_call, &self->calls);
}

FIXTURE_TEARDOWN(regions)
{
	synth_free(self->synth);
}

static void mark(FIXTURE_DATA(regions) * self, u16 type, unsigned int cpu, u64 time_ns,
		 struct pmuring_record_mark who)
{
	synth_mark(self->synth, cpu, type, time_ns, 10 * (time_ns - self->last_ns[cpu]), who);
	self->last_ns[cpu] = time_ns;
}

#define BEGIN(cpu, time_ns, ...) \
	mark(self, PMURING_RECORD_BEGIN, cpu, time_ns, (struct pmuring_record_mark){ __VA_ARGS__ })
#define END(cpu, time_ns, ...) \
	mark(self, PMURING_RECORD_END, cpu, time_ns, (struct pmuring_record_mark){ __VA_ARGS__ })

static int drain(struct synth *synth)
{
	const struct pmuring_row *row;
	int ret;

	do
		ret = rows_next(synth->rows, &row);
	while (ret == 1);
	return ret;
}

/* "name calls time counted count status" */
static const char *region(struct synth *synth, unsigned int index)
{
	char status[PMURING_STATUS_TEXT_SIZE];
	const struct pmuring_region_total *found;
	static char text[256];

	found = drain(synth) ? NULL : pmr_rows_region(synth->rows, index);
	if (!found)
		return "none";
	pmuring_status_text(status, found->status);
	snprintf(text, sizeof(text), "%s %lu %lu %lu %ld %s", found->name, found->calls,
		 found->time_ns, found->counted, found->values->counts[0], status);
	return text;
}

TEST_F(regions, nested_ones_each_get_their_own)
{
	const struct pmuring_summary *summary;

	BEGIN(0, 100, 7, OUTER);
	BEGIN(0, 200, 7, INNER);
	END(0, 230, 7, INNER);
	BEGIN(0, 300, 7, INNER);
	END(0, 350, 7, INNER);
	END(0, 1100, 7, OUTER);
	EXPECT_STREQ("outer 1 1000 1 10000 ok", region(self->synth, 0));
	EXPECT_STREQ("inner 2 80 2 800 ok", region(self->synth, 1));
	EXPECT_STREQ("none", region(self->synth, 2));
	EXPECT_TRUE(fabs(pmr_rows_region(self->synth->rows, 1)->values->metrics[0] - 10) < 1e-9);
	EXPECT_EQ(3, self->calls);
	summary = pmr_rows_summary(self->synth->rows);
	EXPECT_EQ(6, summary->markers);
	EXPECT_EQ(50, summary->marker_read_ns);
	EXPECT_EQ(35, summary->totals[0]->count);
}

TEST_F(regions, a_recursive_one_counts_its_time_once)
{
	for (u64 depth = 0; depth < 100; depth++)
		BEGIN(0, 100 + depth, 7, OUTER);
	for (u64 depth = 100; depth--;)
		END(0, 1100 - depth, 7, OUTER);
	EXPECT_STREQ("outer 100 1000 100 10000 ok", region(self->synth, 0));
}

TEST_F(regions, overlapping_ones_pair_by_name)
{
	BEGIN(0, 100, 7, OUTER);
	BEGIN(0, 200, 7, INNER);
	END(0, 400, 7, OUTER);
	END(0, 700, 7, INNER);
	EXPECT_STREQ("outer 1 300 1 3000 ok", region(self->synth, 0));
	EXPECT_STREQ("inner 1 500 1 5000 ok", region(self->synth, 1));
}

TEST_F(regions, threads_add_up_and_sharing_a_cpu_is_flagged)
{
	BEGIN(0, 100, 7, OUTER);
	BEGIN(1, 150, 7 + 1024, OUTER);
	END(0, 200, 7, OUTER);
	END(1, 450, 7 + 1024, OUTER);
	BEGIN(0, 500, 7, INNER);
	END(0, 600, 7, INNER, .switches = 1);
	EXPECT_STREQ("outer 2 400 2 4000 ok", region(self->synth, 0));
	EXPECT_STREQ("inner 1 100 1 1000 shared", region(self->synth, 1));
}

/* CPU 1's markers are published long after CPU 0's, which are read first. */
TEST_F(regions, a_rate_is_over_the_time_that_any_thread_was_inside)
{
	const u64 now_ns = pmr_now_ns() - SYNTH_T0;
	struct synth *synth = self->synth;

	self->last_ns[0] = now_ns;
	self->last_ns[1] = now_ns;
	for (u64 at_ns = now_ns; at_ns < now_ns + 2000000; at_ns += 1000) {
		BEGIN(0, at_ns, 7, OUTER);
		END(0, at_ns + 400, 7, OUTER);
		BEGIN(1, at_ns + 100, 8, OUTER);
		END(1, at_ns + 500, 8, OUTER);
	}
	synth->live = true;
	synth->streams[0].published = synth->streams[0].nr;
	for (unsigned int i = 0; i < 100; i++)
		ASSERT_EQ(-EAGAIN, drain(synth));
	EXPECT_GT(self->calls, 1900);
	synth->live = false;
	EXPECT_STREQ("outer 4000 1600000 4000 16000000 ok", region(synth, 0));
	EXPECT_TRUE(fabs(pmr_rows_region(synth->rows, 0)->values->metrics[0] - 16) < 1e-9);
}

TEST_F(regions, one_that_was_held_up_in_its_reads_has_no_rate)
{
	BEGIN(0, 100, 7, OUTER);
	END(0, 1100, 7, OUTER);
	synth_at(self->synth, 0, 1)->read_ns = 500;
	EXPECT_STREQ("outer 1 1000 1 10000 skewed", region(self->synth, 0));
	EXPECT_TRUE(isnan(pmr_rows_region(self->synth->rows, 0)->values->metrics[0]));
}

TEST_F(regions, a_call_that_moved_keeps_its_time_and_loses_its_counts)
{
	BEGIN(1, 100, 7, OUTER);
	END(0, 300, 7, OUTER, .migrations = 1);
	BEGIN(0, 400, 7, OUTER, .migrations = 1);
	END(0, 410, 7, OUTER, .migrations = 1);
	BEGIN(0, 500, 7, INNER, .migrations = 1);
	END(0, 600, 7, INNER, .migrations = 3);
	EXPECT_STREQ("outer 2 210 1 100 moved", region(self->synth, 0));
	EXPECT_STREQ("inner 1 100 0 -1 moved", region(self->synth, 1));
}

TEST_F(regions, an_end_waits_for_a_beginning_that_is_not_published_yet)
{
	struct synth *synth = self->synth;
	u64 soon_ns = pmr_now_ns() + 1000 * NSEC_PER_SEC;

	BEGIN(1, soon_ns, 7, OUTER);
	END(0, soon_ns + 200, 7, OUTER, .migrations = 1);
	synth->live = true;
	synth->streams[0].published = 1;
	EXPECT_EQ(-EAGAIN, drain(synth));
	synth->live = false;
	EXPECT_STREQ("outer 1 200 0 -1 moved", region(synth, 0));
}

TEST_F(regions, unpaired_markers_spoil_no_other_call)
{
	END(0, 50, 7, INNER);
	BEGIN(0, 100, 7, OUTER);
	BEGIN(0, 200, 7, OUTER);
	END(0, 230, 7, OUTER);
	EXPECT_STREQ("outer 1 30 1 300 unpaired", region(self->synth, 0));
	EXPECT_STREQ("inner 0 0 0 -1 unpaired", region(self->synth, 1));
}

TEST_F(regions, nothing_is_paired_across_lost_markers)
{
	BEGIN(0, 100, 7, OUTER);
	END(0, 900, 7, OUTER, .lost = 2);
	EXPECT_STREQ("outer 0 0 0 -1 lost|unpaired", region(self->synth, 0));
	EXPECT_EQ(2, pmr_rows_summary(self->synth->rows)->markers_lost);
}

TEST_F(regions, disturbed_counters_empty_the_calls_that_span_them)
{
	BEGIN(0, 100, 7, OUTER);
	BEGIN(0, 200, 7, INNER);
	synth_at(self->synth, 0, 1)->status = PMURING_STATUS_DISTURBED;
	END(0, 300, 7, INNER);
	END(0, 400, 7, OUTER);
	EXPECT_STREQ("outer 1 300 0 -1 disturbed", region(self->synth, 0));
	EXPECT_STREQ("inner 1 100 1 1000 ok", region(self->synth, 1));
	EXPECT_EQ(PMURING_STATUS_DISTURBED,
		  pmr_rows_summary(self->synth->rows)->status & PMURING_STATUS_VOID);
}

TEST_F(regions, beginnings_past_the_limit_are_unpaired)
{
	for (u64 i = 0; i < 3ULL * PMR_MAX_OPEN_REGIONS; i++)
		BEGIN(0, i, 7, OUTER);
	BEGIN(0, 100000, 7, INNER);
	END(0, 100010, 7, INNER);
	EXPECT_STREQ("inner 1 10 1 100 ok", region(self->synth, 1));
	EXPECT_EQ(3 * PMR_MAX_OPEN_REGIONS, pmr_rows_region(self->synth->rows, 0)->unpaired);
}

TEST_HARNESS_MAIN
