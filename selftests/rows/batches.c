// SPDX-License-Identifier: GPL-2.0
/*
 * How many rows are made at once must not change any of them. Long random runs are read once from
 * a source that gives one record at a time, and once from their capture through the public calls.
 *
 * run: host
 */
#include <sys/mman.h>
#include <unistd.h>

#include "capture/writer.h"
#include "kselftest_harness.h"
#include "synth.h"

#define ROUNDS 150
#define MAX_TICKS 900

enum fate {
	SAMPLED,
	IDLE,
	MISSED,
	LOST,
	OFFLINE,
	NR_FATES
};

struct world {
	u64 seed;
	struct synth *synth;
	u64 ticks;
	u64 calm; /* about how many ticks pass between two mishaps of a stream */
	u64 uneven_ns;
	struct pmr_rows_config config;
};

static u64 pick(struct world *world, u64 below)
{
	return synth_random(&world->seed, below);
}

static void sample_put(struct world *world, unsigned int stream, u64 tick)
{
	u64 late_ns = pick(world, pick(world, 50) ? 2000 : 50000);
	struct pmuring_record *record = synth_put(world->synth, stream, PMURING_RECORD_SAMPLE, tick,
						  late_ns, pick(world, 100000));

	record->read_ns = 100 + pick(world, world->uneven_ns * (pick(world, 100) ? 1 : 20));
	if (!pick(world, 4 * world->calm))
		record->status = 1 << pick(world, 5);
}

static void stream_add(struct world *world, u32 unit, u32 domain, u32 boxes)
{
	unsigned int stream = synth_stream(world->synth, unit, domain, boxes);
	bool may_idle = unit <= UNIT_ATOM && (world->synth->run.flags & PMURING_CONFIG_TASK);
	struct synth *synth = world->synth;
	enum fate fate = SAMPLED, was;
	u32 idle_ticks = 0;

	synth_put(synth, stream, PMURING_RECORD_BASELINE, 0, 0, 0)->read_ns = 150;
	for (u64 tick = 1; tick <= world->ticks; tick++) {
		was = fate;
		if (!pick(world, fate == MISSED || fate == LOST ? 3 : world->calm))
			fate = pick(world, 2) ? SAMPLED : (enum fate)pick(world, NR_FATES);
		if ((fate == IDLE && !may_idle) || tick == world->ticks)
			fate = SAMPLED;
		if (was == IDLE && fate != IDLE)
			synth_idle(synth, stream, tick - 1, idle_ticks, pick(world, 1000));
		if ((was == OFFLINE) != (fate == OFFLINE))
			synth_put(synth, stream,
				  fate == OFFLINE ? PMURING_RECORD_PAUSE : PMURING_RECORD_BASELINE,
				  tick - 1, 60000, 0);
		idle_ticks = fate == IDLE ? idle_ticks + 1 : 0;
		synth->streams[stream].seq += fate == LOST;
		if (fate == SAMPLED)
			sample_put(world, stream, tick);
	}
	synth_put(synth, stream, PMURING_RECORD_STOP, world->ticks, 70000, pick(world, 1000));
}

/* It is a hybrid, with metrics for each type of core, boxes and energy. */
static struct world world_new(u64 seed)
{
	static const char *const pers[] = { "system", "socket", "type", "core", "cpu", "box" };
	struct world world = { seed * 0x9e3779b97f4a7c15ULL + 1 };
	unsigned int nr_cpus = 1 + pick(&world, 10);
	struct synth *synth = synth_new(nr_cpus);

	world.synth = synth;
	world.ticks = 1 + pick(&world, MAX_TICKS);
	world.calm = 2 + pick(&world, pick(&world, 4) ? 3000 : 20);
	world.uneven_ns = pick(&world, 3) ? 100 : 3000;
	world.config = (struct pmr_rows_config){ pers[pick(&world, ARRAY_SIZE(pers))],
						 .rates = true };
	world.config.every_ns = pick(&world, 3) ? 0 : pick(&world, 9) * SYNTH_INTERVAL;
	synth->run.flags = pick(&world, 3) ? 0 : PMURING_CONFIG_TASK;
	synth->run.machine.units[UNIT_ATOM].flags = PMURING_UNIT_CORE_PMU;
	synth_event(synth, "a", UNIT_CPU);
	synth_event(synth, "a", UNIT_ATOM);
	synth_event(synth, "p", UNIT_CPU);
	synth_event(synth, "cas", UNIT_IMC);
	synth_event(synth, "e", UNIT_POWER);
	synth_metric(synth, "ratio", "max(p/a,0.1)/n(a)", PMURING_NONE);
	synth_metric(synth, "flow", "p/dt", UNIT_CPU);
	synth_metric(synth, "flow", "a/dt", UNIT_ATOM);
	synth_metric(synth, "watts", "e/dt", PMURING_NONE);
	for (u32 cpu = 0; cpu < nr_cpus; cpu++) {
		synth->run.machine.cpus[cpu].unit = cpu % 3 == 2 ? UNIT_ATOM : UNIT_CPU;
		stream_add(&world, synth->run.machine.cpus[cpu].unit, cpu, 1);
	}
	for (u32 socket = 0; seed % 2 && socket < (nr_cpus + 7) / 8; socket++) {
		stream_add(&world, UNIT_IMC, socket, 3);
		stream_add(&world, UNIT_POWER, socket, 1);
	}
	return world;
}

static bool same(double a, double b)
{
	return isnan(a) ? isnan(b) : a == b || fabs(a / b - 1) < 1e-12;
}

static bool values_match(const struct pmuring_row *want, const struct pmuring_values *got,
			 size_t at)
{
	bool match = true;

	for (size_t i = 0; i < want->nr_counts; i++)
		match &= want->counts[i] == got->counts[i * got->stride + at] &&
			 same(want->rates[i], got->rates[i * got->stride + at]);
	for (size_t i = 0; i < want->nr_metrics; i++)
		match &= same(want->metrics[i], got->metrics[i * got->stride + at]);
	return match;
}

static bool row_matches(const struct pmuring_row *want, const struct pmuring_batch *got, size_t at)
{
	return want->tick == got->tick[at] && want->time_ns == got->time_ns[at] &&
	       want->scope_index == got->scope[at] && want->dt_ns == got->dt_ns[at] &&
	       want->read_ns == got->read_ns[at] && want->missed == got->missed[at] &&
	       want->lost == got->lost[at] && want->status == got->status[at] &&
	       values_match(want, got->values, at);
}

static struct pmuring *capture_open(u64 seed)
{
	struct world world = world_new(seed);
	const struct pmuring_options options = { .per = world.config.per,
						 .every_ns = world.config.every_ns,
						 .flags = PMURING_RATES };
	int fd = memfd_create("capture", 0);
	struct pmr_writer *writer;
	struct pmuring *capture;

	if (pmr_writer_open(&writer, fd, "it", &world.synth->source, &world.synth->error) ||
	    pmr_writer_finish(writer, &world.synth->error) ||
	    pmuring_open_capture_fd(&capture, fd, "it", &options))
		abort();
	pmr_writer_close(writer);
	synth_free(world.synth);
	close(fd);
	return capture;
}

static bool summaries_match(const struct pmuring_summary *want, const struct pmuring_summary *got,
			    const struct pmuring_layout *layout)
{
	bool match = want->rows == got->rows && want->missed == got->missed &&
		     want->lost == got->lost && want->status == got->status &&
		     want->samples == got->samples && want->late_p99_ns == got->late_p99_ns &&
		     want->late_worst_ns == got->late_worst_ns &&
		     want->read_mean_ns == got->read_mean_ns;

	for (size_t i = 0; i < layout->nr_counts + layout->nr_metrics; i++)
		match &= want->totals[i]->count == got->totals[i]->count &&
			 same(want->totals[i]->value, got->totals[i]->value);
	return match;
}

TEST(batches_hold_the_rows_that_are_made_one_by_one)
{
	size_t nr_rows = 0, nr_batches = 0, nr_skewed = 0;

	for (u64 seed = 0; seed < ROUNDS; seed++) {
		struct pmuring *capture = capture_open(seed);
		struct world world = world_new(seed);
		struct synth *synth = world.synth;
		const struct pmuring_batch *batch;
		const struct pmuring_row *want, *got;

		/* The engine takes an eighth of a ring at a time, and at least one record. */
		for (unsigned int i = 0; i < synth->run.nr_streams; i++)
			synth->run.streams[i].info.nr_records = 1;
		ASSERT_EQ(0, synth_open(synth, world.config));
		while (pmuring_next_batch(capture, &batch, -1) == 1) {
			for (size_t i = 0; i < batch->nr_rows; i++, nr_rows++) {
				ASSERT_EQ(1, rows_next(synth->rows, &want));
				ASSERT_TRUE(row_matches(want, batch, i))
				TH_LOG("seed %llu, tick %lu, %s", seed, want->tick, want->scope);
				nr_skewed += !!(want->status & PMURING_ROW_SKEWED);
			}
			nr_batches++;
			/* The next batch then goes on after this row. */
			if (pick(&world, 2) && pmuring_next(capture, &got, -1) == 1) {
				ASSERT_EQ(1, rows_next(synth->rows, &want));
				ASSERT_EQ(want->tick, got->tick);
				ASSERT_STREQ(want->scope, got->scope);
			}
		}
		ASSERT_EQ(0, rows_next(synth->rows, &want));
		ASSERT_TRUE(summaries_match(pmr_rows_summary(synth->rows),
					    pmuring_get_summary(capture),
					    pmuring_get_layout(capture)))
		TH_LOG("seed %llu", seed);
		pmuring_close(capture);
		synth_free(synth);
	}
	EXPECT_GT(nr_rows, 100 * nr_batches);
	EXPECT_GT(nr_skewed, ROUNDS);
}

TEST_HARNESS_MAIN
