// SPDX-License-Identifier: GPL-2.0
/*
 * Random runs, described tick by tick. The engine gets their records, in random batches; the
 * reference works the rows out from the description.
 *
 * run: host
 */
#include "kselftest_harness.h"
#include "synth.h"

#define MAX_CPUS 5
#define MAX_TICKS 80
#define ROUNDS 4000

enum fate {
	SAMPLED,
	IDLE,
	MISSED,
	LOST,
	OFFLINE
};

struct moment {
	enum fate fate;
	u64 total;
	u64 late_ns;
	bool disturbed;
};

struct want {
	u64 tick, time_ns, dt_ns, skipped, lost, count;
	u32 status; /* of the bits in CHECKED */
};

#define CHECKED (PMURING_ROW_PARTIAL | PMURING_STATUS_DISTURBED)

struct sheet {
	struct want rows[MAX_TICKS + 2];
	unsigned int nr;
};

struct world {
	u64 seed;
	unsigned int nr_cpus;
	u64 ticks;
	struct moment at[MAX_CPUS][MAX_TICKS + 2]; /* the last is the stop */
	struct pmr_rows_config config;
	struct synth *synth;
	struct sheet want[MAX_CPUS];
	struct sheet got[MAX_CPUS];
	u64 full_rows;
};

static u64 pick(struct world *world, u64 below)
{
	return synth_random(&world->seed, below);
}

static void cpu_fates(struct world *world, struct moment *at, u64 calm)
{
	enum fate fate = SAMPLED;

	for (u64 tick = 1; tick <= world->ticks + 1; tick++) {
		if (!pick(world, fate == SAMPLED ? calm : 4))
			fate = pick(world, 2) ? SAMPLED : (enum fate)pick(world, OFFLINE + 1);
		at[tick].fate = tick > world->ticks && fate != OFFLINE ? SAMPLED : fate;
	}
}

static void cpu_tick(struct world *world, unsigned int cpu, u64 tick, u64 *idle_ticks)
{
	struct moment *now = &world->at[cpu][tick];
	bool was_offline = now[-1].fate == OFFLINE;
	struct synth *synth = world->synth;
	u64 count = pick(world, 1000);

	if (now->fate == OFFLINE && !was_offline)
		synth_put(synth, cpu, PMURING_RECORD_PAUSE, tick - 1, 60000, count);
	else if (now->fate != OFFLINE && was_offline)
		synth_put(synth, cpu, PMURING_RECORD_BASELINE, tick - 1, 60000, 0);

	if (tick > world->ticks) {
		now->late_ns = 70000 + pick(world, 1000);
		synth_put(synth, cpu, PMURING_RECORD_STOP, tick - 1, now->late_ns,
			  now->fate == OFFLINE ? 0 : count);
	} else if (now->fate == SAMPLED) {
		now->late_ns = pick(world, 50000);
		now->disturbed = !pick(world, 150);
		synth_put(synth, cpu, PMURING_RECORD_SAMPLE, tick, now->late_ns, count)->status =
			now->disturbed ? PMURING_STATUS_DISTURBED : 0;
	} else if (now->fate == LOST) {
		synth->streams[cpu].seq++;
	} else if (now->fate == IDLE) {
		if (!(*idle_ticks)++)
			synth->streams[cpu].total[0] += count;
		if (now[1].fate != IDLE || !pick(world, 8)) {
			synth_idle(synth, cpu, tick, *idle_ticks, 0);
			*idle_ticks = 0;
		}
	}
	now->total = synth->streams[cpu].total[0];
}

static void world_make(struct world *world, u64 seed)
{
	u64 calm;

	*world = (struct world){ .seed = seed * 0x9e3779b97f4a7c15ULL };
	world->nr_cpus = 1 + pick(world, MAX_CPUS);
	world->ticks = pick(world, MAX_TICKS + 1);
	world->config.per = pick(world, 2) ? "cpu" : "system";
	world->synth = synth_new(world->nr_cpus);
	synth_event(world->synth, "a", UNIT_CPU);
	calm = 1 + pick(world, 12);
	for (unsigned int cpu = 0; cpu < world->nr_cpus; cpu++) {
		u64 idle_ticks = 0;

		synth_stream(world->synth, UNIT_CPU, cpu, 1);
		synth_put(world->synth, cpu, PMURING_RECORD_BASELINE, 0, 0, 0);
		cpu_fates(world, world->at[cpu], calm);
		for (u64 tick = 1; tick <= world->ticks + 1; tick++)
			cpu_tick(world, cpu, tick, &idle_ticks);
	}
}

/* The reference, for the CPUs from first to before end. */
struct span {
	const struct world *world;
	unsigned int first, end;
};

static bool span_closes(const struct span *span, u64 tick)
{
	bool any = tick > span->world->ticks;

	for (unsigned int cpu = span->first; cpu < span->end; cpu++) {
		enum fate fate = span->world->at[cpu][tick].fate;

		if (fate == MISSED || fate == LOST)
			return false;
		any |= fate != OFFLINE;
	}
	return any;
}

/* The CPUs that read their counters give the time; failing those, the latest record does. */
static u64 span_time(const struct span *span, u64 tick)
{
	u64 sum = 0, readers = 0, latest = 0;

	for (unsigned int cpu = span->first; cpu < span->end; cpu++) {
		const struct moment *at = &span->world->at[cpu][tick];

		sum += at->fate == SAMPLED ? at->late_ns : 0;
		readers += at->fate == SAMPLED;
		latest = at->late_ns > latest ? at->late_ns : latest;
	}
	return (tick - (tick > span->world->ticks)) * SYNTH_INTERVAL +
	       (readers ? sum / readers : latest);
}

static struct want span_row(const struct span *span, u64 from, u64 to, u32 status)
{
	struct want row = { to, span_time(span, to), span_time(span, to) - span_time(span, from) };
	bool measured = false;

	for (unsigned int cpu = span->first; cpu < span->end; cpu++) {
		const struct moment *at = span->world->at[cpu];

		row.count += at[to].total - at[from].total;
		for (u64 tick = from; tick <= to; tick++) {
			measured |= at[tick].fate != OFFLINE;
			if (tick > from && at[tick].disturbed)
				status |= PMURING_STATUS_DISTURBED;
			row.lost += tick > from && at[tick].fate == LOST;
		}
	}
	for (u64 tick = from + 1; tick < to; tick++)
		row.skipped += !span_closes(span, tick);
	if (!measured || (status & PMURING_STATUS_DISTURBED))
		row.count = PMURING_EMPTY;
	row.status = status;
	return row;
}

static u64 span_rows(const struct span *span, struct sheet *sheet)
{
	const struct pmr_rows_config *config = &span->world->config;
	u64 every = config->every_ns / SYNTH_INTERVAL ?: 1, stop = span->world->ticks + 1;
	u64 to = config->to_ns ? config->to_ns / SYNTH_INTERVAL : stop, open = 0, last = 0,
	    full = 0;
	u32 partial = config->total ? 0 : PMURING_ROW_PARTIAL;

	for (u64 tick = 1; tick <= stop && tick <= to; tick++) {
		if (!span_closes(span, tick))
			continue;
		last = tick;
		if (tick <= config->from_ns / SYNTH_INTERVAL) {
			open = tick;
			continue;
		}
		full += tick < stop;
		if (tick < stop && !config->total && tick / every > open / every) {
			sheet->rows[sheet->nr++] = span_row(span, open, tick, 0);
			open = tick;
		}
	}
	if (open != last) {
		sheet->rows[sheet->nr] = span_row(span, open, last, partial);
		sheet->rows[sheet->nr++].tick -= config->total && last == stop;
	}
	return full;
}

static unsigned int world_scopes(const struct world *world)
{
	return strcmp(world->config.per, "cpu") ? 1 : world->nr_cpus;
}

static void world_expect(struct world *world)
{
	unsigned int nr = world_scopes(world);

	for (unsigned int i = 0; i < nr; i++) {
		struct span span = { world, i, nr == 1 ? world->nr_cpus : i + 1 };

		world->full_rows += span_rows(&span, &world->want[i]);
	}
}

/* Streams publish when they please, except that a new baseline shows at once. */
static void world_publish(struct world *world, u64 now_ns)
{
	struct synth *synth = world->synth;

	for (unsigned int i = 0; i < world->nr_cpus; i++) {
		struct synth_stream *stream = &synth->streams[i];
		bool check = !pick(world, 4);

		for (size_t at = stream->published; at < stream->nr; at++) {
			const struct pmuring_record *record = synth_at(synth, i, at);

			if (record->time_ns <= now_ns &&
			    (check || record->type == PMURING_RECORD_BASELINE))
				stream->published = at + 1;
		}
	}
	synth->live = now_ns < SYNTH_T0 + (world->ticks + 3) * SYNTH_INTERVAL;
}

static int world_run(struct world *world)
{
	struct synth *synth = world->synth;
	int ret = synth_open(synth, world->config);
	const struct pmuring_row *row;
	u64 now_ns = SYNTH_T0;

	while (!ret && (ret = rows_next(synth->rows, &row))) {
		if (ret == 1) {
			struct sheet *sheet = &world->got[row->scope_index];

			if (sheet->nr == ARRAY_SIZE(sheet->rows))
				return -E2BIG;
			sheet->rows[sheet->nr++] = (struct want){ row->tick,
								  row->time_ns,
								  row->dt_ns,
								  row->missed + row->lost,
								  row->lost,
								  row->counts[0],
								  row->status & CHECKED };
		} else if (ret == -EAGAIN && synth->live) {
			now_ns += pick(world, 3 * SYNTH_INTERVAL);
			world_publish(world, now_ns);
		} else {
			break;
		}
		ret = 0;
	}
	return ret;
}

/* Where CPUs differ on why a tick was skipped, either word is right. */
static bool same_row(const struct want *got, const struct want *want, bool alone)
{
	return got->tick == want->tick && got->time_ns == want->time_ns &&
	       got->dt_ns == want->dt_ns && got->skipped == want->skipped &&
	       got->count == want->count && got->status == want->status &&
	       (alone ? got->lost == want->lost : !got->lost == !want->lost);
}

/* Whether the rows of @scope are the expected ones from @offset on. */
static bool sheet_matches(const struct world *world, unsigned int scope, unsigned int offset)
{
	const struct sheet *got = &world->got[scope], *want = &world->want[scope];

	for (unsigned int i = 0; i < got->nr; i++)
		if (offset + i >= want->nr || !same_row(&got->rows[i], &want->rows[offset + i],
							world_scopes(world) == world->nr_cpus))
			return false;
	return true;
}

static void world_check(struct __test_metadata *_metadata, struct world *world, u64 seed)
{
	const struct pmuring_summary *summary;
	u64 sum = PMURING_EMPTY, skipped = 0;

	world_expect(world);
	ASSERT_EQ(0, world_run(world)) TH_LOG("seed %llu: %s", seed, world->synth->error.text);
	for (unsigned int scope = 0; scope < world_scopes(world); scope++) {
		const struct sheet *want = &world->want[scope];

		ASSERT_EQ(want->nr, world->got[scope].nr) TH_LOG("seed %llu", seed);
		ASSERT_TRUE(sheet_matches(world, scope, 0)) TH_LOG("seed %llu", seed);
		for (unsigned int i = 0; i < want->nr; i++) {
			skipped += want->rows[i].skipped;
			if (want->rows[i].count != PMURING_EMPTY)
				sum = (sum == PMURING_EMPTY ? 0 : sum) + want->rows[i].count;
		}
	}
	summary = pmr_rows_summary(world->synth->rows);
	ASSERT_EQ(sum, summary->totals[0]->count) TH_LOG("seed %llu", seed);
	ASSERT_EQ(world->full_rows, summary->rows) TH_LOG("seed %llu", seed);
	ASSERT_EQ(skipped, summary->missed + summary->lost) TH_LOG("seed %llu", seed);
	if (!world->config.from_ns && !world->config.to_ns)
		ASSERT_EQ(world->ticks * world_scopes(world), summary->rows + skipped);
	synth_free(world->synth);
}

/* A time after @after_ns whose tick every CPU sampled, or 0. truth.c tries all other edges. */
static u64 world_edge(struct world *world, u64 after_ns)
{
	u64 tick = after_ns / SYNTH_INTERVAL + 1 + pick(world, 40);

	for (; tick <= world->ticks; tick++) {
		bool sampled = true;

		for (unsigned int cpu = 0; cpu < world->nr_cpus; cpu++)
			sampled &= world->at[cpu][tick].fate <= IDLE;
		if (sampled)
			return tick * SYNTH_INTERVAL + pick(world, SYNTH_INTERVAL);
	}
	return 0;
}

static struct world world;

TEST(rows_match_the_reference_however_records_arrive)
{
	for (u64 seed = 0; seed < ROUNDS; seed++) {
		world_make(&world, seed);
		world.synth->live = seed & 1;
		world_check(_metadata, &world, seed);
	}
}

TEST(every_total_and_ranges_match_the_reference)
{
	for (u64 seed = 0; seed < ROUNDS; seed++) {
		world_make(&world, seed);
		world.synth->live = seed & 1;
		world.config.total = !pick(&world, 4);
		world.config.every_ns = pick(&world, 9) * SYNTH_INTERVAL;
		world.config.from_ns = pick(&world, 2) * world_edge(&world, 0);
		world.config.to_ns = pick(&world, 2) * world_edge(&world, world.config.from_ns);
		world_check(_metadata, &world, seed);
	}
}

TEST(streams_cut_anywhere_give_the_first_rows_and_no_other)
{
	for (u64 seed = 0; seed < ROUNDS; seed++) {
		world_make(&world, seed);
		world_expect(&world);
		for (unsigned int i = 0; i < world.nr_cpus; i++)
			if (!i || pick(&world, 2))
				world.synth->streams[i].nr = pick(&world,
								  world.synth->streams[i].nr);
		ASSERT_EQ(0, world_run(&world));
		for (unsigned int scope = 0; scope < world_scopes(&world); scope++)
			ASSERT_TRUE(sheet_matches(&world, scope, 0)) TH_LOG("seed %llu", seed);
		ASSERT_TRUE(pmr_rows_summary(world.synth->rows)->cut_short);
		synth_free(world.synth);
	}
}

TEST(windows_that_begin_anywhere_give_the_last_rows_and_no_other)
{
	u64 rows = 0;

	for (u64 seed = 0; seed < ROUNDS; seed++) {
		world_make(&world, seed);
		world_expect(&world);
		world.synth->run.flags = PMURING_CONFIG_OVERWRITE;
		for (unsigned int i = 0; i < world.nr_cpus; i++)
			world.synth->streams[i].consumed = pick(&world, world.synth->streams[i].nr);
		ASSERT_EQ(0, world_run(&world));
		for (unsigned int scope = 0; scope < world_scopes(&world); scope++) {
			const struct sheet *got = &world.got[scope];
			unsigned int offset = world.want[scope].nr - got->nr;

			/* A window that opens on a tick that closed no row has its own first row. */
			if (got->nr && (got->rows[0].skipped ||
					got->rows[0].dt_ns != world.want[scope].rows[offset].dt_ns))
				world.want[scope].rows[offset] = got->rows[0];
			ASSERT_TRUE(sheet_matches(&world, scope, offset)) TH_LOG("seed %llu", seed);
			rows += got->nr;
		}
		synth_free(world.synth);
	}
	ASSERT_GT(rows, 10 * ROUNDS);
}

TEST(damaged_records_end_in_rows_or_a_message)
{
	unsigned int refused = 0;

	for (u64 seed = 0; seed < ROUNDS; seed++) {
		int ret;

		world_make(&world, seed);
		world.config.total = true;
		for (u64 flips = 1 + pick(&world, 3); flips; flips--) {
			struct synth_stream *stream =
				&world.synth->streams[pick(&world, world.nr_cpus)];

			((u8 *)stream->data)[pick(&world, stream->nr * 40)] ^= 1 << pick(&world, 8);
		}
		ret = world_run(&world);
		ASSERT_TRUE(!ret ||
			    (ret == -EBADMSG && strstr(world.synth->error.text, "damaged")));
		refused += !!ret;
		pmr_rows_summary(world.synth->rows);
		synth_free(world.synth);
	}
	ASSERT_GT(refused, ROUNDS / 4);
}

TEST_HARNESS_MAIN
