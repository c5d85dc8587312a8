// SPDX-License-Identifier: MIT
#include <stdio.h>
#include <sys/param.h>

#include "doctor.h"
#include "live/live.h"
#include "base/units.h"

#define TRIAL_TICKS 5000
#define TRIAL_MAX_NS (NSEC_PER_SEC / 4)
#define CHUNK_TURNS 20000

struct trial {
	u64 ticks;
	u64 missed;
	u64 read_ns;
	u64 cost_ns; /* taken from a busy loop by one tick, with the interrupt's entry and exit */
	unsigned int events;
};

/* Returns the time that one chunk of the loop took on average, over about @span_ns. */
static double chunks_time(u64 span_ns)
{
	u64 start = pmr_now_ns(), elapsed, chunks = 0;

	do {
		doctor_loop(CHUNK_TURNS);
		chunks++;
		elapsed = pmr_now_ns() - start;
	} while (elapsed < span_ns);
	return (double)elapsed / (double)chunks;
}

static void trial_measure(struct pmr_live *sampler, u64 span_ns, struct trial *trial,
			  double free_ns)
{
	double share = 1 - free_ns / chunks_time(span_ns);

	trial->cost_ns = (u64)(MAX(share, 0) * (double)sampler->run.interval_ns);
	trial->read_ns = sampler->config.tick_cost_ns;
	trial->events = sampler->run.selection.nr_events;
}

/* Nobody reads the ring, whose last record tells all: a full ring loses ticks but misses none. */
static int trial_run(const char *cpus, u64 interval_ns, struct trial *trial,
		     struct pmr_error *error)
{
	const struct pmr_live_request request = { .cpus = cpus,
						  .interval_ns = interval_ns,
						  .pause_watchdog = true };
	u64 span_ns = MIN(TRIAL_TICKS * interval_ns, TRIAL_MAX_NS);
	struct pmr_live sampler;
	int ret = pmr_live_open(&sampler, &request, error);

	if (!ret) {
		double free_ns = chunks_time(span_ns / 2);

		ret = pmr_live_start(&sampler, error);
		if (!ret)
			trial_measure(&sampler, span_ns, trial, free_ns);
	}
	ret = ret ?: pmr_live_stop(&sampler, error);
	if (!ret) {
		const struct pmuring_record *last =
			pmr_mmap_record(sampler.rings, pmr_mmap_head(sampler.rings) - 1);

		trial->ticks = last->tick;
		trial->missed = last->tick - last->seq;
	}
	pmr_live_close(&sampler);
	return ret;
}

static void cost_say(const struct trial *trial)
{
	char cost[PMURING_TIME_SIZE], reads[PMURING_TIME_SIZE];

	pmuring_time_text(trial->read_ns, reads);
	/* At a long interval, or on a CPU whose speed changed, the cost is lost in the noise. */
	if (trial->cost_ns <= trial->read_ns)
		doctor_say(VERDICT_OK, "tick", "takes %s to read %u events", reads, trial->events);
	else
		doctor_say(VERDICT_OK, "tick",
			   "takes %s from a busy CPU, and %s of that to read %u events",
			   pmuring_time_text(trial->cost_ns, cost), reads, trial->events);
}

void doctor_time(unsigned int cpu)
{
	static const u64 intervals_us[] = { 2, 3, 4, 5, 7, 10, 20, 50, 100, 200, 500, 1000, 10000 };
	char cpus[16], text[PMURING_TIME_SIZE];
	struct pmr_error error = {};

	snprintf(cpus, sizeof(cpus), "%u", cpu);
	for (unsigned int i = 0; i < ARRAY_SIZE(intervals_us); i++) {
		u64 interval_ns = intervals_us[i] * NSEC_PER_USEC;
		struct trial trial = {};
		int ret = trial_run(cpus, interval_ns, &trial, &error);

		if (ret && ret != -ERANGE) {
			doctor_say(VERDICT_FAIL, "interval", "%s", error.text);
			return;
		}
		if (ret || trial.missed * 1000 >= trial.ticks)
			continue;
		cost_say(&trial);
		doctor_say(VERDICT_OK, "interval",
			   "%s holds on busy CPU %u: %llu of %llu ticks missed",
			   pmuring_time_text(interval_ns, text), cpu, trial.missed, trial.ticks);
		return;
	}
	doctor_say(
		VERDICT_FAIL, "interval",
		"not even 10ms holds on CPU %u: look for firmware interrupts with 'pmuring stat -a -e smi'",
		cpu);
}
