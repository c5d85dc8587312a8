/* SPDX-License-Identifier: GPL-2.0 */
/* The core PMUs: machines as data, and the state of each CPU. */
#ifndef MODEL_CORE_H
#define MODEL_CORE_H

#include "model.h"

/* Counters are numbered as in Intel's global control: general ones from 0, fixed ones from 32. */
#define CORE_FIXED 32
#define CORE_COUNTERS 40

#define SELECT_USER BIT(16)
#define SELECT_KERNEL BIT(17)
#define SELECT_INTERRUPT BIT(20)
#define SELECT_ANY_THREAD BIT(21)
#define SELECT_ENABLE BIT(22)

/* A rate is the count in LAW_SPAN nanoseconds of a CPU's own time. */
#define LAW_SPAN 1000000
#define LAW_CYCLES_PER_NS 2

enum ring {
	RING_KERNEL,
	RING_USER,
	RINGS
};

/* Events whose low 16 bits, under @mask, lie in [@first, @last] count only on @counters. */
struct constraint {
	uint16_t first, last, mask, counters;
};

enum extra_reg {
	EXTRA_OFFCORE0,
	EXTRA_OFFCORE1,
	EXTRA_LATENCY,
	EXTRA_FRONTEND,
	EXTRA_REGS
};

struct core_type {
	uint64_t counters;
	uint64_t select_bits;
	const struct constraint *constraints; /* the first match decides */
	uint64_t extra_bits[EXTRA_REGS]; /* 0: no such register */
	uint16_t offcore_events[2];
	uint16_t frontend_events[4];
	uint32_t xclk_rate; /* of event 0x3c, umask 1 */
	uint8_t slots; /* issued in a cycle */
	uint8_t hybrid_id; /* CPUID 0x1a */
	bool metrics; /* has PERF_METRICS */
};

enum residency {
	CORE_C1,
	CORE_C3,
	CORE_C6,
	CORE_C7,
	PKG_C2,
	PKG_C3,
	PKG_C6,
	PKG_C7,
	PKG_C8,
	PKG_C9,
	PKG_C10,
	RESIDENCIES
};

struct machine {
	const char *name;
	const char *brand;
	uint8_t family, model, stepping;
	uint8_t max_leaf;
	uint8_t version; /* Intel's perfmon version, or 2 for AMD's PerfMonV2 */
	uint8_t width;
	uint16_t residencies;
	bool amd;
	bool force_abort;
	bool guest; /* of a hypervisor */
	bool hollow; /* it withdraws every event, and its counters stay at zero */
	const char *uncore; /* the machine whose uncore it has, if not its own */
	const struct core_type *big; /* NULL if it has no PMU */
	const struct core_type *small; /* the upper half of a hybrid's cores */
};

/* What a counter does under the present registers. */
struct behavior {
	uint32_t rate;
	bool rings[RINGS];
	bool instructions; /* stalls do not count */
	bool any_thread;
	bool interrupt;
};

struct counter {
	uint64_t select;
	uint64_t value;
	uint64_t fraction; /* of a count, in 1 / LAW_SPAN */
	uint64_t settled; /* the own time up to which @value is right */
	struct behavior does;
};

enum tally {
	TALLY_READS,
	TALLY_CONTROL_READS,
	TALLY_WRITES,
	TALLY_UNCORE_READS,
	TALLY_UNCORE_WRITES,
	TALLY_MODULE_WRITES,
	TALLY_IPIS,
	TALLY_SELF_IPIS,
	TALLY_TIMER_IRQS,
	TALLY_PMIS,
	TALLY_SMIS,
	TALLY_HASTY_SELECTS,
	TALLIES
};

struct core {
	int cpu;
	const struct core_type *type;
	struct counter counters[CORE_COUNTERS];
	uint64_t global_control, global_status, fixed_control, force_abort;
	uint64_t extra[EXTRA_REGS];
	uint64_t firmware; /* counters that it owns */
	bool pmi_due;
	void *pmi_timer;

	uint64_t stalled[RINGS];
	uint64_t stall_end;
	void *stall_timer;
	uint64_t tallies[TALLIES];
};

/* What a test has changed; zero is the ordinary machine. */
struct knobs {
	int width;
	uint64_t slow_core_ns, slow_uncore_ns;
	uint64_t dead; /* the counters that count nothing */
	uint64_t fail_in; /* the module's write that faults, counting from 1 */
	struct {
		uint32_t msr;
		uint64_t value;
	} stuck[MODEL_MAX_CPUS]; /* a register that always reads the same */
};

/* The first counter from @index on that the core has, or CORE_COUNTERS. */
static inline int counter_next(const struct core *core, int index)
{
	return __builtin_ctzll((core->type->counters & ~LOW_BITS(index)) | BIT(CORE_COUNTERS));
}

#define for_each_counter(i, core) \
	for (i = counter_next(core, 0); i < CORE_COUNTERS; i = counter_next(core, i + 1))

/* machine.c */
const struct machine *machine_find(const char *name);

/* model.c */
extern const struct machine *machine;
extern struct core cores[MODEL_MAX_CPUS];
extern struct knobs knobs;
/* These two leave the tallies, the knobs and the assertions out of it. */
enum model_result model_peek(int cpu, uint32_t msr, uint64_t *value);
enum model_result model_poke(int cpu, uint32_t msr, uint64_t value);
void model_reply_violations(void);

/* law.c */
uint32_t law_rate(const struct core_type *type, uint64_t select, uint64_t extra);
bool law_is_instructions(uint64_t select);

/* counter.c. Registers change between counters_settle() and counters_resume(). */
void counters_init(struct core *core);
void counters_reset(struct core *core);
void counters_settle(struct core *core);
void counters_resume(struct core *core);
int counter_width(void);
uint64_t counter_read(struct core *core, int index);
void counter_check_owner(const struct core *core, int index);
enum model_result counter_write(struct core *core, int index, uint64_t value);
enum model_result counter_select(struct core *core, int index, uint64_t value);
struct behavior counter_decode(const struct core *core, uint64_t select, uint64_t extra);
uint64_t core_own_time(int cpu);

/* intel.c and amd.c */
struct vendor {
	/* Sets @is_counter if the register is one. */
	enum model_result (*rdmsr)(struct core *core, uint32_t msr, uint64_t *value,
				   bool *is_counter);
	enum model_result (*wrmsr)(struct core *core, uint32_t msr, uint64_t value);
	enum model_result (*rdpmc)(struct core *core, uint32_t index, uint64_t *value);
	struct behavior (*behavior)(const struct core *core, int index);
};

extern const struct vendor intel_vendor, amd_vendor, *vendor;

/* cpuid.c */
void cpuid_amend(int cpu, uint32_t leaf, uint32_t subleaf, struct model_cpuid *regs);

/* platform.c: the registers around the PMU. */
void platform_init(void);
void platform_reset(void);
enum model_result platform_rdmsr(int cpu, uint32_t msr, uint64_t *value);
enum model_result platform_wrmsr(int cpu, uint32_t msr, uint64_t value);

/* control.c */
void control_init(void);
void control_serve(int cpu, uint32_t call, struct model_cpuid *regs);

#endif
