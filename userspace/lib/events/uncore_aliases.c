// SPDX-License-Identifier: MIT
/* The uncore names that work with no event list: perf's aliases, and what the metrics need. */
#include "events.h"
#include "uncore.h"

#define ON(first, last) GENMASK_ULL(PMR_UNCORE_##last, PMR_UNCORE_##first)
#define ONLY(family) BIT_ULL(PMR_UNCORE_##family)
#define ANY_FAMILY (~0ULL)

#define BARE (1U << 0)
#define FIRST_BOX (1U << 1)

#define READS "64-byte lines read from memory"
#define WRITES "64-byte lines written to memory"
#define UNCORE_CLOCK "uncore clock cycles, once for each die"
#define TRANSITIONS "PCU clock cycles spent changing frequency"

/* Requests with data to one of the Data Fabric's DRAM channels; they have no direction. */
#define DF_CHANNEL(n) (0x3807 | ((n) % 4) << 6 | (u64)((n) / 4) << 32)

struct builtin {
	const char *name;
	u64 families;
	const char *unit;
	unsigned int flags;
	const char *description;
	u64 configs[PMR_MAX_PARTS]; /* only the first may be 0 */
	u32 needs; /* The model must have these flags, and none of the next. */
	u32 excludes;
};

/* clang-format off */
#define ENERGY(name, source, what) \
	{ name, ANY_FAMILY, "power", BARE, "joules used by " what, { PMR_ENERGY_##source } }
/* clang-format on */

static const struct builtin builtins[] = {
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

	/* pcm-raw's word for a box's fixed counter. */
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

static bool builtin_applies(const struct builtin *builtin, const struct pmr_machine *machine)
{
	u32 index = pmr_machine_unit(machine, builtin->unit);
	const struct pmuring_unit *unit;

	if (index == PMURING_NONE || !pmr_model_has(&machine->model, builtin->needs) ||
	    (pmr_model_info(&machine->model)->flags & builtin->excludes))
		return false;
	unit = &machine->units[index];
	return !(unit->flags & PMURING_UNIT_FREE_RUNNING) ||
	       (unit->counters & BIT_ULL(builtin->configs[0]));
}

static void builtin_fill(const struct builtin *builtin, const struct pmr_machine *machine,
			 struct pmr_alias *alias)
{
	*alias = (struct pmr_alias){
		.name = builtin->name,
		.description = builtin->description,
		.bare = builtin->flags & BARE,
	};
	for (unsigned int i = 0; i < PMR_MAX_PARTS && (!i || builtin->configs[i]); i++) {
		alias->parts[alias->nr_parts++] = (struct pmuring_event){
			.unit = pmr_machine_unit(machine, builtin->unit),
			.box = builtin->flags & FIRST_BOX ? 0 : PMURING_NONE,
			.config = builtin->configs[i],
		};
	}
}

static const char *imc_source_description(unsigned int source)
{
	static const char *const descriptions[PMR_NR_IMC_SOURCES] = {
		[PMR_IMC_TOTAL] = "64-byte requests to the memory controller",
		[PMR_IMC_READ] = READS,
		[PMR_IMC_WRITE] = WRITES,
		[PMR_IMC_GT] = "memory requests from the graphics",
		[PMR_IMC_IA] = "memory requests from the cores",
		[PMR_IMC_IO] = "memory requests from devices",
		[PMR_IMC_DCLK] = "DRAM clock cycles",
	};

	return descriptions[source];
}

static const char *iio_source_description(unsigned int source)
{
	if (source == PMR_IIO_CLOCK)
		return "I/O stack clock cycles";
	return source < PMR_IIO_OUT ? "inbound transfers on one port of each I/O stack" :
				      "outbound transfers on one port of each I/O stack";
}

/* The counters of a free-running unit, by their own names. Counts @index down. */
static bool source_alias(const struct pmr_machine *machine, const char *name,
			 const char *(*describe)(unsigned int source), unsigned int *index,
			 struct pmr_alias *alias)
{
	u32 unit = pmr_machine_unit(machine, name);
	struct pmr_offer offer = pmr_machine_offer(machine, unit);

	for (unsigned int source = 0; offer.rules && offer.rules->sources[source]; source++) {
		if (!(offer.counters & BIT_ULL(source)) || (*index)--)
			continue;
		*alias = (struct pmr_alias){
			.name = offer.rules->sources[source],
			.description = describe(source),
			.parts = { { .unit = unit, .box = PMURING_NONE, .config = source } },
			.nr_parts = 1,
		};
		return true;
	}
	return false;
}

bool pmr_uncore_alias(const struct pmr_machine *machine, unsigned int index,
		      struct pmr_alias *alias)
{
	u64 family = BIT_ULL(pmr_uncore_family(&machine->model));

	for (size_t i = 0; i < ARRAY_SIZE(builtins); i++) {
		if ((builtins[i].families & family) && builtin_applies(&builtins[i], machine) &&
		    !index--) {
			builtin_fill(&builtins[i], machine, alias);
			return true;
		}
	}
	return source_alias(machine, "imc_free_running", imc_source_description, &index, alias) ||
	       source_alias(machine, "iio_free_running", iio_source_description, &index, alias);
}
