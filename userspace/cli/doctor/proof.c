// SPDX-License-Identifier: MIT
/* Proofs of the hardware, made through the same sampler as any run. */
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "doctor.h"
#include "live/live.h"
#include "base/units.h"

#define USER 0x10000
#define KERNEL 0x20000
#define INSTRUCTIONS 0xc0 /* on Intel and AMD alike */

#define TURNS 500000
#define TRIES 5
/* An interrupt adds an instruction or so on silicon. */
#define TOLERANCE (2 * TURNS / 1000)

struct reading {
	u64 least; /* the lowest count among the CPUs */
	u32 cpu; /* that has it */
	u64 raw; /* its counter at the end */
};

static int selection_set(struct pmr_selection *selection, const struct pmuring_event *event,
			 struct pmr_error *error)
{
	selection->columns = calloc(1, sizeof(*selection->columns));
	selection->event_column = calloc(1, sizeof(*selection->event_column));
	selection->events = malloc(sizeof(*event));
	if (!selection->columns || !selection->event_column || !selection->events)
		return pmr_no_memory(error);
	selection->nr_columns = 1;
	selection->nr_events = 1;
	selection->events[0] = *event;
	selection->columns[0].name = strdup("the test event");
	return selection->columns[0].name ? 0 : pmr_no_memory(error);
}

static int reading_take(const struct pmr_live *sampler, struct reading *reading,
			struct pmr_error *error)
{
	*reading = (struct reading){ .least = ~0ULL };
	for (unsigned int i = 0; i < sampler->run.nr_streams; i++) {
		const struct pmr_stream_desc *stream = &sampler->run.streams[i];
		const struct pmr_mmap *ring = &sampler->rings[i];
		const struct pmuring_record *last = pmr_mmap_record(ring, pmr_mmap_head(ring) - 1);
		struct pmuring_stream info = stream->info;

		/* A CPU that is offline has a stream too. */
		if (!info.nr_slots || !pmr_mmap_head(ring) ||
		    (last->status & PMURING_STATUS_PAUSED))
			continue;
		if (last->status & PMURING_STATUS_VOID)
			return pmr_fail(
				error, EIO,
				"the counter on CPU %u was rewritten, or gave an impossible value",
				info.cpu);
		if (ioctl(sampler->device, PMURING_IOC_GET_STREAM, &info))
			return pmr_fail(error, errno, "cannot query a stream: %m");
		if (last->total[0] < reading->least)
			*reading = (struct reading){ last->total[0], info.cpu,
						     stream->slots[0].raw };
	}
	return reading->least == ~0ULL ? pmr_fail(error, ENODATA, "no CPU gave a count") : 0;
}

/* Counts @event on @cpus, or on all if that is NULL, while this CPU runs the loop. */
static int loop_count(const struct pmuring_event *event, const char *cpus, unsigned long turns,
		      struct reading *reading, struct pmr_error *error)
{
	const struct pmr_live_request request = { .cpus = cpus,
						  .interval_ns = PMURING_MAX_INTERVAL_NS,
						  .pause_watchdog = true };
	struct pmr_live sampler;
	int ret = pmr_live_init(&sampler, false, error);

	ret = ret ?: selection_set(&sampler.run.selection, event, error);
	ret = ret ?: pmr_live_configure(&sampler, &request, error);
	ret = ret ?: pmr_live_start(&sampler, error);
	if (!ret)
		doctor_loop(turns);
	ret = ret ?: pmr_live_stop(&sampler, error);
	ret = ret ?: reading_take(&sampler, reading, error);
	pmr_live_close(&sampler);
	return ret;
}

/* The least of a few tries, since other processes may get onto the CPU too. */
static int loop_best(const struct pmuring_event *event, const char *cpus, unsigned long turns,
		     struct reading *best, struct pmr_error *error)
{
	*best = (struct reading){ .least = ~0ULL };
	for (int i = 0; i < TRIES; i++) {
		struct reading reading;
		int ret = loop_count(event, cpus, turns, &reading, error);

		if (ret)
			return ret;
		if (reading.least < best->least)
			*best = reading;
	}
	return 0;
}

/* Each CPU runs the sampler's own code, so with kernel mode none can rightly count nothing. */
static enum verdict counter_prove(const struct pmuring_unit *unit, unsigned int counter)
{
	bool fixed = counter >= PMURING_FIXED;
	unsigned int number = counter % PMURING_FIXED;
	const char *kind = fixed ? "fixed" : "general";
	const struct pmuring_event event = {
		.unit = unit->index,
		.box = PMURING_NONE,
		.config = (fixed ? (number + 1) << 8 : INSTRUCTIONS) | USER | KERNEL,
		.counters = BIT_ULL(counter),
	};
	struct pmr_error error = {};
	struct reading reading;
	int ret = loop_count(&event, NULL, 1000, &reading, &error);

	/* A run could start just now, so whoever has this counter has left others free. */
	if (ret == -EBUSY) {
		doctor_say(
			VERDICT_NOTE, "counters",
			"%s: %s counter %u is untested: the firmware or another tool runs it, and runs keep clear of it",
			unit->name, kind, number);
		return VERDICT_NOTE;
	}
	if (ret)
		doctor_say(VERDICT_FAIL, "counters", "%s: %s counter %u: %s", unit->name, kind,
			   number, error.text);
	else if (!reading.least)
		doctor_say(VERDICT_FAIL, "counters", "%s: %s counter %u stays at 0 on CPU %u",
			   unit->name, kind, number, reading.cpu);
	else
		return VERDICT_OK;
	return VERDICT_FAIL;
}

static bool counters_prove(const struct pmuring_unit *unit)
{
	unsigned int nr[VERDICT_FAIL + 1] = {};

	for (u64 left = unit->counters; left; left &= left - 1)
		nr[counter_prove(unit, __ffs64(left))]++;
	if (nr[VERDICT_FAIL])
		return false;
	doctor_say(nr[VERDICT_OK] ? VERDICT_OK : VERDICT_FAIL, "counters",
		   "%s: %s %u count, on every CPU", unit->name,
		   nr[VERDICT_NOTE] ? "the other" : "all", nr[VERDICT_OK]);
	return nr[VERDICT_OK];
}

static bool near(u64 count, u64 expected)
{
	return MAX(count, expected) - MIN(count, expected) <= TOLERANCE;
}

/* Starts the counter half a loop below 2^@bit, where the count must come out as without. */
static bool crossing_prove(const struct pmuring_unit *unit, struct pmuring_event event,
			   const char *cpus, unsigned int bit, u64 expected)
{
	u64 mask = GENMASK_ULL(unit->width - 1, 0);
	struct pmr_error error = {};
	struct reading reading;
	char topic[16] = "wrap";
	bool good;

	if (bit < unit->width)
		snprintf(topic, sizeof(topic), "bit %u", bit);
	/* A legacy write extends bit 31, which reaches only the values near the wrap. */
	if (bit < unit->width && !(unit->flags & PMURING_UNIT_FULL_WRITE)) {
		doctor_say(VERDICT_NOTE, topic,
			   "%s: untested, as its counters take only 32-bit writes", unit->name);
		return true;
	}
	event.flags = PMURING_EVENT_PRESET;
	event.preset = GENMASK_ULL(bit - 1, 0) - TURNS + 1;
	if (loop_best(&event, cpus, TURNS + 1, &reading, &error)) {
		doctor_say(VERDICT_FAIL, topic, "%s: %s", unit->name, error.text);
		return false;
	}
	good = near(reading.least, expected) && near((reading.raw - event.preset) & mask, expected);
	doctor_say(good ? VERDICT_OK : VERDICT_FAIL, topic,
		   "%s: from %#llx to %#llx counted %llu, and %llu without the crossing",
		   unit->name, event.preset, reading.raw, reading.least, expected);
	return good;
}

bool doctor_prove(const struct pmr_machine *machine, u32 index, unsigned int cpu)
{
	const struct pmuring_unit *unit = &machine->units[index];
	const struct pmuring_event event = {
		.unit = index,
		.box = PMURING_NONE,
		.config = INSTRUCTIONS | USER,
		.counters = unit->counters & PMR_GENERAL_MASK,
	};
	bool good = counters_prove(unit), exact;
	struct reading empty, full;
	struct pmr_error error = {};
	char cpus[16];

	snprintf(cpus, sizeof(cpus), "%u", cpu);
	if (loop_best(&event, cpus, 1, &empty, &error) ||
	    loop_best(&event, cpus, TURNS + 1, &full, &error)) {
		doctor_say(VERDICT_FAIL, "loop", "%s: %s", unit->name, error.text);
		return false;
	}
	exact = near(full.least - empty.least, 2ULL * TURNS);
	doctor_say(exact ? VERDICT_OK : VERDICT_FAIL, "loop",
		   "%s: %d instructions on CPU %u counted as %lld", unit->name, 2 * TURNS, cpu,
		   (s64)(full.least - empty.least));
	/* A counter that misses the loop would agree with itself, and cross nothing. */
	if (!exact)
		return false;
	good &= crossing_prove(unit, event, cpus, unit->width - 1, full.least);
	good &= crossing_prove(unit, event, cpus, unit->width, full.least);
	return good;
}
