/* SPDX-License-Identifier: GPL-2.0 */
/*
 * The interface between the patched QEMU and the model, a shared object that QEMU loads.
 * QEMU knows nothing of PMUs, so it is rebuilt only when this file or ../qemu changes.
 *
 * One host thread runs all vCPUs and timers, so the model needs no locks.
 */
#ifndef MODEL_ABI_H
#define MODEL_ABI_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum model_result {
	MODEL_DECLINED, /* not a register of the model: QEMU goes on as usual */
	MODEL_DONE,
	MODEL_FAULT, /* raise #GP */
};

enum model_reg {
	MODEL_REG_RBX,
	MODEL_REG_RDX,
	MODEL_REG_RSP,
	MODEL_REG_RIP,
	MODEL_REG_CPL,
	MODEL_REG_APIC_ID,
};

/* Entries of the local APIC's vector table. */
enum model_lvt {
	MODEL_LVT_TIMER = 0,
	MODEL_LVT_PMI = 2,
};

#define MODEL_NEVER UINT64_MAX

struct model_cpuid {
	uint32_t eax, ebx, ecx, edx;
};

/* Accesses of 1, 2, 4 and 8 bytes arrive unsplit. */
struct model_mmio_ops {
	uint64_t (*read)(void *opaque, uint64_t offset, unsigned int size);
	void (*write)(void *opaque, uint64_t offset, uint64_t value, unsigned int size);
};

/* What QEMU offers. */
struct model_host {
	int sockets;
	int cores; /* of a socket */
	int threads; /* of a core */

	/* Virtual nanoseconds, which are also the TSC. Exact inside every callback. */
	uint64_t (*now)(void);
	uint64_t (*instructions)(int cpu, bool user);
	int (*current_cpu)(void);
	uint64_t (*reg)(int cpu, enum model_reg reg);
	/* A held CPU finishes its instruction and then runs nothing, not even an NMI. */
	void (*hold)(int cpu, bool held);
	void *(*timer_new)(void (*fn)(void *opaque), void *opaque);
	void (*timer_set)(void *timer, uint64_t when);
	/* Only from a timer. */
	void (*raise_lvt)(int cpu, enum model_lvt lvt);
	/* By the CPU's virtual addresses. False if a page is absent. */
	bool (*copy)(int cpu, uint64_t address, void *buf, size_t size, bool to_guest);
	/* Only from model_load(). The region hides whatever else lies at that physical address. */
	void (*mmio_add)(uint64_t base, uint64_t size, const struct model_mmio_ops *ops,
			 void *opaque);
};

/* What the model answers. A bdf is bus << 8 | device << 3 | function. */
struct model_ops {
	/* How many instructions a CPU runs before the next has its turn. */
	int slice;

	/* Power-on, reboot and resume from S3; not INIT. */
	void (*reset)(void);
	/* @regs holds QEMU's answer, to be amended. */
	void (*cpuid)(int cpu, uint32_t leaf, uint32_t subleaf, struct model_cpuid *regs);
	enum model_result (*rdmsr)(int cpu, uint32_t msr, uint64_t *value);
	enum model_result (*wrmsr)(int cpu, uint32_t msr, uint64_t value);
	enum model_result (*rdpmc)(int cpu, uint32_t index, uint64_t *value);
	/* Port I/O and ECAM alike. @value is QEMU's answer: all ones where it has no device. */
	uint32_t (*pci_read)(unsigned int bdf, unsigned int offset, unsigned int size,
			     uint32_t value);
	/* True keeps the write from QEMU's own device. */
	bool (*pci_write)(unsigned int bdf, unsigned int offset, unsigned int size, uint32_t value);
	/* The low half of an interrupt command that the current CPU has just sent. */
	void (*ipi)(uint32_t command);
};

/* The shared object's entry point. */
const struct model_ops *model_load(const struct model_host *qemu);

#endif
