// SPDX-License-Identifier: GPL-2.0
/* The uncore and RAPL: which machine this is, and its MSRs, rdpmc indexes and CPUID bits. */
#include <err.h>
#include <string.h>

#include "uncore_state.h"

#define MSR_LSTAR 0xc0000082
#define AMD_L3_COUNTER 0xc0010231
#define AMD_DF_COUNTER 0xc0010241

struct msr_range {
	uint32_t first, last;
};

struct uncore_state uncore;

static const struct uncore_machine *const machines[] = {
	&uncore_snbep, &uncore_hsx,  &uncore_skx,  &uncore_icx,	      &uncore_spr,  &uncore_skl,
	&uncore_adl,   &uncore_zen2, &uncore_zen4, &uncore_rembrandt, &uncore_halo,
};

/* Where any generation keeps uncore or energy registers. The ones that this one lacks fault. */
static const struct msr_range uncore_ranges[] = {
	{ 0x391, 0x396 },   { 0x3b0, 0x3b3 },		{ 0x606, 0x606 },
	{ 0x611, 0x611 },   { 0x619, 0x619 },		{ 0x639, 0x639 },
	{ 0x641, 0x641 },   { 0x64d, 0x64d },		{ 0x700, 0x76f },
	{ 0xa40, 0xc7f },   { 0xd00, 0xd9f },		{ 0xda1, 0x105f },
	{ 0x2000, 0x3fff }, { 0xc0010230, 0xc001027f }, { 0xc0010800, 0xc00108ff },
};

void uncore_init(void)
{
	for (size_t i = 0; i < ARRAY_SIZE(machines); i++)
		if (!strcmp(machines[i]->name, model_name))
			uncore.machine = machines[i];
	if (!uncore.machine)
		return;
	if (host->sockets > UNCORE_MAX_SOCKETS)
		errx(1, "uncore model: %s has at most %d sockets", model_name, UNCORE_MAX_SOCKETS);
	if (host->sockets > 1 && uncore.machine->mmio_size && !uncore.machine->mmio_base[1])
		errx(1, "uncore model: %s has one socket", model_name);
	uncore_map_build();
	uncore_bus_init();
}

void uncore_reset(void)
{
	if (!uncore.machine)
		return;
	uncore.booted = false;
	memset(uncore.sockets, 0, sizeof(uncore.sockets));
	for (struct uncore_box *box = uncore.boxes; box < uncore.end; box++)
		uncore_box_reset(box);
	uncore_pci_reset();
}

void uncore_cpuid(int cpu, uint32_t leaf, uint32_t subleaf, struct model_cpuid *regs)
{
	const struct uncore_machine *machine = uncore.machine;

	if (!machine || !machine->amd)
		return;
	if (leaf == 0x80000001)
		regs->ecx |= BIT(24) | BIT(28); /* Data Fabric and L3 counters */
	if (leaf == 0x80000007)
		regs->edx |= BIT(14); /* RAPL */
	if (leaf == 0x80000022 && machine->umc_mask) {
		regs->ebx |= machine->df_counters << 10;
		regs->ebx |= 4 * __builtin_popcount(machine->umc_mask) << 16;
		regs->ecx = machine->umc_mask;
	}
}

static enum model_result uncore_absent(uint32_t msr)
{
	for (size_t i = 0; i < ARRAY_SIZE(uncore_ranges); i++)
		if (msr >= uncore_ranges[i].first && msr <= uncore_ranges[i].last)
			return MODEL_FAULT;
	return MODEL_DECLINED;
}

static const struct uncore_constant *uncore_find_constant(uint32_t msr)
{
	for (const struct uncore_constant *c = uncore.machine->constants; c->msr; c++)
		if (c->msr == msr)
			return c;
	return NULL;
}

enum model_result uncore_rdmsr(int cpu, uint32_t msr, uint64_t *value)
{
	const struct uncore_constant *constant;
	const struct uncore_port *port;
	int socket = model_cpus[cpu].socket;

	if (!uncore.machine || !msr)
		return MODEL_DECLINED;
	port = uncore_map_find(UNCORE_MSR, cpu, msr);
	if (port) {
		if (port->box->health == UNCORE_REMOVED)
			return MODEL_FAULT;
		*value = uncore_port_read(port);
		return MODEL_DONE;
	}
	if (msr == uncore.machine->global.msr) {
		*value = uncore.sockets[socket].global;
		return MODEL_DONE;
	}
	constant = uncore_find_constant(msr);
	if (!constant)
		return uncore_absent(msr);
	*value = constant->value + constant->per_socket * socket + constant->per_core * host->cores;
	return MODEL_DONE;
}

void uncore_global_write(int index, uint64_t value)
{
	const struct uncore_global *global = &uncore.machine->global;
	struct uncore_socket *socket = &uncore.sockets[index];

	if (value & (global->freeze | global->thaw))
		socket->frozen = value & global->freeze;
	socket->global = value & ~(global->freeze | global->thaw);
	for (struct uncore_box *box = uncore.boxes; box < uncore.end; box++)
		if (box->socket == index)
			uncore_box_update(box);
}

enum model_result uncore_wrmsr(int cpu, uint32_t msr, uint64_t value)
{
	const struct uncore_global *global;
	const struct uncore_port *port;

	if (!uncore.machine || !msr)
		return MODEL_DECLINED;
	/* Firmware has no system calls, so the first to set up their entry is Linux. */
	if (msr == MSR_LSTAR)
		uncore.booted = true;
	port = uncore_map_find(UNCORE_MSR, cpu, msr);
	if (port) {
		if (port->box->health == UNCORE_REMOVED || port->kind == UNCORE_FREE ||
		    value & ~uncore_port_mask(port))
			return MODEL_FAULT;
		uncore_port_write(port, value);
		return MODEL_DONE;
	}
	global = &uncore.machine->global;
	if (msr != global->msr)
		return uncore_find_constant(msr) ? MODEL_FAULT : uncore_absent(msr);
	if (value & ~(global->freeze | global->thaw | global->hold | global->run | global->other))
		return MODEL_FAULT;
	uncore_global_write(model_cpus[cpu].socket, value);
	return MODEL_DONE;
}

/* On AMD, 6 to 9 are the first Data Fabric counters, 10 to 15 the L3's, and the rest follow. */
enum model_result uncore_rdpmc(int cpu, uint32_t index, uint64_t *value)
{
	if (!uncore.machine || !uncore.machine->amd || index < 6 || index >= 28)
		return MODEL_DECLINED;
	if (index >= 10 && index < 16)
		return uncore_rdmsr(cpu, AMD_L3_COUNTER + 2 * (index - 10), value);
	return uncore_rdmsr(cpu, AMD_DF_COUNTER + 2 * (index < 10 ? index - 6 : index - 12), value);
}
