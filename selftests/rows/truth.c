// SPDX-License-Identifier: GPL-2.0
/*
 * No wrong number is marked as good, and totals do not depend on how they are shown.
 *
 * Each round makes up a machine, with sockets, types of core and failed boxes, and a run on it
 * with hotplug, late timers and full rings. It notes what every CPU and box really did, whether
 * or not anything counted it, and holds the rows against that.
 *
 * run: host
 */
#include <sys/param.h>

#include "../capture/text.h"
#include "kselftest_harness.h"
#include "synth.h"

#define ROUNDS 300
#define MAX_CPUS 20
#define MAX_BOXES 3
#define MAX_TICKS 40
#define SOCKET_CPUS 8
#define MAX_SOCKETS ((MAX_CPUS + SOCKET_CPUS - 1) / SOCKET_CPUS)

/* The columns. Only the first type of core can count the second. */
enum {
	EVERY_CORE,
	BIG_CORE,
	MEMORY,
	NR_COLUMNS
};

/* A CPU or a box. Slot t of its arrays is about the time up to tick t; the last is up to the stop. */
struct part {
	char scopes[256]; /* the names of all that it lies in, each between blanks */
	u64 truth[NR_COLUMNS][MAX_TICKS + 2];
	bool offline[MAX_TICKS + 2];
};

static struct world {
	u64 seed;
	u64 ticks;
	u64 calm;
	struct part cpus[MAX_CPUS];
	struct part boxes[MAX_SOCKETS][MAX_BOXES];
	u64 counted[NR_COLUMNS]; /* what the records add up to */
	struct synth *synth;
} world;

static const char *const pers[] = { "system", "socket", "die", "l3", "type", "core", "cpu", "box" };

static u64 pick(u64 below)
{
	return synth_random(&world.seed, below);
}

/* Writes a stream whose slot n follows @truths[n]. It misses and loses ticks as it pleases. */
static void stream_write(unsigned int index, const bool *offline, u64 *const *truths,
			 const u32 *columns)
{
	struct synth *synth = world.synth;
	struct synth_stream *stream = &synth->streams[index];
	u64 trouble = 0;

	synth_put(synth, index, PMURING_RECORD_BASELINE, 0, 0, 0);
	if (offline[0])
		synth_put(synth, index, PMURING_RECORD_PAUSE, 0, 0, 0);
	for (u64 tick = 1; tick <= world.ticks + 1; tick++) {
		if (offline[tick - 1] && !offline[tick])
			synth_put(synth, index, PMURING_RECORD_BASELINE, tick - 1, 20000, 0)
				->status = PMURING_STATUS_PAUSED;
		for (u32 i = 0; i < synth->run.streams[index].info.nr_slots; i++) {
			u64 count = offline[tick - 1] && offline[tick] ? 0 : truths[i][tick];

			stream->total[i] += count;
			world.counted[columns[i]] += count;
		}
		if (!offline[tick - 1] && offline[tick])
			synth_put(synth, index, PMURING_RECORD_PAUSE, tick - 1, 20000, 0);
		if (!pick(trouble ? 3 : world.calm))
			trouble = pick(3);
		if (tick > world.ticks)
			synth_put(synth, index, PMURING_RECORD_STOP, tick - 1, 50000, 0);
		else if (!offline[tick] && !trouble)
			synth_put(synth, index, PMURING_RECORD_SAMPLE, tick, pick(10000), 0);
		else if (!offline[tick] && trouble == 1)
			stream->seq++;
	}
}

static void part_fill(struct part *part, u32 column, bool while_offline)
{
	for (u64 tick = 1; tick <= world.ticks + 1; tick++)
		if (while_offline || !part->offline[tick - 1] || !part->offline[tick])
			part->truth[column][tick] = 1 + pick(1000);
}

/* CPUs mostly come and go with their socket, or no socket would ever be offline. */
static void cpu_make(u32 number, const bool *socket_offline, bool hybrid)
{
	struct pmr_run *run = &world.synth->run;
	struct pmuring_cpu *cpu = &run->machine.cpus[number];
	struct part *part = &world.cpus[number];
	bool small = hybrid && number / 2 % 2, away = !pick(10);
	u32 socket = number / SOCKET_CPUS;

	for (u64 tick = 0; tick <= world.ticks + 1; tick++) {
		away ^= !pick(4 * world.calm);
		part->offline[tick] = number && (away || socket_offline[tick]);
	}
	cpu->online = !part->offline[0];
	cpu->unit = small ? UNIT_ATOM : UNIT_CPU;
	snprintf(part->scopes, sizeof(part->scopes),
		 " system %s socket%u socket%u.die0 socket%u.l3_%u socket%u.core%u cpu%u ",
		 small ? "cpu_atom" : "cpu", socket, socket, socket, number / 4 % 2, socket,
		 cpu->core_id, number);
	part_fill(part, EVERY_CORE, false);
	if (!small || run->selection.columns[BIG_CORE].all_types)
		part_fill(part, BIG_CORE, false);
	stream_write(synth_stream(world.synth, cpu->unit, number, 1), part->offline,
		     (u64 *[]){ part->truth[EVERY_CORE], part->truth[BIG_CORE] },
		     (u32[]){ EVERY_CORE, BIG_CORE });
}

/* The boxes count whether or not a CPU is there to read them. */
static void boxes_make(u32 socket, u32 nr_boxes, bool unseen)
{
	struct pmr_machine *machine = &world.synth->run.machine;
	u32 end = MIN(machine->nr_cpus, (socket + 1) * SOCKET_CPUS), good = 0, numbers[MAX_BOXES];
	bool offline[MAX_TICKS + 2];
	u64 *truths[MAX_BOXES];
	unsigned int index;

	for (u32 box = 0; box < nr_boxes; box++) {
		struct part *part = &world.boxes[socket][box];

		snprintf(part->scopes, sizeof(part->scopes),
			 " system socket%u socket%u.die0 socket%u.imc%u ", socket, socket, socket,
			 box);
		part_fill(part, MEMORY, true);
		if (!unseen && !pick(12)) {
			machine->failed_boxes[machine->nr_failed_boxes++] =
				(struct pmuring_box){ UNIT_IMC, .domain = socket, .box = box };
			machine->units[UNIT_IMC].nr_failed++;
		} else {
			numbers[good] = box;
			truths[good++] = part->truth[MEMORY];
		}
	}
	if (unseen || !good)
		return;
	for (u64 tick = 0; tick <= world.ticks + 1; tick++) {
		offline[tick] = true;
		for (u32 cpu = socket * SOCKET_CPUS; cpu < end; cpu++)
			offline[tick] &= world.cpus[cpu].offline[tick];
	}
	index = synth_stream(world.synth, UNIT_IMC, socket, good);
	for (u32 i = 0; i < good; i++)
		world.synth->run.streams[index].slots[i].box = numbers[i];
	stream_write(index, offline, truths, (u32[]){ MEMORY, MEMORY, MEMORY });
}

static void socket_make(u32 socket, u32 nr_boxes, bool hybrid)
{
	struct pmr_machine *machine = &world.synth->run.machine;
	u32 end = MIN(machine->nr_cpus, (socket + 1) * SOCKET_CPUS);
	bool offline[MAX_TICKS + 2], unseen = socket && !pick(8), away = !pick(6);

	for (u64 tick = 0; tick <= world.ticks + 1; tick++) {
		away ^= !pick(2 * world.calm);
		offline[tick] = socket && away;
	}
	for (u32 cpu = socket * SOCKET_CPUS; cpu < end; cpu++) {
		if (!unseen) {
			cpu_make(cpu, offline, hybrid);
			continue;
		}
		memset(&machine->cpus[cpu], 0xff, sizeof(*machine->cpus));
		machine->cpus[cpu].cpu = cpu;
		machine->cpus[cpu].online = 0;
		machine->cpus[cpu].domain[PMURING_SCOPE_SOCKET] = socket;
	}
	boxes_make(socket, nr_boxes, unseen);
}

static void world_make(u64 seed)
{
	u32 nr_cpus, nr_boxes;
	struct pmr_run *run;
	bool hybrid;

	world = (struct world){ .seed = seed * 0x9e3779b97f4a7c15ULL };
	world.ticks = 1 + pick(MAX_TICKS);
	world.calm = 4 << pick(9);
	nr_cpus = 1 + pick(MAX_CPUS);
	nr_boxes = 1 + pick(MAX_BOXES);
	hybrid = !pick(3);
	world.synth = synth_new(nr_cpus);
	run = &world.synth->run;
	run->machine.failed_boxes = calloc((size_t)MAX_SOCKETS * MAX_BOXES,
					   sizeof(struct pmuring_box));
	synth_event(world.synth, "every", UNIT_CPU);
	if (hybrid) {
		run->machine.units[UNIT_ATOM].flags = PMURING_UNIT_CORE_PMU;
		synth_event(world.synth, "every", UNIT_ATOM);
	}
	synth_event(world.synth, "big", UNIT_CPU);
	synth_event(world.synth, "memory", UNIT_IMC);
	run->selection.columns[EVERY_CORE].all_types = true;
	run->selection.columns[BIG_CORE].all_types = pick(2);
	for (u32 socket = 0; socket * SOCKET_CPUS < nr_cpus; socket++)
		socket_make(socket, nr_boxes, hybrid);
}

static u64 part_truth(const struct part *part, const char *scope, u32 column, u64 from, u64 to)
{
	u64 sum = 0;

	for (u64 tick = from + 1; strstr(part->scopes, scope) && tick <= to; tick++)
		sum += part->truth[column][tick];
	return sum;
}

static u64 truth(const char *name, u32 column, u64 from, u64 to)
{
	char scope[128];
	u64 sum = 0;

	snprintf(scope, sizeof(scope), " %s ", name);
	for (u32 cpu = 0; cpu < MAX_CPUS; cpu++)
		sum += part_truth(&world.cpus[cpu], scope, column, from, to);
	for (u32 box = 0; box < MAX_SOCKETS * MAX_BOXES; box++)
		sum += part_truth(&world.boxes[box / MAX_BOXES][box % MAX_BOXES], scope, column,
				  from, to);
	return sum;
}

/* What some rows add up to. */
struct sums {
	u64 counts[NR_COLUMNS];
	u64 incomplete_rows;
};

static struct {
	u64 good_cells;
	u64 incomplete_rows;
} seen;

/* Whether the row's cells must be the truth. At the edges of a range, a late row may be ragged. */
static bool row_vouches(const struct pmuring_row *row, const struct pmr_rows_config *config)
{
	if (row->status & PMURING_STATUS_INCOMPLETE)
		return false;
	return !(config->from_ns || config->to_ns) ||
	       !(row->status & (PMURING_ROW_LATE | PMURING_ROW_LOST));
}

static struct sums rows_check(struct __test_metadata *_metadata, struct pmr_source *source,
			      const struct pmr_rows_config *config, u64 seed)
{
	u64 ticks[4 * MAX_CPUS], end = config->to_ns / SYNTH_INTERVAL ?: ~0ULL;
	const struct pmuring_summary *summary;
	struct pmr_error error = {};
	const struct pmuring_row *row;
	struct sums sums = {};
	struct pmr_rows *rows;
	int ret;

	for (unsigned int i = 0; i < ARRAY_SIZE(ticks); i++)
		ticks[i] = config->from_ns / SYNTH_INTERVAL;
	ASSERT_EQ(0, pmr_rows_open(&rows, source, config, &error)) TH_LOG("%s", error.text);
	while ((ret = rows_next(rows, &row)) == 1) {
		u64 from = ticks[row->scope_index];
		u64 to = config->total ? MIN(end, world.ticks + 1) : row->tick;

		for (u32 i = 0; i < NR_COLUMNS; i++) {
			u64 count = row->counts[i];

			if (count == PMURING_EMPTY)
				continue;
			sums.counts[i] += count;
			if (!row_vouches(row, config))
				continue;
			seen.good_cells += !row->status;
			ASSERT_EQ(truth(row->scope, i, from, to), count)
			TH_LOG("seed %llu, --per %s: %s, tick %lu, column %u, status %#x", seed,
			       config->per, row->scope, row->tick, i, row->status);
		}
		sums.incomplete_rows += !!(row->status & PMURING_STATUS_INCOMPLETE);
		ticks[row->scope_index] = to;
	}
	ASSERT_EQ(0, ret) TH_LOG("seed %llu: %s", seed, error.text);
	summary = pmr_rows_summary(rows);
	for (u32 i = 0; i < NR_COLUMNS; i++) {
		u64 total = summary->totals[i]->count == PMURING_EMPTY ? 0 :
									 summary->totals[i]->count;

		ASSERT_EQ(sums.counts[i], total) TH_LOG("seed %llu", seed);
		if (config->from_ns || config->to_ns)
			continue;
		ASSERT_EQ(world.counted[i], total) TH_LOG("seed %llu", seed);
		if (!summary->totals[i]->incomplete)
			ASSERT_EQ(truth("system", i, 0, world.ticks + 1), total)
		TH_LOG("seed %llu", seed);
	}
	seen.incomplete_rows += sums.incomplete_rows;
	pmr_rows_close(rows);
	return sums;
}

static int capture_write(void)
{
	int fd = memfd_create("capture", 0);
	struct pmr_writer *writer;

	if (pmr_writer_open(&writer, fd, "it", &world.synth->source, &world.synth->error) ||
	    pmr_writer_finish(writer, &world.synth->error))
		abort();
	pmr_writer_close(writer);
	return fd;
}

static struct sums capture_check(struct __test_metadata *_metadata, int fd,
				 const struct pmr_rows_config *config, u64 seed)
{
	struct pmr_reader *reader;
	struct sums sums;

	ASSERT_EQ(0, pmr_reader_open(&reader, fd, "it", &world.synth->error));
	sums = rows_check(_metadata, pmr_reader_source(reader), config, seed);
	pmr_reader_close(reader);
	return sums;
}

TEST(good_cells_are_true_and_totals_agree_under_every_scope)
{
	for (u64 seed = 0; seed < ROUNDS; seed++) {
		struct pmr_rows_config config = { pers[seed % ARRAY_SIZE(pers)] };
		struct sums first;
		int fd;

		world_make(seed);
		rows_check(_metadata, &world.synth->source, &config, seed);
		synth_free(world.synth);

		world_make(seed);
		fd = capture_write();
		config.from_ns = pick(2) * pick(world.ticks) * SYNTH_INTERVAL;
		if (pick(2))
			config.to_ns = config.from_ns + (1 + pick(world.ticks)) * SYNTH_INTERVAL;
		first = capture_check(_metadata, fd, &config, seed);
		for (unsigned int i = 0; i < 3 * ARRAY_SIZE(pers); i++) {
			struct sums sums;

			config.per = pers[i / 3];
			config.every_ns = i % 3 == 1 ? (2 + pick(8)) * SYNTH_INTERVAL : 0;
			config.total = i % 3 == 2;
			sums = capture_check(_metadata, fd, &config, seed);
			ASSERT_EQ(0, memcmp(first.counts, sums.counts, sizeof(sums.counts)))
			TH_LOG("seed %llu, --per %s", seed, config.per);
		}
		close(fd);
		synth_free(world.synth);
	}
	/* Flagging every row, or making up no trouble, would pass all of the above. */
	EXPECT_GT(seen.good_cells, 500 * ROUNDS);
	EXPECT_GT(seen.incomplete_rows, 10 * ROUNDS);
}

static u64 digits(const char *text, size_t length)
{
	u64 number = 0;

	for (; length--; text++)
		if (*text >= '0' && *text <= '9')
			number = 10 * number + (*text - '0');
	return number;
}

/* In each of these formats a line's last fields are its counts, but for a table's remarks. */
static struct sums text_sums(char *text, const char *format)
{
	char separator = strcmp(format, "table") ? ',' : ' ';
	struct sums sums = {};
	char *line;

	if (strcmp(format, "jsonl") != 0)
		strsep(&text, "\n");
	while ((line = strsep(&text, "\n")) && *line) {
		char *end = strstr(line, "  <- ") ?: strchr(line, 0);

		sums.incomplete_rows += !!strstr(line, "incomplete");
		for (unsigned int i = NR_COLUMNS; i--;) {
			char *field = memrchr(line, separator, end - line);

			sums.counts[i] += digits(field, end - field);
			for (end = field; separator == ' ' && end[-1] == ' ';)
				end--;
		}
	}
	return sums;
}

TEST(every_format_has_the_same_totals_and_the_same_shortfalls)
{
	static const char *const formats[] = { "csv", "jsonl", "table" };

	for (u64 seed = 0; seed < ROUNDS; seed++) {
		struct options options = { .run.per = pers[seed % ARRAY_SIZE(pers)] };
		struct sums want, got = {};
		enum verdict verdict;
		char *text;
		int fd;

		world_make(seed);
		fd = capture_write();
		want = capture_check(_metadata, fd, &(struct pmr_rows_config){ options.run.per },
				     seed);
		for (unsigned int i = 0; i < ARRAY_SIZE(formats); i++) {
			options.format = formats[i];
			text = text_of_capture(fd, options, &verdict);
			got = text_sums(text, formats[i]);
			ASSERT_EQ(0, memcmp(&want, &got, sizeof(got)))
			TH_LOG("seed %llu, %s", seed, formats[i]);
			free(text);
		}
		/* A trace holds rates and no counts. Each row that is not ok is a slice. */
		options.format = "perfetto";
		text = text_of_capture(fd, options, &verdict);
		got.incomplete_rows = 0;
		for (const char *at = text; (at = strstr(at + 1, "incomplete\""));)
			got.incomplete_rows++;
		ASSERT_EQ(want.incomplete_rows, got.incomplete_rows) TH_LOG("seed %llu", seed);
		free(text);
		close(fd);
		synth_free(world.synth);
	}
}

/* Each CPU counts at a steady rate. Now and then it is held up just before or after its read. */
static struct synth *uneven_reads(u32 nr_cpus, u64 *rate)
{
	struct synth *synth = synth_new(nr_cpus);
	u64 stop_ns = 300 + pick(1 << pick(14));

	synth->run.interval_ns = 20000;
	synth_event(synth, "a", UNIT_CPU);
	synth_metric(synth, "per_ns", "a/dt/1e9", PMURING_NONE);
	*rate = 0;
	for (u32 cpu = 0; cpu < nr_cpus; cpu++) {
		u64 own = 1 + pick(4), now_ns = 0;

		synth_stream(synth, UNIT_CPU, cpu, 1);
		*rate += own;
		for (u64 tick = 0; tick <= MAX_TICKS + 1; tick++) {
			bool stop = tick > MAX_TICKS;
			u64 held_ns = tick > 2 && !pick(6) ? pick(1 << pick(13)) : 0;
			u16 type = tick ? PMURING_RECORD_SAMPLE : PMURING_RECORD_BASELINE;
			struct pmuring_record *record;

			record = synth_put(synth, cpu, stop ? PMURING_RECORD_STOP : type,
					   tick - stop, stop ? now_ns + stop_ns : 0, 0);
			record->read_ns = 200 + held_ns;
			record->total[0] = own * (record->time_ns + 100 + pick(2) * held_ns);
			now_ns = record->read_ns;
		}
	}
	return synth;
}

TEST(a_rate_is_within_five_percent_or_its_row_is_skewed)
{
	u64 skewed = 0, good = 0;

	for (u64 seed = 0; seed < 10 * ROUNDS; seed++) {
		const struct pmuring_row *row;
		struct synth *synth;
		u64 rate;

		world.seed = seed * 0x9e3779b97f4a7c15ULL;
		synth = uneven_reads(1 + pick(2) * pick(8), &rate);
		ASSERT_EQ(0, synth_open(synth, (struct pmr_rows_config){ .rates = true }));
		while (rows_next(synth->rows, &row) == 1) {
			ASSERT_NE(PMURING_EMPTY, row->counts[0]);
			if (row->status & PMURING_ROW_SKEWED) {
				ASSERT_TRUE(isnan(row->rates[0]));
				ASSERT_TRUE(isnan(row->metrics[0]));
				skewed++;
				continue;
			}
			ASSERT_TRUE(fabs(row->metrics[0] / (double)rate - 1) <= 0.0501)
			TH_LOG("seed %llu, tick %lu: %g for %llu", seed, row->tick, row->metrics[0],
			       rate);
			good++;
		}
		synth_free(synth);
	}
	EXPECT_GT(skewed, ROUNDS);
	EXPECT_GT(good, 10 * skewed);
}

TEST_HARNESS_MAIN
