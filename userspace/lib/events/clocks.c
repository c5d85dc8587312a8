// SPDX-License-Identifier: MIT
/* This file finds the nominal frequency and the rate of the reference clock. */
#include "clocks.h"
#include "core.h"

#define MHZ 1000000ULL
#define CPUID_CRYSTAL 0x15
#define CPUID_FREQUENCY 0x16

/* Returns the rate of event 0x3c with umask 1. @crystal_hz and the TSC's rate are 0 if unknown. */
static u64 xclk_hz(const struct pmr_machine *machine, u64 crystal_hz)
{
	const struct pmr_rules *rules = pmr_core_rules(&machine->model, 0);

	switch (rules ? rules->core->uarch : PMR_UARCH_INTEL) {
	case PMR_UARCH_NEHALEM:
	case PMR_UARCH_WESTMERE:
		return 400 * MHZ / 3;
	case PMR_UARCH_SANDY_BRIDGE ... PMR_UARCH_BROADWELL:
		return 100 * MHZ;
	case PMR_UARCH_SKYLAKE ... PMR_UARCH_SKYLAKE_512:
		return crystal_hz ?:
			       (pmr_model_has(&machine->model, PMR_MODEL_SERVER) ? 25 : 24) * MHZ;
	case PMR_UARCH_ICE_LAKE:
		return crystal_hz;
	case PMR_UARCH_GOLDEN_COVE ... PMR_UARCH_PANTHER_COVE:
	case PMR_UARCH_TREMONT ... PMR_UARCH_ARCTIC_WOLF:
		return machine->tsc_hz;
	default:
		return 0;
	}
}

void pmr_machine_describe_clocks(struct pmr_machine *machine, pmr_cpuid_fn ask)
{
	struct pmr_leaf crystal = {}, frequency = {};
	u64 crystal_hz;

	if (ask && machine->model.vendor == PMURING_VENDOR_INTEL) {
		crystal = pmr_cpuid_leaf(ask, CPUID_CRYSTAL, 0);
		frequency = pmr_cpuid_leaf(ask, CPUID_FREQUENCY, 0);
	}
	/* Where CPUID gives no base frequency, the TSC runs at it. */
	machine->nominal_hz = (frequency.eax & 0xffff) * MHZ;
	if (!machine->nominal_hz)
		machine->nominal_hz = (machine->tsc_hz + MHZ / 2) / MHZ * MHZ;

	/* Many CPUs give only the TSC's ratio to the crystal, as EBX / EAX. */
	crystal_hz = crystal.ecx;
	if (!crystal_hz && crystal.ebx)
		crystal_hz = machine->tsc_hz * crystal.eax / crystal.ebx;
	machine->xclk_hz = xclk_hz(machine, crystal_hz);
}
