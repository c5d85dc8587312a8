// SPDX-License-Identifier: MIT
/*
 * perf's generic names whose event depends on the CPU. Each is an event of the vendor's list for
 * that model. That is the one which Linux counts, unless Linux's table has a code that the vendor
 * does not list there or has withdrawn. selftests/events/generic.py compares them with the lists.
 */
#include <strings.h>

#include "generic.h"

#define ON(first, last) GENMASK_ULL(PMR_UARCH_##last, PMR_UARCH_##first)
#define ONLY(uarch) BIT_ULL(PMR_UARCH_##uarch)

#define LOADS "Loads retired"
#define STORES "Stores retired"
#define L1_ACCESSES "Loads and stores that went to the L1 data cache"
#define L1_REQUESTS "Requests from the L1 data cache to L2, for loads, stores and prefetches"
#define L1_MISSES "Retired loads that missed the L1 data cache"
#define CODE_MISSES "Instruction fetches that missed the L1 instruction cache"
#define CODE_REQUESTS "Requests from the L1 instruction cache to L2"
#define LOAD_WALKS "Page walks for loads"
#define STORE_WALKS "Page walks for stores"
#define CODE_WALKS "Page walks for instruction fetches"

/* Most cores from Sandy Bridge on count retired loads and stores with event 0xd0. */
#define EVENT_D0 (ON(SANDY_BRIDGE, PANTHER_COVE) | ON(GOLDMONT, SKYMONT))

/* clang-format off */
static const struct plain_event {
	const char *name;
	u64 uarchs;
	u64 config;
	const char *description;
} plain_events[] = {
	{ "ref-cycles", ON(ZEN4, ZEN6), 0x100000120, "Cycles while not halted, at the P0 frequency" },
	{ "cache-references", ON(ZEN1, ZEN4), 0xff60, "Requests to the L2 cache" },
	{ "cache-references", ON(ZEN5, ZEN6), 0xf760, "Requests to the L2 cache" },
	{ "cache-misses", ON(ZEN1, ZEN6), 0x0964, "Requests from L1 that missed the L2 cache" },

	{ "stalled-cycles-frontend", ON(NEHALEM, IVY_BRIDGE), 0x180010e,
	  "Cycles in which no micro-op was issued" },
	{ "stalled-cycles-frontend", ONLY(ZEN1), 0x0287,
	  "Cycles in which instruction fetch had nothing queued" },
	{ "stalled-cycles-frontend", ON(ZEN2, ZEN6), 0x00a9,
	  "Cycles in which the micro-op queue was empty" },
	{ "stalled-cycles-backend", ON(NEHALEM, WESTMERE), 0x1a03fb1,
	  "Cycles in which the core executed no micro-op of either thread" },
	{ "stalled-cycles-backend", ONLY(SANDY_BRIDGE), 0x18001b1,
	  "Cycles in which no micro-op was dispatched" },
	{ "stalled-cycles-backend", ONLY(ZEN1), 0x0187,
	  "Cycles in which instruction fetch was held back by later stages" },

	{ "L1-dcache-loads", ON(NEHALEM, WESTMERE), 0x010b, LOADS },
	{ "L1-dcache-loads", EVENT_D0, 0x81d0, LOADS },
	{ "L1-dcache-loads", ON(ZEN1, ZEN3), 0x0040, L1_ACCESSES },
	{ "L1-dcache-loads", ON(ZEN4, ZEN6), 0x0729, L1_ACCESSES },
	{ "L1-dcache-load-misses", ON(NEHALEM, ICE_LAKE), 0x0151,
	  "Lines filled into the L1 data cache, for loads, stores and prefetches" },
	{ "L1-dcache-load-misses", ON(GOLDEN_COVE, PANTHER_COVE), 0xe124,
	  "Demand data reads that reached the L2 cache" },
	{ "L1-dcache-load-misses", ON(SILVERMONT, KNIGHTS_MILL), 0x0104, L1_MISSES },
	{ "L1-dcache-load-misses", ON(GOLDMONT, GRACEMONT), 0x08d1, L1_MISSES },
	{ "L1-dcache-load-misses", ON(CRESTMONT, SKYMONT), 0x40d1, L1_MISSES },
	{ "L1-dcache-load-misses", ON(ZEN1, ZEN2), 0xc860, L1_REQUESTS },
	{ "L1-dcache-load-misses", ON(ZEN3, ZEN4), 0xe860, L1_REQUESTS },
	{ "L1-dcache-load-misses", ON(ZEN5, ZEN6), 0xe060, L1_REQUESTS },
	{ "L1-dcache-stores", ON(NEHALEM, WESTMERE), 0x020b, STORES },
	{ "L1-dcache-stores", EVENT_D0, 0x82d0, STORES },

	{ "L1-icache-load-misses", ON(NEHALEM, BROADWELL) | ON(SILVERMONT, ARCTIC_WOLF), 0x0280,
	  CODE_MISSES },
	{ "L1-icache-load-misses", ON(SKYLAKE, ICE_LAKE), 0x0283, CODE_MISSES },
	{ "L1-icache-load-misses", ON(GOLDEN_COVE, PANTHER_COVE), 0xe424, CODE_REQUESTS },
	/* AMD says that event 0x81, which Linux uses, miscounts on every Zen. */
	{ "L1-icache-load-misses", ON(ZEN1, ZEN6), 0x1060, CODE_REQUESTS },

	{ "dTLB-loads", ON(NEHALEM, WESTMERE), 0x010b, LOADS },
	{ "dTLB-loads", EVENT_D0, 0x81d0, LOADS },
	{ "dTLB-loads", ON(ZEN1, ZEN6), 0xff45, "Loads and stores that went to the L2 data TLB" },
	{ "dTLB-load-misses", ON(NEHALEM, WESTMERE), 0x0108, "Loads that missed the data TLB" },
	{ "dTLB-load-misses", ONLY(SANDY_BRIDGE) | ON(HASWELL, BROADWELL) | ONLY(ARCTIC_WOLF), 0x0108,
	  LOAD_WALKS },
	{ "dTLB-load-misses", ONLY(IVY_BRIDGE), 0x8108, LOAD_WALKS },
	{ "dTLB-load-misses", ON(SKYLAKE, ICE_LAKE) | ON(TREMONT, SKYMONT), 0x0e08, LOAD_WALKS },
	{ "dTLB-load-misses", ON(GOLDEN_COVE, PANTHER_COVE), 0x0e12, LOAD_WALKS },
	{ "dTLB-load-misses", ON(SILVERMONT, KNIGHTS_MILL), 0x0804,
	  "Retired loads that missed the data TLB" },
	{ "dTLB-load-misses", ON(ZEN1, ZEN6), 0xf045, "Page walks for loads and stores" },
	{ "dTLB-stores", ON(NEHALEM, WESTMERE), 0x020b, STORES },
	{ "dTLB-stores", EVENT_D0, 0x82d0, STORES },
	{ "dTLB-store-misses", ON(NEHALEM, WESTMERE), 0x010c,
	  "Retired stores that missed the data TLB" },
	{ "dTLB-store-misses", ON(SANDY_BRIDGE, BROADWELL) | ONLY(ARCTIC_WOLF), 0x0149, STORE_WALKS },
	{ "dTLB-store-misses", ON(SKYLAKE, ICE_LAKE) | ON(TREMONT, SKYMONT), 0x0e49, STORE_WALKS },
	{ "dTLB-store-misses", ON(GOLDEN_COVE, PANTHER_COVE), 0x0e13, STORE_WALKS },

	{ "iTLB-load-misses", ONLY(NEHALEM), 0x20c8,
	  "Retired instructions that missed the instruction TLB" },
	{ "iTLB-load-misses", ON(WESTMERE, BROADWELL) | ONLY(ARCTIC_WOLF), 0x0185, CODE_WALKS },
	{ "iTLB-load-misses", ON(SKYLAKE, ICE_LAKE) | ON(TREMONT, SKYMONT), 0x0e85, CODE_WALKS },
	{ "iTLB-load-misses", ON(GOLDEN_COVE, PANTHER_COVE), 0x0e11, CODE_WALKS },
	{ "iTLB-load-misses", ON(SILVERMONT, KNIGHTS_MILL), 0x40205, CODE_WALKS },
	{ "iTLB-load-misses", ON(GOLDMONT, GOLDMONT_PLUS), 0x0481,
	  "Fetches that missed the instruction TLB" },
	{ "iTLB-load-misses", ONLY(ZEN1), 0x0785, CODE_WALKS },
	{ "iTLB-load-misses", ON(ZEN2, ZEN3), 0xff85, CODE_WALKS },
	{ "iTLB-load-misses", ON(ZEN4, ZEN6), 0x0f85, CODE_WALKS },
};

/* These four are offcore events, whose second register says what to count. */
static const struct {
	const char *name;
	const char *description;
} llc_events[] = {
	{ "LLC-loads", "Demand data reads that left the core's own caches" },
	{ "LLC-load-misses", "Demand data reads that missed the last-level cache" },
	{ "LLC-stores", "Demand reads for ownership that left the core's own caches" },
	{ "LLC-store-misses", "Demand reads for ownership that missed the last-level cache" },
};

#define DEMAND_READ 0x1
#define DEMAND_RFO 0x2
#define RESPONSES(any, miss) \
	{ (any) | DEMAND_READ, (miss) | DEMAND_READ, (any) | DEMAND_RFO, (miss) | DEMAND_RFO }
#define MISS(miss) RESPONSES(0x10000, miss)

/*
 * The bits for a miss describe the chip around the core, so models with the same core differ.
 * The first row that fits decides. Intel lists no such event for Tiger Lake, Broadwell-DE,
 * Goldmont Plus or Arrow Lake's E-cores, which get those of the nearest model that has one.
 */
static const struct llc_row {
	u64 uarchs;
	u64 values[ARRAY_SIZE(llc_events)];
	u32 flags; /* that the model must have */
} llc_rows[] = {
	{ ON(NEHALEM, WESTMERE), RESPONSES(0xff00, 0xf800) },
	{ ON(SANDY_BRIDGE, IVY_BRIDGE), MISS(0x3fffc20000), PMR_MODEL_SERVER },
	{ ON(SANDY_BRIDGE, IVY_BRIDGE), MISS(0x300400000) },
	{ ON(HASWELL, BROADWELL), MISS(0x3fbfc00000), PMR_MODEL_SERVER },
	{ ONLY(HASWELL), MISS(0x3fffc00000) },
	{ ONLY(BROADWELL), MISS(0x3f84000000) },
	{ ON(SKYLAKE, SKYLAKE_512), MISS(0x3fbc000000), PMR_MODEL_SERVER },
	{ ON(SKYLAKE, SKYLAKE_512), MISS(0x3ffc400000) },
	{ ON(ICE_LAKE, REDWOOD_COVE_512), { 0x10001, 0x3fbfc00001, 0x3f3ffc0002, 0x3f3fc00002 },
	  PMR_MODEL_SERVER },
	{ ONLY(ICE_LAKE), MISS(0x3fffc00000) },
	{ ON(GOLDEN_COVE, REDWOOD_COVE_512) | ONLY(CRESTMONT), MISS(0x3fbfc00000) },
	{ ONLY(LION_COVE), MISS(0xfe7f8000000), PMR_MODEL_ARROW_LLC },
	{ ONLY(LION_COVE), MISS(0x9e7fa000000) },
	{ ONLY(SILVERMONT), MISS(0x1680000000) },
	{ ON(KNIGHTS_LANDING, KNIGHTS_MILL), { 0x10001, 0, 0x10002, 0 } },
	{ ON(GOLDMONT, GOLDMONT_PLUS), MISS(0x3600000000) },
	{ ONLY(TREMONT), MISS(0x2184000000) },
	{ ONLY(GRACEMONT), MISS(0x3f84400000) },
	{ ONLY(SKYMONT), MISS(0x33fbfc00000), PMR_MODEL_SERVER },
	{ ONLY(SKYMONT), MISS(0x13fbfc00000) },
};

/* clang-format on */

static const struct llc_row *llc_row_find(const struct pmr_model *model, enum pmr_uarch uarch)
{
	for (const struct llc_row *row = llc_rows; row < llc_rows + ARRAY_SIZE(llc_rows); row++)
		if ((row->uarchs & BIT_ULL(uarch)) && pmr_model_has(model, row->flags))
			return row;
	return NULL;
}

bool pmr_generic_get(const struct pmr_model *model, const struct pmr_core *core, unsigned int index,
		     struct pmr_generic *generic)
{
	const struct llc_row *row;

	if (index < ARRAY_SIZE(plain_events)) {
		const struct plain_event *event = &plain_events[index];

		*generic = (struct pmr_generic){ event->name, event->description };
		if (event->uarchs & BIT_ULL(core->uarch))
			generic->config = event->config;
		return true;
	}
	index -= ARRAY_SIZE(plain_events);
	if (index >= ARRAY_SIZE(llc_events))
		return false;
	*generic = (struct pmr_generic){ llc_events[index].name, llc_events[index].description };
	row = llc_row_find(model, core->uarch);
	if (row && row->values[index]) {
		generic->config = core->extras[0].code;
		generic->config1 = row->values[index];
	}
	return true;
}

bool pmr_generic_is_name(const char *name)
{
	bool found = false;

	for (unsigned int i = 0; i < ARRAY_SIZE(plain_events); i++)
		found |= !strcasecmp(name, plain_events[i].name);
	for (unsigned int i = 0; i < ARRAY_SIZE(llc_events); i++)
		found |= !strcasecmp(name, llc_events[i].name);
	return found;
}
