// SPDX-License-Identifier: MIT
/* This file lists perf's names for the units outside the core PMU, and what the metrics need. */
#include "aliases.h"
#include "uncore_intel.h"

#define ON(first, last) GENMASK_ULL(PMR_UNCORE_##last, PMR_UNCORE_##first)
#define ONLY(family) BIT_ULL(PMR_UNCORE_##family)
#define ANY_FAMILY (~0ULL)

#define BARE (1U << 0) /* It also works with no PMU name before it. */
#define FIRST_BOX (1U << 1)

#define READS "64-byte lines read from memory"
#define WRITES "64-byte lines written to memory"
#define UNCORE_CLOCK "uncore clock cycles, once for each die"
#define TRANSITIONS "PCU clock cycles spent changing frequency"

/* This counts requests with data, either way, to one of the Data Fabric's DRAM channels. */
#define DF_CHANNEL(n) (0x3807 | ((n) % 4) << 6 | (u64)((n) / 4) << 32)

struct alias {
	const char *name;
	u64 families;
	const char *unit;
	unsigned int flags;
	const char *description;
	u64 configs[PMR_MAX_PARTS]; /* These are added up, and only the first may be 0. */
	u32 needs; /* The model must have these flags, and none of the next. */
	u32 excludes;
};

/* clang-format off */
#define ENERGY(name, source, what) \
	{ name, ANY_FAMILY, "power", BARE, "joules used by " what, { PMR_ENERGY_##source } }
/* clang-format on */

static const struct alias aliases[] = {
	{ "cas_count_read", ON(SNBEP, SKX), "imc", BARE, READS, { 0x0304 } },
	{ "cas_count_write", ON(SNBEP, SKX), "imc", BARE, WRITES, { 0x0c04 } },
	{ "UNC_M_CAS_COUNT.RD", ON(SNBEP, SKX), "imc", BARE, READS, { 0x0304 } },
	{ "UNC_M_CAS_COUNT.WR", ON(SNBEP, SKX), "imc", BARE, WRITES, { 0x0c04 } },
	{ "cas_count_read", ONLY(ICX), "imc", BARE, READS, { 0x0f04 } },
	{ "cas_count_write", ONLY(ICX), "imc", BARE, WRITES, { 0x3004 } },
	{ "UNC_M_CAS_COUNT.RD", ONLY(ICX), "imc", BARE, READS, { 0x0f04 } },
	{ "UNC_M_CAS_COUNT.WR", ONLY(ICX), "imc", BARE, WRITES, { 0x3004 } },
	{ "cas_count_read", ONLY(SPR), "imc", BARE, READS, { 0xcf05 } },
	{ "cas_count_write", ONLY(SPR), "imc", BARE, WRITES, { 0xf005 } },
	{ "UNC_M_CAS_COUNT.RD", ONLY(SPR), "imc", BARE, READS, { 0xcf05 } },
	{ "UNC_M_CAS_COUNT.WR", ONLY(SPR), "imc", BARE, WRITES, { 0xf005 } },
	{ "cas_count_read", ON(SNB, ADL), "imc_free_running", BARE, READS, { PMR_IMC_READ } },
	{ "cas_count_write", ON(SNB, ADL), "imc_free_running", BARE, WRITES, { PMR_IMC_WRITE } },
	{ "cas_count_read", ONLY(ZEN4), "amd_umc", BARE, READS, { 0x10a } },
	{ "cas_count_write", ONLY(ZEN4), "amd_umc", BARE, WRITES, { 0x20a } },
	/* Each sub-channel has its own event. */
	{ "cas_count_read", ONLY(GNR), "imc", BARE, READS, { 0xcf05, 0xcf06 } },
	{ "cas_count_write", ONLY(GNR), "imc", BARE, WRITES, { 0xf005, 0xf006 } },
	{ "cas_count_read_sch0", ONLY(GNR), "imc", 0, READS ", sub-channel 0", { 0xcf05 } },
	{ "cas_count_read_sch1", ONLY(GNR), "imc", 0, READS ", sub-channel 1", { 0xcf06 } },
	{ "cas_count_write_sch0", ONLY(GNR), "imc", 0, WRITES ", sub-channel 0", { 0xf005 } },
	{ "cas_count_write_sch1", ONLY(GNR), "imc", 0, WRITES ", sub-channel 1", { 0xf006 } },
	{ "data_reads", ON(SNB, RKL), "imc_free_running", 0, READS, { PMR_IMC_READ } },
	{ "data_writes", ON(SNB, RKL), "imc_free_running", 0, WRITES, { PMR_IMC_WRITE } },
	{ "read", ONLY(ICX), "imc_free_running", 0, READS, { PMR_IMC_READ } },
	{ "write", ONLY(ICX), "imc_free_running", 0, WRITES, { PMR_IMC_WRITE } },

	{ "dram_lines",
	  ON(ZEN1, ZEN3),
	  "amd_df",
	  BARE,
	  "64-byte lines read from or written to memory",
	  { DF_CHANNEL(0), DF_CHANNEL(1) },
	  PMR_MODEL_2_CHANNELS },
	{ "dram_lines_0_3",
	  ON(ZEN2, ZEN3),
	  "amd_df",
	  BARE,
	  "64-byte lines read or written on memory channels 0 to 3",
	  { DF_CHANNEL(0), DF_CHANNEL(1), DF_CHANNEL(2), DF_CHANNEL(3) },
	  PMR_MODEL_8_CHANNELS },
	{ "dram_lines_4_7",
	  ON(ZEN2, ZEN3),
	  "amd_df",
	  BARE,
	  "64-byte lines read or written on memory channels 4 to 7",
	  { DF_CHANNEL(4), DF_CHANNEL(5), DF_CHANNEL(6), DF_CHANNEL(7) },
	  PMR_MODEL_8_CHANNELS },

	/* The first two are pcm-raw's word for a box's fixed counter. */
	{ "fixed", ON(SNBEP, GNR), "imc", 0, "DRAM clock cycles", { PMR_UNCORE_FIXED } },
	{ "fixed", ON(SNBEP, ICX), "ubox", 0, UNCORE_CLOCK, { PMR_UNCORE_FIXED } },
	{ "clockticks", ON(SNBEP, IVBEP), "imc", 0, "DRAM clock cycles", { PMR_UNCORE_FIXED } },
	{ "clockticks", ON(HSX, ICX), "imc", 0, "DRAM clock cycles", { 0x00 } },
	{ "clockticks", ON(SPR, GNR), "imc", 0, "memory controller clock cycles", { 0x01 } },
	{ "clockticks", ON(SNB, SKL), "cbox", 0, UNCORE_CLOCK, { PMR_UNCORE_FIXED } },
	{ "clockticks", ON(SNB, ADL), "clock", 0, UNCORE_CLOCK, { PMR_UNCORE_FIXED } },
	{ "UNC_CLOCK.SOCKET", ON(SNB, ADL), "clock", BARE, UNCORE_CLOCK, { PMR_UNCORE_FIXED } },
	{ "uncore_clockticks", ON(SNB, ADL), "clock", BARE, UNCORE_CLOCK, { PMR_UNCORE_FIXED } },
	{ "uncore_clockticks", ON(SNBEP, ICX), "ubox", BARE, UNCORE_CLOCK, { PMR_UNCORE_FIXED } },
	{ "uncore_clockticks", ONLY(SPR), "cha", BARE | FIRST_BOX, UNCORE_CLOCK, { 0x01 } },
	/* Each chip of a socket has its own clock, so no one CHA speaks for all. */
	{ "uncore_clockticks", ONLY(GNR), "cha", BARE, "clock cycles of each CHA", { 0x01 } },
	{ "UNC_CHA_CLOCKTICKS", ON(SKX, ICX), "cha", BARE, "clock cycles of each CHA", { 0x00 } },
	{ "UNC_CHA_CLOCKTICKS", ON(SPR, GNR), "cha", BARE, "clock cycles of each CHA", { 0x01 } },

	{ "UNC_P_CLOCKTICKS", ON(SNBEP, ICX), "pcu", BARE, "PCU clock cycles", { 0x00 } },
	{ "UNC_P_CLOCKTICKS", ON(SPR, GNR), "pcu", BARE, "PCU clock cycles", { 0x01 } },
	/* perf loses the extra bit, and libpfm4 insists on an occupancy beside it. */
	{ "UNC_P_FREQ_TRANS_CYCLES",
	  ONLY(SNBEP),
	  "pcu",
	  BARE,
	  TRANSITIONS,
	  { PMR_UNCORE_EXT_SEL } },
	{ "UNC_P_FREQ_TRANS_CYCLES", ONLY(IVBEP), "pcu", BARE, TRANSITIONS, { 0x60 } },
	{ "UNC_P_FREQ_TRANS_CYCLES",
	  ON(HSX, GNR),
	  "pcu",
	  BARE,
	  TRANSITIONS,
	  { 0x74 },
	  .excludes = PMR_MODEL_NO_FREQ_TRANS },

	ENERGY("energy-pkg", PKG, "the package"),
	ENERGY("energy-cores", CORES, "all cores"),
	ENERGY("energy-ram", RAM, "the memory"),
	ENERGY("energy-gpu", GPU, "the integrated graphics"),
	ENERGY("energy-psys", PSYS, "the whole platform"),
	{ "energy-core",
	  ANY_FAMILY,
	  "power_core",
	  BARE,
	  "joules used by each core",
	  { PMR_ENERGY_CORES } },
};

/* The counters of these units go by the names that their rules give them. */
/* clang-format off */
static const struct source_unit {
	const char *name;
	const char *descriptions[PMR_IIO_OUT + PMR_IIO_PORTS]; /* One may serve all counters. */
} cpu_sources[] = {
	{ "msr", {
		[PMR_SOURCE_TSC] = "Time-stamp counter: a constant rate, halted or not",
		[PMR_SOURCE_APERF] = "Cycles while not halted, at the actual frequency; takes no counter",
		[PMR_SOURCE_MPERF] = "Cycles while not halted, at the TSC's rate; takes no counter",
		[PMR_SOURCE_SMI] = "System management interrupts, as each CPU sees them" } },
	{ "cstate_core", { "TSC cycles that the core spent in this C-state" } },
	{ "cstate_pkg", { "TSC cycles that the package spent in this C-state" } },
}, uncore_sources[] = {
	{ "imc_free_running", {
		[PMR_IMC_TOTAL] = "64-byte requests to the memory controller",
		[PMR_IMC_READ] = READS,
		[PMR_IMC_WRITE] = WRITES,
		[PMR_IMC_GT] = "memory requests from the graphics",
		[PMR_IMC_IA] = "memory requests from the cores",
		[PMR_IMC_IO] = "memory requests from devices",
		[PMR_IMC_DCLK] = "DRAM clock cycles" } },
	{ "iio_free_running", {
		[PMR_IIO_CLOCK] = "I/O stack clock cycles",
		[PMR_IIO_IN ... PMR_IIO_OUT - 1] = "inbound transfers on one port of each I/O stack",
		[PMR_IIO_OUT ... PMR_IIO_OUT + PMR_IIO_PORTS - 1] =
			"outbound transfers on one port of each I/O stack" } },
};

/* clang-format on */

static void alias_offer(struct pmr_walk *walk, const struct alias *alias)
{
	const struct pmr_machine *machine = walk->resolver->machine;
	struct pmuring_event parts[PMR_MAX_PARTS];
	struct pmr_name name = { alias->name, alias->description,
				 .qualified = !(alias->flags & BARE), .parts = parts };

	if (!pmr_walk_wants(walk, alias->name))
		return;
	name.unit = pmr_machine_unit(machine, alias->unit);
	if (name.unit == PMURING_NONE ||
	    ((machine->units[name.unit].flags & PMURING_UNIT_FREE_RUNNING) &&
	     !(machine->units[name.unit].counters & BIT_ULL(alias->configs[0]))))
		return;
	for (unsigned int i = 0; i < PMR_MAX_PARTS && (!i || alias->configs[i]); i++)
		parts[name.nr_parts++] = (struct pmuring_event){
			.unit = name.unit,
			.box = alias->flags & FIRST_BOX ? 0 : PMURING_NONE,
			.config = alias->configs[i],
		};
	pmr_walk_offer(walk, &name);
}

static void sources_offer(struct pmr_walk *walk, const struct source_unit *unit)
{
	const struct pmr_machine *machine = walk->resolver->machine;
	const struct pmr_rules *rules = pmr_unit_rules(machine,
						       pmr_machine_unit(machine, unit->name));

	/* Only msr's names stand alone. Others may be shared, as by the two kinds of C-state. */
	for (unsigned int i = 0; rules && rules->sources[i]; i++)
		alias_offer(walk, &(struct alias){ rules->sources[i],
						   ANY_FAMILY,
						   unit->name,
						   rules == &pmr_msr_rules ? BARE : 0,
						   unit->descriptions[i] ?: unit->descriptions[0],
						   { i } });
}

void pmr_alias_walk(struct pmr_walk *walk)
{
	const struct pmr_model_info *model = pmr_model_info(&walk->resolver->machine->model);

	for (size_t i = 0; i < ARRAY_SIZE(cpu_sources); i++)
		sources_offer(walk, &cpu_sources[i]);
	for (const struct alias *alias = aliases; alias < aliases + ARRAY_SIZE(aliases); alias++)
		if ((alias->families & BIT_ULL(model->uncore)) &&
		    (model->flags & (alias->needs | alias->excludes)) == alias->needs)
			alias_offer(walk, alias);
	for (size_t i = 0; i < ARRAY_SIZE(uncore_sources); i++)
		sources_offer(walk, &uncore_sources[i]);
}
