/* SPDX-License-Identifier: GPL-2.0 */
/* What the parts of the PMU model share. The model shares nothing with the module that it tests. */
#ifndef MODEL_H
#define MODEL_H

#include "abi.h"

#define ARRAY_SIZE(a) (sizeof(a) / sizeof((a)[0]))
#define BIT(n) (1ULL << (n))
#define LOW_BITS(n) ((n) >= 64 ? ~0ULL : BIT((n) % 64) - 1)
#define BITS(high, low) (LOW_BITS((high) + 1) & ~LOW_BITS(low))
#ifndef __printf
#define __printf(a, b) __attribute__((__format__(printf, a, b)))
#endif

#define MODEL_MAX_CPUS 255

struct model_cpu {
	int index; /* QEMU's number, which is also Linux's */
	int apic_id;
	int socket;
	int core; /* within the socket */
	int thread; /* within the core */
	int l3; /* within the socket; only AMD has several */
};

/* model.c */
extern const struct model_host *host;
extern const char *model_name; /* "snbep"; for a machine that has another's uncore, that one */
extern struct model_cpu model_cpus[MODEL_MAX_CPUS];
extern int model_cpu_count;
extern int model_cores_per_l3;

/* Keeps the CPU busy, deaf to interrupts, for @ns more nanoseconds. The other CPUs run on. */
void model_stall(int cpu, uint64_t ns);
/* Whether the access being served comes from a loadable module's own code. */
bool model_from_module(void);
/* Records something that pmuring must never do. It fails the test that is running. */
__printf(1, 2) void model_violation(const char *format, ...);
/* Counts an access to an uncore register by the current CPU, and makes it slow if a test asked. */
void model_uncore_access(bool write);
/* Counts a write that both chose an uncore event and enabled it. */
void model_hasty_select(void);

/* control.c: adds to the answer to the guest's command. */
__printf(1, 2) void control_reply(const char *format, ...);

/*
 * uncore.c. The uncore is asked about an MSR or rdpmc index that the core has declined. Those
 * accesses are counted for it; its PCI and MMIO callbacks call model_uncore_access() themselves.
 */
void uncore_init(void);
void uncore_reset(void);
void uncore_cpuid(int cpu, uint32_t leaf, uint32_t subleaf, struct model_cpuid *regs);
enum model_result uncore_rdmsr(int cpu, uint32_t msr, uint64_t *value);
enum model_result uncore_wrmsr(int cpu, uint32_t msr, uint64_t value);
enum model_result uncore_rdpmc(int cpu, uint32_t index, uint64_t *value);
uint32_t uncore_pci_read(unsigned int bdf, unsigned int offset, unsigned int size, uint32_t value);
bool uncore_pci_write(unsigned int bdf, unsigned int offset, unsigned int size, uint32_t value);
/* "pmuvm uncore WORD...", with argv[0] the first WORD. False refuses; the reply says why. */
bool uncore_control(int argc, char **argv);
/* Replies with one line for each control register that is not zero. Counters are left out. */
void uncore_snapshot(void);

#endif
