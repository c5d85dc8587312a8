// SPDX-License-Identifier: GPL-2.0
/*
 * Where a flight recorder's window begins, in rings whose records are known.
 *
 * run: host
 */
#include "../rows/synth.h"
#include "kselftest_harness.h"
#include "live/window.h"

#define CPUS 2
#define LANE CPUS

FIXTURE(window)
{
	struct synth *synth;
	struct pmr_mmap rings[CPUS + 1];
};

FIXTURE_SETUP(window)
{
	self->synth = synth_new(CPUS);
	synth_event(self->synth, "a", UNIT_CPU);
	for (unsigned int cpu = 0; cpu < CPUS; cpu++)
		synth_put(self->synth, synth_stream(self->synth, UNIT_CPU, cpu, 1),
			  PMURING_RECORD_BASELINE, 0, 0, 0);
	synth_marker_stream(self->synth, UNIT_CPU, 0);
}

FIXTURE_TEARDOWN(window)
{
	for (unsigned int i = 0; i <= LANE; i++)
		free((void *)self->rings[i].kernel);
	synth_free(self->synth);
}

static void samples(struct synth *synth, unsigned int cpu, u64 first, u64 last)
{
	for (u64 tick = first; tick <= last; tick++)
		synth_put(synth, cpu, PMURING_RECORD_SAMPLE, tick, 0, 10);
}

/* Puts the records through rings, and leaves the source at the window of the last @ticks. */
static const struct pmuring_row *first_row(FIXTURE_DATA(window) * self, u64 ticks)
{
	const struct pmr_rows_config config = { .regions = true };
	struct synth *synth = self->synth;
	const struct pmuring_row *row;

	for (unsigned int i = 0; i <= LANE; i++) {
		const struct pmuring_stream *info = &synth->run.streams[i].info;
		struct pmuring_ring *ring =
			calloc(1, sizeof(*ring) + SYNTH_RING * (size_t)info->record_bytes);

		self->rings[i] = (struct pmr_mmap){ info, ring };
		for (; ring->head < synth->streams[i].nr; ring->head++)
			memcpy((void *)pmr_mmap_record(&self->rings[i], ring->head),
			       synth_at(synth, i, ring->head), info->record_bytes);
	}
	synth->run.flags = PMURING_CONFIG_OVERWRITE;
	pmr_window_seek(self->rings, &synth->run, ticks * SYNTH_INTERVAL, false);
	for (unsigned int i = 0; i <= LANE; i++)
		synth->streams[i].consumed = self->rings[i].position;
	if (synth_open(synth, config) || rows_next(synth->rows, &row) != 1)
		abort();
	return row;
}

TEST_F(window, shows_one_cpus_stall_across_its_first_tick)
{
	const struct pmuring_row *row;

	samples(self->synth, 0, 1, 200);
	samples(self->synth, 1, 1, 160);
	samples(self->synth, 1, 190, 200);
	row = first_row(self, 30);
	EXPECT_EQ(190, row->tick);
	EXPECT_EQ(29, row->missed);
	EXPECT_EQ(210, row->counts[0]);
}

TEST_F(window, and_one_that_began_before_the_other_rings_do)
{
	const struct pmuring_row *row;

	samples(self->synth, 0, 1, 200);
	samples(self->synth, 1, 1, 20);
	samples(self->synth, 1, 190, 200);
	row = first_row(self, 30);
	EXPECT_EQ(190, row->tick);
	EXPECT_EQ(169, row->missed);
	EXPECT_EQ(210, row->counts[0]);
}

TEST_F(window, reaches_no_further_back_for_a_cpu_that_was_idle)
{
	samples(self->synth, 0, 1, 200);
	synth_idle(self->synth, 1, 200, 200, 0);
	EXPECT_EQ(171, first_row(self, 30)->tick);
	EXPECT_EQ(170, self->rings[0].position);
}

TEST_F(window, nor_for_one_that_was_offline)
{
	samples(self->synth, 0, 1, 200);
	synth_put(self->synth, 1, PMURING_RECORD_PAUSE, 0, 10, 0);
	synth_put(self->synth, 1, PMURING_RECORD_BASELINE, 190, 10, 0);
	samples(self->synth, 1, 191, 200);
	EXPECT_EQ(171, first_row(self, 30)->tick);
	EXPECT_EQ(170, self->rings[0].position);
}

/* Sets a marker every @step_ns, and returns the region's status. */
static u32 marked(FIXTURE_DATA(window) * self, u64 step_ns)
{
	struct synth *synth = self->synth;
	const struct pmuring_row *row;

	for (unsigned int cpu = 0; cpu < CPUS; cpu++)
		samples(synth, cpu, 1, 200);
	for (u64 i = 0; i < 200 * SYNTH_INTERVAL / step_ns; i++)
		synth_mark(synth, LANE, PMURING_RECORD_BEGIN + i % 2, i * step_ns, 1,
			   (struct pmuring_record_mark){ .tid = 7 });
	first_row(self, 30);
	while (rows_next(synth->rows, &row) == 1)
		;
	return pmr_rows_region(synth->rows, 0)->status;
}

TEST_F(window, says_from_when_it_has_all_markers)
{
	EXPECT_EQ(PMURING_ROW_LOST, marked(self, SYNTH_INTERVAL / 4));
	EXPECT_EQ((200 - SYNTH_RING / 4) * SYNTH_INTERVAL, self->synth->run.markers_from_ns);
}

TEST_F(window, and_nothing_if_only_older_ones_are_gone)
{
	EXPECT_EQ(0, marked(self, SYNTH_INTERVAL / 2));
	EXPECT_EQ(0, self->synth->run.markers_from_ns);
}

TEST_HARNESS_MAIN
