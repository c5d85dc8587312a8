// SPDX-License-Identifier: MIT
/* The names that need no list: perf's generic ones, the read-only sources, and the aliases. */
#include <strings.h>

#include "generic.h"
#include "names.h"

#define BUILT_IN "built in"
#define NO_BIT 63

/* clang-format off */
static const struct generic {
	const char *names[3];
	u16 intel;
	u16 amd;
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
	{ { "cache-references" }, 0x4f2e, 0, 3, "Requests to the last-level cache" },
	{ { "cache-misses" }, 0x412e, 0, 4, "Last-level cache misses" },
	{ { "branches", "branch-instructions", "branch-loads" }, 0x00c4, 0x00c2, 5, "Branches retired" },
	{ { "branch-misses", "branch-load-misses" }, 0x00c5, 0x00c3, 6,
	  "Mispredicted branches retired" },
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
	const char *names[17];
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
	{ { "L1-dcache-store-misses", "L1-dcache-prefetches", "L1-dcache-prefetch-misses",
	    "L1-icache-loads", "L1-icache-prefetches", "L1-icache-prefetch-misses",
	    "LLC-prefetches", "LLC-prefetch-misses", "dTLB-prefetches", "dTLB-prefetch-misses",
	    "iTLB-loads", "node-loads", "node-load-misses", "node-stores", "node-store-misses",
	    "node-prefetches", "node-prefetch-misses" },
	  "pmuring has no event for this name of perf's: find the vendor's with 'pmuring list PATTERN'" },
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
	u64 config = uarch >= PMR_UARCH_AMD ? generic->amd : generic->intel;
	/* An event that CPUID withdraws is left only to a fixed counter. */
	u64 counters = (absent & ~BIT_ULL(NO_BIT) & BIT_ULL(generic->absent_bit)) ?
			       ~PMR_GENERAL_MASK :
			       0;
	int ret = 0;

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
	const struct pmr_model *model = &walk->resolver->machine->model;
	struct pmr_generic generic;
	int ret = 0;

	for (unsigned int i = 0; !ret && pmr_generic_get(model, core, i, &generic); i++) {
		name.name = generic.name;
		name.description = generic.description;
		ret = core_offer(walk, name, generic.config, generic.config1, 0);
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
	bool known = pmr_generic_is_name(name);

	for (unsigned int i = 0; i < ARRAY_SIZE(excuses); i++)
		if (is_among(name, excuses[i].names, ARRAY_SIZE(excuses[i].names)))
			return excuses[i].text;
	for (unsigned int i = 0; i < ARRAY_SIZE(generics); i++)
		known |= is_among(name, generics[i].names, ARRAY_SIZE(generics[i].names));
	known |= is_among(name, pmr_msr_rules.sources, PMR_SOURCE_SMI + 1);
	return known ? "this CPU cannot count it: 'pmuring list' shows what it can" : NULL;
}
