// SPDX-License-Identifier: GPL-2.0
/* Registers that are not the PMU's: clocks, idle residency, and the TSC deadline timer. */
#include "core.h"

#define MSR_SMI_COUNT 0x34
#define MSR_MICROCODE 0x8b
#define MSR_PLATFORM_INFO 0xce
#define MSR_MPERF 0xe7
#define MSR_APERF 0xe8
#define MSR_MISC_ENABLE 0x1a0
#define MSR_TURBO_RATIOS 0x1ad
#define MSR_TSC_DEADLINE 0x6e0

/* Fast strings and a PMU; no branch trace store and no PEBS. */
#define MISC_ENABLE_RESET (BIT(0) | BIT(7) | BIT(11) | BIT(12))
#define NOMINAL_RATIO 10ULL

/* Each state gets its own share of the time for which the whole core or package was idle. */
static const struct {
	uint32_t msr;
	uint8_t share; /* in 64ths */
} residencies[RESIDENCIES] = {
	[CORE_C1] = { 0x660, 4 },  [CORE_C3] = { 0x3fc, 8 }, [CORE_C6] = { 0x3fd, 32 },
	[CORE_C7] = { 0x3fe, 16 }, [PKG_C2] = { 0x60d, 2 },  [PKG_C3] = { 0x3f8, 3 },
	[PKG_C6] = { 0x3f9, 24 },  [PKG_C7] = { 0x3fa, 12 }, [PKG_C8] = { 0x630, 5 },
	[PKG_C9] = { 0x631, 6 },   [PKG_C10] = { 0x632, 7 },
};

static struct platform {
	uint64_t misc_enable;
	uint64_t deadline;
	void *timer;
	uint64_t idle[2]; /* of the core and the package that start at this CPU */
} platforms[MODEL_MAX_CPUS];

static void platform_deadline_passed(void *opaque)
{
	struct platform *platform = opaque;
	int cpu = (int)(platform - platforms);

	platform->deadline = 0;
	cores[cpu].tallies[TALLY_TIMER_IRQS]++;
	host->raise_lvt(cpu, MODEL_LVT_TIMER);
}

void platform_init(void)
{
	for (int cpu = 0; cpu < model_cpu_count; cpu++)
		platforms[cpu].timer = host->timer_new(platform_deadline_passed, &platforms[cpu]);
}

void platform_reset(void)
{
	for (int cpu = 0; cpu < model_cpu_count; cpu++) {
		platforms[cpu].misc_enable = MISC_ENABLE_RESET;
		platform_wrmsr(cpu, MSR_TSC_DEADLINE, 0);
	}
}

static uint64_t platform_idle_time(int cpu, bool package)
{
	int span = host->threads * (package ? host->cores : 1);
	int first = cpu - cpu % span;
	uint64_t *idle = &platforms[first].idle[package];
	uint64_t busy = 0;

	for (int i = first; i < first + span; i++)
		busy += core_own_time(i);
	/* A stall is booked when it starts, and that must not turn the counter back. */
	if (host->now() > busy + *idle)
		*idle = host->now() - busy;
	return *idle;
}

static enum model_result platform_read_intel(int cpu, uint32_t msr, uint64_t *value)
{
	switch (msr) {
	case MSR_SMI_COUNT:
		*value = cores[cpu].tallies[TALLY_SMIS];
		return MODEL_DONE;
	case MSR_MICROCODE: /* new enough for Linux to trust the deadline timer */
		*value = 0x7fffffffULL << 32;
		return MODEL_DONE;
	case MSR_PLATFORM_INFO:
		*value = NOMINAL_RATIO << 8 | NOMINAL_RATIO << 40;
		return MODEL_DONE;
	case MSR_TURBO_RATIOS:
		*value = NOMINAL_RATIO * LAW_CYCLES_PER_NS * 0x0101010101010101;
		return MODEL_DONE;
	case MSR_MISC_ENABLE:
		*value = platforms[cpu].misc_enable;
		return MODEL_DONE;
	}
	return MODEL_DECLINED;
}

enum model_result platform_rdmsr(int cpu, uint32_t msr, uint64_t *value)
{
	if (msr == MSR_TSC_DEADLINE) {
		*value = platforms[cpu].deadline;
		return MODEL_DONE;
	}
	if (msr == MSR_MPERF || msr == MSR_APERF) {
		*value = core_own_time(cpu) * (msr == MSR_APERF ? LAW_CYCLES_PER_NS : 1);
		return machine->big ? MODEL_DONE : MODEL_FAULT;
	}
	for (int state = 0; state < RESIDENCIES; state++) {
		if (msr != residencies[state].msr)
			continue;
		*value = platform_idle_time(cpu, state >= PKG_C2) * residencies[state].share / 64;
		return machine->residencies & BIT(state) ? MODEL_DONE : MODEL_FAULT;
	}
	if (machine->amd)
		return msr == MSR_SMI_COUNT || msr == MSR_PLATFORM_INFO ? MODEL_FAULT :
									  MODEL_DECLINED;
	return platform_read_intel(cpu, msr, value);
}

enum model_result platform_wrmsr(int cpu, uint32_t msr, uint64_t value)
{
	struct platform *platform = &platforms[cpu];

	if (msr == MSR_TSC_DEADLINE) {
		platform->deadline = value;
		host->timer_set(platform->timer, value ?: MODEL_NEVER);
		return MODEL_DONE;
	}
	if (msr == MSR_MISC_ENABLE && !machine->amd) {
		platform->misc_enable = value;
		return MODEL_DONE;
	}
	return MODEL_DECLINED;
}
