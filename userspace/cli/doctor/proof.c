// SPDX-License-Identifier: MIT
/* This file proves the hardware, through the same library and module as any run. */
#include <stdio.h>
#include <sys/ioctl.h>
#include <sys/param.h>

#include "loop.h"
#include "proof.h"

#define USER 0x10000
#define KERNEL 0x20000
#define INSTRUCTIONS 0xc0 /* It is the same on Intel and AMD. */

#define TURNS 500000
#define TRIES 5
/* An interrupt adds an instruction or so on silicon. */
#define TOLERANCE (2 * TURNS / 1000)

/* This is the lowest count among the CPUs, the CPU that has it, and its counter at the end. */
struct reading {
	u64 least;
	u32 cpu;
	u64 raw;
};

static int reading_take(struct pmuring *run, struct reading *reading)
{
	*reading = (struct reading){ .least = ~0ULL };
	for (unsigned int i = 0; pmuring_get_stream(run, i); i++) {
		const struct pmuring_record *last = last_record(run, i);
		struct pmuring_slot slot;
		struct pmuring_stream info = { .index = i,
					       .nr_slots = 1,
					       .slots = (uintptr_t)&slot };

		/* A CPU that is offline has a stream too. */
		if (!pmuring_get_slot(run, i, 0) || !last || (last->status & PMURING_STATUS_PAUSED))
			continue;
		if (ioctl(pmuring_device_fd(run), PMURING_IOC_GET_STREAM, &info))
			return fail(errno, "cannot query a stream: %m");
		if (last->status & PMURING_STATUS_VOID)
			return fail(
				EIO,
				"the counter on CPU %u was rewritten, or gave an impossible value",
				info.cpu);
		if (last->total[0] < reading->least)
			*reading = (struct reading){ last->total[0], info.cpu, slot.raw };
	}
	return reading->least == ~0ULL ? fail(ENODATA, "no CPU gave a count") : 0;
}

/* Counts @event on @cpus, or on all if that is NULL, while this CPU runs the loop. */
static int loop_count(const struct pmuring_event *event, const char *cpus, unsigned long turns,
		      struct reading *reading)
{
	const struct pmuring_options options = {
		.raw_event = event,
		.raw_event_name = "the test event",
		.cpus = cpus,
		.interval_ns = PMURING_MAX_INTERVAL_NS,
		.flags = TRIAL_FLAGS,
	};
	struct pmuring *run;
	int ret = pmuring_open(&run, &options) ?: pmuring_start(run);

	if (!ret)
		doctor_loop(turns);
	ret = checked(run, ret ?: pmuring_stop(run)) ?: reading_take(run, reading);
	pmuring_close(run);
	return ret;
}

/* It takes the least of a few tries, since other processes may get onto the CPU too. */
static int loop_best(const struct pmuring_event *event, const char *cpus, unsigned long turns,
		     struct reading *best)
{
	*best = (struct reading){ .least = ~0ULL };
	for (int i = 0; i < TRIES; i++) {
		struct reading reading;
		int ret = loop_count(event, cpus, turns, &reading);

		if (ret)
			return ret;
		if (reading.least < best->least)
			*best = reading;
	}
	return 0;
}

/* Each CPU runs the sampler's own code, so with kernel mode none can rightly count nothing. */
static enum result counter_prove(const struct pmuring_unit *unit, unsigned int counter)
{
	bool fixed = counter >= PMURING_FIXED;
	unsigned int number = counter % PMURING_FIXED;
	const char *kind = fixed ? "fixed" : "general";
	const struct pmuring_event event = {
		.unit = unit->index,
		.box = PMURING_NONE,
		.config = (fixed ? (number + 1) << 8 : INSTRUCTIONS) | USER | KERNEL,
		.counters = 1ULL << counter,
	};
	struct reading reading;
	int ret = loop_count(&event, NULL, 1000, &reading);

	/* A run could start just now, so whoever has this counter has left others free. */
	if (ret == -EBUSY) {
		doctor_say(
			RESULT_NOTE, "counters",
			"%s: %s counter %u is untested: the firmware or another tool runs it, and runs keep clear of it",
			unit->name, kind, number);
		return RESULT_NOTE;
	}
	if (ret)
		doctor_say(RESULT_FAIL, "counters", "%s: %s counter %u: %s", unit->name, kind,
			   number, failure_text());
	else if (!reading.least)
		doctor_say(RESULT_FAIL, "counters", "%s: %s counter %u stays at 0 on CPU %u",
			   unit->name, kind, number, reading.cpu);
	else
		return RESULT_OK;
	return RESULT_FAIL;
}

static bool counters_prove(const struct pmuring_unit *unit)
{
	unsigned int nr[RESULT_FAIL + 1] = {};

	for (u64 left = unit->counters; left; left &= left - 1)
		nr[counter_prove(unit, __builtin_ctzll(left))]++;
	if (nr[RESULT_FAIL])
		return false;
	doctor_say(nr[RESULT_OK] ? RESULT_OK : RESULT_FAIL, "counters",
		   "%s: %s %u count, on every CPU", unit->name,
		   nr[RESULT_NOTE] ? "the other" : "all", nr[RESULT_OK]);
	return nr[RESULT_OK];
}

static bool near(u64 count, u64 expected)
{
	return MAX(count, expected) - MIN(count, expected) <= TOLERANCE;
}

/* Starts the counter half a loop below 2^@bit, where the count must come out as without. */
static bool crossing_prove(const struct pmuring_unit *unit, struct pmuring_event event,
			   const char *cpus, unsigned int bit, u64 expected)
{
	u64 mask = ~0ULL >> (64 - unit->width);
	struct reading reading;
	char topic[16] = "wrap";
	bool good;

	if (bit < unit->width)
		snprintf(topic, sizeof(topic), "bit %u", bit);
	/* A legacy write extends bit 31, which reaches only the values near the wrap. */
	if (bit < unit->width && !(unit->flags & PMURING_UNIT_FULL_WRITE)) {
		doctor_say(RESULT_NOTE, topic,
			   "%s: untested, as its counters take only 32-bit writes", unit->name);
		return true;
	}
	event.flags = PMURING_EVENT_PRESET;
	event.preset = (~0ULL >> (64 - bit)) - TURNS + 1;
	if (loop_best(&event, cpus, TURNS + 1, &reading)) {
		doctor_say(RESULT_FAIL, topic, "%s: %s", unit->name, failure_text());
		return false;
	}
	good = near(reading.least, expected) && near((reading.raw - event.preset) & mask, expected);
	doctor_say(good ? RESULT_OK : RESULT_FAIL, topic,
		   "%s: from %#llx to %#llx counted %llu, and %llu without the crossing",
		   unit->name, event.preset, reading.raw, reading.least, expected);
	return good;
}

bool doctor_prove(const struct pmuring_unit *unit, unsigned int cpu)
{
	const struct pmuring_event event = {
		.unit = unit->index,
		.box = PMURING_NONE,
		.config = INSTRUCTIONS | USER,
		.counters = unit->counters & ((1ULL << PMURING_FIXED) - 1),
	};
	bool good = counters_prove(unit), exact;
	struct reading empty, full;
	char cpus[16];

	snprintf(cpus, sizeof(cpus), "%u", cpu);
	if (loop_best(&event, cpus, 1, &empty) || loop_best(&event, cpus, TURNS + 1, &full)) {
		doctor_say(RESULT_FAIL, "loop", "%s: %s", unit->name, failure_text());
		return false;
	}
	exact = near(full.least - empty.least, 2ULL * TURNS);
	doctor_say(exact ? RESULT_OK : RESULT_FAIL, "loop",
		   "%s: %d instructions on CPU %u counted as %lld", unit->name, 2 * TURNS, cpu,
		   (s64)(full.least - empty.least));
	/* A counter that misses the loop would agree with itself, and cross nothing. */
	if (!exact)
		return false;
	good &= crossing_prove(unit, event, cpus, unit->width - 1, full.least);
	good &= crossing_prove(unit, event, cpus, unit->width, full.least);
	return good;
}
