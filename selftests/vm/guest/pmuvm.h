/* SPDX-License-Identifier: GPL-2.0 */
/* Drives the emulated machine's PMU model from a guest program. See docs/testing.md. */
#ifndef PMUVM_H
#define PMUVM_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "call.h"

#ifndef __printf
#define __printf(a, b) __attribute__((__format__(printf, a, b)))
#endif

/* A rate is the count in this many nanoseconds of a CPU's own time. */
#define PMUVM_RATE_SPAN 1000000

struct pmuvm_regs {
	uint64_t rax, rbx, rcx, rdx;
};

static inline struct pmuvm_regs pmuvm_call(enum pmuvm_call call, const void *buf, size_t size)
{
	struct pmuvm_regs regs = { PMUVM_LEAF, (uintptr_t)buf, call, size };

	asm volatile("cpuid"
		     : "+a"(regs.rax), "+b"(regs.rbx), "+c"(regs.rcx), "+d"(regs.rdx)
		     :
		     : "memory");
	return regs;
}

/* Safe on any machine. */
static inline bool pmuvm_present(void)
{
	return pmuvm_call(PMUVM_CALL_CLOCK, NULL, 0).rbx == PMUVM_MAGIC;
}

/* Whether times can be judged: not with a kernel or a library that checks itself. */
static inline bool pmuvm_timed(void)
{
	return strcmp(getenv("PMUVM_KERNEL") ?: "", "debug") != 0 && !*(getenv("SANITIZE") ?: "");
}

/* The emulator's own nanoseconds, which owe nothing to the guest's kernel. */
static inline uint64_t pmuvm_clock(void)
{
	struct pmuvm_regs regs = pmuvm_call(PMUVM_CALL_CLOCK, NULL, 0);

	return regs.rdx << 32 | regs.rax;
}

/* Replaces the command in @text with the reply. False if it was refused, or the reply is long. */
static inline bool pmuvm_exchange(char *text, size_t size)
{
	volatile char *bytes = text;
	struct pmuvm_regs regs;

	/* The model can take no page fault, so each page must be present and our own. */
	for (size_t i = 0; i < size; i += 4096)
		bytes[i] = bytes[i];
	bytes[size - 1] = '\0';
	regs = pmuvm_call(PMUVM_CALL_COMMAND, text, size);
	return regs.rbx == PMUVM_MAGIC && regs.rax == 0;
}

/* Runs a command and returns the number in its reply, if any. A refusal is a bug in the test. */
__printf(1, 2) static inline uint64_t pmuvm(const char *format, ...)
{
	char text[2048];
	va_list args;

	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	if (!pmuvm_exchange(text, sizeof(text))) {
		fprintf(stderr, "# the model refused \"%s\": %s\n", format, text);
		abort();
	}
	return strtoull(text, NULL, 0);
}

/* Every control register of every PMU, as text to compare with strcmp() and then to free. */
static inline char *pmuvm_snapshot(void)
{
	size_t size = 1 << 17;
	char *text = malloc(size);

	if (!text || snprintf(text, size, "snapshot") < 0 || !pmuvm_exchange(text, size))
		abort();
	return text;
}

#endif
