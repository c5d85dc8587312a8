// SPDX-License-Identifier: GPL-2.0
/* Compiled into QEMU: loads the model that $PMU_MODEL names and serves its struct model_host. */
#include "qemu/osdep.h"
#include <dlfcn.h>
#include "cpu.h"
#include "exec/address-spaces.h"
#include "hw/boards.h"
#include "qemu/error-report.h"
#include "qemu/timer.h"
#include "sysemu/pmu-model.h"
#include "sysemu/reset.h"

const struct model_ops *pmu_model;

static CPUState **vcpus;

/* Books what the CPU ran since the last call to the ring that it is in now. */
void x86_cpu_settle_ring(CPUX86State *env)
{
	uint64_t total = icount_get_retired(env_cpu(env));
	uint64_t *ring = env_archcpu(env)->ring_instructions;

	ring[(env->hflags & HF_CPL_MASK) != 0] += total - ring[0] - ring[1];
}

static uint64_t host_now(void)
{
	return qemu_clock_get_ns(QEMU_CLOCK_VIRTUAL);
}

static uint64_t host_instructions(int cpu, bool user)
{
	X86CPU *x86 = X86_CPU(vcpus[cpu]);

	x86_cpu_settle_ring(&x86->env);
	return x86->ring_instructions[user];
}

static int host_current_cpu(void)
{
	return current_cpu ? current_cpu->cpu_index : 0;
}

static uint64_t host_reg(int cpu, enum model_reg reg)
{
	CPUX86State *env = vcpus[cpu]->env_ptr;

	switch (reg) {
	case MODEL_REG_RBX:
		return env->regs[R_EBX];
	case MODEL_REG_RDX:
		return env->regs[R_EDX];
	case MODEL_REG_RSP:
		return env->regs[R_ESP];
	case MODEL_REG_RIP:
		return env->eip;
	case MODEL_REG_CPL:
		return env->hflags & HF_CPL_MASK;
	case MODEL_REG_APIC_ID:
		return env_archcpu(env)->apic_id;
	}
	g_assert_not_reached();
}

static void host_hold(int cpu, bool held)
{
	vcpus[cpu]->held = held;
	if (held && vcpus[cpu]->running)
		cpu_exit(vcpus[cpu]);
}

static void *host_timer_new(void (*fn)(void *opaque), void *opaque)
{
	return timer_new_ns(QEMU_CLOCK_VIRTUAL, fn, opaque);
}

static void host_timer_set(void *timer, uint64_t when)
{
	if (when > INT64_MAX)
		timer_del(timer);
	else
		timer_mod_ns(timer, when);
}

static void host_raise_lvt(int cpu, enum model_lvt lvt)
{
	apic_raise_lvt(X86_CPU(vcpus[cpu])->apic_state, lvt);
}

static bool host_copy(int cpu, uint64_t address, void *buf, size_t size, bool to_guest)
{
	return !cpu_memory_rw_debug(vcpus[cpu], address, buf, size, to_guest);
}

static void host_mmio_add(uint64_t base, uint64_t size, const struct model_mmio_ops *ops,
			  void *opaque)
{
	MemoryRegionOps *region_ops = g_new0(MemoryRegionOps, 1);
	MemoryRegion *region = g_new0(MemoryRegion, 1);

	region_ops->read = ops->read;
	region_ops->write = ops->write;
	region_ops->endianness = DEVICE_LITTLE_ENDIAN;
	region_ops->valid.min_access_size = 1;
	region_ops->valid.max_access_size = 8;
	region_ops->impl.min_access_size = 1;
	region_ops->impl.max_access_size = 8;
	memory_region_init_io(region, NULL, region_ops, opaque, "pmu-model", size);
	memory_region_add_subregion_overlap(get_system_memory(), base, region, 10);
}

static void pmu_model_reset(void *opaque)
{
	pmu_model->reset();
}

void pmu_model_load(void)
{
	static struct model_host host = {
		.now = host_now,
		.instructions = host_instructions,
		.current_cpu = host_current_cpu,
		.reg = host_reg,
		.hold = host_hold,
		.timer_new = host_timer_new,
		.timer_set = host_timer_set,
		.raise_lvt = host_raise_lvt,
		.copy = host_copy,
		.mmio_add = host_mmio_add,
	};
	void *library = dlopen(getenv("PMU_MODEL"), RTLD_NOW);
	typeof(model_load) *load = library ? dlsym(library, "model_load") : NULL;
	int i;

	if (!load) {
		error_report("cannot load $PMU_MODEL: %s", dlerror());
		exit(1);
	}
	vcpus = g_new(CPUState *, current_machine->smp.cpus);
	for (i = 0; i < current_machine->smp.cpus; i++)
		vcpus[i] = qemu_get_cpu(i);
	host.sockets = current_machine->smp.sockets;
	host.cores = current_machine->smp.cores;
	host.threads = current_machine->smp.threads;
	pmu_model = load(&host);
	qemu_register_reset(pmu_model_reset, NULL);
}
