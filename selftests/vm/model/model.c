// SPDX-License-Identifier: GPL-2.0
/* The model's entry point: routes each access, tallies it, and watches what modules do. */
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "../guest/call.h"
#include "core.h"

/* Where x86-64 Linux puts modules; its own text lies below, since it boots with nokaslr. */
#define MODULES_START 0xffffffffa0000000
#define SLICE_INSTRUCTIONS 2000
#define KEPT_VIOLATIONS 8

const struct model_host *host;
const char *model_name;
const struct machine *machine;
const struct vendor *vendor;
struct model_cpu model_cpus[MODEL_MAX_CPUS];
struct core cores[MODEL_MAX_CPUS];
struct knobs knobs;
int model_cpu_count;
int model_cores_per_l3;

static char violations[KEPT_VIOLATIONS][160];
static int violation_count;

bool model_from_module(void)
{
	return host->reg(host->current_cpu(), MODEL_REG_RIP) >= MODULES_START;
}

void model_violation(const char *format, ...)
{
	va_list args;

	if (violation_count == KEPT_VIOLATIONS)
		return;
	va_start(args, format);
	vsnprintf(violations[violation_count++], sizeof(violations[0]), format, args);
	va_end(args);
}

void model_reply_violations(void)
{
	for (int i = 0; i < violation_count; i++)
		control_reply("%s\n", violations[i]);
	violation_count = 0;
}

static void model_stall_ended(void *opaque)
{
	const struct core *core = opaque;

	host->hold(core->cpu, false);
}

void model_stall(int cpu, uint64_t ns)
{
	struct core *core = &cores[cpu];
	uint64_t now = host->now();

	if (!ns)
		return;
	core->stalled[host->reg(cpu, MODEL_REG_CPL) ? RING_USER : RING_KERNEL] += ns;
	core->stall_end = (core->stall_end > now ? core->stall_end : now) + ns;
	host->hold(cpu, true);
	host->timer_set(core->stall_timer, core->stall_end);
}

void model_uncore_access(bool write)
{
	int cpu = host->current_cpu();

	cores[cpu].tallies[write ? TALLY_UNCORE_WRITES : TALLY_UNCORE_READS]++;
	model_stall(cpu, knobs.slow_uncore_ns);
}

void model_hasty_select(void)
{
	cores[host->current_cpu()].tallies[TALLY_HASTY_SELECTS]++;
}

static void model_core_read(int cpu, bool is_counter)
{
	cores[cpu].tallies[is_counter ? TALLY_READS : TALLY_CONTROL_READS]++;
	if (is_counter)
		model_stall(cpu, knobs.slow_core_ns);
}

static enum model_result model_rdmsr(int cpu, uint32_t msr, uint64_t *value)
{
	bool is_counter = false;
	enum model_result result = vendor->rdmsr(&cores[cpu], msr, value, &is_counter);

	if (result != MODEL_DECLINED) {
		model_core_read(cpu, is_counter);
		return result;
	}
	result = platform_rdmsr(cpu, msr, value);
	if (result != MODEL_DECLINED) {
		/* The scheduler reads APERF and MPERF at each of its ticks. */
		if (model_from_module())
			model_core_read(cpu, true);
		return result;
	}
	result = uncore_rdmsr(cpu, msr, value);
	if (result != MODEL_DECLINED)
		model_uncore_access(false);
	if (msr == knobs.stuck[cpu].msr)
		*value = knobs.stuck[cpu].value;
	return result;
}

static enum model_result model_wrmsr(int cpu, uint32_t msr, uint64_t value)
{
	bool from_module = model_from_module();
	enum model_result result;

	if (from_module) {
		cores[cpu].tallies[TALLY_MODULE_WRITES]++;
		if (knobs.fail_in && !--knobs.fail_in)
			return MODEL_FAULT;
	}
	result = vendor->wrmsr(&cores[cpu], msr, value);
	if (result != MODEL_DECLINED) {
		cores[cpu].tallies[TALLY_WRITES]++;
		return result;
	}
	result = platform_wrmsr(cpu, msr, value);
	if (result == MODEL_DECLINED) {
		result = uncore_wrmsr(cpu, msr, value);
		if (result != MODEL_DECLINED) {
			model_uncore_access(true);
			return result;
		}
	}
	if (from_module)
		model_violation("the module wrote %#" PRIx64 " to MSR %#x, outside the PMU", value,
				msr);
	return result;
}

static enum model_result model_rdpmc(int cpu, uint32_t index, uint64_t *value)
{
	enum model_result result = vendor->rdpmc(&cores[cpu], index, value);

	if (result != MODEL_DECLINED) {
		model_core_read(cpu, true);
		return result;
	}
	result = uncore_rdpmc(cpu, index, value);
	if (result != MODEL_DECLINED)
		model_uncore_access(false);
	return result;
}

enum model_result model_peek(int cpu, uint32_t msr, uint64_t *value)
{
	bool is_counter;

	return vendor->rdmsr(&cores[cpu], msr, value, &is_counter) ?:
		       platform_rdmsr(cpu, msr, value)		   ?:
								     uncore_rdmsr(cpu, msr, value);
}

enum model_result model_poke(int cpu, uint32_t msr, uint64_t value)
{
	return vendor->wrmsr(&cores[cpu], msr, value) ?: uncore_wrmsr(cpu, msr, value);
}

static void model_cpuid(int cpu, uint32_t leaf, uint32_t subleaf, struct model_cpuid *regs)
{
	if (leaf == PMUVM_LEAF) {
		control_serve(cpu, subleaf, regs);
		return;
	}
	cpuid_amend(cpu, leaf, subleaf, regs);
	uncore_cpuid(cpu, leaf, subleaf, regs);
}

static void model_ipi(uint32_t command)
{
	bool to_self = (command >> 18 & 3) == 1;

	cores[host->current_cpu()].tallies[to_self ? TALLY_SELF_IPIS : TALLY_IPIS]++;
}

static void model_reset(void)
{
	for (int cpu = 0; cpu < model_cpu_count; cpu++)
		counters_reset(&cores[cpu]);
	platform_reset();
	uncore_reset();
}

static void model_add_cpu(int cpu)
{
	static const struct core_type no_pmu;
	struct model_cpu *where = &model_cpus[cpu];
	struct core *core = &cores[cpu];

	where->index = cpu;
	where->apic_id = (int)host->reg(cpu, MODEL_REG_APIC_ID);
	where->socket = cpu / (host->cores * host->threads);
	where->core = cpu / host->threads % host->cores;
	where->thread = cpu % host->threads;
	where->l3 = where->core / model_cores_per_l3;

	core->cpu = cpu;
	core->type = machine->big ?: &no_pmu;
	if (machine->small && 2 * where->core >= host->cores)
		core->type = machine->small;
	core->stall_timer = host->timer_new(model_stall_ended, core);
	counters_init(core);
}

const struct model_ops *model_load(const struct model_host *qemu)
{
	static const struct model_ops ops = {
		.slice = SLICE_INSTRUCTIONS,
		.reset = model_reset,
		.cpuid = model_cpuid,
		.rdmsr = model_rdmsr,
		.wrmsr = model_wrmsr,
		.rdpmc = model_rdpmc,
		.pci_read = uncore_pci_read,
		.pci_write = uncore_pci_write,
		.ipi = model_ipi,
	};

	host = qemu;
	machine = machine_find(getenv("PMU_MACHINE"));
	model_cpu_count = host->sockets * host->cores * host->threads;
	if (!machine || model_cpu_count > MODEL_MAX_CPUS) {
		fprintf(stderr, "the model has no such machine, or not with so many CPUs\n");
		exit(1);
	}
	model_name = machine->uncore ?: machine->name;
	vendor = machine->amd ? &amd_vendor : &intel_vendor;
	/* Far fewer than on silicon, so that a small guest has several. */
	model_cores_per_l3 = machine->amd && host->cores > 1 ? 2 : host->cores;

	for (int cpu = 0; cpu < model_cpu_count; cpu++)
		model_add_cpu(cpu);
	platform_init();
	control_init();
	uncore_init();
	return &ops;
}
