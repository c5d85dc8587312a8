// SPDX-License-Identifier: GPL-2.0
/*
 * How fast each core event counts. A few events that have several encodings, or that everybody
 * looks at, have plausible rates. Any other rate is a hash of the whole encoding, so that one
 * wrong bit gives a wrong count.
 */
#include "core.h"

#define LAW_CYCLES (LAW_CYCLES_PER_NS * LAW_SPAN)
#define LAW_BRANCHES (LAW_SPAN / 5)
#define LAW_BRANCH_MISSES (LAW_SPAN / 250)
#define LAW_CACHE_REFERENCES (LAW_SPAN / 100)
#define LAW_CACHE_MISSES (LAW_SPAN / 800)

/* Takes away the bits that say when to count, and leaves those that say what. */
static uint64_t law_encoding(uint64_t select)
{
	uint64_t when = SELECT_USER | SELECT_KERNEL | SELECT_INTERRUPT | SELECT_ANY_THREAD |
			SELECT_ENABLE;

	return select & ~when & ~(machine->amd ? BITS(41, 40) : 0);
}

bool law_is_instructions(uint64_t select)
{
	uint64_t event = law_encoding(select);

	return event == 0x00c0 || (!machine->amd && (event == 0x01c0 || event == 0x0100));
}

static uint32_t law_known_amd(uint64_t event)
{
	switch (event) {
	case 0x0076:
		return LAW_CYCLES;
	case 0x00c2:
		return LAW_BRANCHES;
	case 0x00c3:
		return LAW_BRANCH_MISSES;
	case 0xff60:
		return LAW_CACHE_REFERENCES;
	case 0x0964:
		return LAW_CACHE_MISSES;
	}
	return 0;
}

/* Event 0 with a umask is how perf and Intel's lists name the fixed counters. */
static uint32_t law_known_intel(const struct core_type *type, uint64_t event)
{
	switch (event) {
	case 0x003c:
	case 0x0200:
		return LAW_CYCLES;
	case 0x0300:
		return LAW_SPAN;
	case 0x013c:
		return type->xclk_rate;
	case 0x01a4:
	case 0x0400:
		return type->slots * LAW_CYCLES;
	case 0x00c4:
		return LAW_BRANCHES;
	case 0x00c5:
		return LAW_BRANCH_MISSES;
	case 0x4f2e:
		return LAW_CACHE_REFERENCES;
	case 0x412e:
		return LAW_CACHE_MISSES;
	}
	return 0;
}

static uint64_t law_mix(uint64_t x)
{
	for (int round = 0; round < 3; round++) {
		x = (x + 1) * 0x9e3779b97f4a7c15;
		x ^= x >> 29;
	}
	return x;
}

uint32_t law_rate(const struct core_type *type, uint64_t select, uint64_t extra)
{
	uint64_t event = law_encoding(select);
	uint64_t hash;
	uint32_t rate;

	if (law_is_instructions(select))
		return LAW_SPAN;
	rate = machine->amd ? law_known_amd(event) : law_known_intel(type, event);
	if (rate)
		return rate;

	/* The two offcore events are one, and a driver may swap them along with their registers. */
	if (!machine->amd && (event & 0xffff) == type->offcore_events[1])
		event = (event & ~0xffffULL) | type->offcore_events[0];
	hash = law_mix(law_mix(law_mix(event) ^ extra) ^ (type == machine->small));
	return LAW_SPAN / 20 + hash % (LAW_SPAN * 9 / 10);
}
