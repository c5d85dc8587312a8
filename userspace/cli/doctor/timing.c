// SPDX-License-Identifier: MIT
/* This file tries ever longer intervals on a busy CPU, until one holds. */
#include <stdio.h>
#include <sys/param.h>

#include "loop.h"
#include "say.h"
#include "timing.h"

#define TRIAL_TICKS 5000
#define TRIAL_MAX_NS (NSEC_PER_SEC / 4)
#define CHUNK_TURNS 20000

struct trial {
	u64 ticks;
	u64 missed;
	u64 read_ns;
	u64 cost_ns; /* A tick takes this from a busy loop, with the interrupt's entry and exit. */
	unsigned int events;
};

/* Returns the time that one chunk of the loop took on average, over about @span_ns. */
static double chunks_time(u64 span_ns)
{
	u64 start = now_ns(), elapsed, chunks = 0;

	do {
		doctor_loop(CHUNK_TURNS);
		chunks++;
		elapsed = now_ns() - start;
	} while (elapsed < span_ns);
	return (double)elapsed / (double)chunks;
}

/* Nobody reads the ring meanwhile. A full ring loses ticks but misses none, so its end tells all. */
static int trial_run(const char *cpus, u64 interval_ns, struct trial *trial)
{
	const struct pmuring_options options = {
		.cpus = cpus,
		.interval_ns = interval_ns,
		.latency_ns = PMURING_ANY_LATENCY,
		.flags = TRIAL_FLAGS,
	};
	u64 span_ns = MIN(TRIAL_TICKS * interval_ns, TRIAL_MAX_NS);
	struct pmuring *run;
	int ret = pmuring_open(&run, &options);
	double free_ns = ret ? 0 : chunks_time(span_ns / 2), share = 0;

	ret = ret ?: pmuring_start(run);
	if (!ret)
		share = 1 - free_ns / chunks_time(span_ns);
	ret = checked(run, ret ?: pmuring_stop(run));
	if (!ret) {
		const struct pmuring_record *last = last_record(run, 0);

		trial->ticks = last->tick;
		trial->missed = last->tick - last->seq;
		trial->cost_ns = (u64)(MAX(share, 0) * (double)interval_ns);
		trial->read_ns = pmuring_describe(run)->tick_cost_ns;
		trial->events = pmuring_describe(run)->nr_events;
	}
	pmuring_close(run);
	return ret;
}

static void cost_say(const struct trial *trial)
{
	char cost[PMURING_TIME_SIZE], reads[PMURING_TIME_SIZE];

	pmuring_time_text(trial->read_ns, reads);
	/* At a long interval, or on a CPU whose speed changed, the cost is lost in the noise. */
	if (trial->cost_ns <= trial->read_ns)
		doctor_say(RESULT_OK, "tick", "takes %s to read %u events", reads, trial->events);
	else
		doctor_say(RESULT_OK, "tick",
			   "takes %s from a busy CPU, and %s of that to read %u events",
			   pmuring_time_text(trial->cost_ns, cost), reads, trial->events);
}

void doctor_time(unsigned int cpu)
{
	static const u64 intervals_us[] = { 2, 3, 4, 5, 7, 10, 20, 50, 100, 200, 500, 1000, 10000 };
	char cpus[16], text[PMURING_TIME_SIZE];

	snprintf(cpus, sizeof(cpus), "%u", cpu);
	for (unsigned int i = 0; i < ARRAY_SIZE(intervals_us); i++) {
		u64 interval_ns = intervals_us[i] * NSEC_PER_USEC;
		struct trial trial = {};
		int ret = trial_run(cpus, interval_ns, &trial);

		if (ret && ret != -ERANGE) {
			doctor_say(RESULT_FAIL, "interval", "%s", failure_text());
			return;
		}
		if (ret || trial.missed * 1000 >= trial.ticks)
			continue;
		cost_say(&trial);
		doctor_say(RESULT_OK, "interval",
			   "%s holds on busy CPU %u: %llu of %llu ticks missed",
			   pmuring_time_text(interval_ns, text), cpu, trial.missed, trial.ticks);
		return;
	}
	doctor_say(
		RESULT_FAIL, "interval",
		"not even 10ms holds on CPU %u: look for firmware interrupts with 'pmuring stat -a -e smi'",
		cpu);
}
