// SPDX-License-Identifier: MIT
/*
 * This file lists the generic names. Where the event depends on the CPU, it is one of the vendor's
 * list for that model. That is the one which Linux counts, unless Linux's table has a code that
 * the vendor does not list there or has withdrawn. selftests/events/generic.py compares them with
 * the lists.
 */
#include <stdio.h>

#include "core.h"
#include "event_check.h"
#include "generic.h"
#include "message.h"
#include "syntax.h"

#define ON(first, last) GENMASK_ULL(PMR_UARCH_##last, PMR_UARCH_##first)
#define ONLY(uarch) BIT_ULL(PMR_UARCH_##uarch)
#define INTEL ON(INTEL, ARCTIC_WOLF)
#define AMD ON(AMD, ZEN6)

#define CYCLES "Core clock cycles while not halted"
#define REF_CYCLES "Cycles while not halted, at the TSC's constant rate"
#define BRANCHES "Branches retired"
#define MISPREDICTED "Mispredicted branches retired"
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
struct generic {
	const char *names; /* They have blanks between them. */
	u64 uarchs;
	u64 config; /* It lacks the privilege and enable bits. */
	const char *description;
	u32 absent; /* CPUID leaf 0xa withdraws the event by this bit of EBX. */
};

static const struct generic architectural_events[] = {
	{ "INST_RETIRED.ANY INST_RETIRED.ANY_P", INTEL, 0x00c0, "Instructions retired", 1 << 1 },
	{ "CPU_CLK_UNHALTED.THREAD CPU_CLK_UNHALTED.THREAD_P", INTEL, 0x003c, CYCLES, 1 << 0 },
	{ "CPU_CLK_UNHALTED.CORE CPU_CLK_UNHALTED.CORE_P", INTEL, 0x003c, CYCLES, 1 << 0 },
	{ "CPU_CLK_UNHALTED.REF_TSC", INTEL, PMR_FIXED_CODE(2), REF_CYCLES },
	{ "LONGEST_LAT_CACHE.REFERENCE", INTEL, 0x4f2e, "Requests to the last-level cache", 1 << 3 },
	{ "LONGEST_LAT_CACHE.MISS", INTEL, 0x412e, "Last-level cache misses", 1 << 4 },
	{ "BR_INST_RETIRED.ALL_BRANCHES", INTEL, 0x00c4, BRANCHES, 1 << 5 },
	{ "BR_MISP_RETIRED.ALL_BRANCHES", INTEL, 0x00c5, MISPREDICTED, 1 << 6 },
	{ "TOPDOWN.SLOTS", INTEL, PMR_FIXED_CODE(3), "Issue slots while not halted" },
	{}
};

static const struct generic perf_events[] = {
	{ "cycles cpu-cycles", INTEL, 0x003c, CYCLES ", at the actual frequency", 1 << 0 },
	{ "cycles cpu-cycles", AMD, 0x0076, CYCLES ", at the actual frequency" },
	{ "instructions", INTEL | AMD, 0x00c0, "Instructions retired", 1 << 1 },
	{ "ref-cycles", INTEL, PMR_FIXED_CODE(2), REF_CYCLES },
	{ "bus-cycles", INTEL, 0x013c,
	  "Cycles while not halted, at the rate of the bus or crystal clock", 1 << 2 },
	{ "cache-references", INTEL, 0x4f2e, "Requests to the last-level cache", 1 << 3 },
	{ "cache-misses", INTEL, 0x412e, "Last-level cache misses", 1 << 4 },
	{ "branches branch-instructions branch-loads", INTEL, 0x00c4, BRANCHES, 1 << 5 },
	{ "branches branch-instructions branch-loads", AMD, 0x00c2, BRANCHES },
	{ "branch-misses branch-load-misses", INTEL, 0x00c5, MISPREDICTED, 1 << 6 },
	{ "branch-misses branch-load-misses", AMD, 0x00c3, MISPREDICTED },
	{ "slots", INTEL, PMR_FIXED_CODE(3), "Issue slots while not halted" },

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
	{}
};

/* These four are offcore events, whose second register says what to count. */
static const struct generic llc_events[] = {
	{ "LLC-loads", 0, 0, "Demand data reads that left the core's own caches" },
	{ "LLC-load-misses", 0, 0, "Demand data reads that missed the last-level cache" },
	{ "LLC-stores", 0, 0, "Demand reads for ownership that left the core's own caches" },
	{ "LLC-store-misses", 0, 0, "Demand reads for ownership that missed the last-level cache" },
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
	u32 flags; /* The model must have these. */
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

/* These names of perf's have a refusal of their own, for a machine that lacks them. */
#define CANNOT_COUNT "this CPU cannot count it: 'pmuring list' shows what it can"
static const struct {
	const char *names;
	const char *text;
} refusals[] = {
	{ "task-clock cpu-clock page-faults faults minor-faults major-faults context-switches cs "
	  "cpu-migrations migrations alignment-faults user_time system_time",
	  "the kernel counts it in software, and pmuring reads only hardware: count it with perf" },
	{ "duration_time", "every row has its length already, in dt_ns" },
	{ "mem-loads mem-stores", PMR_NEEDS_PEBS },
	{ "topdown-retiring topdown-bad-spec topdown-fe-bound topdown-be-bound",
	  "perf works it out from a register of fractions: use -M topdown" },
	{ "L1-dcache-store-misses L1-dcache-prefetches L1-dcache-prefetch-misses L1-icache-loads "
	  "L1-icache-prefetches L1-icache-prefetch-misses LLC-prefetches LLC-prefetch-misses "
	  "dTLB-prefetches dTLB-prefetch-misses iTLB-loads node-loads node-load-misses node-stores "
	  "node-store-misses node-prefetches node-prefetch-misses",
	  "pmuring has no event for this name of perf's: find the vendor's with 'pmuring list PATTERN'" },
	{ "ref-cycles", "this CPU has no counter for it: mperf counts the same, in all modes" },
	{ "tsc aperf mperf smi", CANNOT_COUNT },
};

/* clang-format on */

static void names_offer(struct pmr_walk *walk, u32 unit, const struct generic *generic, u64 config1)
{
	const struct pmr_machine *machine = walk->resolver->machine;
	struct pmuring_event event = { unit, PMURING_NONE,
				       .config = generic->config | PMR_SEL_RINGS,
				       .config1 = config1 };
	struct pmr_name name = {
		.description = generic->description, .unit = unit, .parts = &event, .nr_parts = 1
	};
	char names[PMR_NAME_SIZE], *rest = names;
	struct pmuring_refusal why;
	struct pmr_offer offer;

	if (walk->result || (walk->wanted && !pmr_is_among(walk->wanted, generic->names)))
		return;
	/* An event that CPUID withdraws is left only to a fixed counter. */
	if (machine->units[unit].absent_events & generic->absent)
		event.counters = ~PMR_GENERAL_MASK;
	offer = pmr_machine_offer(machine, unit);
	if (pmr_event_check(&offer, &event, &why))
		return;
	snprintf(names, sizeof(names), "%s", generic->names);
	while ((name.name = strsep(&rest, " ")))
		pmr_walk_offer(walk, &name);
}

static void llc_offer(struct pmr_walk *walk, u32 unit, const struct pmr_core *core)
{
	for (const struct llc_row *row = llc_rows; row < llc_rows + ARRAY_SIZE(llc_rows); row++) {
		if (!(row->uarchs & BIT_ULL(core->uarch)) ||
		    !pmr_model_has(&walk->resolver->machine->model, row->flags))
			continue;
		for (unsigned int i = 0; i < ARRAY_SIZE(llc_events); i++) {
			struct generic generic = llc_events[i];

			generic.config = core->extras[0].code;
			if (row->values[i])
				names_offer(walk, unit, &generic, row->values[i]);
		}
		return;
	}
}

void pmr_generic_walk(struct pmr_walk *walk, enum pmr_origin origin)
{
	const struct generic *table = origin == PMR_ORIGIN_BUILT_IN ? perf_events :
								      architectural_events;

	for (u32 unit = 0; !walk->result && unit < walk->resolver->machine->nr_units; unit++) {
		const struct pmr_rules *rules = pmr_unit_rules(walk->resolver->machine, unit);

		if (!rules || !rules->core)
			continue;
		for (const struct generic *generic = table; generic->names; generic++)
			if (generic->uarchs & BIT_ULL(rules->core->uarch))
				names_offer(walk, unit, generic, 0);
		if (table == perf_events)
			llc_offer(walk, unit, rules->core);
	}
}

const char *pmr_perf_name_refusal(const char *name)
{
	for (unsigned int i = 0; i < ARRAY_SIZE(refusals); i++)
		if (pmr_is_among(name, refusals[i].names))
			return refusals[i].text;
	for (const struct generic *generic = perf_events; generic->names; generic++)
		if (pmr_is_among(name, generic->names))
			return CANNOT_COUNT;
	for (unsigned int i = 0; i < ARRAY_SIZE(llc_events); i++)
		if (pmr_is_among(name, llc_events[i].names))
			return CANNOT_COUNT;
	return NULL;
}
