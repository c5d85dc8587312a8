// SPDX-License-Identifier: GPL-2.0
/*
 * made_up KIND CPUS TICKS EVENT...
 *
 * Writes a capture of a run that never was to standard output, in constant memory. Event n
 * counts 100,000 * (n + 1) a tick on each CPU, give or take a little if KIND is "noisy". For
 * "task", all but one CPU are idle. "eventful" has a stall on tick 3, a disturbance on tick
 * 6, and one call of a region that is named as the first event.
 */
#include <unistd.h>

#include "capture/writer.h"
#include "synth.h"

#define COUNT 100000
#define BATCH_TICKS 1000

static void tick_put(struct synth *synth, const char *kind, unsigned int cpu, u64 tick, u64 ticks)
{
	bool eventful = !strcmp(kind, "eventful"), noisy = !strcmp(kind, "noisy");
	u64 idle_ticks = (tick - 1) % BATCH_TICKS + 1;
	static u64 seed;

	if (cpu && !strcmp(kind, "task")) {
		if (idle_ticks == BATCH_TICKS || tick == ticks)
			synth_idle(synth, cpu, tick, idle_ticks, 0);
	} else if (noisy) {
		synth_put(synth, cpu, PMURING_RECORD_SAMPLE, tick, synth_random(&seed, 2000),
			  synth_random(&seed, 2ULL * COUNT));
	} else if (eventful && tick == 3) {
		synth_put(synth, cpu, PMURING_RECORD_SAMPLE, tick, 0, COUNT);
		synth->streams[cpu].nr--;
		synth->streams[cpu].seq--;
	} else {
		synth_put(synth, cpu, PMURING_RECORD_SAMPLE, tick, 0, COUNT)->status =
			eventful && tick == 6 ? PMURING_STATUS_DISTURBED : 0;
	}
}

static int flush(struct synth *synth, struct pmr_writer *writer)
{
	long ret;

	do
		ret = pmr_writer_append(writer, &synth->error);
	while (ret > 0);
	for (unsigned int i = 0; i < synth->run.nr_streams; i++) {
		synth->streams[i].nr = 0;
		synth->streams[i].consumed = 0;
		synth->streams[i].checked = 0;
	}
	return (int)ret;
}

static void region_put(struct synth *synth, const char *name)
{
	unsigned int lane = synth_marker_stream(synth, UNIT_CPU, 0);
	struct pmuring_record_mark mark = { .tid = 7 };

	synth->regions[0] = name;
	synth_mark(synth, lane, PMURING_RECORD_BEGIN, 1000, 0, mark);
	synth_mark(synth, lane, PMURING_RECORD_END, 3000, 2000, mark);
}

int main(int argc, char **argv)
{
	struct pmr_writer *writer = NULL;
	unsigned int nr_cpus;
	struct synth *synth;
	u64 ticks;
	int ret;

	if (argc < 5)
		return 2;
	nr_cpus = strtoul(argv[2], NULL, 0);
	ticks = strtoull(argv[3], NULL, 0);
	synth = synth_new(nr_cpus);
	for (int i = 4; i < argc; i++)
		synth_event(synth, argv[i], UNIT_CPU);
	for (unsigned int cpu = 0; cpu < nr_cpus; cpu++)
		synth_put(synth, synth_stream(synth, UNIT_CPU, cpu, 1), PMURING_RECORD_BASELINE, 0,
			  0, 0);
	if (!strcmp(argv[1], "eventful"))
		region_put(synth, argv[4]);

	ret = pmr_writer_open(&writer, STDOUT_FILENO, "the capture", &synth->source, &synth->error);
	for (u64 tick = 1; !ret && tick <= ticks; tick++) {
		for (unsigned int cpu = 0; cpu < nr_cpus; cpu++)
			tick_put(synth, argv[1], cpu, tick, ticks);
		if (tick % BATCH_TICKS == 0)
			ret = flush(synth, writer);
	}
	for (unsigned int cpu = 0; cpu < nr_cpus; cpu++)
		synth_put(synth, cpu, PMURING_RECORD_STOP, ticks, SYNTH_INTERVAL / 2, COUNT / 2);
	ret = ret ?: pmr_writer_finish(writer, &synth->error);
	if (ret)
		fprintf(stderr, "made_up: %s\n", synth->error.text);
	pmr_writer_close(writer);
	synth_free(synth);
	return !!ret;
}
