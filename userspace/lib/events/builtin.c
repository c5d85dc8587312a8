// SPDX-License-Identifier: MIT
/* The names that need no list: perf's generic ones, the read-only sources, and the aliases. */
#include <strings.h>

#include "core.h"
#include "names.h"

#define BUILT_IN "built in"
#define NO_BIT 63

/* clang-format off */
static const struct generic {
	const char *names[2];
	u16 intel;
	u16 zen;
	u8 absent_bit; /* in CPUID leaf 0xa's EBX */
	const char *description;
} generics[] = {
	{ { "cycles", "cpu-cycles" }, 0x003c, 0x0076, 0,
	  "Core clock cycles while not halted, at the actual frequency" },
	{ { "instructions" }, 0x00c0, 0x00c0, 1, "Instructions retired" },
	{ { "ref-cycles" }, PMR_FIXED_CODE(2), 0, NO_BIT,
	  "Cycles while not halted, at the TSC's constant rate" },
	{ { "bus-cycles" }, 0x013c, 0, 2,
	  "Cycles while not halted, at the rate of the bus or crystal clock" },
	{ { "cache-references" }, 0x4f2e, 0xff60, 3,
	  "Requests to the last-level cache; on AMD, to the L2" },
	{ { "cache-misses" }, 0x412e, 0x0964, 4, "Last-level cache misses; on AMD, L2 misses" },
	{ { "branches", "branch-instructions" }, 0x00c4, 0x00c2, 5, "Branches retired" },
	{ { "branch-misses" }, 0x00c5, 0x00c3, 6, "Mispredicted branches retired" },
	{ { "slots" }, PMR_FIXED_CODE(3), 0, NO_BIT, "Issue slots while not halted" },
};

static const struct generic architectural[] = {
	{ { "INST_RETIRED.ANY", "INST_RETIRED.ANY_P" }, 0x00c0, 0, 1, "Instructions retired" },
	{ { "CPU_CLK_UNHALTED.THREAD", "CPU_CLK_UNHALTED.THREAD_P" }, 0x003c, 0, 0,
	  "Core clock cycles while not halted" },
	{ { "CPU_CLK_UNHALTED.CORE", "CPU_CLK_UNHALTED.CORE_P" }, 0x003c, 0, 0,
	  "Core clock cycles while not halted" },
	{ { "CPU_CLK_UNHALTED.REF_TSC" }, PMR_FIXED_CODE(2), 0, NO_BIT,
	  "Cycles while not halted, at the TSC's constant rate" },
	{ { "LONGEST_LAT_CACHE.REFERENCE" }, 0x4f2e, 0, 3, "Requests to the last-level cache" },
	{ { "LONGEST_LAT_CACHE.MISS" }, 0x412e, 0, 4, "Last-level cache misses" },
	{ { "BR_INST_RETIRED.ALL_BRANCHES" }, 0x00c4, 0, 5, "Branches retired" },
	{ { "BR_MISP_RETIRED.ALL_BRANCHES" }, 0x00c5, 0, 6, "Mispredicted branches retired" },
	{ { "TOPDOWN.SLOTS" }, PMR_FIXED_CODE(3), 0, NO_BIT, "Issue slots while not halted" },
};

/* perf's names whose meaning depends on the generation. Each is what Linux 6.12 counts for it. */
static const char *const varied_names[] = {
	"L1-dcache-loads", "L1-dcache-load-misses", "L1-dcache-stores", "L1-icache-load-misses",
	"dTLB-loads", "dTLB-load-misses", "dTLB-stores", "dTLB-store-misses", "iTLB-load-misses",
	"branch-loads", "branch-load-misses",
	"stalled-cycles-frontend", "stalled-cycles-backend", "ref-cycles",
	"LLC-loads", "LLC-load-misses", "LLC-stores", "LLC-store-misses",
};

#define NR_OFFCORE 4
#define NR_PLAIN (ARRAY_SIZE(varied_names) - NR_OFFCORE)

static const struct varied {
	enum pmr_uarch first;
	enum pmr_uarch last;
	u64 configs[NR_PLAIN];
	u64 offcore[NR_OFFCORE];
} varied[] = {
	{ PMR_UARCH_NEHALEM, PMR_UARCH_NEHALEM,
	  { 0x10b, 0x151, 0x20b, 0x280, 0xf40, 0x108, 0xf41, 0x10c, 0x20c8, 0xc4, 0x3e8,
	    0x180010e, 0x1803fb1 }, { 0xf701, 0xf001, 0xf70a, 0xf00a } },
	{ PMR_UARCH_WESTMERE, PMR_UARCH_WESTMERE,
	  { 0x10b, 0x151, 0x20b, 0x280, 0x10b, 0x108, 0x20b, 0x10c, 0x185, 0xc4, 0x3e8,
	    0x180010e, 0x1803fb1 }, { 0xf701, 0xf001, 0xf70a, 0xf00a } },
	{ PMR_UARCH_SANDY_BRIDGE, PMR_UARCH_SANDY_BRIDGE,
	  { 0xf1d0, 0x151, 0xf2d0, 0x280, 0x81d0, 0x108, 0x82d0, 0x149, 0x185, 0xc4, 0xc5,
	    0x180010e, 0x18001b1 },
	  { 0x10081, 0x3fffc00081, 0x10102, 0x3fffc00102 } },
	{ PMR_UARCH_IVY_BRIDGE, PMR_UARCH_IVY_BRIDGE,
	  { 0xf1d0, 0x151, 0xf2d0, 0x280, 0x81d0, 0x8108, 0x82d0, 0x149, 0x185, 0xc4, 0xc5,
	    0x180010e },
	  { 0x10081, 0x3fffc00081, 0x10102, 0x3fffc00102 } },
	{ PMR_UARCH_HASWELL, PMR_UARCH_HASWELL,
	  { 0x81d0, 0x151, 0x82d0, 0x280, 0x81d0, 0x108, 0x82d0, 0x149, 0x185, 0xc4, 0xc5 },
	  { 0x10001, 0x3fb8400001, 0x10002, 0x3fb8400002 } },
	{ PMR_UARCH_BROADWELL, PMR_UARCH_BROADWELL,
	  { 0x81d0, 0x151, 0x82d0, 0x280, 0x81d0, 0x108, 0x82d0, 0x149, 0x185, 0xc4, 0xc5 },
	  { 0x10001, 0x1fbc000001, 0x10002, 0x1fbc000002 } },
	{ PMR_UARCH_SKYLAKE, PMR_UARCH_ICE_LAKE,
	  { 0x81d0, 0x151, 0x82d0, 0x283, 0x81d0, 0xe08, 0x82d0, 0xe49, 0xe85, 0xc4, 0xc5 },
	  { 0x3fc0010001, 0x3ffc020001, 0x3fc0010002, 0x3ffc020002 } },
	{ PMR_UARCH_GOLDEN_COVE, PMR_UARCH_LION_COVE,
	  { 0x81d0, 0xe124, 0x82d0, 0xe424, 0x81d0, 0xe12, 0x82d0, 0xe13, 0xe11, 0x4c4, 0x4c5 },
	  { 0x10001, 0x3fbfc00001, 0x3f3ffc0002, 0x3f3fc00002 } },
	{ PMR_UARCH_SILVERMONT, PMR_UARCH_SILVERMONT,
	  { 0, 0x104, 0, 0x280, 0, 0x804, 0, 0, 0x40205, 0xc4, 0xc5 },
	  { 0x10001, 0, 0x10002, 0x3680000002 } },
	{ PMR_UARCH_KNIGHTS_LANDING, PMR_UARCH_KNIGHTS_LANDING,
	  { 0, 0x104, 0, 0x280, 0, 0x804, 0, 0, 0x40205, 0xc4, 0xc5 },
	  { 0x10001, 0, 0x10002, 0x3f81f80002 } },
	{ PMR_UARCH_GOLDMONT, PMR_UARCH_GOLDMONT,
	  { 0x81d0, 0, 0x82d0, 0x280, 0x81d0, 0, 0x82d0, 0, 0x481, 0xc4, 0xc5 },
	  { 0x10001, 0x3600000001, 0x10002, 0x3600000002 } },
	{ PMR_UARCH_TREMONT, PMR_UARCH_SKYMONT,
	  { 0x81d0, 0, 0x82d0, 0x280, 0x81d0, 0xe08, 0x82d0, 0xe49, 0x481, 0xc4, 0xc5 },
	  { 0x10001, 0x3f04000001, 0x10002, 0x3f04000002 } },
	{ PMR_UARCH_ZEN1, PMR_UARCH_ZEN1,
	  { 0x40, 0xc860, 0, 0x81, 0xff45, 0xf045, 0, 0, 0xff85, 0xc2, 0xc3, 0x287, 0x187 } },
	{ PMR_UARCH_ZEN2, PMR_UARCH_ZEN3,
	  { 0x40, 0xc860, 0, 0x81, 0xff45, 0xf045, 0, 0, 0xff85, 0xc2, 0xc3, 0xa9 } },
	{ PMR_UARCH_ZEN4, PMR_UARCH_ZEN5,
	  { 0x40, 0xc860, 0, 0x81, 0xff45, 0xf045, 0, 0, 0xff85, 0xc2, 0xc3, 0xa9, 0, 0x100000120 } },
};

static const struct source {
	const struct pmr_rules *rules;
	const char *descriptions[PMR_PKG_C10 + 1]; /* or one for all */
} sources[] = {
	{ &pmr_msr_rules, {
		[PMR_SOURCE_TSC] = "Time-stamp counter: a constant rate, halted or not",
		[PMR_SOURCE_APERF] = "Cycles while not halted, at the actual frequency; takes no counter",
		[PMR_SOURCE_MPERF] = "Cycles while not halted, at the TSC's rate; takes no counter",
		[PMR_SOURCE_SMI] = "System management interrupts, as each CPU sees them" } },
	{ &pmr_cstate_core_rules, { "TSC cycles that the core spent in this C-state" } },
	{ &pmr_cstate_pkg_rules, { "TSC cycles that the package spent in this C-state" } },
};

static const struct excuse {
	const char *names[14];
	const char *text;
} excuses[] = {
	{ { "task-clock", "cpu-clock", "page-faults", "faults", "minor-faults", "major-faults",
	    "context-switches", "cs", "cpu-migrations", "migrations", "alignment-faults",
	    "user_time", "system_time" },
	  "the kernel counts it in software, and pmuring reads only hardware: count it with perf" },
	{ { "duration_time" }, "every row has its length already, in dt_ns" },
	{ { "mem-loads", "mem-stores" }, PMR_NEEDS_PEBS },
	{ { "topdown-retiring", "topdown-bad-spec", "topdown-fe-bound", "topdown-be-bound" },
	  "perf works it out from a register of fractions: use -M topdown" },
	{ { "ref-cycles" }, "this CPU has no counter for it: mperf counts the same, in all modes" },
};

/* clang-format on */

static int core_offer(const struct pmr_walk *walk, struct pmr_name name, u64 config, u64 config1,
		      u64 counters)
{
	struct pmr_offer offer = pmr_machine_offer(walk->resolver->machine, name.unit);
	struct pmuring_event event = {
		.unit = name.unit,
		.box = PMURING_NONE,
		.config = config | PMR_SEL_RINGS,
		.config1 = config1,
		.counters = counters,
	};
	struct pmuring_refusal why;

	if (!config || pmr_event_check(&offer, &event, &why))
		return 0;
	name.source = BUILT_IN;
	name.parts = &event;
	name.nr_parts = 1;
	return pmr_walk_offer(walk, &name);
}

static int generic_offer(const struct pmr_walk *walk, struct pmr_name name, enum pmr_uarch uarch,
			 const struct generic *generic)
{
	u64 absent = walk->resolver->machine->units[name.unit].absent_events;
	u64 config = uarch >= PMR_UARCH_AMD ? generic->zen : generic->intel;
	/* An event that CPUID withdraws is left only to a fixed counter. */
	u64 counters = (absent & ~BIT_ULL(NO_BIT) & BIT_ULL(generic->absent_bit)) ?
			       ~PMR_GENERAL_MASK :
			       0;
	int ret = 0;

	/* The cache events had other codes before Zen. */
	if (uarch == PMR_UARCH_AMD && config > PMR_SEL_EVENT)
		return 0;
	name.description = generic->description;
	for (unsigned int i = 0; !ret && i < ARRAY_SIZE(generic->names) && generic->names[i]; i++) {
		name.name = generic->names[i];
		ret = core_offer(walk, name, config, 0, counters);
	}
	return ret;
}

static int varied_offer(const struct pmr_walk *walk, struct pmr_name name,
			const struct pmr_core *core)
{
	const struct varied *row = varied;
	int ret = 0;

	while (core->uarch < row->first || core->uarch > row->last)
		if (++row == varied + ARRAY_SIZE(varied))
			return 0;
	name.description = "What perf counts under this name on this CPU";
	for (unsigned int i = 0; !ret && i < ARRAY_SIZE(varied_names); i++) {
		name.name = varied_names[i];
		if (i < NR_PLAIN)
			ret = core_offer(walk, name, row->configs[i], 0, 0);
		else if (row->offcore[i - NR_PLAIN])
			ret = core_offer(walk, name, core->extras[0].code,
					 row->offcore[i - NR_PLAIN], 0);
	}
	return ret;
}

static int core_walk(const struct pmr_walk *walk, struct pmr_name name, const struct pmr_core *core)
{
	bool perf = name.origin == PMR_ORIGIN_BUILT_IN;
	size_t count = perf ? ARRAY_SIZE(generics) : ARRAY_SIZE(architectural);
	int ret = 0;

	for (size_t i = 0; !ret && i < count; i++)
		ret = generic_offer(walk, name, core->uarch,
				    perf ? &generics[i] : &architectural[i]);
	return ret || !perf ? ret : varied_offer(walk, name, core);
}

static int source_walk(const struct pmr_walk *walk, const struct source *source)
{
	const struct pmr_machine *machine = walk->resolver->machine;
	struct pmuring_event event = { pmr_machine_unit(machine, source->rules->name),
				       PMURING_NONE };
	struct pmr_name name = {
		.source = BUILT_IN,
		.unit = event.unit,
		/* Both kinds of C-state go by the same names. */
		.qualified = source->rules != &pmr_msr_rules,
		.parts = &event,
		.nr_parts = 1,
	};
	int ret = 0;

	if (event.unit == PMURING_NONE)
		return 0;
	for (; !ret && source->rules->sources[event.config]; event.config++) {
		name.name = source->rules->sources[event.config];
		name.description = source->descriptions[event.config] ?: source->descriptions[0];
		if (machine->units[event.unit].counters & BIT_ULL(event.config))
			ret = pmr_walk_offer(walk, &name);
	}
	return ret;
}

static int alias_walk(const struct pmr_walk *walk)
{
	struct pmr_alias alias;
	int ret = 0;

	for (unsigned int i = 0; !ret && pmr_uncore_alias(walk->resolver->machine, i, &alias);
	     i++) {
		const struct pmr_name name = {
			.name = alias.name,
			.description = alias.description,
			.source = BUILT_IN,
			.unit = alias.parts[0].unit,
			.qualified = !alias.bare,
			.parts = alias.parts,
			.nr_parts = alias.nr_parts,
		};

		ret = pmr_walk_offer(walk, &name);
	}
	return ret;
}

int pmr_builtin_walk(const struct pmr_walk *walk, enum pmr_origin origin)
{
	const struct pmr_machine *machine = walk->resolver->machine;
	int ret = 0;

	for (u32 unit = 0; !ret && unit < machine->nr_units; unit++) {
		const struct pmr_rules *rules = pmr_machine_offer(machine, unit).rules;

		if (rules && rules->core)
			ret = core_walk(walk, (struct pmr_name){ .origin = origin, .unit = unit },
					rules->core);
	}
	if (origin != PMR_ORIGIN_BUILT_IN)
		return ret;
	for (unsigned int i = 0; !ret && i < ARRAY_SIZE(sources); i++)
		ret = source_walk(walk, &sources[i]);
	return ret ?: alias_walk(walk);
}

static bool is_among(const char *name, const char *const *names, size_t count)
{
	for (size_t i = 0; i < count && names[i]; i++)
		if (!strcasecmp(name, names[i]))
			return true;
	return false;
}

const char *pmr_builtin_excuse(const char *name)
{
	bool known = is_among(name, varied_names, ARRAY_SIZE(varied_names));

	for (unsigned int i = 0; i < ARRAY_SIZE(excuses); i++)
		if (is_among(name, excuses[i].names, ARRAY_SIZE(excuses[i].names)))
			return excuses[i].text;
	for (unsigned int i = 0; i < ARRAY_SIZE(generics); i++)
		known |= is_among(name, generics[i].names, ARRAY_SIZE(generics[i].names));
	known |= is_among(name, pmr_msr_rules.sources, PMR_SOURCE_SMI + 1);
	return known ? "this CPU cannot count it: 'pmuring list' shows what it can" : NULL;
}
