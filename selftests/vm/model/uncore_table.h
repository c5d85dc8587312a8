/* SPDX-License-Identifier: GPL-2.0 */
/*
 * How a machine's uncore is described. The figures come from Linux's drivers under
 * arch/x86/events and from the vendors' own tools and event lists, never from the module:
 * a mistake made on one side must show as a wrong count.
 */
#ifndef UNCORE_TABLE_H
#define UNCORE_TABLE_H

#include "model.h"

/* Rows of the tables leave out their trailing zeroes. */
#pragma GCC diagnostic ignored "-Wmissing-field-initializers"

#define UNCORE_MHZ 1000000ULL

/* A function's place in ECAM, on socket 0. Socket 1 has the upper half of the buses. */
#define UNCORE_PCI(bus, device, function) ((bus) << 20 | (device) << 15 | (function) << 12)
#define UNCORE_PCI_SOCKET UNCORE_PCI(0x80, 0, 0)

/* A list ends with an entry of zeroes. */
#define UNCORE_LIST(tag, ...) ((const struct tag[]){ __VA_ARGS__, { 0 } })
#define UNCORE_REGS(...) UNCORE_LIST(uncore_reg, __VA_ARGS__)
#define UNCORE_LAWS(...) UNCORE_LIST(uncore_law, __VA_ARGS__)
#define UNCORE_FILTERS(...) UNCORE_LIST(uncore_filter, __VA_ARGS__)
#define UNCORE_LIMITS(...) UNCORE_LIST(uncore_limit, __VA_ARGS__)
#define UNCORE_UNITS(...) ((const struct uncore_unit *[]){ __VA_ARGS__, NULL })
#define UNCORE_BASES(...) ((const uint32_t[]){ __VA_ARGS__ })

/* perf's encoding of a box's fixed clock counter. */
#define UNCORE_CLOCK_EVENT 0xff

enum uncore_space {
	UNCORE_MSR,
	UNCORE_CONFIG,
	UNCORE_MMIO
};

/* Which CPUs reach the same copy of a unit. */
enum uncore_scope {
	UNCORE_PER_SOCKET,
	UNCORE_PER_L3,
	UNCORE_PER_CORE
};

enum uncore_kind {
	UNCORE_BOX_CONTROL = 1,
	UNCORE_SELECT,
	UNCORE_COUNTER,
	UNCORE_CLOCK_SELECT,
	UNCORE_CLOCK_COUNTER,
	UNCORE_FILTER, /* a second one holds bits 63:32 of the box's filter */
	UNCORE_STATUS,
	UNCORE_FREE, /* a read-only counter that never stops */
};

/* A run of like registers in a box. */
struct uncore_reg {
	enum uncore_kind kind;
	uint32_t offset;
	uint8_t count;
	uint8_t step;
	uint16_t event; /* free counters: perf's encoding of the first; the umask counts up */
	uint8_t shift; /* free counters: 2^shift counts to one of the law, as for joules */
};

/* An event whose rate means something. Every other encoding gets a rate from its hash. */
struct uncore_law {
	uint64_t event;
	uint64_t rate; /* a second */
	uint64_t per_box;
	int64_t per_domain;
};

/* Events with (select & mask) == match look at these bits of the box's filter. */
struct uncore_filter {
	uint64_t mask;
	uint64_t match;
	uint64_t bits;
	uint64_t needs; /* with none of these set, nothing matches */
};

/* Event codes from first to last count only on these counters. */
struct uncore_limit {
	uint8_t first;
	uint8_t last;
	uint8_t counters;
};

/* The bits of a box's control register. */
struct uncore_box_bits {
	uint32_t reset_selects;
	uint32_t reset_counters;
	uint32_t freeze; /* all must be set */
	uint32_t other;
};

struct uncore_unit {
	const char *name; /* Linux's, without "uncore_" and the number */
	enum uncore_space space;
	enum uncore_scope scope;
	unsigned int boxes;
	bool box_per_core; /* then boxes is the most there can be */
	uint64_t unwired; /* boxes that have an address but read zero */
	uint32_t wiring_below; /* how far below a channel's box its memory technology register is */
	uint32_t base;
	uint32_t stride;
	const uint32_t *bases; /* where no stride fits */
	const struct uncore_reg *regs;
	const struct uncore_box_bits *box_bits;
	unsigned int width;
	bool saturates;
	uint32_t refresh_ns; /* free counters that move in steps */
	uint64_t high_noise; /* bits above the width that hold something else */
	uint64_t event_bits; /* the bits of a select that say what to count */
	uint64_t enable; /* without one, any event code but 0 counts */
	uint64_t reset; /* zeroes the counter and reads back clear */
	uint64_t idle_bits; /* accepted, with no effect on the count */
	uint64_t select_needs[2]; /* nothing counts unless one bit of each is set */
	uint64_t filter_bits;
	const struct uncore_filter *filters;
	const struct uncore_limit *limits;
	const struct uncore_law *laws;
	uint8_t discovery_type; /* its type in the discovery table, plus one */
	uint8_t discovery_phantoms; /* boxes that the table lists and the die lacks */
};

enum uncore_role {
	UNCORE_PLAIN,
	UNCORE_NODE_IDS_SNBEP, /* which socket a bus belongs to */
	UNCORE_NODE_IDS_SKX,
	UNCORE_FUSES, /* which caching agents and ring stops exist */
	UNCORE_MEMORY_BARS,
	UNCORE_DISCOVERY,
	UNCORE_CXL_MEMORY,
	UNCORE_HOST_BRIDGE, /* laid over QEMU's own */
};

struct uncore_function {
	uint32_t address;
	uint16_t id;
	enum uncore_role role;
};

struct uncore_constant {
	uint32_t msr;
	uint64_t value;
	uint64_t per_socket;
	uint64_t per_core;
};

/* The register that stops a whole socket. A design has freeze and thaw, hold, or run. */
struct uncore_global {
	uint32_t msr;
	uint64_t freeze; /* write-only */
	uint64_t thaw; /* write-only */
	uint64_t hold; /* counters stand while it is set */
	uint64_t run; /* counters in MSRs stand while it is clear */
	uint64_t other;
};

struct uncore_machine {
	const char *name;
	bool amd;
	const struct uncore_unit *const *units;
	const struct uncore_function *functions;
	const struct uncore_constant *constants;
	struct uncore_global global;
	uint64_t cha_fuses;
	uint64_t mmio_base[2];
	uint32_t mmio_size;
	uint32_t umc_mask;
	uint8_t df_counters; /* as CPUID reports them from PerfMonV2 on */
};

/* A Xeon's memory controllers lie at these offsets in its MMIO window. */
#define UNCORE_CONTROLLER(n) (0x200000 + (n)*0x80000)

/* RAPL refreshes 1024 times a second. Its events carry perf's numbers and its laws are watts. */
#define UNCORE_RAPL_NS 976562
enum {
	UNCORE_CORES = 1,
	UNCORE_PACKAGE,
	UNCORE_DRAM,
	UNCORE_GPU,
	UNCORE_PLATFORM
};

extern const struct uncore_machine uncore_snbep, uncore_hsx, uncore_skx, uncore_icx, uncore_spr;
extern const struct uncore_machine uncore_skl, uncore_adl, uncore_zen2, uncore_zen4;
extern const struct uncore_machine uncore_rembrandt, uncore_halo;

#endif
